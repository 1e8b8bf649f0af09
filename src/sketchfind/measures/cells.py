"""Dot products between query vectors and cells that are stored as one sign bit a value.

A query value is rounded to an odd number from -7 to 7, which is a sum of three signs weighing 1, 2 and 4.
Each of those bit planes meets a cell in one XOR and one bit count.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.learned import CELL_BITS, CELLS, pack_signs
from sketchfind.kernels.compiled import kernel
from sketchfind.kernels.cores import in_slices
from sketchfind.kernels.intrinsics import popcount, prefetch

_PLANES, _WORDS = 3, CELL_BITS // 64
_STEP = 0.293  # of a vector's root mean square: the best uniform 8-level rounding of a Gaussian
_AHEAD_WORDS = 512
_THREAD_WORK = 2000  # vectors against a picture's cells, below which a second thread only costs time


def cell_scores(vectors: Array, records: Array, rows: Array) -> Array:
    """For each row, the sum over its cells (or its glimpse's) of the product with that cell's own vector."""
    planes, steps = _bit_planes(vectors)
    planes = np.ascontiguousarray(planes.transpose(0, 2, 1))
    scores = np.empty(len(rows), np.float32)
    # Whole numbers, so that the order of summing cannot change a score.
    unit = float(steps.max()) / 1023 or 1.0
    weights = np.tile(np.rint(steps / unit).astype(np.int64), records.shape[1])
    flat = records.reshape(len(records), len(weights))
    in_slices(
        lambda part: _summed_for(len(weights))(
            planes.reshape(_PLANES, -1), weights, flat, rows[part], unit, scores[part]
        ),
        len(rows),
        at_least=_THREAD_WORK,
    )
    return scores


def cell_similarities(vectors: Array, records: Array, rows: Array) -> tuple[Array, Array]:
    """Every vector against every cell: int16, rows x vectors x CELLS, and the factor for each vector."""
    planes, steps = _bit_planes(vectors)
    products = np.empty((len(rows), len(vectors), CELLS), np.int16)
    in_slices(
        lambda part: _crossed(planes, records, rows[part], products[part]),
        len(rows),
        at_least=1 + _THREAD_WORK // len(vectors),
    )
    return products, steps


def correspondence(record: Array, records: Array, rows: Array) -> Array:
    """How well each cell of either picture is matched by some cell of the other, wherever it is: at most 1."""
    planes = np.ascontiguousarray(np.broadcast_to(record.T, (_PLANES, CELLS, _WORDS)))
    products = np.empty((len(rows), CELLS, CELLS), np.int16)
    _crossed(planes, records, rows, products)
    return np.asarray((products.max(axis=1) + products.max(axis=2)).mean(axis=1) / (2 * 7 * CELL_BITS))


def _bit_planes(vectors: Array) -> tuple[Array, Array]:
    """Planes x vectors x words, and each vector's step."""
    steps = _STEP * np.sqrt((vectors**2).mean(axis=1))
    levels = np.floor(vectors / (2 * steps[:, None] + 1e-20) + 4).clip(0, 7).astype(np.uint8)
    return np.stack([pack_signs(levels & (1 << plane)) for plane in range(_PLANES)]), steps


@cache
def _summed_for(words: int) -> Callable[..., None]:
    """The scan, with a record's length a constant so that none of it is left to a scalar loop."""

    @kernel
    def summed(
        planes: Array, weights: Array, records: Array, rows: Array, unit: float, scores: Array
    ) -> None:
        ones, twos, fours = planes[0], planes[1], planes[2]
        most = 7 * 64 * weights.sum()
        for index in range(len(rows)):
            prefetch(records[rows[min(index + 1 + _AHEAD_WORDS // words, len(rows) - 1)]])
            record = records[np.uint64(rows[index])]
            differing = np.int64(0)
            for i in range(words):
                count = popcount(record[i] ^ ones[i]) + np.uint64(2) * popcount(record[i] ^ twos[i])
                count += np.uint64(4) * popcount(record[i] ^ fours[i])
                differing += np.int64(np.uint32(weights[i])) * np.int64(np.uint32(count))
            scores[index] = (most - 2 * differing) * unit

    return summed


@kernel
def _crossed(planes: Array, records: Array, rows: Array, products: Array) -> None:
    for index in range(len(rows)):
        record = records[rows[index]]
        for vector in range(planes.shape[1]):
            for cell in range(CELLS):
                differing = np.uint64(0)
                for plane in range(_PLANES):
                    for word in range(_WORDS):
                        count = popcount(record[word, cell] ^ planes[plane, vector, word])
                        differing += count << np.uint64(plane)
                products[index, vector, cell] = 7 * CELL_BITS - 2 * np.int64(differing)
