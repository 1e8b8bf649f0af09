"""Dot products between query vectors and cells that are stored as one sign bit a value.

A query value is rounded to an odd number from -7 to 7, which is a sum of three signs weighing 1, 2 and 4.
Each of those bit planes meets a cell in one XOR and one bit count.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.learned import CELLS
from sketchfind.kernels.compiled import kernel, summing_kernel
from sketchfind.kernels.cores import in_slices
from sketchfind.kernels.intrinsics import popcount, prefetch

_PLANES = 3
_STEP = 0.293  # of a vector's root mean square: the best uniform 8-level rounding of a Gaussian
_AHEAD_WORDS = 512  # how far ahead records are fetched: about what the memory delivers while one arrives
_THREAD_WORK = 2000  # templates against a picture, below which a second thread only costs time


def cell_scores(templates: Array, records: Array, rows: Array) -> Array:
    """Rows x templates: the sum over a row's cells of the product with the template's own vector for that cell."""
    count, cells, _ = templates.shape
    planes, steps = _bit_planes(np.ascontiguousarray(templates, np.float32).reshape(count * cells, -1))
    planes = np.ascontiguousarray(planes.reshape(_PLANES, count, cells, -1).transpose(1, 0, 3, 2))
    scores = np.empty((len(rows), count), np.float32)
    # Whole numbers, so that the order of summing cannot change a score.
    unit = float(steps.max()) / 1023 or 1.0
    weights = np.tile(np.rint(steps / unit).astype(np.int64).reshape(count, cells), records.shape[1])
    flat = records.reshape(len(records), weights.shape[1])
    summed = _summed_for(weights.shape[1])
    in_slices(
        lambda part: summed(
            planes.reshape(count, _PLANES, -1), weights, flat, rows[part], unit, scores[part]
        ),
        len(rows),
        at_least=_THREAD_WORK // count,
    )
    return scores


def cell_similarities(vectors: Array, records: Array, rows: Array) -> tuple[Array, Array]:
    """Every vector against every cell: int16, rows x vectors x CELLS, and the factor for each vector."""
    planes, steps = _bit_planes(np.ascontiguousarray(vectors, np.float32))
    products = np.empty((len(rows), len(vectors), CELLS), np.int16)
    _crossed_for(records.shape[1])(planes, records, rows, products)
    return products, steps


def correspondence(record: Array, records: Array, rows: Array) -> Array:
    """How well each cell of either picture is matched by some cell of the other, wherever it is: at most 1."""
    planes = np.ascontiguousarray(np.broadcast_to(record.T, (_PLANES, *record.T.shape)))
    products = np.empty((len(rows), CELLS, CELLS), np.int16)
    _crossed_for(len(record))(planes, records, rows, products)
    return np.asarray((products.max(axis=1) + products.max(axis=2)).mean(axis=1) / (2 * 7 * 64 * len(record)))


@summing_kernel
def _bit_planes(vectors: Array) -> tuple[Array, Array]:
    """Planes x vectors x words, with bits in the order of `pack_signs`, and each vector's step."""
    count, length = vectors.shape
    planes = np.zeros((_PLANES, count, length // 64), np.uint64)
    steps = np.empty(count, np.float32)
    for at in range(count):
        vector, power = vectors[at], np.float32(0)
        for i in range(length):
            power += vector[i] * vector[i]
        steps[at] = _STEP * np.sqrt(power / length)
        scale = np.float32(1 / (2 * steps[at] + 1e-20))
        for word in range(length // 64):
            ones = twos = fours = np.uint64(0)
            for i in range(64):
                # Truncating is flooring once the value is positive.
                level = np.uint64(min(max(int(vector[64 * word + i] * scale + np.float32(64)) - 60, 0), 7))
                bit = np.uint64(i ^ 7)
                ones |= (level & np.uint64(1)) << bit
                twos |= (level >> np.uint64(1) & np.uint64(1)) << bit
                fours |= (level >> np.uint64(2)) << bit
            planes[0, at, word], planes[1, at, word], planes[2, at, word] = ones, twos, fours
    return planes, steps


@cache
def _summed_for(words: int) -> Callable[..., None]:
    """The scan, with a record's length a constant so that none of it is left to a scalar loop."""

    @kernel
    def summed(
        planes: Array, weights: Array, records: Array, rows: Array, unit: float, scores: Array
    ) -> None:
        most = 7 * 64 * weights.sum(axis=1)
        for index in range(len(rows)):
            prefetch(records[rows[min(index + 1 + _AHEAD_WORDS // words, len(rows) - 1)]])
            record = records[np.uint64(rows[index])]
            for at in range(len(planes)):
                differing = np.int64(0)
                for i in range(words):
                    count = popcount(record[i] ^ planes[at, 0, i])
                    count += np.uint64(2) * popcount(record[i] ^ planes[at, 1, i])
                    count += np.uint64(4) * popcount(record[i] ^ planes[at, 2, i])
                    differing += np.int64(np.uint32(weights[at, i])) * np.int64(np.uint32(count))
                scores[index, at] = (most[at] - 2 * differing) * unit

    return summed


@cache
def _crossed_for(words: int) -> Callable[..., None]:
    """Every vector against every cell, with a cell's length a constant so that the loop over cells is vectorised."""

    @kernel
    def crossed(planes: Array, records: Array, rows: Array, products: Array) -> None:
        for index in range(len(rows)):
            record = records[rows[index]]
            for vector in range(planes.shape[1]):
                for cell in range(CELLS):
                    differing = np.uint64(0)
                    for plane in range(_PLANES):
                        for word in range(words):
                            count = popcount(record[word, cell] ^ planes[plane, vector, word])
                            differing += count << np.uint64(plane)
                    products[index, vector, cell] = 7 * 64 * words - 2 * np.int64(differing)

    return crossed
