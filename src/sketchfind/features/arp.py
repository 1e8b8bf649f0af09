"""Angular radial partitioning (Chalechale, Naghdy and Mertins, 2004; section 4.2.1 of the sketch paper).

A descriptor holds, ring by ring, the square root of each partition's edge count, and then the magnitudes
of the Fourier transform over each ring, which do not change when the picture turns.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.edges import EDGE_CONSTANTS, WHOLE, Box, EdgePoints, count_in_bins, edge_points
from sketchfind.features.feature import Feature, Inputs
from sketchfind.ink.sketch import SIDE

_TABLE_SIDE = SIDE // 2
_ROOT_SCALE = 4  # a byte then holds 4,000 edge pixels a partition of the 8x4 grid
_SMALLEST_BOX = SIDE // 10


class Grid(NamedTuple):
    angular: int
    radial: int

    @property
    def partitions(self) -> int:
        return self.angular * self.radial

    @property
    def width(self) -> int:
        """Bytes in a descriptor."""
        return self.partitions + (self.angular // 2 + 1) * self.radial


REGION_GRID = Grid(8, 4)
_NEAR, _FAR, _INSET = SIDE // 5, SIDE - SIDE // 5, SIDE // 10
REGIONS: dict[str, Box | None] = {
    "centre": (_INSET, _INSET, SIDE - _INSET, SIDE - _INSET),
    "top left": (0, 0, _FAR, _FAR),
    "top right": (_NEAR, 0, SIDE, _FAR),
    "bottom left": (0, _NEAR, _FAR, SIDE),
    "bottom right": (_NEAR, _NEAR, SIDE, SIDE),
    "wide": (0, _INSET, SIDE, SIDE - _INSET),
    "tall": (_INSET, 0, SIDE - _INSET, SIDE),
    "bounding box": None,
}
"""The stored sub-regions, at REGION_GRID only. The paper shows its own only as a figure; these are ours."""


@cache
def partition_table(grid: Grid) -> Array:
    """Each place's partition. Rings are equally wide out to the frame's sides; the last takes in the corners."""
    along = (np.arange(_TABLE_SIDE) + 0.5) / _TABLE_SIDE * 2 - 1
    x, y = np.meshgrid(along, along)
    ring = np.minimum(np.hypot(x, y) * grid.radial, grid.radial - 1).astype(int)
    # The nudge gives the diagonals the same side in every quadrant, which keeps quarter turns exact.
    sector = np.floor(np.arctan2(y, x) / (2 * np.pi) * grid.angular + 1e-9).astype(int) % grid.angular
    return np.asarray(ring * grid.angular + sector, np.int16)


def bounding_box(edges: EdgePoints, beta: int) -> Box:
    x, y = edges.x[: edges.count_at[beta]], edges.y[: edges.count_at[beta]]
    if not len(x):
        return WHOLE
    (left, right), (top, bottom) = (_span(int(along.min()), int(along.max()) + 1) for along in (x, y))
    return left, top, right, bottom


def _span(start: int, stop: int) -> tuple[int, int]:
    growth = max(0, _SMALLEST_BOX - (stop - start) + 1) // 2
    return start - growth, stop + growth


def line_lengths(edges: EdgePoints, betas: Sequence[int], grid: Grid, box: Box | None) -> Array:
    """Edge counts as if `box` (None: the edges' own at each β) were enlarged to the frame. Betas x partitions."""
    if box is None:
        return np.concatenate(
            [line_lengths(edges, [beta], grid, bounding_box(edges, beta)) for beta in betas]
        )
    left, top, right, bottom = box
    enlargement = SIDE / ((right - left) * (bottom - top)) ** 0.5
    return count_in_bins(edges, betas, partition_table(grid), grid.partitions, box) * float(enlargement)


def describe(lengths: Array, grid: Grid) -> Array:
    """Descriptors, as bytes, from line lengths whose last axis is the partitions."""
    roots = np.sqrt(lengths * (grid.partitions / 32)) * _ROOT_SCALE
    rings = roots.reshape(*roots.shape[:-1], grid.radial, grid.angular)
    spectra = np.abs(np.fft.rfft(rings)).reshape(*roots.shape[:-1], -1) * (1.5 / grid.angular)
    return np.asarray(np.rint(np.concatenate([roots, spectra], axis=-1)).clip(0, 255), np.uint8)


def counts_of(roots: Array, grid: Grid) -> Array:
    """The edge counts that a descriptor's roots stand for. Rounding moves a count c by at most about √c / 4."""
    return np.asarray((roots / _ROOT_SCALE) ** 2 * (32 / grid.partitions))


def arp_feature(name: str, betas: Sequence[int], grid: Grid, boxes: Sequence[Box | None]) -> Feature:
    """One descriptor for each β and box."""

    def extract(inputs: Inputs) -> Array:
        edges = inputs.shared(edge_points)
        return describe(np.stack([line_lengths(edges, betas, grid, box) for box in boxes], axis=1), grid)

    constants = (*EDGE_CONSTANTS, tuple(betas), grid, tuple(boxes), _ROOT_SCALE)
    return Feature(name, "1", "u1", (len(betas), len(boxes), grid.width), extract, constants)
