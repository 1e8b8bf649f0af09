"""Scores pictures by one descriptor's distance from an example, or from a sketch taken as a picture."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features import gradients, mpeg7, picturefinder
from sketchfind.features.feature import Feature, Inputs
from sketchfind.ink.sketch import Sketch
from sketchfind.measures.gradients import hog_distances, tensor_distances
from sketchfind.measures.mpeg7 import DISTANCES
from sketchfind.measures.picturefinder import distances as picturefinder_distances
from sketchfind.measures.scanning import Distances
from sketchfind.methods.areas import cell_weights
from sketchfind.search.context import Search
from sketchfind.search.method import Method

DESCRIPTORS = {name: (feature, DISTANCES[name]) for name, feature in mpeg7.FEATURES.items()} | {
    "picturefinder": (picturefinder.FEATURE, picturefinder_distances)
}
GRIDS: dict[str, tuple[Feature, Callable[..., Array]]] = {
    "hog": (gradients.HOG, hog_distances),
    "tensor": (gradients.TENSOR, tensor_distances),
}

_PEN = 3  # pixels of 400: an ordinary pen
_EDGE_HISTOGRAM_PEN = 13  # as wide as its blocks, which then see one step; the best on the tuning sketches


def descriptor_scores(search: Search, method: Method) -> Array:
    feature, distances = DESCRIPTORS[method.name]
    records = _records(search, method, feature, _EDGE_HISTOGRAM_PEN if method.name == "eh" else _PEN)
    return search.scored(partial(_closeness, distances, records), feature)


def grid_scores(search: Search, method: Method, blank: str) -> Array:
    """Of a sketch, only the cells that are drawn in or known to be empty count."""
    feature, distances = GRIDS[method.name]
    records = _records(search, method, feature, _PEN)
    inked = np.asarray(records[0].any(axis=-1))
    weights = np.ones(inked.shape) if search.query.example else cell_weights(search.query, inked, blank)
    if not weights.any():
        raise InputError(f"too little of the sketch is left for {method.name} with these weights")
    return search.scored(partial(_closeness, partial(distances, weights=weights), records), feature)


def _records(search: Search, method: Method, feature: Feature, pen: int) -> list[Array]:
    """An example goes before a sketch, which in a fusion is there for another method."""
    sketch = search.query.sketch
    if sketch and not search.query.example:
        return [feature.record(Inputs(_as_picture(sketch, pen, painted="paint" in method.layers)))]
    if sketch and "sketch" in method.takes:
        search.remarks.notes.append(f"{method.name} compares the example, not the sketch")
    return search.example_records(feature)


def _as_picture(sketch: Sketch, pen: int, *, painted: bool) -> Array:
    """RGB: black lines on white, or on the paint.

    Each unpainted place takes the nearest paint. Left white, it would ask for white photos: on the tuning
    sketches with four dabs of colour, that does little better than chance.
    """
    picture = np.full((*sketch.lines.shape, 3), 255, np.uint8)
    if painted and sketch.paint is not None:
        from scipy.ndimage import distance_transform_edt

        nearest = distance_transform_edt(
            sketch.paint[..., 3] == 0, return_distances=False, return_indices=True
        )
        picture = np.ascontiguousarray(sketch.paint[nearest[0], nearest[1], :3])
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pen, pen))
    picture[cv2.dilate(sketch.lines.view(np.uint8), nib) > 0] = 0
    return picture


def _closeness(distances: Distances, records: list[Array], column: Array, rows: Array) -> Array:
    """To the nearest of an example's frames."""
    return np.asarray(-np.min([distances(each, column, rows) for each in records], axis=0))
