"""What `index`, `serve` and `info` say about indexing."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sketchfind.cli.output import Show, counted, duration, tell
from sketchfind.cli.roots import left_out_lines

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Progress, Report
    from sketchfind.store.lookup import Skipped
    from sketchfind.store.notes import Note

_STAGES = {
    "scanning": "Looking for pictures",
    "reading": "Reading files",
    "computing": "Computing features",
    "downloading": "Downloading the model, once (MB)",
    "updating": "Reading files again, for what this release adds",
    "analysing": "Analysing the pictures",
    "refining": "Refining the analysis",
}
_FILES_SHOWN = 20


def progress_to(bar: Show) -> Callable[["Progress"], None]:
    def show(progress: "Progress") -> None:
        if progress.bytes_total:
            bar(_STAGES[progress.stage], (progress.bytes_done or 0) // 10**6, progress.bytes_total // 10**6)
        elif progress.stage == "downloading":  # from files that are here already
            bar("Setting up the model, once", 0, None)
        else:
            left = f"about {duration(progress.seconds_left)} left" if progress.seconds_left else ""
            bar(_STAGES[progress.stage], progress.done, progress.total, left)

    return show


def only_news(
    finished: Callable[["Report"], None], last: "Report | None" = None
) -> Callable[["Report"], None]:
    """Pass on the reports that say something that the one before did not."""

    def sift(report: "Report") -> None:
        nonlocal last
        same = last and _troubles(last) == _troubles(report)
        if report.added or report.updated or report.removed or not same:
            finished(report)
        last = report

    return sift


def _troubles(report: "Report") -> object:
    return report.skipped, report.damaged, report.offline, report.warnings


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
    tell(*skipped_lines(report.skipped, _FILES_SHOWN))
    tell(*damage_lines(report.damaged, _FILES_SHOWN), *left_out_lines(report.left_out))
    tell(*(f"offline, and still searchable: {path}" for path in report.offline))
    tell(*(f"warning: {warning}" for warning in report.warnings))


def skipped_lines(skipped: Sequence["Skipped"], most: int | None = None) -> list[str]:
    """Files that only lack an extra share one line."""
    broken = [f"skipped {each.path}: {each.reason}" for each in skipped if not each.extra]
    lines = broken[:most]
    if len(broken) > len(lines):
        lines.append(f"skipped {len(broken) - len(lines):,} more: `sketchfind info` lists them")
    if extras := Counter(each.extra for each in skipped if each.extra):
        from sketchfind.files.paths import install_command

        needs = ", ".join(f"{count:,} {extra}" for extra, count in extras.items())
        lines.append(
            f"skipped {counted(extras.total(), 'file')} for want of an extra ({needs}): {install_command(extras)}"
        )
    return lines


def damage_lines(notes: Sequence["Note"], most: int | None = None) -> list[str]:
    lines = [f"indexed with a fault: {each.path}: {each.note}" for each in notes[:most]]
    if len(notes) > len(lines):
        lines.append(f"indexed with a fault: {len(notes) - len(lines):,} more: `sketchfind info` lists them")
    return lines
