"""How many simulated bursts and copies stack, and how many distinct photos do.

`tuning` is what the thresholds were chosen on. `quality` simulates other photos, among the 10,000 of `known-item`.
"""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import galleries
from benchmarks.common import report, run_parts
from benchmarks.family_shots import KINDS, write_shots
from sketchfind import Library
from sketchfind.arrays import Array
from sketchfind.features.learned import LearnedFeatures
from sketchfind.model.network import Network
from sketchfind.search.engine import Engine
from sketchfind.search.stacks import Stacker

GROUPS = 200


def _stackings(index: Path) -> Iterator[tuple[str, Engine, Array]]:
    cells = LearnedFeatures.of(Network(None)).cells
    for name, feature in ("with the model", cells), ("without", replace(cells, version="never stored")):
        with Library(index) as library, library.engine() as engine:
            yield name, engine, Stacker().labels(engine, feature)


def _simulated(photos: list[Path], folder: Path, seed: int, gallery: Path | None = None) -> None:
    """A shot counts as stacked if it joins the largest stack of its group; that stack's first shot does not count."""
    index = folder.with_suffix(".index")
    if not index.exists():
        write_shots(photos, folder, seed)
        if gallery:
            shutil.copytree(gallery, index)
        with Library(index) as library:
            library.add(folder)
    for name, engine, labels in _stackings(index):
        for kind in KINDS:
            groups = defaultdict(list)
            for path in (folder / kind).iterdir():
                groups[path.name[:3]] += labels[engine.rows_of_path(path)].tolist()
            stacked = sum(max(Counter(group).values()) - 1 for group in groups.values())
            shots = sum(len(group) - 1 for group in groups.values())
            report(f"{kind.replace('_', ' ')}, {name}", f"{stacked / shots:.1%} of {shots} stack")


def _distinct(index: Path) -> None:
    for name, _, labels in _stackings(index):
        stacked = int((np.bincount(labels)[labels] > 1).sum())
        report(
            f"{index.stem}, {name}", f"{stacked} of {len(labels):,} photos stack: {stacked / len(labels):.2%}"
        )


def _scenes(data: Path, work: Path) -> Path:
    with Library(work / "scenes.index") as library:
        if not len(library):
            library.add(data / "scenes" / "photos")
        return library.path


def tuning(data: Path, work: Path) -> None:
    _simulated(sorted((data / "scenes" / "photos").iterdir())[:GROUPS], work / "tuning-shots", 0)
    _distinct(_scenes(data, work))


def quality(data: Path, work: Path) -> None:
    gallery = galleries.known_item(data, work)
    _simulated(sorted((data / "scenes" / "photos").iterdir())[-GROUPS:], work / "shots", 1, gallery)
    _distinct(gallery)
    _distinct(_scenes(data, work))


if __name__ == "__main__":
    run_parts(tuning, quality)
