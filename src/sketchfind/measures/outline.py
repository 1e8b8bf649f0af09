"""Cosines between a sketch's outline, in each of its placements, and stored outlines."""

from functools import reduce

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sketchfind.arrays import Array
from sketchfind.features.outline import GRID, UNIT, Segments, sketch_maps
from sketchfind.kernels.products import scan_products
from sketchfind.measures.placements import Placements

_QUERY_UNIT = 30_000
_MOST_AT_ONCE = 1 << 20  # cosines


class OutlineQuery:
    def __init__(self, pieces: Segments, placements: Placements) -> None:
        margin = int(np.abs(placements.shifts).max())
        maps = sketch_maps(pieces, placements.scales, placements.offsets, margin)
        # By the length of the whole map, so that a shift gains nothing by pushing ink out of the frame.
        maps *= _QUERY_UNIT / (np.sqrt((maps**2).sum(axis=(1, 2, 3), keepdims=True)) + 1e-9)
        windows = sliding_window_view(maps.astype(np.int16), (GRID, GRID), axis=(2, 3))
        self._windows = windows[
            placements.sizing, :, margin - placements.shifts[:, 1], margin - placements.shifts[:, 0]
        ]

    def cosines(self, records: Array, rows: Array, placements: Array | slice = slice(None)) -> Array:
        """Rows x placements."""
        windows = np.ascontiguousarray(self._windows[placements])
        products = scan_products(records, rows, windows.reshape(len(windows), -1))
        return np.multiply(products, 1 / (_QUERY_UNIT * UNIT), dtype=np.float32)

    def best_cosines(self, placements: Array, records: Array, rows: Array) -> Array:
        """Each row's best over these placements."""
        parts = np.array_split(rows, 1 + len(rows) * len(placements) // _MOST_AT_ONCE)
        return np.concatenate(
            [reduce(np.maximum, self.cosines(records, part, placements).T) for part in parts]
        )

    def by_area(self, record: Array, placement: int) -> Array:
        """The cosine around each cell."""
        ours = self._windows[placement].astype(np.float32)
        theirs = record.astype(np.float32)
        both, left, right = (
            cv2.blur(each.sum(axis=0), (3, 3)) for each in (ours * theirs, ours**2, theirs**2)
        )
        return np.asarray(both / (np.sqrt((left * right).clip(0)) + 1e-6))
