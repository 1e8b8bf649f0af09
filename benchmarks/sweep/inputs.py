"""The files that the sweep searches with."""

import json
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.sweep.timing import RUNS
from sketchfind.ink.drawing import Drawing, Stroke

Inputs = dict[str, list[Path]]

VARIANTS = 2 * RUNS
"""Of each query, so that no cache answers: HTTP and the page share a server, and each gets its own half."""


def make_inputs(data: Path, folder: Path) -> Inputs:
    random = np.random.default_rng(9)
    made: Inputs = defaultdict(list)
    labelled = (data / "scenes/tune-labels.jsonl").read_text(encoding="utf-8").splitlines()

    def new(kind: str, suffix: str) -> Path:
        made[kind].append(folder / f"{kind}{len(made[kind])}{suffix}")
        return made[kind][-1]

    for number in range(VARIANTS):
        walks = (random.uniform(0, 600, 2) + random.normal(0, 9, (100, 2)).cumsum(axis=0) for _ in range(200))
        strokes = [Stroke(points=each.round(1).tolist()) for each in walks]
        new("scribble", ".json").write_text(Drawing(width=800, height=600, strokes=strokes).model_dump_json())
        new("labels", ".json").write_text(json.dumps(json.loads(labelled[number])["sketch"]))
        shutil.copy(data / f"scenes/sketches/memory-{number:03d}.png", new("scene", ".png"))
        sketch = shutil.copy(
            data / f"known-item/sketches/memory-{50 * number:04d}.png", new("sketch", ".png")
        )
        enlarged = np.asarray(Image.open(sketch).convert("L").resize((4000, 4000)))
        grainy = enlarged // 4 * 3 + random.integers(30, 48, enlarged.shape, np.uint8)
        Image.fromarray(grainy).save(new("scan", ".jpg"), quality=85)
        Image.open(data / f"wang/{100 * number}.jpg").resize((12000, 2000)).save(new("panorama", ".jpg"))
        shutil.copy(data / f"wang/{100 * number + 1}.jpg", new("photo", ".jpg"))
    others = sorted((data / "known-item/sketches").glob("memory-08??.png"))
    made |= {kind: others[at:-20:3][:VARIANTS] for at, kind in enumerate(("filtered", "stacked", "sorted"))}
    return made | {"twenty": others[-20:]}
