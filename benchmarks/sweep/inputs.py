"""Inputs that nothing was tuned on."""

import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.sweep.cells import RUNS
from sketchfind.ink.drawing import Drawing, Stroke

Inputs = dict[str, list[Path]]


def awkward_inputs(data: Path, folder: Path) -> Inputs:
    """One file of each kind for each run, so that no cache answers."""
    random = np.random.default_rng(9)
    made: Inputs = defaultdict(list)

    def new(kind: str, suffix: str) -> Path:
        made[kind].append(folder / f"{kind}{len(made[kind])}{suffix}")
        return made[kind][-1]

    for number in range(RUNS):
        walks = (random.uniform(0, 600, 2) + random.normal(0, 9, (100, 2)).cumsum(axis=0) for _ in range(200))
        strokes = [Stroke(points=each.round(1).tolist()) for each in walks]
        new("scribble", ".json").write_text(Drawing(width=800, height=600, strokes=strokes).model_dump_json())
        sketch = shutil.copy(
            data / f"known-item/sketches/memory-{50 * number:04d}.png", new("sketch", ".png")
        )
        enlarged = np.asarray(Image.open(sketch).convert("L").resize((4000, 4000)))
        grainy = 40 + 0.7 * enlarged + random.normal(0, 5, enlarged.shape)
        Image.fromarray(grainy.astype(np.uint8)).save(new("scan", ".jpg"), quality=85)
        Image.open(data / f"wang/{100 * number}.jpg").resize((12000, 2000)).save(new("panorama", ".jpg"))
        shutil.copy(data / f"wang/{100 * number + 1}.jpg", new("photo", ".jpg"))
    return made | {"twenty": sorted((data / "known-item/sketches").glob("memory-09[01]?.png"))}
