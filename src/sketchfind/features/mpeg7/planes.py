"""The form in which the descriptors take a picture."""

import numpy as np

from sketchfind.arrays import Array


def to_planes(pixels: Array) -> Array:
    """RGB bytes, height x width x 3, as 3 x height x width, so that loops over pixels vectorise."""
    return np.moveaxis(pixels, 2, 0).copy()
