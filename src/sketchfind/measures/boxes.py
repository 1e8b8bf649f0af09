"""How well a picture's regions bear out a label: words, and a box that is only roughly right."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.grids import outer_cells, overlaps
from sketchfind.features.learned import CELL_GRID, CELLS
from sketchfind.ink.sketch import Box
from sketchfind.kernels.products import project

GUESSES = 32

_PLACE_ERROR = 0.08  # of the frame, as a standard deviation
_SIZE_ERROR, _TOO_LARGE = 0.25, 0.1  # the deviation and the mean of the error in the logarithm of each side
_LEAST_HALF_SIDE = 0.02
_INSIDE_SHARPNESS, _SHAPE_SHARPNESS = 3, 10  # of the soft maxima over the guesses
_FLAT_BOX, _FLAT_MAP = 0.3, 0.1  # keep a box that fills the frame, or an even map, from correlating by chance


def _errors() -> Array:
    """GUESSES x 4 standard normal values that cover their space evenly (a rank-1 lattice)."""
    steps = (np.arange(GUESSES)[:, None] * (1, 7, 11, 19) % GUESSES + 0.5) / GUESSES
    return np.asarray(np.vectorize(NormalDist().inv_cdf)(steps))


_ERRORS = _errors()


class BoxFit(NamedTuple):
    """Each is rows x families of guesses, or rows x 1."""

    inside: Array
    """The map's mean in the best box."""
    shape: Array
    """Its correlation with the best box: whether the thing fills the box and ends there."""
    overall: Array
    """Its mean over the picture."""
    contrast: Array
    """Its deviation over the picture."""


def guesses(box: Box) -> Array:
    """Where the thing may really be: GUESSES x two corners x (x, y)."""
    low, high = np.reshape(box, (2, 2))
    centres = ((low + high) / 2 + _ERRORS[:, :2] * _PLACE_ERROR).clip(_LEAST_HALF_SIDE, 1 - _LEAST_HALF_SIDE)
    halves = ((high - low) / 2 * np.exp(_ERRORS[:, 2:] * _SIZE_ERROR - _TOO_LARGE)).clip(_LEAST_HALF_SIDE)
    return np.stack([centres - halves, centres + halves], axis=1)


def covers(corners: Array) -> Array:
    """From boxes, ... x two corners x (x, y), to how much of each cell they cover. None covers nothing."""
    low, high = np.minimum(corners[..., 0, :], corners[..., 1, :]), corners.max(axis=-2)
    axes = overlaps(low.clip(0, 1 - _LEAST_HALF_SIDE), high.clip(_LEAST_HALF_SIDE, 1), CELL_GRID)
    return outer_cells(axes[..., 1, :], axes[..., 0, :]) + np.float32(1e-6)


def box_scores(maps: Array, covered: Array) -> tuple[Array, Array]:
    """For maps (rows x CELLS) and boxes (families x guesses x CELLS): `inside` and `shape` for every guess."""
    areas = covered.sum(axis=2)
    sums = project(maps, covered.reshape(-1, CELLS)).reshape(len(maps), *areas.shape)
    lengths = np.sqrt(((covered**2).sum(axis=2) - areas**2 / CELLS).clip(0)) + _FLAT_BOX
    mean, deviation = maps.mean(axis=1)[:, None, None], maps.std(axis=1)[:, None, None]
    return sums / areas, (sums - mean * areas) / (lengths * CELL_GRID) / (deviation + _FLAT_MAP)


def box_fit(maps: Array, covered: Array) -> BoxFit:
    """`maps` say, in standard scores, how well each region fits the words."""
    inside, shape = box_scores(maps, covered)
    return BoxFit(
        np.log(np.exp(inside * _INSIDE_SHARPNESS).mean(axis=2)) / _INSIDE_SHARPNESS,
        np.log(np.exp(shape * _SHAPE_SHARPNESS).mean(axis=2)) / _SHAPE_SHARPNESS,
        maps.mean(axis=1, keepdims=True),
        maps.std(axis=1, keepdims=True),
    )
