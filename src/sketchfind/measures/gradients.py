"""The distances of the `hog` and `tensor` descriptors: a weighted mean over the cells of their grids."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.gradients import TENSOR_UNIT
from sketchfind.kernels.compiled import kernel
from sketchfind.measures.manhattan import FULL_WEIGHT, least_manhattan
from sketchfind.measures.scanning import scan_rows


def hog_distances(query: Array, column: Array, rows: Array, weights: Array) -> Array:
    """The Manhattan distance between blocks of unit length. `weights` has one value a block, from 0 to 1."""
    by_block = np.ceil(weights.ravel() * FULL_WEIGHT).astype(np.int16)
    by_byte = by_block.repeat(query.shape[-1])[None]
    scale = np.array([1 / (255 * int(by_block.sum()))], np.float32)
    return least_manhattan(column, rows, query.reshape(1, -1).copy(), by_byte, np.zeros(1, np.int64), scale)


def tensor_distances(query: Array, column: Array, rows: Array, weights: Array) -> Array:
    """The Frobenius distance between tensors of unit norm. `weights` has one value a cell."""
    cells = np.flatnonzero(weights)
    shares = (weights.ravel()[cells] / (TENSOR_UNIT * weights.sum())).astype(np.float32)
    return scan_rows(
        _scan_tensors, column.reshape(len(column), -1, 3), rows, query.reshape(-1, 3)[cells], cells, shares
    )


@kernel
def _scan_tensors(
    column: Array, rows: Array, distances: Array, query: Array, cells: Array, shares: Array
) -> None:
    for index in range(len(rows)):
        row = np.uint64(rows[index])
        total = np.float32(0)
        for at in range(len(cells)):
            squares = 0
            for entry in range(3):
                squares += (np.int64(query[at, entry]) - column[row, np.uint64(cells[at]), entry]) ** 2
            total += shares[at] * np.sqrt(np.float32(squares))
        distances[index] = total
