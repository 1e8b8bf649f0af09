"""python -m benchmarks.sweep DATA WORK [small medium large any_library]

Prints milliseconds, and then ranks the cells by their time over what their work should cost.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import galleries
from benchmarks.common import run_parts
from benchmarks.sweep.cells import INTERFACES, Feature
from benchmarks.sweep.inputs import Inputs, awkward_inputs
from benchmarks.sweep.library_features import library_features
from benchmarks.sweep.other_features import other_features

_WORST_SHOWN = 12
ranked: list[tuple[float, str]] = []


def show(title: str, features: Callable[[Inputs, Path], Iterator[Feature]], data: Path, work: Path) -> None:
    print(f"\n{title:<44}", *(f"{name:>8}" for name in INTERFACES))
    with tempfile.TemporaryDirectory(dir=work) as folder:
        for feature in features(awkward_inputs(data, Path(folder)), Path(folder)):
            cells = (
                f"{feature.times[name]:8.1f}" if name in feature.times else " " * 8 for name in INTERFACES
            )
            print(f"{feature.name:<44}", *cells, flush=True)
            for name, time in feature.times.items():
                should = feature.should_cost(name)
                ranked.append(
                    (time / should, f"{time:6.0f} of {should:5.0f}  {feature.name}; {name}; {title}")
                )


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


run_parts(small, medium, large, any_library)
print(
    f"\n{sum(ratio > 1 for ratio, _ in ranked)} of {len(ranked)} cells cost more than they should. The worst:"
)
for ratio, line in sorted(ranked, reverse=True)[:_WORST_SHOWN]:
    print(f"{ratio:5.1f}x {line}")
