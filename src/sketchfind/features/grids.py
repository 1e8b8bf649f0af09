"""Moves values between grids that cover the same frame."""

from functools import cache

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel


def overlaps(low: Array, high: Array, grid: int) -> Array:
    """How much of each of `grid` columns lies between the two ends, which run from 0 to 1 in either order."""
    edges = np.arange(grid + 1, dtype=np.float32)
    low, high = np.minimum(low, high)[..., None] * grid, np.maximum(low, high)[..., None] * grid
    return np.asarray((np.minimum(high, edges[1:]) - np.maximum(low, edges[:-1])).clip(0), np.float32)


def outer_cells(down: Array, across: Array) -> Array:
    """From a weight for each row and each column to one for each cell, in raster order."""
    return (down[..., :, None] * across[..., None, :]).reshape(*down.shape[:-1], -1)


def pooled(values: Array, grid: int) -> Array:
    """From rows x columns x values to the mean in each cell of a coarser grid: cells x values."""
    flat = np.ascontiguousarray(values, np.float32).reshape(-1, values.shape[2])
    return _sparse_product(_pooling(len(values), grid), flat)


@cache
def _pooling(fine: int, grid: int) -> Array:
    edges = np.linspace(0, 1, grid + 1)
    shares = overlaps(edges[:-1], edges[1:], fine).round(5) * np.float32(grid / fine)
    return np.kron(shares, shares)


@kernel
def _sparse_product(weights: Array, values: Array) -> Array:
    product = np.zeros((len(weights), values.shape[1]), np.float32)
    for cell in range(len(weights)):
        for source in range(len(values)):
            weight = weights[cell, source]
            if weight:
                for i in range(values.shape[1]):
                    product[cell, i] += weight * values[source, i]
    return product
