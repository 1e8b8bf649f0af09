"""A PictureFinder-style descriptor: three colours and a texture energy in overlapping cells at three scales.

The paper gives only that outline. The grid, the quantisers and the distance are this project's own.
"""

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature, Inputs
from sketchfind.kernels.compiled import kernel

COLOURS = 3
WHOLE_SHARE = 63
SLOTS = 64
"""A record's columns: the 59 cells, and zeros up to a whole number of vector registers."""

_SIDE = 48
CELLS = np.array(
    [
        (top, left, size)
        for size in (_SIDE, _SIDE // 2, _SIDE // 4)
        for top in range(0, _SIDE - size + 1, size // 2)
        for left in range(0, _SIDE - size + 1, size // 2)
    ]
)
"""Squares in the picture squashed to 48 x 48. Each overlaps its neighbours by half."""

_TEXTURE_SIDE = 4 * _SIDE
_TEXTURE_STEPS = 8  # for each doubling of the energy
_LLOYD_ROUNDS = 4
# The bounds between the levels of L, a and b. Most colours in photos are near grey, so steps are small there.
_LEVEL_BOUNDS = (
    np.arange(1, 16) * 100 / 16,
    np.array([-28, -13, -4, 4, 13, 28, 48]),
    np.array([-32, -15, -5, 5, 15, 30, 52]),
)


def describe(pixels: Array) -> Array:
    """4 x SLOTS words: three rows of colours, the commonest first, and a row of texture energies.

    From its top bit, a colour's word holds its share (6 bits), L (4), a (3) and b (3).
    """
    detailed = cv2.resize(pixels, (_TEXTURE_SIDE, _TEXTURE_SIDE), interpolation=cv2.INTER_AREA)
    coarse = cv2.resize(detailed, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    record = np.zeros((COLOURS + 1, SLOTS), np.uint16)
    record[:COLOURS, : len(CELLS)] = _colour_words(coarse).T
    record[COLOURS, : len(CELLS)] = _texture_codes(detailed)
    return record


def _extract(inputs: Inputs) -> Array:
    return describe(inputs.pixels)


FEATURE = Feature("picturefinder", "1", "u2", (COLOURS + 1, SLOTS), _extract)


def _colour_words(coarse: Array) -> Array:
    lab = cv2.cvtColor(coarse.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    centres, shares = _cell_colours(lab, CELLS)
    lightness, a, b = (np.digitize(centres[..., axis], bounds) for axis, bounds in enumerate(_LEVEL_BOUNDS))
    # Rounding the running total makes every cell's shares add up to the same whole.
    parts = np.diff(np.rint(WHOLE_SHARE * shares.cumsum(axis=1)).astype(np.int64), axis=1, prepend=0)
    words = np.sort(parts << 10 | lightness << 6 | a << 3 | b, axis=1)[:, ::-1]
    # An unused place repeats the commonest colour with no share, so the distance needs no special case.
    return np.where(words >> 10, words, words[:, :1] & 1023)


def _texture_codes(detailed: Array) -> Array:
    """The logarithm of each cell's mean absolute difference between neighbouring grey pixels."""
    grey = cv2.cvtColor(detailed, cv2.COLOR_RGB2GRAY).astype(np.int16)
    energy = np.abs(np.diff(grey, axis=0, append=grey[-1:])) + np.abs(np.diff(grey, append=grey[:, -1:]))
    totals = cv2.integral(energy, sdepth=cv2.CV_64F)
    top, left, size = CELLS.T * (_TEXTURE_SIDE // _SIDE)
    bottom, right = top + size, left + size
    means = (totals[bottom, right] - totals[top, right] - totals[bottom, left] + totals[top, left]) / size**2
    codes: Array = np.rint(_TEXTURE_STEPS * np.log2(1 + means / 2))
    return codes


@kernel
def _cell_colours(lab: Array, cells: Array) -> tuple[Array, Array]:
    """Each cell's k-means centres (cells x 3 x 3), and their shares of its pixels (cells x 3)."""
    centres, shares = np.empty((len(cells), COLOURS, 3)), np.empty((len(cells), COLOURS))
    for cell in range(len(cells)):
        top, left, size = cells[cell, 0], cells[cell, 1], cells[cell, 2]
        pixels = lab[top : top + size, left : left + size]
        _seed(pixels, centres[cell])
        for _ in range(_LLOYD_ROUNDS):
            _refine(pixels, centres[cell], shares[cell])
    return centres, shares


@kernel
def _seed(pixels: Array, centres: Array) -> None:
    """Put the centres at the mean and a deviation to each side, along the channel that varies most."""
    means = np.zeros(3)
    products = np.zeros((3, 3))
    count = len(pixels) ** 2
    for y in range(len(pixels)):
        for x in range(len(pixels)):
            for i in range(3):
                means[i] += pixels[y, x, i] * (1 / count)
                for j in range(3):
                    products[i, j] += np.float64(pixels[y, x, i]) * pixels[y, x, j] * (1 / count)
    widest, variance = 0, 1e-6
    for i in range(3):
        if products[i, i] - means[i] ** 2 > variance:
            widest, variance = i, products[i, i] - means[i] ** 2
    for i in range(3):
        step = (products[widest, i] - means[widest] * means[i]) / np.sqrt(variance)
        centres[0, i], centres[1, i], centres[2, i] = means[i], means[i] - step, means[i] + step


@kernel
def _refine(pixels: Array, centres: Array, shares: Array) -> None:
    """One round of Lloyd's algorithm."""
    sums, counts = np.zeros((COLOURS, 3)), np.zeros(COLOURS)
    for y in range(len(pixels)):
        for x in range(len(pixels)):
            nearest = 0
            least = np.inf
            for k in range(COLOURS):
                gap = 0.0
                for i in range(3):
                    gap += (pixels[y, x, i] - centres[k, i]) ** 2
                if gap < least:
                    nearest, least = k, gap
            counts[nearest] += 1
            for i in range(3):
                sums[nearest, i] += pixels[y, x, i]
    for k in range(COLOURS):
        shares[k] = counts[k] / len(pixels) ** 2
        for i in range(3 if counts[k] else 0):
            centres[k, i] = sums[k, i] / counts[k]
