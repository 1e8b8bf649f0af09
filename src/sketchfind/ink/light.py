"""Measures marks on paper against the light that fell on it."""

import cv2

from sketchfind.arrays import Array
from sketchfind.ink import masks

_WIDEST_LINE = 0.03  # of the long side: wider darkness is a shadow or an area


def without_lines(picture: Array) -> Array:
    """The picture with its lines filled in. Unlike a blur, a closing keeps the edge of a shadow sharp."""
    reach = max(round(_WIDEST_LINE * max(picture.shape)), 3)
    # Without the padding, a strip of desk along the edge would count as a line.
    padded = cv2.copyMakeBorder(cv2.blur(picture, (3, 3)), reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, masks.square(reach))[reach:-reach, reach:-reach]


def lit_evenly(picture: Array, paper: Array) -> Array:
    """The picture, in bytes, under a light that turns the colours in `paper` white."""
    return cv2.divide(picture, paper | 1, scale=255)  # odd, so never zero
