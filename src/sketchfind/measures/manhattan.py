"""Weighted Manhattan distances between byte vectors: the measure of ARP and of several MPEG-7 descriptors."""

from collections.abc import Callable
from functools import cache

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel
from sketchfind.kernels.cores import in_slices

FULL_WEIGHT = 127  # times a byte's difference, this fits in the 16 bits that vector instructions multiply
_BLOCK = 64  # rows that every query visits while they are in the nearest cache
_THREAD_WORK = 2_000_000  # values compared, below which a second thread only costs time


def least_manhattan(
    records: Array, rows: Array, queries: Array, weights: Array, offsets: Array, scales: Array
) -> Array:
    """For each row, the least over q of `scales[q] * sum(weights[q] * |queries[q] - window|)`.

    The window is as long as a query and starts `offsets[q]` bytes into the row's record. Records and queries
    are bytes, weights int16 up to FULL_WEIGHT, and scales float32.
    """
    distances = np.empty(len(rows), np.float32)
    scan = _scan_for(queries.shape[1])
    flat = records.reshape(len(records), -1)
    in_slices(
        lambda part: scan(flat, rows[part], queries, weights, offsets, scales, distances[part]),
        len(rows),
        at_least=1 + _THREAD_WORK // queries.size,
    )
    return distances


@cache
def _scan_for(length: int) -> Callable[..., None]:
    """The scan, with the length a constant so that each distance is a few vector instructions."""

    @kernel
    def scan(
        records: Array,
        rows: Array,
        queries: Array,
        weights: Array,
        offsets: Array,
        scales: Array,
        least: Array,
    ) -> None:
        least[:] = np.inf
        for first in range(0, len(rows), _BLOCK):
            for q in range(len(queries)):
                query = queries[q]
                weight = weights[q]
                offset = np.uint64(offsets[q])
                scale = scales[q]
                for index in range(np.uint64(first), np.uint64(min(first + _BLOCK, len(rows)))):
                    row = np.uint64(rows[index])
                    total = np.int32(0)
                    for i in range(np.uint64(length)):
                        ours, theirs = query[i], records[row, offset + i]
                        difference = np.uint8(max(ours, theirs) - min(ours, theirs))
                        total = np.int32(total + np.int32(weight[i]) * np.int32(difference))
                    least[index] = min(least[index], np.float32(total) * scale)

    return scan
