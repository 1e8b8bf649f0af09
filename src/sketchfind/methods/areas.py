"""How much each cell of a grid over the canvas counts (section 3.2.1 of the sketch paper)."""

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.query.parts import Query


def cell_weights(query: Query, inked: Array, blank: str) -> Array:
    """From 0 to 1, in the shape of the boolean `inked`. A blank cell counts if it is known to be empty."""
    weights = np.asarray(inked | (blank == "empty"), np.float32)
    if query.sketch and query.sketch.empty is not None:
        weights = np.maximum(weights, _shrunk(query.sketch.empty, inked.shape))
    if (importance := query.importance()) is not None:
        weights *= _shrunk(importance, inked.shape)
    return weights


def _shrunk(values: Array, shape: tuple[int, ...]) -> Array:
    return cv2.resize(values.astype(np.float32), shape[::-1], interpolation=cv2.INTER_AREA)
