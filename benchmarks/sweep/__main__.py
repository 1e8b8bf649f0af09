"""python -m benchmarks.sweep DATA WORK [small medium large any_library]

Prints milliseconds, with a star where a time is over its target: 100 ms for a search, and more for a larger job.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import galleries
from benchmarks.common import run_parts
from benchmarks.sweep.inputs import Inputs, make_inputs
from benchmarks.sweep.library_features import library_features
from benchmarks.sweep.other_features import other_features
from benchmarks.sweep.timing import INTERFACES, Row


def show(title: str, rows: Callable[[Inputs, Path], Iterator[Row]], data: Path, work: Path) -> None:
    print(f"\n{title:<40}", *(f"{name:>8} " for name in (*INTERFACES, "target")))
    with tempfile.TemporaryDirectory(dir=work) as folder:
        for row in rows(make_inputs(data, Path(folder)), Path(folder)):
            print(
                f"{row.name:<40}",
                *(_cell(row, name) for name in INTERFACES),
                f"{row.target:8.0f}",
                flush=True,
            )


def _cell(row: Row, interface: str) -> str:
    if (time := row.times.get(interface)) is None:
        return " " * 9
    return f"{time:8.1f}{'*' if time > row.target and interface != 'CLI' else ' '}"


def at_size(size: int, data: Path, work: Path) -> None:
    show(f"{size:,} pictures", partial(library_features, galleries.enlarged(data, work, size)), data, work)


def small(data: Path, work: Path) -> None:
    at_size(100, data, work)


def medium(data: Path, work: Path) -> None:
    at_size(25_000, data, work)


def large(data: Path, work: Path) -> None:
    at_size(250_000, data, work)


def any_library(data: Path, work: Path) -> None:
    show("any library", partial(other_features, data), data, work)


if __name__ == "__main__":
    run_parts(small, medium, large, any_library)
