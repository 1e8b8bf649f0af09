"""Runs a kernel that gives one distance for each of some rows of a column."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.cores import in_slices

Distances: TypeAlias = Callable[[Array, Array, Array], Array]
"""From a query's record, a column and row numbers to a float32 distance a row."""

_THREAD_ROWS = 8000  # below which a second thread only costs time


def scan_rows(scan: Callable[..., None], column: Array, rows: Array, *query: Any) -> Array:
    """Share `scan(column, rows, distances, *query)` among the cores."""
    distances = np.empty(len(rows), np.float32)
    in_slices(
        lambda part: scan(column, rows[part], distances[part], *query), len(rows), at_least=_THREAD_ROWS
    )
    return distances
