"""Cosines between a sketch's outline, in each of its layouts, and stored outlines."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sketchfind.arrays import Array
from sketchfind.features.outline import GRID, UNIT, Segments, sketch_maps
from sketchfind.kernels.products import scan_products
from sketchfind.measures.layouts import Layouts

_QUERY_UNIT = 30_000  # a map's length, so that its values fit in 16 bits
_MOST_AT_ONCE = 1 << 20  # cosines


class OutlineMaps:
    """The sketch drawn in each sizing, with a margin from which shifted windows are cut."""

    def __init__(self, pieces: Segments, layouts: Layouts) -> None:
        self._margin = int(np.abs(layouts.shifts).max()) + 1
        maps = sketch_maps(pieces, layouts.scales, layouts.offsets, self._margin)
        # By the length of the whole map, so that a shift gains nothing by pushing ink out of the frame.
        maps *= _QUERY_UNIT / (np.sqrt((maps**2).sum(axis=(1, 2, 3), keepdims=True)) + 1e-9)
        self._windows = sliding_window_view(maps.astype(np.int16), (GRID, GRID), axis=(2, 3))

    def windows(self, sizing: Array, shifts: Array) -> Array:
        """One map of the stored shape for each pair of a sizing and a shift."""
        return np.ascontiguousarray(
            self._windows[sizing, :, self._margin - shifts[:, 1], self._margin - shifts[:, 0]]
        )


def cosines(windows: Array, records: Array, rows: Array) -> Array:
    """Windows x rows."""
    products = scan_products(records, rows, windows.reshape(len(windows), -1))
    return np.multiply(products.T, 1 / (_QUERY_UNIT * UNIT), dtype=np.float32, order="C")


def best_cosines(windows: Array, groups: Array, records: Array, rows: Array) -> Array:
    """Rows x groups: the best cosine in each group, which is a row of numbers of windows."""
    parts = np.array_split(rows, 1 + len(rows) * groups.size // _MOST_AT_ONCE)
    return np.hstack([cosines(windows, records, part)[groups].max(axis=1) for part in parts]).T


def local_cosines(window: Array, record: Array) -> Array:
    """The cosine around each cell."""
    ours, theirs = window.astype(np.float32), record.astype(np.float32)
    both, left, right = (cv2.blur(each.sum(axis=0), (3, 3)) for each in (ours * theirs, ours**2, theirs**2))
    return np.asarray(both / (np.sqrt((left * right).clip(0)) + 1e-6))
