"""What the model sees in a sketch."""

from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.constants import constants
from sketchfind.features.learned import SKETCH_SHARPNESS, concept_shares, model_input, pooled_cells, whitened
from sketchfind.ink.sketch import SIDE, Sketch
from sketchfind.kernels.products import project
from sketchfind.model.network import Encoding
from sketchfind.model.shapes import PATCH

GRID = 6
"""A sketch has less detail than a photo, and at 6 cells a side the model takes two thirds of the time."""

_PEN = 5  # pixels of ink for each pixel of centre line, in the drawings that the constants were fitted on
# So much of what all of a sketch's cells share is taken out: `whole` already says what the thing is.
_SHARED_PART = 0.35


class SketchView(NamedTuple):
    points: Array
    """The centres, x and y from 0 to 1, of the cells that hold ink."""
    weights: Array
    vectors: Array
    whole: Array
    """Of length 1."""
    concepts: Array


def rendered(sketch: Sketch, importance: Array | None) -> Array:
    """The model's input: black on white, in a pen of the usual width, and otherwise as drawn."""
    lines = sketch.lines.view(np.uint8) * np.uint8(255)
    ink = lines if sketch.ink is None else sketch.ink
    excess = round(cv2.sumElems(ink)[0] / cv2.sumElems(lines)[0] - _PEN)
    if excess < -1:
        ink = cv2.dilate(ink, _disc(1 - excess))
    elif excess > 2:
        ink = cv2.max(cv2.erode(ink, _disc(1 + excess)), cv2.dilate(lines, _disc(_PEN)))
    if importance is not None:
        ink = ink * (importance > 0.02)
    return model_input(255 - ink, 2 * GRID * PATCH)[..., None].repeat(3, axis=2)


def cell_weights(lines: Array, importance: Array | None) -> Array:
    """The square root of the line in each cell. A blank cell is unknown, and weighs nothing."""
    y, x = np.divmod(np.flatnonzero(lines), SIDE)
    amounts = None if importance is None else importance[y, x] ** 2
    return np.sqrt(
        np.bincount(y * GRID // SIDE * GRID + x * GRID // SIDE, amounts, GRID**2), dtype=np.float32
    )


def sketch_view(seen: Encoding, weights: Array) -> SketchView:
    fitted = constants()
    inked = np.flatnonzero(weights)
    vectors = project((pooled_cells(seen.tokens, GRID) - fitted.sketch_cell_means)[inked], fitted.cell_basis)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= _SHARED_PART * np.average(vectors, axis=0, weights=weights[inked])
    centred = seen.whole - fitted.sketch_mean
    whole = whitened(centred)
    return SketchView(
        (np.stack([inked % GRID, inked // GRID], axis=1) + 0.5) / GRID,
        weights[inked] / weights.sum(),
        vectors,
        whole / np.linalg.norm(whole),
        concept_shares(centred, fitted.sketch_concepts, SKETCH_SHARPNESS),
    )


def _disc(diameter: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter | 1, diameter | 1))
