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
    """For each: whether it is as drawn, squared shift, squared log scale, and whether it is stretched."""
    rough: Array
    """The few placements that the first stage tries."""

    def moved(self, points: Array) -> Array:
        """Placements x points x 2."""
        offsets = self.offsets[self.sizing] + self.shifts / GRID
        return np.asarray(points * self.scales[self.sizing, None] + offsets[:, None])


def nearby(low: Array, high: Array, centre: Array) -> Placements:
    """For ink with these corners and this centre: small errors of place and size, and a canvas of the wrong shape."""
    sizings, placed = [], []
    for step in (0, -1, 1, -2, 2):
        scale = np.exp(step * _SCALE_STEP)
        shifts = _shifts(3, 3, radius=3.7 - 0.45 * abs(step))
        placed += [
            (len(sizings), x, y, step == x == y == 0, (x * x + y * y) / GRID**2, np.log(scale) ** 2, 0)
            for x, y in shifts
        ]
        sizings.append((np.full(2, scale), centre * (1 - scale)))
    rough = [0]
    for axis in (0, 1):
        for stretch in _STRETCHES if (high - low)[1 - axis] > _SPANNING else ():
            if (high - low)[axis] * stretch > 1 + 2 * _OVERHANG:
                break
            # About the middle of the canvas, or as near to that as keeps the ink inside.
            scales, offsets = np.ones(2), np.zeros(2)
            inside = -_OVERHANG - low[axis] * stretch, 1 + _OVERHANG - high[axis] * stretch
            scales[axis], offsets[axis] = stretch, np.clip((1 - stretch) / 2, *inside)
            rough.append(len(placed))
            placed += [
                (len(sizings), x, y, 0, (x * x + y * y) / GRID**2, 0, 1) for x, y in _shifts(1 - axis, axis)
            ]
            sizings.append((scales, offsets))
    return _assembled(sizings, placed, rough)


def anywhere(low: Array, high: Array) -> Placements:
    """For ink in the middle of the canvas: every size down to a quarter of the frame, in every place."""
    sizings, placed = [], []
    for step in (0, 1, -1, -2, -3, -4, -5):
        scale = np.exp(1.5 * step * _SCALE_STEP)
        reach = (
            np.floor(((1 - (high - low) * scale) / 2 + _OVERHANG) * GRID).clip(0, GRID // 2 - 1).astype(int)
        )
        placed += [(len(sizings), x, y, 0, 0, 0, 0) for x, y in _shifts(*reach)]
        sizings.append((np.full(2, scale), np.full(2, (1 - scale) / 2)))
    return _assembled(sizings, placed, list(range(len(placed))))


def _shifts(across: int, down: int, radius: float = np.inf) -> list[tuple[int, int]]:
    shifts = [
        (x, y)
        for y in range(-down, down + 1)
        for x in range(-across, across + 1)
        if x * x + y * y <= radius**2
    ]
    return sorted(shifts, key=any)


def _assembled(
    sizings: list[tuple[Array, Array]], placed: Sequence[tuple[float, ...]], rough: list[int]
) -> Placements:
    (scales, offsets), table = np.array(sizings).transpose(1, 0, 2).copy(), np.array(placed, np.float32)
    return Placements(
        scales, offsets, table[:, 0].astype(int), table[:, 1:3].astype(int), table[:, 3:], np.array(rough)
    )
