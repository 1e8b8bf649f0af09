"""Two descriptors of gradient directions on a grid, which Eitz et al. (2010) compare for search by sketch.

Photos and sketches go through the same steps, squashed to a square. The grid is the one with the best mean
reciprocal rank on the known-item tuning sketches.
"""

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature

CELLS, _SIDE = 12, 96  # 8 pixels a cell, as in Dalal and Triggs
HOG_BINS = 9  # over 180°: Dalal and Triggs found no gain from more
_HOG_CLIP = 0.2  # of their L2-Hys normalisation
_HOG_FLOOR = 1.0  # ε in the block norm, a few grey levels a pixel: a flat block's noise is not blown up

TENSOR_UNIT = 127
_LEAST_GRADIENT = 2**0.5 / 20  # of the grey range; weaker ones are JPEG noise


def hog(pixels: Array) -> Array:
    """Histograms of oriented gradients (Dalal and Triggs, 2005). Bytes: (CELLS - 1) x (CELLS - 1) x 4 HOG_BINS.

    Each pixel votes with its gradient's magnitude, shared between the nearest bins and cells. Overlapping
    blocks of 2 x 2 cells are normalised by L2-Hys.
    """
    dx, dy = _gradients(_squashed(pixels))
    strongest = (dx * dx + dy * dy).argmax(axis=2)[..., None]
    dx, dy = (np.take_along_axis(each, strongest, axis=2) for each in (dx, dy))
    half = HOG_BINS / 2
    place = np.arctan2(dy, dx) * (HOG_BINS / np.pi) - 0.5
    apart = np.abs((place - np.arange(HOG_BINS, dtype=np.float32) + half) % HOG_BINS - half)
    votes = np.hypot(dx, dy) * (1 - apart).clip(0)
    shares = (1 - np.abs((np.arange(_SIDE) + 0.5) * CELLS / _SIDE - 0.5 - np.arange(CELLS)[:, None])).clip(0)
    grid = np.einsum("ry,cx,yxb->rcb", shares, shares, votes, optimize=True)
    blocks = np.concatenate([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]], axis=2)
    clipped = _normalised(blocks, _HOG_FLOOR).clip(max=_HOG_CLIP)
    return np.asarray(np.rint(255 * _normalised(clipped, 1e-3)), np.uint8)


def tensor(pixels: Array) -> Array:
    """Each cell's structure tensor, the sum of g gᵀ, over its Frobenius norm (Eitz et al., 2009).

    Signed bytes, CELLS x CELLS x 3, holding xx, √2 xy and yy, so that the Euclidean distance between two cells
    is the Frobenius distance between their tensors. A cell without gradients is zero.
    """
    dx, dy = _gradients(cv2.cvtColor(_squashed(pixels), cv2.COLOR_RGB2GRAY))
    products = np.dstack([dx * dx, 2**0.5 * dx * dy, dy * dy])
    products[products[..., 0] + products[..., 2] < _LEAST_GRADIENT**2] = 0
    means = cv2.resize(products, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
    return np.asarray(np.rint(TENSOR_UNIT * _normalised(means, 1e-9)), np.int8)


def _squashed(pixels: Array) -> Array:
    """With values from 0 to 1."""
    return cv2.resize(pixels, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def _gradients(picture: Array) -> tuple[Array, Array]:
    """By the filter [-1, 0, 1], without smoothing."""
    return cv2.Sobel(picture, -1, 1, 0, ksize=1), cv2.Sobel(picture, -1, 0, 1, ksize=1)


def _normalised(vectors: Array, floor: float) -> Array:
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True) + floor**2))


HOG = Feature(
    "hog",
    "1",
    "u1",
    (CELLS - 1, CELLS - 1, 4 * HOG_BINS),
    lambda each: hog(each.pixels),
    (_SIDE, _HOG_CLIP, _HOG_FLOOR),
)
TENSOR = Feature(
    "tensor", "1", "i1", (CELLS, CELLS, 3), lambda each: tensor(each.pixels), (_SIDE, _LEAST_GRADIENT)
)
