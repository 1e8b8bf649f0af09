"""The ways in which a sketch may lie on the picture that it shows.

Each is a *sizing* (a scale and offset on each axis) followed by a shift of whole outline cells.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.outline import GRID

_SCALE_STEP = 0.14  # in the logarithm
_STRETCHES = 2 ** (np.arange(1, 9) / 6)
_SPANNING = 0.6  # of one axis: a drawing that long may be a whole scene on a canvas of the wrong shape
_OVERHANG = 0.05


class Placements(NamedTuple):
    scales: Array
    """Sizings x 2, like `offsets`. A point p of the canvas goes to `p * scale + offset + shift / GRID`."""
    offsets: Array
    sizing: Array
    """For each placement, its sizing. The first placement leaves the sketch as it was drawn."""
    shifts: Array
    departures: Array
    """What the prior weighs: being as drawn, the squared shift, the log scale, its square, and being stretched."""
    rough: Array
    """The few placements that the first stage tries."""

    def moved(self, points: Array) -> Array:
        """Placements x points x 2."""
        offsets = self.offsets[self.sizing] + self.shifts / GRID
        return np.asarray(points * self.scales[self.sizing, None] + offsets[:, None])


class _Sizing(NamedTuple):
    scale: Array
    offset: Array
    shifts: list[tuple[int, int]]


def nearby(low: Array, high: Array, centre: Array) -> Placements:
    """For ink with these corners and centre: small errors of place and size, and a canvas of the wrong shape."""
    sizings = []
    for step in (0, -1, 1, -2, 2):
        scale = np.full(2, np.exp(step * _SCALE_STEP))
        sizings.append(_Sizing(scale, centre * (1 - scale), _shifts(3, 3, radius=3.7 - 0.45 * abs(step))))
    for axis in (0, 1):
        for stretch in _STRETCHES if (high - low)[1 - axis] > _SPANNING else ():
            if (high - low)[axis] * stretch > 1 + 2 * _OVERHANG:
                break
            # About the middle of the canvas, or as near to that as keeps the ink inside.
            scale = np.ones(2)
            offset = np.zeros(2)
            inside = -_OVERHANG - low[axis] * stretch, 1 + _OVERHANG - high[axis] * stretch
            scale[axis] = stretch
            offset[axis] = np.clip((1 - stretch) / 2, *inside)
            sizings.append(_Sizing(scale, offset, _shifts(1 - axis, axis)))
    return _assembled(sizings)


def anywhere(low: Array, high: Array) -> Placements:
    """For ink in the middle of the canvas: every size down to a quarter of the frame, in every place alike."""
    sizings = []
    for step in (0, 1, -1, -2, -3, -4, -5):
        scale = np.full(2, np.exp(1.5 * step * _SCALE_STEP))
        reach = np.floor(((1 - (high - low) * scale) / 2 + _OVERHANG) * GRID).clip(0, GRID // 2 - 1)
        sizings.append(_Sizing(scale, (1 - scale) / 2, _shifts(*reach.astype(int))))
    found = _assembled(sizings)
    return found._replace(departures=np.zeros_like(found.departures), rough=np.arange(len(found.sizing)))


def _shifts(across: int, down: int, radius: float = np.inf) -> list[tuple[int, int]]:
    """With no shift first."""
    square = ((x, y) for y in range(-down, down + 1) for x in range(-across, across + 1))
    return sorted(((x, y) for x, y in square if x * x + y * y <= radius**2), key=any)


def _assembled(sizings: Sequence[_Sizing]) -> Placements:
    scales, offsets = np.array([each.scale for each in sizings]), np.array([each.offset for each in sizings])
    sizing = np.repeat(np.arange(len(sizings)), [len(each.shifts) for each in sizings])
    shifts = np.array([shift for each in sizings for shift in each.shifts])
    stretched = scales[sizing, 0] != scales[sizing, 1]
    squared_shift = ((shifts / GRID) ** 2).sum(axis=1)
    as_drawn = np.arange(len(sizing)) == 0
    log_scale = np.log(scales[sizing, 0]) * ~stretched
    departures = np.stack(
        [as_drawn, squared_shift, log_scale, log_scale**2, stretched], axis=1, dtype=np.float32
    )
    rough = np.flatnonzero(as_drawn | stretched & (squared_shift == 0))
    return Placements(scales, offsets, sizing, shifts, departures, rough)
