"""Masks and rectangles, in pixels."""

from collections.abc import Iterable
from typing import TypeAlias

import cv2
import numpy as np

from sketchfind.arrays import Array

Rectangle: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom."""

_SAME = 0.6  # overlap over union, above which a search finds either by the other


def grown(image: Array, width: float) -> Array:
    """Each pixel becomes the largest in a square of about that width."""
    return np.asarray(cv2.dilate(image, np.ones((int(width) | 1,) * 2, np.uint8)))


def labelled(mask: Array) -> tuple[Array, Array]:
    """Connected components, with rows of their lefts, tops, widths, heights and areas. Number 0 is the rest."""
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(mask)
    return labels, statistics.T


def overlap(one: Rectangle, other: Rectangle) -> float:
    """Intersection over union."""
    width, height = (max(0, min(one[at + 2], other[at + 2]) - max(one[at], other[at])) for at in (0, 1))
    areas = sum((each[2] - each[0]) * (each[3] - each[1]) for each in (one, other))
    return width * height / (areas - width * height)


def distinct(rectangles: Iterable[Rectangle], most: int = 20) -> list[Rectangle]:
    """The first ones, without those that repeat an earlier one."""
    kept: list[Rectangle] = []
    for rectangle in rectangles:
        if len(kept) < most and all(overlap(rectangle, other) <= _SAME for other in kept):
            kept.append(rectangle)
    return kept


def framed(subject: Rectangle, fill: float, size: tuple[int, int]) -> Rectangle:
    """A square that the subject fills to that share, moved and cut to lie within a picture of that size."""
    side = max(subject[2] - subject[0], subject[3] - subject[1]) / fill
    width, height = (min(round(side), limit) for limit in size)
    left = min(max(0, (subject[0] + subject[2] - width) // 2), size[0] - width)
    top = min(max(0, (subject[1] + subject[3] - height) // 2), size[1] - height)
    return left, top, left + width, top + height
