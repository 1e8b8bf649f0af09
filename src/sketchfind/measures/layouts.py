"""The ways in which a sketch may lie on the picture that it shows.

A *layout* is a *sizing* (a scale and offset on each axis, with a negative scale for a mirror image) followed by a
shift of whole outline cells. Like layouts form a *family*, which the cascade's early stages try as one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.outline import GRID as OUTLINE_GRID

DEPARTURES = (
    "as drawn",
    "shift squared",
    "log scale",
    "log scale squared",
    "stretched",
    "mirrored",
    "enlarged",
    "enlarged from the side",
    "enlarged from small",
)
"""What the prior over layouts weighs. Each is scaled to about 1."""

_SCALE_STEP = 0.14  # in the logarithm: outlines still agree half a step apart
_SHIFT_STEP = 2  # outline cells, of which the outline itself tries one more on each side
_STRETCHES = 2 ** (np.arange(1, 9) / 6)  # up to a 9:16 picture on a 4:3 canvas
_SPANNING = 0.6  # of one axis: a drawing that long may be a whole scene on a canvas of the wrong shape
_OVERHANG = 0.05  # of the frame, by which a moved drawing may stick out
_MAIN_SIZES = (0.55, 0.73, 0.95)  # of the frame: what a picture's main subject, or all of it, fills
_LEAST_ENLARGEMENT, _MOST_ENLARGEMENT = 1.2, 4.0
_ANYWHERE_SIZES = (0.7, 0.92, 0.53, 0.4, 0.3)
_OTHER_FAMILIES = 0.3  # their share against the first, where all families are tried as one

_STILL = [(0, 0)]
_CROSS = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)]
_SQUARE = [*_CROSS, (-1, -1), (-1, 1), (1, -1), (1, 1)]


class Layouts(NamedTuple):
    scales: Array
    """Sizings x 2, like `offsets`. A point p of the canvas goes to `p * scale + offset + shift / OUTLINE_GRID`."""
    offsets: Array
    sizing: Array
    """For each layout, its sizing."""
    shifts: Array
    family: Array
    """For each layout, its family. They are numbered in order."""
    departures: Array
    """Layouts x DEPARTURES."""

    def moved(self, points: Array) -> Array:
        """Layouts x points x 2."""
        offsets = self.offsets[self.sizing] + self.shifts / OUTLINE_GRID
        return np.asarray(points * self.scales[self.sizing, None] + offsets[:, None], np.float32)

    def by_family(self) -> Array:
        """Families x layouts: the share of each layout in its family, larger for those nearer to the drawing."""
        _, shift_squared, _, scale_squared, *_ = self.departures.T
        shares = (self.family == np.arange(self.family[-1] + 1)[:, None]) * np.exp(
            -shift_squared - scale_squared / 2
        )
        return np.asarray(shares / shares.sum(axis=1, keepdims=True), np.float32)

    def as_one(self) -> Array:
        """1 x layouts: the share of each layout in them all."""
        first, *others = self.by_family()
        shares = first + _OTHER_FAMILIES * sum(others)
        return np.asarray(shares / shares.sum(), np.float32)[None]


@dataclass(frozen=True)
class _Sizing:
    scale: Array
    offset: Array
    shifts: Sequence[tuple[int, int]]
    departures: dict[str, float] = field(default_factory=dict)

    def mirrored(self, shifts: Sequence[tuple[int, int]] = (), **departures: float) -> "_Sizing":
        flip = np.array([-1, 1])
        return _Sizing(
            self.scale * flip,
            self.offset * flip + (1, 0),
            shifts or self.shifts,
            self.departures | departures,
        )


_Family = list[_Sizing]


def as_drawn(*, mirrored: bool) -> Layouts:
    """For a sketch without lines, which has no shape to say where else it fits."""
    return _assembled([[_Sizing(np.ones(2), np.zeros(2), _STILL)]], mirrored)


def likely(low: Array, high: Array, *, mirrored: bool) -> Layouts:
    """For ink with these corners: all that people get wrong unawares. With `mirrored`, that is no less likely."""
    centre = (low + high) / 2
    near = []
    for step, shifts in (0, _SQUARE), (-1, _CROSS), (1, _CROSS), (-2, _STILL), (2, _STILL):
        scale = np.full(2, np.exp(step * _SCALE_STEP))
        near.append(
            _Sizing(scale, centre * (1 - scale), shifts, {"log scale": step, "log scale squared": step**2})
        )
    flipped = [] if mirrored else [near[0].mirrored(_CROSS, mirrored=1), near[1].mirrored(_STILL, mirrored=1)]
    return _assembled([near, flipped, _enlarged(low, high), _stretched(low, high)], mirrored)


def anywhere(low: Array, high: Array, *, mirrored: bool) -> Layouts:
    """Every size down to a third of the frame, in every place alike."""
    families = []
    for size in _ANYWHERE_SIZES:
        scale = np.full(2, min(size / max((high - low).max(), 1e-3), size * 2 * _MOST_ENLARGEMENT))
        room = ((1 - (high - low) * scale) / 2 + _OVERHANG) * OUTLINE_GRID / _SHIFT_STEP
        across, down = np.rint(room).clip(0, 3).astype(int)
        shifts = sorted(((x, y) for y in range(-down, down + 1) for x in range(-across, across + 1)), key=any)
        families.append([_Sizing(scale, 0.5 - scale * (low + high) / 2, shifts)])
    found = _assembled(families, mirrored)
    return found._replace(departures=np.zeros_like(found.departures))


def _enlarged(low: Array, high: Array) -> _Family:
    """A small drawing may be the main subject, or the whole picture."""
    extent, centre = (high - low).max(), (low + high) / 2
    departures = {
        "enlarged": 1,
        "enlarged from the side": 4 * float(np.linalg.norm(centre - 0.5)),
        "enlarged from small": 4 * (0.6 - max(extent, 0.3)),
    }
    zooms = sorted({min(size / max(extent, 1e-3), _MOST_ENLARGEMENT) for size in _MAIN_SIZES})
    return [
        _Sizing(np.full(2, zoom), 0.5 - zoom * centre, _CROSS if zoom * extent < 0.8 else _STILL, departures)
        for zoom in zooms
        if zoom > _LEAST_ENLARGEMENT
    ]


def _stretched(low: Array, high: Array) -> _Family:
    """About the middle of the canvas, or as near to that as keeps the ink inside."""
    sizings = []
    for axis in (0, 1):
        for stretch in _STRETCHES if (high - low)[1 - axis] > _SPANNING else ():
            if (high - low)[axis] * stretch > 1 + 2 * _OVERHANG:
                break
            scale, offset = np.ones(2), np.zeros(2)
            inside = -_OVERHANG - low[axis] * stretch, 1 + _OVERHANG - high[axis] * stretch
            scale[axis] = stretch
            offset[axis] = np.clip((1 - stretch) / 2, *inside)
            sizings.append(_Sizing(scale, offset, _STILL, {"stretched": 1}))
    return sizings


def _assembled(families: list[_Family], mirrored: bool) -> Layouts:
    families = [family for family in families if family]
    plain = len(families)
    if mirrored:
        families += [[sizing.mirrored() for sizing in family] for family in families]
    sizings = [(number, sizing) for number, family in enumerate(families) for sizing in family]
    places, members, shifts, departures = [], [], [], []
    for place, (family, sizing) in enumerate(sizings):
        for x, y in sizing.shifts:
            is_first = family % plain == 0 and sizing is families[family][0] and x == y == 0
            named = sizing.departures | {"as drawn": is_first, "shift squared": x * x + y * y}
            places.append(place)
            members.append(family)
            shifts.append((x * _SHIFT_STEP, y * _SHIFT_STEP))
            departures.append([named.get(name, 0) for name in DEPARTURES])
    return Layouts(
        np.array([sizing.scale for _, sizing in sizings]),
        np.array([sizing.offset for _, sizing in sizings]),
        np.array(places),
        np.array(shifts),
        np.array(members),
        np.array(departures, np.float32),
    )
