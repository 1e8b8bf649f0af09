"""The standard distances of the MPEG-7 descriptors, from one record to given rows of a column."""

import math

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.mpeg7 import dominant_colour
from sketchfind.features.mpeg7.clustering import MAX_COLOURS, NEAR
from sketchfind.features.mpeg7.colour_layout import USUAL_LENGTHS
from sketchfind.features.mpeg7.dominant_colour import Palette
from sketchfind.features.mpeg7.edge_histogram import RECORD_UNIT
from sketchfind.kernels.compiled import kernel
from sketchfind.measures.manhattan import least_manhattan
from sketchfind.measures.scanning import Distances, scan_rows

_LAYOUT_WEIGHTS = ((3, 3, 3), (2, 2, 2), (4, 2, 2))  # of the first terms of Y, Cb and Cr; the rest weigh 1
_SIMILARITY_SLOPE = 1 / (1.2 * math.sqrt(NEAR))
_PALETTE_BLOCK = 64  # rows, whose colours then fit the nearest cache
_LOW_VARIANCE, _HIGH_VARIANCE = 60, 90  # what the reference software takes a variance bit to mean


def colour_structure_distances(query: Array, column: Array, rows: Array) -> Array:
    weights = np.ones((1, len(query)), np.int16)
    offsets = np.zeros(1, np.int64)
    return least_manhattan(column, rows, np.array([query]), weights, offsets, np.array([1 / 255], np.float32))


def scalable_colour_distances(query: Array, column: Array, rows: Array) -> Array:
    return scan_rows(_scan_integers, column, rows, query.copy(), 1.0)


def edge_histogram_distances(query: Array, column: Array, rows: Array) -> Array:
    return scan_rows(_scan_integers, column, rows, query.copy(), RECORD_UNIT)


def colour_layout_distances(
    query: Array, column: Array, rows: Array, lengths: tuple[int, int, int] = USUAL_LENGTHS
) -> Array:
    """`lengths` are the records' numbers of Y, Cb and Cr codes."""
    weights = [
        (*first, *[1] * length)[:length] for first, length in zip(_LAYOUT_WEIGHTS, lengths, strict=True)
    ]
    bounds = np.cumsum((0, *lengths), dtype=np.uint64)
    return scan_rows(_scan_layouts, column, rows, query.copy(), np.concatenate(weights), bounds)


def dominant_colour_distances(query: Array, column: Array, rows: Array) -> Array:
    """The basic distance, which uses neither variances nor coherency."""
    return scan_rows(_scan_palettes, column, rows, query.copy())


DISTANCES: dict[str, Distances] = {
    "cs": colour_structure_distances,
    "sc": scalable_colour_distances,
    "cl": colour_layout_distances,
    "eh": edge_histogram_distances,
    "dc": dominant_colour_distances,
}


def coherency_factor(first: Palette, second: Palette) -> float:
    """What the basic Dominant Colour distance is multiplied by to take coherency into account."""
    ours, theirs = first["spatial_coherency"], second["spatial_coherency"]
    return 0.7 + 0.3 * abs(ours - theirs) / 31 if ours and theirs else 1.0


def mixture_distance(first: Palette, second: Palette) -> float:
    """The integral of the squared difference of two palettes, each taken as a mixture of Gaussians."""
    return max(0.0, _overlap(first, first) + _overlap(second, second) - 2 * _overlap(first, second))


def _overlap(first: Palette, second: Palette) -> float:
    our_shares, our_means, our_variances = _mixture(first)
    their_shares, their_means, their_variances = _mixture(second)
    gaps, variances = our_means[:, None] - their_means, our_variances[:, None] + their_variances
    densities = np.exp(-(gaps**2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    return float((np.outer(our_shares, their_shares) * densities.prod(axis=2)).sum())


def _mixture(palette: Palette) -> tuple[Array, Array, Array]:
    variances = np.where([colour["variance"] for colour in palette["colours"]], _HIGH_VARIANCE, _LOW_VARIANCE)
    table = dominant_colour.record(palette)[:, : len(variances)].astype(np.float64)
    return table[0], table[1:].T, variances


@kernel
def _scan_integers(column: Array, rows: Array, distances: Array, query: Array, unit: float) -> None:
    """Manhattan distances of records that are wider than bytes. No total of theirs passes 2**31."""
    for index in range(len(rows)):
        row = np.uint64(rows[index])
        total = np.int32(0)
        for i in range(len(query)):
            total = np.int32(total + abs(np.int32(query[i] - column[row, i])))
        distances[index] = total * unit


@kernel
def _scan_layouts(
    column: Array, rows: Array, distances: Array, query: Array, weights: Array, bounds: Array
) -> None:
    for index in range(len(rows)):
        row = np.uint64(rows[index])
        total = 0.0
        for channel in range(3):
            squares = 0
            for i in range(bounds[channel], bounds[channel + 1]):
                squares += weights[i] * (np.int64(query[i]) - np.int64(column[row, i])) ** 2
            total += math.sqrt(squares)
        distances[index] = total


@kernel
def _scan_palettes(column: Array, rows: Array, distances: Array, query: Array) -> None:
    """The colours of a block of rows are laid end to end, so that the loop over them vectorises."""
    real = np.float32
    colours = np.empty((4, _PALETTE_BLOCK * MAX_COLOURS), np.float32)
    matched = np.empty(_PALETTE_BLOCK * MAX_COLOURS, np.float32)
    own_squares = 0.0
    for share in query[0]:
        own_squares += np.float64(share) ** 2
    for start in range(0, len(rows), _PALETTE_BLOCK):
        size = min(_PALETTE_BLOCK, len(rows) - start)
        for index in range(size):
            row = np.uint64(rows[start + index])
            for field in range(4):
                for k in range(MAX_COLOURS):
                    colours[field, index * MAX_COLOURS + k] = column[row, field, k]
        matched[:] = 0
        for k in range(MAX_COLOURS):
            share, x, y, z = query[0, k], query[1, k], query[2, k], query[3, k]
            for i in range(size * MAX_COLOURS if share else 0):
                gap = (colours[1, i] - x) ** 2 + (colours[2, i] - y) ** 2 + (colours[3, i] - z) ** 2
                similarity = real(1) - np.sqrt(gap) * real(_SIMILARITY_SLOPE)
                matched[i] += share * (similarity if gap < real(NEAR) else real(0))
        for index in range(size):
            square = own_squares
            for k in range(MAX_COLOURS):
                share = np.float64(colours[0, index * MAX_COLOURS + k])
                square += share * (share - 2.0 * matched[index * MAX_COLOURS + k])
            # Negative when a palette with two similar colours meets its like.
            distances[start + index] = math.sqrt(square) if square > 1e-7 else 0.0
