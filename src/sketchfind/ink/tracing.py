"""Turns a `Sketch` back into strokes, so that the page can show and edit a file."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

import cv2
import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.ink.drawing import MAX_STROKES, Drawing, Label, Stroke
from sketchfind.ink.sketch import SIDE, Sketch

_CANVAS_SIDE = 800
_TOLERANCE = 0.9  # sketch pixels by which a polyline may leave its centre line
_CELL = 10  # canvas units between the brush strokes that fill an area
_COLOURS = 32
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))  # the nearest first

_Pixel = tuple[int, int]


def to_drawing(sketch: Sketch) -> Drawing:
    """Strokes that replay to nearly the same sketch, on a canvas of its proportions."""
    size = np.maximum(_CANVAS_SIDE * np.minimum([sketch.aspect, 1 / sketch.aspect], 1), 1)
    strokes: list[Stroke] = []
    if sketch.paint is not None:
        strokes += _fill("paint", sketch.paint[..., 3] > 127, size, _few_colours(sketch.paint))
    if sketch.empty is not None:
        strokes += _fill("empty", sketch.empty, size)
    if sketch.focus is not None:
        strokes += _fill("focus", sketch.focus, size)
    for path in sorted(_paths(sketch.lines), key=len, reverse=True)[: MAX_STROKES - len(strokes)]:
        strokes.append(Stroke(points=((_simplify(path) + 0.5) * size / SIDE).round(1).tolist()))
    labels = [Label(text=text, box=tuple(np.tile(size, 2) * box)) for text, box in sketch.labels]
    return Drawing(width=size[0], height=size[1], strokes=strokes, labels=labels)


def _paths(lines: Array) -> Iterator[list[_Pixel]]:
    """Chains of (x, y) that cover the lines. A branch includes the pixel at which it joins another."""
    inked = {(x, y) for y, x in np.argwhere(lines).tolist()}
    left = set(inked)

    def beside(pixel: _Pixel, among: set[_Pixel]) -> list[_Pixel]:
        return [near for dx, dy in _STEPS if (near := (pixel[0] + dx, pixel[1] + dy)) in among]

    def extend(path: list[_Pixel]) -> None:
        while ahead := beside(path[-1], left):
            path.append(ahead[0])
            left.remove(ahead[0])
        path += [joint for joint in beside(path[-1], inked) if joint not in path[-3:]][:1]

    for start in sorted(inked):
        if start in left:
            left.remove(start)
            path = [start]
            extend(path)
            path.reverse()
            extend(path)
            yield path


def _simplify(path: list[_Pixel]) -> Array:
    # In halves, because OpenCV takes a curve whose ends meet for a polygon, and leaves it open.
    middle = len(path) // 2
    first, second = (
        cv2.approxPolyDP(np.array(half, np.int32), _TOLERANCE, closed=False).reshape(-1, 2)
        for half in (path[: middle + 1], path[middle:])
    )
    return np.concatenate([first, second[1:]])


def _few_colours(paint: Array) -> Array:
    """(SIDE, SIDE) colours as 0xRRGGBB, few enough for neighbouring cells to share a stroke."""
    reduced = Image.fromarray(paint[..., :3]).quantize(_COLOURS, Image.Quantize.MAXCOVERAGE).convert("RGB")
    return np.asarray(np.asarray(reduced) @ [1 << 16, 1 << 8, 1])


def _fill(
    tool: Literal["paint", "empty", "focus"], area: Array, size: Array, colours: Array | int = 0
) -> Iterator[Stroke]:
    """Level strokes that cover `area`: one for each run of cells of one colour."""
    xs, ys = ((np.arange(count) + 0.5) / count for count in np.ceil(size / _CELL))
    cells = np.where(area, colours, -1)[np.ix_((ys * SIDE).astype(int), (xs * SIDE).astype(int))]
    # The rows must still overlap after a wide canvas is squashed to a square.
    width = 1.3 * _CELL * math.sqrt(max(size[0] / size[1], 1))
    for y, row in zip((ys * size[1]).round(1), cells, strict=True):
        for colour, run in groupby(zip((xs * size[0]).round(1), row, strict=True), key=lambda cell: cell[1]):
            if colour >= 0:
                along = [x for x, _ in run]
                points = [[along[0], y], [along[-1], y]]
                yield Stroke(points=points, tool=tool, width=width, colour=f"#{colour:06x}")
