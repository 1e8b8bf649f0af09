"""Colour Layout: the low frequencies of an 8 x 8 YCbCr thumbnail."""

import math
from typing import TypedDict

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel

USUAL_LENGTHS = (6, 3, 3)
_SIDE = 8


class Layout(TypedDict):
    """Each channel's codes in zigzag order: a 6-bit DC term, then 5-bit AC terms."""

    y: list[int]
    cb: list[int]
    cr: list[int]


def _basis_entry(frequency: int, place: int) -> float:
    exact = math.cos((2 * place + 1) * frequency * math.pi / 16) / (2 if frequency else math.sqrt(8))
    return float(f"{exact:.7g}")  # the reference's seven digits decide some codes


def _zigzag_rank(position: int) -> tuple[int, int]:
    row, column = divmod(position, _SIDE)
    return row + column, row if (row + column) % 2 else column


_BASIS = np.array([[_basis_entry(frequency, place) for place in range(_SIDE)] for frequency in range(_SIDE)])
_ZIGZAG = np.array(sorted(range(_SIDE**2), key=_zigzag_rank))

# The quantisers are piecewise linear, rounded down: inputs at the knots, then outputs.
_LUMINANCE_DC = (0, 64, 96, 160, 192, 256), (0, 8, 16, 48, 56, 64)
_CHROMINANCE_DC = (64, 96, 112, 144, 160, 192, 256), (0, 8, 16, 48, 56, 64, 64)
_AC_MAGNITUDE = (0, 64, 128, 256), (0, 64, 96, 128)


def describe(planes: Array, lengths: tuple[int, int, int] = USUAL_LENGTHS) -> Layout:
    """The first `lengths` codes of Y, Cb and Cr, of 64 each."""
    spectra = np.floor(_dct(thumbnail(planes)) + 0.499999).reshape(3, -1)[:, _ZIGZAG]
    terms = spectra.copy()
    terms[0] = np.trunc(terms[0] / 2)
    terms = terms.clip(-256, 239)
    codes = (np.sign(terms) * np.floor(np.interp(np.abs(terms), *_AC_MAGNITUDE)) + 132) // 8
    codes[0, 0] = np.interp(spectra[0, 0] // 8, *_LUMINANCE_DC)
    codes[1:, 0] = np.interp(spectra[1:, 0] // 8, *_CHROMINANCE_DC).clip(max=63)
    y, cb, cr = (row[:length].tolist() for row, length in zip(codes.astype(int), lengths, strict=True))
    return Layout(y=y, cb=cb, cr=cr)


def record(layout: Layout) -> Array:
    return np.array([*layout["y"], *layout["cb"], *layout["cr"]], np.uint8)


def thumbnail(planes: Array) -> Array:
    """The mean Y, Cb and Cr of each cell, rounded down. 3 x 8 x 8."""
    for axis in (1, 2):
        if planes.shape[axis] < _SIDE:
            planes = planes.repeat(_SIDE, axis)
    tops, lefts = (-(-np.arange(_SIDE + 1) * side // _SIDE) for side in planes.shape[1:])
    means: Array = _cell_sums(planes, tops, lefts) // np.outer(np.diff(tops), np.diff(lefts))
    return means


def _dct(channels: Array) -> Array:
    across = (channels[:, :, None, :] * _BASIS).sum(axis=3)
    spectra: Array = (_BASIS[:, :, None] * across[:, None]).sum(axis=2)
    return spectra


@kernel
def _cell_sums(planes: Array, tops: Array, lefts: Array) -> Array:
    sums = np.zeros((3, _SIDE, _SIDE), np.int64)
    width = planes.shape[2]
    for row in range(_SIDE):
        columns = np.zeros((3, width), np.int64)
        for y in range(tops[row], tops[row + 1]):
            for x in range(width):
                red, green, blue = planes[0, y, x], planes[1, y, x], planes[2, y, x]
                luma = (0.299 * red + 0.587 * green + 0.114 * blue) / 256
                columns[0, x] += np.int32(219 * luma + 16.5)
                columns[1, x] += np.int32(224 * 0.564 * (blue / 256 - luma) + 128.5)
                columns[2, x] += np.int32(224 * 0.713 * (red / 256 - luma) + 128.5)
        for channel in range(3):
            for column in range(_SIDE):
                for x in range(lefts[column], lefts[column + 1]):
                    sums[channel, row, column] += columns[channel, x]
    return sums
