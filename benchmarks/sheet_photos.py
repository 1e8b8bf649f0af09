"""Simulated phone photos of sketches drawn on the printed sheet.

python -m benchmarks.sheet_photos INDEX QUERIES.csv [COUNT]: recall with and without colour under the lines, for
COUNT of the queries (40 take about a minute). The colours come from the target, which favours the last row.
"""

import io
import math
import os
import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from PIL import Image, ImageFilter

from sketchfind import Library
from sketchfind.arrays import Array
from sketchfind.files.tables import read_table
from sketchfind.ink.read import read_sketch
from sketchfind.ink.sheet import draw_sheet
from sketchfind.ink.sheet_layout import ASPECTS, Box, Layout, Paper

Style = Literal["felt", "crayon", "strokes"]
STYLES: tuple[Style, ...] = "felt", "crayon", "strokes"

_COLOURING_SIDE = 1000
_PIXELS_PER_MM = 6
_PHOTO_SIZE = 2016, 1512
_PAPERS: tuple[Paper, ...] = "a4", "letter"


def photograph(
    sketch_path: str | os.PathLike[str],
    seed: int,
    ticked: Collection[str] = (),
    *,
    hidden_marker: bool = False,
    colouring: Array | None = None,
) -> bytes:
    """A JPEG of a dark-on-white sketch in pencil on the sheet, on a desk, askew and partly in shadow.

    `colouring` is an RGB picture, as from `coloured_in`, that lies under the lines.
    """
    random = np.random.default_rng(seed)
    with Image.open(sketch_path) as sketch:
        shape = min(ASPECTS, key=lambda name: abs(math.log(ASPECTS[name] * sketch.height / sketch.width)))
        layout = Layout(_PAPERS[random.integers(2)], shape)
        sheet = _fill_in(layout, np.asarray(sketch.convert("L")), ticked, random)
    sheet = cv2.cvtColor(sheet, cv2.COLOR_GRAY2RGB)
    if colouring is not None:
        left, top, width, height = _pixels(np.array(layout.frame))
        frame = sheet[top : top + height, left : left + width]
        frame[:] = cv2.multiply(frame, cv2.resize(colouring, (width, height)), scale=1 / 255)
    if hidden_marker:
        thumb = list(layout.markers.values())[random.integers(4)].grown(3)
        cv2.fillConvexPoly(sheet, _pixels(thumb.corners), (140, 140, 140))
    photo = _expose(_lay_on_desk(sheet, random), random)
    jpeg = io.BytesIO()
    Image.fromarray(photo).save(jpeg, "JPEG", quality=int(random.integers(70, 93)))
    return jpeg.getvalue()


def coloured_in(colours: Array, style: Style, seed: int) -> Array:
    """An RGB picture of flat colours on white, as a felt pen, a crayon or strokes side by side would fill it."""
    random = np.random.default_rng(seed)
    size = _COLOURING_SIDE, _COLOURING_SIDE
    if style == "felt":
        cover = 0.95 + 0.03 * _clouds(random, size, 20)
    elif style == "crayon":
        cover = 0.75 + 0.18 * _clouds(random, size, 300) + 0.07 * _clouds(random, size, 25)
    else:
        y, x = np.indices(size, np.float32)
        angle, spacing = random.uniform(0, np.pi), random.uniform(10, 22)  # 2 to 4 mm
        across = (x * np.cos(angle) + y * np.sin(angle) + 4 * _clouds(random, size, 12)) % spacing
        cover = spacing * random.uniform(0.15, 0.35) - np.abs(across - spacing / 2) + 0.5
    flat = cv2.resize(colours, size, interpolation=cv2.INTER_NEAREST)
    return np.asarray(255 - (255 - flat) * cover.clip(0, 1)[..., None], np.uint8)


def crayon_colours(photo_path: str | os.PathLike[str]) -> Array:
    """The photo as a child would colour it: four flat colours, more vivid than they were, and greys left white."""
    with Image.open(photo_path) as photo:
        small = np.asarray(photo.convert("RGB").resize((128, 128)))
    flat = Image.fromarray(cv2.medianBlur(small, 15)).quantize(4, kmeans=3).filter(ImageFilter.ModeFilter(9))
    hue, saturation, value = cv2.split(cv2.cvtColor(np.asarray(flat.convert("RGB")), cv2.COLOR_RGB2HSV))
    vivid = np.dstack([hue, cv2.multiply(saturation, 1.5).clip(100, 220), value.clip(120, 240)])
    return np.where(saturation[..., None] > 45, cv2.cvtColor(vivid, cv2.COLOR_HSV2RGB), np.uint8(255))


def _pixels(millimetres: Array) -> Array:
    return np.asarray(np.rint(millimetres * _PIXELS_PER_MM), np.int32)


def _fill_in(layout: Layout, sketch: Array, ticked: Collection[str], random: np.random.Generator) -> Array:
    """The grey sheet with the sketch stretched over its frame, in a pencil of uneven pressure."""
    sheet = np.array(draw_sheet(layout, _PIXELS_PER_MM))
    left, top, width, height = _pixels(np.array(layout.frame))
    pressure = random.uniform(0.45, 0.8) * (1 + 0.12 * _clouds(random, (width, height), 30))
    ink = cv2.resize(255 - sketch, (width, height))
    sheet[top : top + height, left : left + width] = (255 - ink * pressure).clip(0, 255)
    for name in ticked:
        cv2.polylines(sheet, [_pixels(_tick(layout.tick_boxes[name], random))], False, 90, 2, cv2.LINE_AA)
    return sheet


def _tick(box: Box, random: np.random.Generator) -> Array:
    shares = np.array([[0.15, 0.5], [0.4, 0.8], [1.0, 0.0]]) + random.uniform(-0.08, 0.08, (3, 2))
    return np.asarray(shares * box[2:] + box[:2])


def _lay_on_desk(sheet: Array, random: np.random.Generator) -> Array:
    """The RGB scene: any quarter turn, up to 8 degrees more, and each corner moved by up to 6%."""
    sheet = np.ascontiguousarray(np.rot90(sheet, int(random.integers(4))))
    height, width = sheet.shape[:2]
    size = _PHOTO_SIZE if width > height else _PHOTO_SIZE[::-1]
    corners = Box(0, 0, width, height).corners
    angle = np.radians(random.uniform(-8, 8))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    seen = (corners - corners.mean(axis=0) + random.uniform(-0.06, 0.06, (4, 2)) * (width, height)) @ turn
    seen *= random.uniform(0.75, 0.98) / np.abs(2 * seen / size).max()
    view = cv2.getPerspectiveTransform(corners, (seen + np.divide(size, 2)).astype(np.float32))
    grain = cv2.resize(random.normal(0, 10, (300, 12)).astype(np.float32), size)
    wood = np.float32(random.uniform(50, 200)) * np.array([1, 0.8, 0.6], np.float32)
    desk = (wood + grain[..., None]).clip(0, 255).astype(np.uint8)
    return cv2.warpPerspective(sheet, view, size, desk, borderMode=cv2.BORDER_TRANSPARENT)


def _expose(scene: Array, random: np.random.Generator) -> Array:
    """Uneven tinted light, a shadow that takes 25 to 55% of it, a soft lens and sensor noise."""
    size = scene.shape[1], scene.shape[0]
    shadow = (_clouds(random, size, 3) * random.uniform(4, 40)).clip(0, 1) * random.uniform(0.25, 0.55)
    light = (0.85 + 0.05 * _clouds(random, size, 2)) * (1 - shadow)
    lit = scene * light[..., None] * random.uniform(0.88, 1, 3).astype(np.float32)
    photo = cv2.GaussianBlur(lit, (0, 0), random.uniform(0.6, 1.6))
    photo += random.standard_normal(light.shape, np.float32)[..., None] * random.uniform(2, 7)
    return np.asarray(photo.clip(0, 255), np.uint8)


def _clouds(random: np.random.Generator, size: tuple[int, int], cells: int) -> Array:
    """Smooth noise with a deviation of about 1, which varies `cells` times along a side."""
    return cv2.resize(random.standard_normal((cells, cells), np.float32), size, interpolation=cv2.INTER_CUBIC)


def main(index: Path, table: Path, count: int = 40) -> None:
    rows = read_table(table, ["sketch", "photo"], ["words"])
    ranks: dict[str, list[float]] = {}
    with Library(index) as library:
        for seed, row in enumerate(rows[:: max(len(rows) // count, 1)][:count]):
            sketch, photo = table.parent / row["sketch"], (table.parent / row["photo"]).resolve()
            colouring = coloured_in(crayon_colours(photo), STYLES[seed % len(STYLES)], seed)
            coloured = read_sketch(photograph(sketch, seed, colouring=colouring))
            for name, query in {
                "lines alone": read_sketch(photograph(sketch, seed)),
                "coloured in, searched by the lines read": replace(coloured, paint=None),
                "coloured in": coloured,
            }.items():
                hits = library.search(query, limit=10)
                ranks.setdefault(name, []).append(
                    next((hit.rank for hit in hits if hit.path == photo), np.inf)
                )
    for name, found in ranks.items():
        shares = "  ".join(f"@{cut} {100 * np.mean(np.array(found) <= cut):5.1f}" for cut in (1, 10))
        print(f"{name:42}{shares}  of {len(found)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
