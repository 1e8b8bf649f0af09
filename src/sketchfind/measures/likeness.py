"""Finds and measures nearly identical pictures: the shots of a burst, copies and edits."""

import math
from functools import cache

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features import colour, outline
from sketchfind.features.learned import pack_signs
from sketchfind.kernels.compiled import kernel, summing_kernel
from sketchfind.kernels.cores import in_slices
from sketchfind.kernels.intrinsics import popcount
from sketchfind.kernels.products import project

SIGNATURE_WORDS = 8
NEAREST = 2
"""With one, a picture could never join two groups of earlier ones."""

_MOST_DIFFERING = 176  # of 512 bits: a cosine of 0.47, below which no pair in the tuning simulation stacked
_LONGEST_WALK = 64  # so that a thousand blank pages in one bucket take linear time
_CHUNK = 4096  # rows whose vectors are in memory at once
_CONFLICT_WEIGHT = 0.25  # more begins to part the shots of a burst
_FAINT_COLOUR = 500  # two levels of chroma in every area
_ROW = outline.GRID


def signatures(outlines: Array, colours: Array) -> Array:
    """Rows x SIGNATURE_WORDS: the signs of random projections (SimHash) of coarse edges and changes in lightness."""
    found = np.empty((len(outlines), SIGNATURE_WORDS), np.uint64)

    def fill(part: slice) -> None:
        for start in range(part.start, part.stop, _CHUNK):
            chunk = slice(start, min(start + _CHUNK, part.stop))
            fine = outlines[chunk].astype(np.int16)
            fine = fine[:, :, ::2] + fine[:, :, 1::2]
            vectors = np.c_[_unit(fine[..., ::2] + fine[..., 1::2]), _slopes(colours[chunk])]
            found[chunk] = pack_signs(project(vectors, _directions(vectors.shape[1])))

    in_slices(fill, len(found), at_least=_CHUNK)
    return found


def nearest_earlier(signatures: Array, first: int) -> Array:
    """For each row from `first` on, the NEAREST earlier rows with a close signature, or -1.

    Locality-sensitive hashing: only rows that agree in some band of bits are compared. The bands widen with the
    library, so that a bucket holds about 32 rows.
    """
    count = len(signatures)
    mask = (1 << min(max(count.bit_length() - 5, 0), 16)) - 1
    nearest = np.full((count - first, NEAREST), -1, np.int64)
    distances = np.full(nearest.shape, _MOST_DIFFERING, np.int64)
    for band in signatures.view(np.uint16).T:
        previous = _previous_in_bucket(band & mask)

        def walk(part: slice, previous: Array = previous) -> None:
            _walk_buckets(signatures, previous, first + part.start, nearest[part], distances[part])

        in_slices(walk, len(nearest), at_least=_CHUNK)
    return nearest


def likeness(outlines: Array, colours: Array, these: Array, those: Array) -> Array:
    """For pairs of rows, at most 1: how well their edges agree at the best shift, and their changes in lightness.

    Colours that contradict each other take some off, but a black-and-white copy contradicts nothing.
    """
    found = np.empty(len(these), np.float32)
    edges = outlines.reshape(len(outlines), -1)
    in_slices(
        lambda part: _pair_likeness(edges, colours, these[part], those[part], found[part]),
        len(these),
        at_least=_CHUNK,
    )
    return found


def cell_agreement(cells: Array, these: Array, those: Array) -> Array:
    """For pairs of rows, the correlation of the signs in the model's cells."""
    return _sign_correlations(cells.reshape(len(cells), -1), these, those)


def _slopes(colours: Array) -> Array:
    """The steps in lightness between neighbouring areas, which exposure and colour filters leave alone."""
    lightness = colours[:, 0].astype(np.int16)
    return _unit(np.c_[np.diff(lightness, axis=1), np.diff(lightness, axis=2).transpose(0, 2, 1)])


def _unit(records: Array) -> Array:
    vectors = records.reshape(len(records), -1).astype(np.float32)
    return np.asarray(vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-6))


@cache
def _directions(length: int) -> Array:
    return np.random.default_rng(0).standard_normal((64 * SIGNATURE_WORDS, length), np.float32)


@kernel
def _previous_in_bucket(buckets: Array) -> Array:
    last = np.full(1 << 16, -1, np.int32)
    previous = np.empty(len(buckets), np.int32)
    for row in range(len(buckets)):
        previous[row] = last[buckets[row]]
        last[buckets[row]] = row
    return previous


@kernel
def _walk_buckets(signatures: Array, previous: Array, first: int, nearest: Array, distances: Array) -> None:
    for index in range(len(nearest)):
        row = other = first + index
        for _ in range(_LONGEST_WALK):
            other = previous[other]
            if other < 0:
                break
            distance = np.int64(0)
            for word in range(SIGNATURE_WORDS):
                distance += np.int64(popcount(signatures[row, word] ^ signatures[other, word]))
            if distance < distances[index, 1] and other != nearest[index, 0]:
                place = 0 if distance < distances[index, 0] else 1
                nearest[index, 1], distances[index, 1] = nearest[index, 0], distances[index, 0]
                nearest[index, place], distances[index, place] = other, distance


@kernel
def _pair_likeness(edges: Array, colours: Array, these: Array, those: Array, found: Array) -> None:
    for pair in range(len(these)):
        this, that = these[pair], those[pair]
        agreement = (
            2 * _shifted_cosine(edges[this], edges[that]) + _slope_cosine(colours[this], colours[that])
        ) / 3
        found[pair] = agreement - _CONFLICT_WEIGHT * _colour_conflict(colours[this], colours[that])


@kernel
def _shifted_cosine(this: Array, that: Array) -> float:
    """The best cosine with one outline moved by up to a cell each way. What wraps round an edge adds only noise."""
    middle = slice(_ROW + 1, len(this) - _ROW - 1)
    best = 0
    for down in range(3):
        for right in range(3):
            best = max(best, _dot(this[middle], that[down * _ROW + right :]))
    return best / math.sqrt(1.0 * _dot(this[middle], this[middle]) * _dot(that[middle], that[middle]) + 1)


@kernel
def _slope_cosine(this: Array, that: Array) -> float:
    """Of the steps in lightness, down and across."""
    product = this_square = that_square = np.int64(0)
    for line in range(colour.GRID):
        for at in range(colour.GRID - 1):
            for y, x, next_y, next_x in (at, line, at + 1, line), (line, at, line, at + 1):
                a = np.int64(this[0, next_y, next_x]) - np.int64(this[0, y, x])
                b = np.int64(that[0, next_y, next_x]) - np.int64(that[0, y, x])
                product, this_square, that_square = product + a * b, this_square + a * a, that_square + b * b
    return float(product / math.sqrt(1.0 * this_square * that_square + 1))


@kernel
def _colour_conflict(this: Array, that: Array) -> float:
    """One less the correlation of the chroma planes, fading to 0 where either picture has next to no colour."""
    product = this_square = that_square = 0.0
    for plane in range(1, 3):
        this_mean, that_mean = this[plane].mean(), that[plane].mean()
        for y in range(colour.GRID):
            for x in range(colour.GRID):
                a, b = this[plane, y, x] - this_mean, that[plane, y, x] - that_mean
                product, this_square, that_square = product + a * b, this_square + a * a, that_square + b * b
    most = math.sqrt(this_square * that_square)
    return (most - product) / (most + _FAINT_COLOUR)


@summing_kernel
def _dot(this: Array, that: Array) -> int:
    total = np.int32(0)
    for i in range(len(this)):
        total = np.int32(total + np.int32(this[i]) * np.int32(that[i]))
    return total  # type: ignore[return-value]


@kernel
def _sign_correlations(records: Array, these: Array, those: Array) -> Array:
    found = np.empty(len(these), np.float32)
    for pair in range(len(these)):
        this, that = records[these[pair]], records[those[pair]]
        differing = np.int64(0)
        for word in range(len(this)):
            differing += np.int64(popcount(this[word] ^ that[word]))
        found[pair] = 1 - 2 * differing / (64 * len(this))
    return found
