"""What the model sees in a sketch."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.constants import sketch_constants
from sketchfind.features.learned import (
    CELL_BITS,
    CELL_GRID,
    CELLS,
    cell_vectors,
    concept_shares,
    model_input,
    region_vectors,
    whitened,
)
from sketchfind.ink.sketch import SIDE, Sketch
from sketchfind.model.network import Encoding

_SHOWN_SIZE, _MOST_ZOOM = 0.7, 4.0  # a smaller drawing is enlarged to this share of the frame for the model
_SHOWN_SIDE = 208  # pixels: at 192 a scene's fine lines blur, and 224 is slower and finds no more
_USUAL_PEN, _WIDEST_PEN = 5.0, 7.5  # pixels of ink for each pixel of centre line
_BARE_PEN = 3  # for lines of unknown width. Thickening a fine pen would close up its details.
_FAINTEST_CELL = 0.15  # of the heaviest cell's weight: a lighter one costs time and changes nothing
_OBJECT_COVER, _SCENE_COVER = 0.35, 0.75  # the share of inked cells that is usual for each kind of sketch
# So much of what all of a sketch's cells share is taken out: the embedding already says what the thing is.
_SHARED_PART = 0.45
_CONCEPT_SHARPNESS = 1.4  # less than for photos, since a sketch is the more ambiguous


@dataclass(frozen=True)
class Lines:
    """A sketch's lines as points, x and y from 0 to 1, and the part of the canvas that the model is shown."""

    points: Array
    """2 x points."""
    amounts: Array
    """How much each counts, at most 1."""
    low: Array
    """With `high`, the corners of those that count most."""
    high: Array

    @classmethod
    def of(cls, lines: Array, importance: Array | None) -> "Lines":
        y, x = np.divmod(np.flatnonzero(lines), SIDE)
        points = (np.stack([x, y]) + 0.5) / SIDE
        amounts = np.ones(len(x)) if importance is None else importance[y, x] / importance[y, x].max()
        main = points[:, amounts > 0.5]
        return cls(points, amounts, main.min(axis=1), main.max(axis=1))

    @cached_property
    def window(self) -> tuple[Array, float]:
        """The corner and the side of the square that the model is shown. It stays within the canvas."""
        side = float(np.clip((self.high - self.low).max() / _SHOWN_SIZE, 1 / _MOST_ZOOM, 1))
        return ((self.low + self.high - side) / 2).clip(0, 1 - side), side

    @cached_property
    def cell_weights(self) -> Array:
        """The square root of the line in each cell of the window. A blank cell is unknown, and weighs nothing."""
        corner, side = self.window
        x, y = np.floor((self.points - corner[:, None]) * (CELL_GRID / side)).astype(int)
        inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < CELL_GRID)
        # To the fourth power, so that a part that is marked as mattering leads however much else was drawn.
        weights = np.sqrt(np.bincount((y * CELL_GRID + x)[inside], self.amounts[inside] ** 4, CELLS))
        weights[weights < _FAINTEST_CELL * weights.max()] = 0
        return np.asarray(weights / weights.sum(), np.float32)

    def scene_share(self) -> float:
        """From 0 for a single thing to 1 for a whole scene."""
        cover = np.count_nonzero(self.cell_weights) / CELLS
        return float(np.clip((cover - _OBJECT_COVER) / (_SCENE_COVER - _OBJECT_COVER), 0, 1))


class Rendering(NamedTuple):
    pixels: Array
    """The model's input."""
    style: Array
    """What the model's view of any sketch depends on: a constant, being a scene, a fine pen, and both."""


class SketchView(NamedTuple):
    points: Array
    """The centres on the canvas, x and y from 0 to 1, of the cells that hold ink."""
    weights: Array
    cells: Array
    """A unit vector for each of them, like `regions`."""
    regions: Array
    embedding: Array
    """Whitened, and of length 1."""
    concepts: Array


def rendered(sketch: Sketch, lines: Lines, importance: Array | None) -> Rendering:
    """Black on white, enlarged if it is small, and with the lines that count less faded."""
    corner, side = lines.window
    centres = sketch.lines.view(np.uint8) * np.uint8(255)
    ink = cv2.dilate(centres, _disc(_BARE_PEN * side)) if sketch.ink is None else sketch.ink
    pen = cv2.sumElems(ink)[0] / cv2.sumElems(centres)[0] / side
    if pen > _WIDEST_PEN:
        thinned = cv2.erode(ink, _disc(1 + (pen - _USUAL_PEN) * side))
        ink, pen = cv2.max(thinned, cv2.dilate(centres, _disc(_USUAL_PEN * side))), _USUAL_PEN
    if importance is not None:
        ink = (ink * np.minimum(importance / importance[sketch.lines].max(), 1) ** 3).astype(np.uint8)
    (left, top), (right, bottom) = np.rint([corner * SIDE, (corner + side) * SIDE]).astype(int)
    pixels = model_input(255 - ink[top:bottom, left:right], _SHOWN_SIDE)[..., None].repeat(3, axis=2)
    scene, fine = lines.scene_share(), np.clip(1 - pen / _USUAL_PEN, 0, 1)
    return Rendering(pixels, np.array([1, scene, fine, scene * fine], np.float32))


def local_vectors(encoding: Encoding, cells: Array) -> Array:
    """Each cell's vector and its region's, side by side."""
    return np.hstack([cell_vectors(encoding, cells), region_vectors(encoding, cells)])


def sketch_view(encoding: Encoding, lines: Lines, style: Array) -> SketchView:
    fitted = sketch_constants()
    inked = np.flatnonzero(weights := lines.cell_weights)
    vectors = local_vectors(encoding, inked) - fitted.place_means[inked] - style @ fitted.style_means
    cells, regions = (_distinct(part, weights[inked]) for part in np.split(vectors, [CELL_BITS], axis=1))
    centred = encoding.embedding - style @ fitted.embedding_means
    corner, side = lines.window
    return SketchView(
        corner + (np.stack([inked % CELL_GRID, inked // CELL_GRID], axis=1) + 0.5) * (side / CELL_GRID),
        weights[inked],
        cells,
        regions,
        _unit(whitened(centred)),
        concept_shares(centred, fitted.concepts, _CONCEPT_SHARPNESS),
    )


def _distinct(vectors: Array, weights: Array) -> Array:
    units = _unit(vectors)
    return _unit(units - _SHARED_PART * np.average(units, axis=0, weights=weights))


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _disc(diameter: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(diameter) | 1,) * 2)
