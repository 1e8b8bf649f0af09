"""Edge Histogram: the shares of five types of edge in each of 4 x 4 sub-images."""

import math

import numpy as np

from sketchfind.arrays import Array

# The share, in millionths, that each code stands for: vertical, horizontal, 45°, 135° and non-directional.
_LEVELS = np.array(
    [
        [10867, 57915, 99526, 144849, 195573, 260504, 358031, 530128],
        [12266, 69934, 125879, 182307, 243396, 314563, 411728, 564319],
        [4193, 25852, 46860, 68519, 93286, 123490, 161505, 228960],
        [4174, 25924, 46232, 67163, 89655, 115391, 151904, 217745],
        [6778, 51667, 108650, 166257, 224226, 285691, 356375, 450972],
    ]
)
_TYPES = len(_LEVELS)
_MIDPOINTS = (_LEVELS[:, :-1] / 1e6 + _LEVELS[:, 1:] / 1e6) / 2
# The reference software's: how many blocks to aim at, the least side in pixels, and the weakest edge.
_BLOCKS = 1100
_LEAST_SIDE = 70
_LEAST_STRENGTH = 11

RECORD_UNIT = 1 / 16e6
"""What 1 in a record stands for. Means over 4 and 16 sub-images are then whole numbers."""


def describe(planes: Array) -> Array:
    """80 codes, 0-7: the five types of each sub-image, in raster order."""
    shares = _shares(planes.sum(axis=0, dtype=np.uint16) // 3)
    codes: Array = (shares[..., None] > _MIDPOINTS).sum(axis=-1, dtype=np.uint8)
    return codes.ravel()


def record(codes: Array) -> Array:
    """The 80 local, 65 semi-global and 5 global values whose Manhattan distance is the standard one."""
    grid = _LEVELS[np.arange(_TYPES), codes.reshape(4, 4, _TYPES)]
    corners_and_centre = ((0, 0), (0, 2), (2, 0), (2, 2), (1, 1))
    squares = [grid[y : y + 2, x : x + 2].sum(axis=(0, 1)) for y, x in corners_and_centre]
    groups = np.concatenate([grid.sum(axis=0), grid.sum(axis=1), squares])
    return np.concatenate([16 * grid, 4 * groups, 5 * grid.sum(axis=(0, 1))], axis=None).astype(np.int32)


def _shares(grey: Array) -> Array:
    """16 x 5. A sub-image of a thin picture in which no block starts has no edges."""
    scale = max(1, _LEAST_SIDE / min(grey.shape))
    height, width = (math.floor(scale * side + 0.5) for side in grey.shape)
    block = max(2, math.isqrt(height * width // _BLOCKS) // 2 * 2)
    if block > min(height, width):
        return np.zeros((16, _TYPES))
    if scale > 1:
        grey = np.floor(_stretched(_stretched(grey.T, scale, width).T, scale, height) + 0.5)
    types = _edge_types(grey, block)
    tops, lefts = (block * np.arange(count) for count in types.shape)
    sub_images = 4 * (4 * tops[:, None] // height) + 4 * lefts // width
    counts = np.bincount((sub_images * (_TYPES + 1) + types).ravel(), minlength=16 * (_TYPES + 1))
    by_sub_image = counts.reshape(16, -1)
    shares: Array = by_sub_image[:, :_TYPES] / np.maximum(by_sub_image.sum(axis=1, keepdims=True), 1)
    return shares


def _stretched(rows: Array, scale: float, count: int) -> Array:
    """`count` rows, interpolated linearly, with the last one repeated beyond the border."""
    places = np.minimum(np.arange(count) / scale, len(rows) - 1)
    above = places.astype(np.int64)
    part = (places - above)[:, None]
    stretched: Array = (1 - part) * rows[above] + part * rows[np.minimum(above + 1, len(rows) - 1)]
    return stretched


def _edge_types(grey: Array, block: int) -> Array:
    """The type of each whole block, or 5 where it has no edge."""
    half = block // 2
    rows, columns = (side // block for side in grey.shape)
    bands = grey[: rows * block].reshape(2 * rows, half, -1).sum(axis=1, dtype=np.uint32)
    means = bands[:, : columns * block].reshape(2 * rows, 2 * columns, half).sum(axis=2) / half**2
    a, b, c, d = means[::2, ::2], means[::2, 1::2], means[1::2, ::2], means[1::2, 1::2]
    # Rounding settles ties, so the order of these operations is part of the definition.
    root = math.sqrt(2)
    strengths = np.abs(
        [(a + c) - (b + d), (a + b) - (c + d), root * (a - d), root * (b - c), 2 * (a - b - c + d)]
    )
    return np.where(strengths.max(axis=0) >= _LEAST_STRENGTH, strengths.argmax(axis=0), _TYPES)
