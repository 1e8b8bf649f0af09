"""Results go to stdout; progress and warnings go to stderr."""

import dataclasses
import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Show(Protocol):
    def __call__(self, label: str, done: int, total: int | None, remark: str | None = None) -> None: ...


def plain(text: object) -> str:
    """With control characters spelt out, so that a file name or tag cannot steer the terminal."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))


def tell(*lines: object) -> None:
    for line in lines:
        print(plain(line), file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def print_json(value: Any) -> None:
    print(json.dumps(value, default=lambda each: vars(each) if dataclasses.is_dataclass(each) else str(each)))


def print_table(rows: Sequence[Sequence[object]], *, numbers: int = 0) -> None:
    """Aligned columns, of which the first `numbers` are set to the right. Nothing is cut off."""
    from rich.cells import cell_len  # a Japanese character is two places wide

    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
        padded = (gaps[at] + cell if at < numbers else cell + gaps[at] for at, cell in enumerate(row))
        print("  ".join(padded).rstrip())


def duration(seconds: float) -> str:
    """No more exact than an estimate is."""
    if seconds < 55:
        return f"{max(5, 5 * round(seconds / 5))} seconds"
    return counted(round(seconds / 60), "minute") if seconds < 90 * 60 else f"{seconds / 3600:.1f} hours"


@contextmanager
def progress_bar() -> Iterator[Show]:
    """Yields `show(label, done, total, remark)`. Off a terminal, it prints a line for each label and tenth.

    An empty label hides the bar. Without a remark, the time left is estimated from the count.
    """
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class Remark(progress.TimeRemainingColumn):
        def render(self, task: progress.Task) -> Text:
            return super().render(task) if task.fields["remark"] is None else Text(task.fields["remark"])

    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn(), Remark())
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", visible=False, remark=None)

        def show(label: str, done: int, total: int | None, remark: str | None = None) -> None:
            nonlocal task
            if label != bar.tasks[0].description:
                bar.remove_task(task)
                task = bar.add_task(label, total=total, completed=done, visible=bool(label), remark=remark)
            bar.update(task, completed=done, total=total, remark=remark)

        yield show


def _progress_lines() -> Show:
    last = None

    def show(label: str, done: int, total: int | None, remark: str | None = None) -> None:
        nonlocal last
        if total and last != (last := (label, 10 * done // total)):
            tell(f"{label}: {done:,} of {total:,}" + (f", {remark}" if remark else ""))

    return show
