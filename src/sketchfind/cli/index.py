"""`sketchfind index`"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated

import typer

from sketchfind.cli import shared
from sketchfind.cli.output import counted, print_json, progress_bar, tell

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Progress, Report
    from sketchfind.store.lookup import Skipped

_STAGES = {
    "scanning": "Looking for pictures",
    "reading": "Reading files",
    "computing": "Computing features",
    "downloading": "Downloading the model, once (MB)",
    "learning": "Learning what the pictures show",
}
_SKIPPED_SHOWN = 20


def index(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DIR]...", help="Without any, all known folders are looked at again."),
    ] = None,
    tags: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Import a table of file,tags.")
    ] = None,
    exclude: shared.Exclude = None,
    no_model: shared.NoModel = False,
    watch: Annotated[bool, typer.Option("--watch", help="Go on picking up changes until Ctrl-C.")] = False,
    add_beta: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Store ARP and IDM for this β too.")
    ] = None,
    add_grid: Annotated[
        list[str] | None, typer.Option(metavar="AxR", help="Store this ARP grid too.")
    ] = None,
    add_size: Annotated[list[int] | None, typer.Option(metavar="N", help="Store this IDM size too.")] = None,
    model: shared.ModelFolder = None,
    cluster: shared.ClusterAddress = None,
    index: shared.Index = None,
    json: shared.Json = False,
) -> None:
    """Index folders of pictures. Unchanged files are not read again."""
    from sketchfind.indexing.priority import lower_priority

    lower_priority(0)
    with shared.open_library(index, model, cluster) as library, progress_bar() as bar:
        progress = progress_to(bar)

        def finished(report: "Report") -> None:
            bar("", 0, None)
            warn_of(report)
            print_json(report) if json else print(summary(report), flush=True)

        report = library.add(
            *folders or (),
            model=not (no_model or watch),
            tags=tags,
            exclude=exclude,
            betas=add_beta or (),
            grids=add_grid or (),
            sizes=add_size or (),
            progress=progress,
        )
        finished(report)
        if no_model and (info := library.info()).learned < info.pictures:
            tell(
                "Without the model there is no search by words, and rough sketches find less: `index` adds it."
            )
        if watch:
            library.watch(
                Event(), model=not no_model, progress=progress, finished=only_news(finished, report)
            )


def progress_to(bar: Callable[[str, int, int | None], None]) -> Callable[["Progress"], None]:
    def show(progress: "Progress") -> None:
        unit = 10**6 if progress.stage == "downloading" else 1
        bar(_STAGES[progress.stage], progress.done // unit, progress.total and progress.total // unit)

    return show


def only_news(
    finished: Callable[["Report"], None], last: "Report | None" = None
) -> Callable[["Report"], None]:
    """Pass on the reports that say something that the one before did not."""

    def sift(report: "Report") -> None:
        nonlocal last
        same = last and (last.skipped, last.offline, last.warnings) == (
            report.skipped,
            report.offline,
            report.warnings,
        )
        if report.added or report.updated or report.removed or not same:
            finished(report)
        last = report

    return sift


def summary(report: "Report") -> str:
    files = {
        "updated": report.updated,
        "removed": report.removed,
        "unchanged": report.unchanged,
        "skipped": len(report.skipped),
    }
    parts = (f"{counted(count, 'file')} {what}" for what, count in files.items() if count)
    return ", ".join([f"{counted(report.added, 'picture')} added", *parts]) + "."


def warn_of(report: "Report") -> None:
    tell(*skipped_lines(report.skipped, _SKIPPED_SHOWN))
    tell(*(f"offline, and still searchable: {path}" for path in report.offline))
    tell(*(f"warning: {warning}" for warning in report.warnings))


def skipped_lines(skipped: Sequence["Skipped"], most: int | None = None) -> list[str]:
    """Files that only lack an extra share one line."""
    broken = [f"skipped {each.path}: {each.reason}" for each in skipped if not each.extra]
    lines = broken[:most]
    if len(broken) > len(lines):
        lines.append(f"skipped {len(broken) - len(lines):,} more: `sketchfind info` lists them")
    if extras := Counter(each.extra for each in skipped if each.extra):
        from sketchfind.places import install_command

        needs = ", ".join(f"{count:,} {extra}" for extra, count in extras.items())
        lines.append(
            f"skipped {counted(extras.total(), 'file')} for want of an extra ({needs}): {install_command(extras)}"
        )
    return lines
