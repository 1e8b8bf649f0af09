"""The distance between PictureFinder-style records: a weighted mean of colour and texture costs over cells."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.compiled import kernel
from sketchfind.features.picturefinder import CELLS, COLOURS, SLOTS, WHOLE_SHARE
from sketchfind.measures.mpeg7 import scan_rows

CHROMA_WEIGHT = 3
COLOUR_CAP = 10
TEXTURE_WEIGHT = 40
TEXTURE_CAP = 16

_, _SCALES, _SCALE_CELLS = np.unique(CELLS[:, 2], return_inverse=True, return_counts=True)
# Each scale counts the same. Whole numbers keep the sum exact.
CELL_WEIGHTS = np.pad(np.lcm.reduce(_SCALE_CELLS) // _SCALE_CELLS[_SCALES], (0, SLOTS - len(CELLS))).astype(
    np.int16
)
_UNIT = 1 / (int(CELL_WEIGHTS.sum()) * (2 * WHOLE_SHARE * COLOUR_CAP + TEXTURE_WEIGHT * TEXTURE_CAP))


def distances(query: Array, column: Array, rows: Array) -> Array:
    """From 0 for equal records to 1, as float32."""
    return scan_rows(_scan, column, rows, query.copy(), CELL_WEIGHTS)


@kernel
def _scan(column: Array, rows: Array, distances: Array, query: Array, weights: Array) -> None:
    """Each colour pays its share times the cost of the nearest colour in the other picture's cell.

    The casts keep the arithmetic in 16 bits, which fits the most cells into a vector register.
    """
    for index in range(len(rows)):
        row, total = np.uint64(rows[index]), np.int32(0)
        for cell in range(SLOTS):
            gap = abs(np.int16(query[COLOURS, cell] - column[row, COLOURS, cell]))
            cost = np.int16(TEXTURE_WEIGHT * min(np.int16(gap), np.int16(TEXTURE_CAP)))
            for i in range(COLOURS):
                ours, theirs = query[i, cell], column[row, i, cell]
                to_theirs = to_ours = np.int16(COLOUR_CAP)
                for j in range(COLOURS):
                    to_theirs = min(to_theirs, _colour_cost(ours, column[row, j, cell]))
                    to_ours = min(to_ours, _colour_cost(query[j, cell], theirs))
                cost = np.int16(cost + np.int16(ours >> 10) * to_theirs + np.int16(theirs >> 10) * to_ours)
            total = np.int32(total + np.int32(weights[cell]) * np.int32(cost))
        distances[index] = total * _UNIT


@kernel
def _colour_cost(first: np.uint16, second: np.uint16) -> np.int16:
    lightness = _level_gap(first, second, 6, 15)
    return np.int16(
        lightness + CHROMA_WEIGHT * (_level_gap(first, second, 3, 7) + _level_gap(first, second, 0, 7))
    )


@kernel
def _level_gap(first: np.uint16, second: np.uint16, shift: int, mask: int) -> np.int16:
    ours, theirs = np.int16(first >> shift & mask), np.int16(second >> shift & mask)
    return np.int16(max(ours, theirs) - min(ours, theirs))
