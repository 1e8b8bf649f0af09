"""Dominant Colour: up to eight colours with their shares and variances, and how coherent they are."""

import math
from typing import TypedDict

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.mpeg7.clustering import MAX_COLOURS, NEAR, cluster
from sketchfind.features.mpeg7.luv import to_luv, to_rgb
from sketchfind.kernels.compiled import kernel

__all__ = ["MAX_COLOURS", "Colour", "Palette", "describe", "record"]

# The reference software's thresholds.
_HIGH_VARIANCE = 50
_LEAST_COHERENCE = 0.7


class Colour(TypedDict):
    percentage: int
    """0-31."""
    rgb: list[int]
    variance: list[int]
    """For L, u and v: 1 if it is high, else 0."""


class Palette(TypedDict):
    spatial_coherency: int
    """1-31; 0 stands for "not computed"."""
    colours: list[Colour]


def describe(planes: Array) -> Palette:
    points = to_luv(planes.reshape(3, -1))
    clusters = cluster(points)
    colours = [
        Colour(
            percentage=int(31.9999 * weight / points.shape[1]),
            rgb=to_rgb(*centre.tolist()),
            variance=[int(variance > _HIGH_VARIANCE) for variance in variances],
        )
        for centre, weight, variances in zip(*clusters, strict=True)
    ]
    share = coherence(points, clusters.centres, planes.shape[2])
    code = 1 if share < _LEAST_COHERENCE else math.floor(29 * (share - _LEAST_COHERENCE) / 0.3 + 0.5) + 2
    return Palette(spatial_coherency=code, colours=colours)


def record(palette: Palette) -> Array:
    """Rows of shares, L, u and v, with a column a colour. Unused columns are zero."""
    colours = palette["colours"]
    shares = np.array([colour["percentage"] + 0.5 for colour in colours])
    table = np.zeros((4, MAX_COLOURS), np.float32)
    table[0, : len(colours)] = shares / shares.sum()
    table[1:, : len(colours)] = to_luv(np.array([colour["rgb"] for colour in colours], np.uint8).T.copy())
    return table


def coherence(points: Array, centres: Array, width: int) -> float:
    """The share of all pixels' eight neighbours that are near the first centre that the pixel is near."""
    near = _near_bits(points, centres)
    owner = near & -near
    agreeing = 0
    for step in (1, width - 1, width, width + 1):  # by raster position, so rows wrap round
        length = max(0, len(near) - step)
        agreeing += int(np.count_nonzero(owner[:length] & near[step:]))
        agreeing += int(np.count_nonzero(owner[step:] & near[:length]))
    return agreeing / (8 * len(near))


@kernel
def _near_bits(points: Array, centres: Array) -> Array:
    """For each point, a bit for each centre that it is near."""
    near = np.zeros(points.shape[1], np.uint8)
    for k in range(len(centres)):
        x, y, z = centres[k, 0], centres[k, 1], centres[k, 2]
        bit = np.uint8(1 << k)
        for i in range(len(near)):
            gap = (points[0, i] - x) ** 2 + (points[1, i] - y) ** 2 + (points[2, i] - z) ** 2
            near[i] |= bit if gap < np.float32(NEAR) else np.uint8(0)
    return near
