"""The tuning queries: as they were drawn, and with the errors and additions that the default must handle."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from benchmarks import distortions
from sketchfind.files.tables import read_table
from sketchfind.ink.read import read_editable, read_sketch
from sketchfind.ink.sketch import Sketch


class Tuning(NamedTuple):
    kind: str
    """The table that it comes from, and what was done to it."""
    photo: Path
    sketch: Sketch
    words: str = ""
    weight: float = 1.0


# Each table's weight, and each change with the share of its sketches that get it. There are few real scenes, but
# they are what people draw. The composed ones reuse the same doodles.
TABLES = {
    "known-item/tune.csv": (
        1.0,
        {
            "shifted": 1 / 3,
            "mirrored": 1 / 7,
            "small": 1 / 7,
            "strokes": 1 / 6,
            "words": 1 / 4,
            "paint": 1 / 6,
        },
    ),
    "known-item/tune-traced.csv": (
        1.5,
        {"canvas": 1, "narrow": 1, "shifted": 1 / 2, "mirrored": 1 / 4, "small": 1 / 6},
    ),
    "scenes/tune.csv": (8.0, {"strokes": 1, "mirrored": 1 / 6, "small": 1 / 6, "paint": 1 / 4}),
    "scenes/tune-composed.csv": (1.0, {}),
}
LABELS = "scenes/tune-labels.jsonl"


def sketch_queries(data: Path) -> Iterator[Tuning]:
    random = np.random.default_rng(1)
    for table, (weight, changes) in TABLES.items():
        folder = (data / table).parent
        for row in read_table(data / table, ["sketch", "photo"], ["words"]):
            photo, drawn = folder / row["photo"], Image.open(folder / row["sketch"]).convert("RGB")
            yield Tuning(table, photo, as_drawn := read_sketch(drawn), weight=weight)
            for change in (change for change, share in changes.items() if random.random() < share):
                sketch = as_drawn if change == "words" else _changed(change, drawn, photo, random)
                yield Tuning(f"{table} {change}", photo, sketch, row["words"] * (change == "words"), weight)


def label_queries(data: Path) -> Iterator[Tuning]:
    for line in map(json.loads, (data / LABELS).read_text(encoding="utf-8").splitlines()):
        photo, sketch = (
            (data / LABELS).parent / line["photo"],
            read_sketch(json.dumps(line["sketch"]).encode()),
        )
        yield Tuning(LABELS, photo, sketch, weight=0.5)
        yield Tuning(f"{LABELS} words", photo, sketch, line["words"], weight=1.0)


def _changed(change: str, drawn: Image.Image, photo: Path, random: np.random.Generator) -> Sketch:
    changes = {
        "shifted": lambda: distortions.shifted(drawn, random),
        "mirrored": lambda: ImageOps.mirror(drawn),
        "small": lambda: distortions.small(drawn, random),
        "strokes": lambda: read_editable(drawn)[0],
        "paint": lambda: distortions.with_blobs(drawn, Image.open(photo), random),
        "canvas": lambda: distortions.on_page_canvas(drawn, random),
        "narrow": lambda: distortions.on_page_canvas(
            drawn.resize((round(600 * random.uniform(0.62, 0.85)), 600)), random
        ),
    }
    return read_sketch(changes[change]())
