"""`sketchfind info`"""

from sketchfind.cli import shared
from sketchfind.cli.index_reports import skipped_lines
from sketchfind.cli.output import plain, print_json, print_table
from sketchfind.cli.roots import describe_root


def info(index: shared.Index = None, json: shared.Json = False) -> None:
    """Show what the index holds, and which files were skipped and why."""
    with shared.open_library(index) as library:
        found = library.info()
    if json:
        print_json(found)
        return
    learned = f"{found.learned:,} of {found.pictures:,}" + (f", by {found.model}" if found.model else "")
    print_table(
        [
            ("index", f"{found.path} (format {found.format}, {found.bytes / 1e6:,.0f} MB)"),
            ("pictures", f"{found.pictures:,}, in {found.files:,} files"),
            (
                "learned",
                learned + ("" if found.learned == found.pictures else "; `sketchfind index` adds the rest"),
            ),
            ("features", f"{sum(found.columns.values()):,} bytes a picture"),
            *(("root", f"{root.path} ({describe_root(root)})") for root in found.roots),
        ]
    )
    for line in skipped_lines(found.skipped):
        print(plain(line))
