"""Small binary edge maps for the image distortion model (section 4.2.2 of the sketch paper)."""

from collections.abc import Sequence

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.edges import EDGE_CONSTANTS, EdgePoints, count_in_bins, edge_points
from sketchfind.features.feature import Feature, Inputs
from sketchfind.ink.sketch import SIDE

DEFAULT_SIZE = 32  # the paper's
CROSSING = 0.3
"""A small pixel is an edge where the line within it is at least this share of its side long."""


def extent(size: int, aspect: float) -> tuple[slice, slice]:
    """The rows and columns, centred in a square map, that a picture of this width over height fills."""
    height, width = (max(1, round(size * min(1, ratio))) for ratio in (1 / aspect, aspect))
    top, left = (size - height) // 2, (size - width) // 2
    return slice(top, top + height), slice(left, left + width)


def small_maps(edges: EdgePoints, betas: Sequence[int], size: int, aspect: float = 1.0) -> Array:
    """Edge maps shrunk by averaging over areas, then thresholded. Boolean, betas x size x size."""
    maps = np.zeros((len(betas), size, size), bool)
    rows, columns = extent(size, aspect)
    height, width = rows.stop - rows.start, columns.stop - columns.start
    bins = np.arange(height * width, dtype=np.int16).reshape(height, width)
    counts = count_in_bins(edges, betas, bins, bins.size)
    maps[:, rows, columns] = counts.reshape(-1, height, width) >= CROSSING * SIDE / np.sqrt(height * width)
    return maps


def idm_feature(name: str, betas: Sequence[int], size: int, *, proportional: bool) -> Feature:
    """One map a β, its pixels packed as bits in raster order."""

    def extract(inputs: Inputs) -> Array:
        height, width = inputs.pixels.shape[:2]
        maps = small_maps(inputs.shared(edge_points), betas, size, width / height if proportional else 1)
        return np.packbits(maps.reshape(len(betas), -1), axis=1, bitorder="little")

    constants = (*EDGE_CONSTANTS, tuple(betas), size, proportional, CROSSING)
    return Feature(name, "1", "u1", (len(betas), -(-size * size // 8)), extract, constants)
