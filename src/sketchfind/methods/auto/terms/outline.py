"""Whether the picture has edges where the sketch has lines. It needs no model, and finds a careful tracing."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.colour import on_paper
from sketchfind.features.outline import GRID
from sketchfind.measures.outline import best_cosines, cosines
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Stage, Term

_SURE = 3.5  # the standard score past which outlines seldom agree by chance, and so count for more
_BY_CHANCE = 2.0  # what the best of a picture's layouts reaches anyway, which must not lift parts over photos
_NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, -1).T


class _Outline(Term):
    reads = "lines"
    needs: ClassVar[tuple[str, ...]] = ("outline",)
    channels: ClassVar = {"agreement": 0.5, "beyond chance": 0.5}

    _windows: Array
    _groups: Array

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [best_cosines(self._windows, self._groups, columns["outline"], rows)]

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        (agreement,) = super().evidence(raw)
        return agreement, np.maximum(agreement - _SURE, 0)


class RoughOutline(_Outline):
    """The best in each family of the layouts that are neither shifted nor slightly rescaled."""

    stages = (Stage.ROUGH,)
    sample_size = 256

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        layouts, shares = clues.layouts, clues.layouts.by_family()
        is_main = shares == shares.max(axis=1, keepdims=True)
        tried = np.flatnonzero(is_main.any(axis=0))
        self._windows = clues.outline_maps.windows(layouts.sizing[tried], layouts.shifts[tried])
        most = is_main.sum(axis=1).max()
        self._groups = np.array([np.resize(np.flatnonzero(members), most) for members in is_main[:, tried]])


class ExactOutline(_Outline):
    """Each layout with its neighbours, since outlines are finer than the steps between layouts."""

    needs = ("outline", "colour")
    stages = (Stage.EXACT,)
    channels: ClassVar = {**_Outline.channels, "with a drawn part": 1.0}
    """A motif or a watermark is itself a drawing, so a copy follows its lines far better than it would a photo's."""
    sample_size = 128

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        layouts = clues.layouts
        shifts = (layouts.shifts[:, None] + _NEIGHBOURS).reshape(-1, 2)
        sizing = layouts.sizing.repeat(len(_NEIGHBOURS))
        keys = (sizing * 4 * GRID + shifts[:, 0]) * 4 * GRID + shifts[:, 1]
        _, distinct, groups = np.unique(keys, return_index=True, return_inverse=True)
        self._windows = clues.outline_maps.windows(sizing[distinct], shifts[distinct])
        self._groups = groups.reshape(-1, len(_NEIGHBOURS))
        self._parts = clues.search.snapshot.parts

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        is_drawn = np.isin(rows, self._parts)
        if is_drawn.any():
            is_drawn &= on_paper(columns["colour"][rows])
        return *super().raw(columns, rows), is_drawn[:, None]

    def calibrate(self, sample: Sequence[Array], typical: Sequence[float]) -> None:
        super().calibrate(sample[:1], typical)

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        agreement, beyond_chance = super().evidence(raw[:1])
        return agreement, beyond_chance, (agreement - _BY_CHANCE) * raw[1]

    def found(self, columns: Columns, rows: Array, layout: int) -> tuple[Array, Array]:
        """For one row, the window that fits best near this layout, and its shift as a share of the frame."""
        windows = self._windows[self._groups[layout]]
        best = cosines(windows, columns["outline"], rows).argmax()
        return windows[best], _NEIGHBOURS[best] / GRID
