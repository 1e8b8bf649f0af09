"""The sketch as drawn, and mirrored or turned if the method allows that."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.ink.sketch import SIDE, Sketch, centre_lines
from sketchfind.methods.auto.options import SketchOptions

_CENTRED_SIZE, _MOST_ZOOM = 0.7, 3.0


class Pose(NamedTuple):
    sketch: Sketch
    importance: Array | None

    def extent(self) -> tuple[Array, Array, Array]:
        """The low corner, high corner and centre of the lines that count, as x and y from 0 to 1."""
        lines = self.sketch.lines if self.importance is None else self.sketch.lines & (self.importance > 0.02)
        y, x = np.divmod(np.flatnonzero(lines), SIDE)
        if not len(x):
            raise InputError("the weights leave no line of the sketch")
        points = (np.stack([x, y]) + 0.5) / SIDE
        return points.min(axis=1), points.max(axis=1), points.mean(axis=1)

    def changed(self, change: Callable[[Array], Array]) -> "Pose":
        layers: dict[str, Any] = {
            name: change(layer) for name, layer in vars(self.sketch).items() if isinstance(layer, np.ndarray)
        }
        importance = None if self.importance is None else change(self.importance)
        return Pose(replace(self.sketch, **layers), importance)


def poses(drawn: Pose, method: SketchOptions) -> list[Pose]:
    found = [_centred(drawn) if method.anywhere and drawn.sketch.lines.any() else drawn]
    if method.mirrored:
        found.append(found[0].changed(lambda layer: layer[:, ::-1].copy()))
    if method.turned:
        found += [pose.changed(partial(_turned, quarters)) for quarters in (1, 2, 3) for pose in found]
    return found


def _turned(quarters: int, layer: Array) -> Array:
    return np.rot90(layer, quarters).copy()


def _centred(pose: Pose) -> Pose:
    """With the ink in the middle and at a standard size, since its place on the canvas then means nothing."""
    low, high, _ = pose.extent()
    zoom = min(_CENTRED_SIZE / max((high - low).max(), 1e-3), _MOST_ZOOM)
    matrix = np.c_[np.eye(2) * zoom, (0.5 - zoom * (low + high) / 2) * SIDE]

    def move(layer: Array) -> Array:
        if layer.dtype == bool:
            return move(layer * np.float32(1)) > 0.05
        return cv2.warpAffine(layer, matrix, (SIDE, SIDE))

    moved = pose.changed(move)
    lines = centre_lines(moved.sketch.lines)
    return Pose(replace(moved.sketch, lines=lines), moved.importance) if lines.any() else moved
