"""The distance between PictureFinder-style records: the mean over cells of a colour and a texture cost."""

from typing import TypeAlias

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.picturefinder import CELLS, COLOURS, WHOLE_SHARE
from sketchfind.kernels.compiled import kernel
from sketchfind.measures.scanning import scan_rows

_Colour: TypeAlias = tuple[np.int16, np.int16, np.int16, np.int16]  # share, L, a and b

# Chosen on photos of the known-item tuning classes. The caps keep one odd cell from deciding a match.
_CHROMA_WEIGHT = 2
_COLOUR_CAP = 12
_TEXTURE_WEIGHT = 60
_TEXTURE_CAP = 16
_UNIT = 1 / (len(CELLS) * (2 * WHOLE_SHARE * _COLOUR_CAP + _TEXTURE_WEIGHT * _TEXTURE_CAP))


def distances(query: Array, column: Array, rows: Array) -> Array:
    """From 0 for equal records to 1, as float32."""
    return scan_rows(_scan, column, rows, query.copy())


@kernel
def _scan(column: Array, rows: Array, distances: Array, query: Array) -> None:
    """Written out, and cast to 16 bits at each step, so that one vector instruction serves many cells."""
    for index in range(len(rows)):
        row = np.uint64(rows[index])
        total = np.int32(0)
        for cell in range(query.shape[1]):
            ours = _unpack(query[0, cell]), _unpack(query[1, cell]), _unpack(query[2, cell])
            words = column[row, 0, cell], column[row, 1, cell], column[row, 2, cell]
            theirs = _unpack(words[0]), _unpack(words[1]), _unpack(words[2])
            colours = np.int16(
                (_cost(ours[0], theirs) + _cost(ours[1], theirs) + _cost(ours[2], theirs))
                + (_cost(theirs[0], ours) + _cost(theirs[1], ours) + _cost(theirs[2], ours))
            )
            texture = _gap(np.int16(query[COLOURS, cell]), np.int16(column[row, COLOURS, cell]))
            total = np.int32(
                total + np.int16(colours + _TEXTURE_WEIGHT * min(texture, np.int16(_TEXTURE_CAP)))
            )
        distances[index] = total * _UNIT


@kernel
def _unpack(word: np.uint16) -> _Colour:
    a, b = _CHROMA_WEIGHT * (word >> 3 & 7), _CHROMA_WEIGHT * (word & 7)
    return np.int16(word >> 10), np.int16(word >> 6 & 15), np.int16(a), np.int16(b)


@kernel
def _cost(colour: _Colour, others: tuple[_Colour, _Colour, _Colour]) -> np.int16:
    """The colour's share times its distance from the nearest of the others."""
    least = min(_apart(colour, others[0]), _apart(colour, others[1]), _apart(colour, others[2]))
    return np.int16(colour[0] * min(least, np.int16(_COLOUR_CAP)))


@kernel
def _apart(first: _Colour, second: _Colour) -> np.int16:
    return np.int16(_gap(first[1], second[1]) + _gap(first[2], second[2]) + _gap(first[3], second[3]))


@kernel
def _gap(first: np.int16, second: np.int16) -> np.int16:
    return np.int16(max(first, second) - min(first, second))
