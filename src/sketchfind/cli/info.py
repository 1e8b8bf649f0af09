"""`sketchfind info`"""

from typing import TYPE_CHECKING

from sketchfind.cli import shared
from sketchfind.cli.index_reports import damage_lines, skipped_lines
from sketchfind.cli.output import counted, plain, print_json, print_table
from sketchfind.cli.roots import describe_root, left_out_lines

if TYPE_CHECKING:
    from sketchfind.store.summary import Info


def info(index: shared.Index = None, json: shared.Json = False) -> None:
    """Show what the index holds, and which files were skipped and why."""
    with shared.open_library(index) as library:
        found = library.info()
    if json:
        print_json(found)
        return
    detail = ", ".join(map(str, found.detail))
    rows = [
        ("index", f"{found.path} (format {found.format}, {found.bytes / 1e6:,.0f} MB)"),
        ("pictures", f"{found.pictures:,}, in {counted(found.files, 'file')}"),
        (
            "analysed",
            f"{found.learned:,} of {found.pictures:,}" + (f", by {found.model}" if found.model else ""),
        ),
        ("to do", _work_left(found)),
        ("features", f"{sum(found.columns.values()):,} bytes a picture"),
        ("detail", detail and f"{counted(found.parts, 'part')}, in {detail}"),
        ("methods", ", ".join(found.methods)),
        *(("root", f"{root.path} ({describe_root(root)})") for root in found.roots),
    ]
    print_table([row for row in rows if row[1]])
    for line in (
        *skipped_lines(found.skipped),
        *damage_lines(found.damaged),
        *left_out_lines(found.left_out),
    ):
        print(plain(line))


def _work_left(found: "Info") -> str:
    work = (
        ("analyse {}", found.pictures - found.learned, "picture"),
        ("analyse {}", found.unfinished_parts, "part"),
        ("refine {}", found.unfinished, "picture"),
        ("read {} again", found.outdated, "file"),
    )
    listed = ", ".join(task.format(counted(count, noun)) for task, count, noun in work if count)
    return listed and f"`sketchfind index` will {listed}"
