"""Small operations on pictures and boolean masks, which the readers of pictures share."""

import cv2
import numpy as np

from sketchfind.arrays import Array


def square(side: float) -> Array:
    """A structuring element, of odd size so that it shifts nothing."""
    return np.ones((int(side) | 1, int(side) | 1), np.uint8)


def rim(shape: tuple[int, ...], width: int) -> Array:
    mask = np.ones(shape, bool)
    mask[width:-width, width:-width] = False
    return mask


def grow(mask: Array, by: int) -> Array:
    return cv2.dilate(mask.view(np.uint8), square(2 * by)).view(bool)


def closed(mask: Array, gap: float) -> Array:
    """The mask with gaps up to this width filled."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, square(gap)).view(bool)


def opened(mask: Array, width: float) -> Array:
    """The parts of the mask that are at least this wide."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square(width)).view(bool)


def resized(mask: Array, like: Array) -> Array:
    return cv2.resize(mask.view(np.uint8), like.shape[1::-1], interpolation=cv2.INTER_NEAREST).view(bool)


def local_mean(values: Array, window: float) -> Array:
    return cv2.blur(values.astype(np.float32, copy=False), square(window).shape)


def stroke_bodies(contrast: Array) -> Array:
    """Each stroke out to half its own contrast, so that pale and dark pens are both read at their width."""
    peak: Array = cv2.dilate(contrast, square(5))
    return np.asarray(contrast > peak >> 1)


def depth(mask: Array) -> Array:
    """Each pixel's distance from the nearest one outside the mask."""
    distance = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.minimum(distance, sum(mask.shape))  # it is all but infinite if nothing is outside


def connected_to(mask: Array, seeds: Array) -> Array:
    """The connected parts of `mask` that hold a seed."""
    count, parts = cv2.connectedComponents(mask.view(np.uint8))
    parts = parts.astype(np.intp)
    seeded = np.zeros(count, bool)
    seeded[parts[mask & seeds]] = True
    return np.asarray(seeded.take(parts))


def without_specks(mask: Array, size: float) -> Array:
    """The connected parts of `mask` that are at least `size` pixels wide or high."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    large = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) >= size
    return np.asarray(mask & large.take(parts))


def spread(rgb: Array, known: Array) -> Array:
    """The picture with each pixel outside `known` taken from the nearest one inside."""
    if not known.any():
        return rgb
    _, nearest = cv2.distanceTransformWithLabels(
        (~known).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(rgb[known].take(nearest.astype(np.intp) - 1, axis=0))  # labels run row by row


def brightest(rgb: Array) -> Array:
    """Each pixel's highest channel. NumPy's `max` is slow along so short an axis."""
    red, green, blue = cv2.split(rgb)
    return cv2.max(cv2.max(red, green), blue)


def darkest(rgb: Array) -> Array:
    red, green, blue = cv2.split(rgb)
    return cv2.min(cv2.min(red, green), blue)


def chroma(rgb: Array) -> Array:
    """Each pixel's highest channel less its lowest."""
    return np.asarray(brightest(rgb) - darkest(rgb))


def difference(rgb: Array, other: Array) -> Array:
    """By how much two RGB pictures differ, in the channel that differs most."""
    return brightest(cv2.absdiff(rgb, other))


def shrink(picture: Array, side: int) -> Array:
    """The picture with its long side at most `side`."""
    height, width = picture.shape[:2]
    zoom = side / max(height, width)
    if zoom >= 1:
        return picture
    while max(picture.shape[:2]) >= 2 * side and min(picture.shape[:2]) > 1:  # halving has a fast path
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
