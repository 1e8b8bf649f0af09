"""Painted colours and areas marked as empty. They move with the sketch's lines."""

from collections.abc import Sequence
from typing import ClassVar

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features import colour
from sketchfind.features.grids import overlaps
from sketchfind.kernels.products import scan_products
from sketchfind.measures.paint import paint_agreement, paint_patches
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Stage, Term

_CHANCE_COLOUR = 0.03  # a painted colour may be misremembered, or too small for the grid
_BUSYNESS_STEP = 20  # a difference in mean busyness that counts as one standard score
_WIDE_AREA = 0.15  # of the canvas: a smaller area marked as empty says less
_AREA_UNIT = 2**14  # so that the shares of an area fit in 16 bits


class Paint(Term):
    """How much likelier the painted colours are for each picture than for the library at large, as a log."""

    reads = "paint"
    needs = ("colour",)
    channels: ClassVar = {"odds": 2.0}

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        assert clues.sketch.paint is not None
        self._colours, areas, weights = paint_patches(clues.sketch.paint, clues.importance)
        self._areas = _moved(areas, clues, stage)
        self._weights = weights.astype(np.float32)[:, None, None]

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [
            paint_agreement(self._colours, self._areas, columns["colour"], rows) + np.float32(_CHANCE_COLOUR)
        ]

    def calibrate(self, sample: Sequence[Array], typical: Sequence[float]) -> None:
        self._usual = sample[0].mean(axis=1, keepdims=True, dtype=float).astype(np.float32)

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        return [(np.log(raw[0] / self._usual) * self._weights).sum(axis=0)]


class Emptiness(Term):
    """How calm each picture is where the sketch says that nothing was."""

    reads = "empty"
    needs = ("colour",)
    channels: ClassVar = {"calm": 1.0}

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        assert clues.empty is not None
        counted = clues.empty * (np.float32(1) if clues.importance is None else clues.importance)
        area = cv2.resize(counted, (colour.GRID, colour.GRID), interpolation=cv2.INTER_AREA)
        (moved,) = _moved(area.reshape(1, -1), clues, stage)
        queries = np.zeros((len(moved), colour.FEATURE.shape[0], colour.GRID**2), np.int16)
        queries[:, colour.BUSYNESS] = np.rint(moved * _AREA_UNIT)
        self._queries = queries.reshape(len(moved), -1)
        self._factor = np.float32(min(1, area.mean() / _WIDE_AREA) ** 0.5 / (_AREA_UNIT * _BUSYNESS_STEP))

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [scan_products(columns["colour"], rows, self._queries).astype(np.float32)]

    def calibrate(self, sample: Sequence[Array], typical: Sequence[float]) -> None:
        self._usual = sample[0].mean(axis=0, dtype=float).astype(np.float32)

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        return [(self._usual - raw[0]) * self._factor]


def _moved(areas: Array, clues: Clues, stage: Stage) -> Array:
    """From areas x cells to areas x hypotheses x cells. Each adds up to 1, unless it has left the frame."""
    edges = clues.layouts.moved(np.linspace(0, 1, colour.GRID + 1)[:, None].repeat(2, axis=1))
    across, down = (overlaps(edges[:, :-1, axis], edges[:, 1:, axis], colour.GRID) for axis in (0, 1))
    by_layout = down.transpose(0, 2, 1) @ areas.reshape(-1, 1, colour.GRID, colour.GRID) @ across
    moved = stage.blended(clues.layouts, by_layout.reshape(len(areas), len(edges), -1).swapaxes(0, 1))
    moved = moved.swapaxes(0, 1)
    return np.ascontiguousarray(moved / np.maximum(moved.sum(axis=2, keepdims=True), 1e-3), np.float32)
