"""python -m benchmarks.ablation DATA WORK: the default method with one part taken away at a time."""

from dataclasses import replace
from pathlib import Path
from unittest import mock

from benchmarks import galleries
from benchmarks.common import run_parts
from benchmarks.quality import recalls
from fitting.remembering import RememberingNetwork
from sketchfind import Library
from sketchfind.evaluation.known_item import evaluate_known_items
from sketchfind.features import sketch_view
from sketchfind.methods.auto import by_sketch, evidence
from sketchfind.methods.auto.weights import weights


def mixed(**changes: object) -> mock._patch:
    changed = replace(weights(), learned=replace(weights().learned, **changes))
    return mock.patch.object(by_sketch, "weights", lambda: changed)


def ablation(data: Path, work: Path) -> None:
    variants = {
        "everything": mixed(),
        "without cells": mixed(cells=0),
        "without the outline": mixed(outline=0, sure_outline=0),
        "without the whole vector": mixed(whole=0),
        "without concepts": mixed(concepts=0),
        "without hub correction": mock.patch.object(evidence, "_HUB_SHARE", 0),
        "with what all cells share left in": mock.patch.object(sketch_view, "_SHARED_PART", 0),
        "only as drawn, with no other placement": mixed(departures=[100, 0, 0, 0, 0]),
        "the whole vector alone": mixed(cells=0, outline=0, sure_outline=0, concepts=0),
    }
    with Library(galleries.known_item(data, work), network=RememberingNetwork(work / "seen")) as library:
        for name, change in variants.items():
            with change, mock.patch.object(by_sketch, "CANDIDATES", by_sketch.Cut(1, 1)):
                for table in ("memory.csv", "traced.csv"):
                    recalls(
                        f"{table}, {name}", evaluate_known_items(library, data / "known-item" / table).ranks
                    )


if __name__ == "__main__":
    run_parts(ablation)
