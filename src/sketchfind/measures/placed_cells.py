"""Scores a sketch's cells, in each of its placements, against stored cells.

Each inked cell of the sketch is compared with every cell of the picture once. A placement is then only a
weighted sum of those similarities: for the cells on which the sketch lands, and against all the others, since
a picture that resembles a part everywhere says nothing of where that part is.
"""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.learned import CELL_BITS, CELLS, GRID, coarsened
from sketchfind.features.sketch_view import SketchView
from sketchfind.kernels.products import project, scan_products
from sketchfind.measures.cells import cell_scores, cell_similarities
from sketchfind.measures.placements import Placements

_SPREAD, _ROUGH_SPREAD = 0.41, 0.8  # of a sketch cell over the picture's cells, as a standard deviation
_ELSEWHERE, _ROUGH_ELSEWHERE = 0.8, 0.6
_LARGEST_WEIGHT = 2047


def placed_vectors(
    view: SketchView, points: Array, spread: float = _SPREAD, elsewhere: float = _ELSEWHERE
) -> Array:
    """One vector for each of the picture's cells, of length 1 in all, for the sketch's cells at `points`.

    With a leading axis of several placements in `points`, it stands for all of them at once.
    """
    landing = _landing(_along_axes(points, spread)).reshape(-1, len(view.weights), CELLS).max(axis=0)
    weights = (landing - elsewhere * landing.mean(axis=1, keepdims=True)) * view.weights[:, None]
    vectors = project(weights.T, np.ascontiguousarray(view.vectors.T))
    return np.asarray(vectors / np.sqrt((vectors**2).sum()))


class CellQuery:
    """All scores are in units of their deviation over cells of random bits."""

    def __init__(self, view: SketchView, placements: Placements) -> None:
        self._view = view
        self._points = placements.moved(view.points).astype(np.float32)
        self._as_drawn = placed_vectors(view, self._points[0])
        self._rough = placed_vectors(view, self._points[placements.rough], _ROUGH_SPREAD, _ROUGH_ELSEWHERE)

    def coarse_scores(self, glimpses: Array, rows: Array) -> Array:
        return cell_scores(coarsened(self._rough), glimpses, rows)

    def rough_scores(self, records: Array, rows: Array) -> Array:
        """Blurred over the placements, for choosing a shortlist."""
        return cell_scores(self._rough, records, rows)

    def scores_as_drawn(self, records: Array, rows: Array) -> Array:
        return cell_scores(self._as_drawn, records, rows)

    def scores(self, records: Array, rows: Array) -> Array:
        """Rows x placements."""
        view = self._view
        axes = _along_axes(self._points, _SPREAD)
        similarities, steps = cell_similarities(view.vectors, records, rows)
        means = axes.sum(axis=3).prod(axis=2) / CELLS
        # The length of each placement's `placed_vectors`, without making them.
        across, down = (axes[:, :, axis] @ axes[:, :, axis].transpose(0, 2, 1) for axis in (0, 1))
        overlaps = across * down - _ELSEWHERE * (2 - _ELSEWHERE) * CELLS * means[:, :, None] * means[:, None]
        weighted = view.vectors * view.weights[:, None]
        lengths = np.sqrt((overlaps * project(weighted, weighted)).sum(axis=(1, 2)))
        factors = view.weights * steps.astype(np.float32)
        unit = factors.max() / _LARGEST_WEIGHT
        weights = ((_landing(axes) - _ELSEWHERE * means[..., None]) * (factors / unit)[:, None]).astype(
            np.int16
        )
        products = scan_products(similarities, np.arange(len(rows)), weights.reshape(len(weights), -1))
        # A placement that puts little of the sketch inside the frame must not have that little magnified.
        return np.asarray(products * (unit / np.maximum(lengths, 0.7 * lengths[0])), np.float32)

    def by_area(self, record: Array, placement: int) -> Array:
        """The cosine in each of the picture's cells."""
        vectors = placed_vectors(self._view, self._points[placement], elsewhere=0)
        signs = np.unpackbits(np.ascontiguousarray(record.T).view(np.uint8), axis=1) * 2.0 - 1
        lengths = np.linalg.norm(vectors, axis=1) * np.sqrt(CELL_BITS) + 1e-9
        return np.asarray(((vectors * signs).sum(axis=1) / lengths).reshape(GRID, GRID))


def _along_axes(points: Array, spread: float) -> Array:
    """For each point and each axis, its weight in each column or row."""
    distances = points[..., None] * GRID - 0.5 - np.arange(GRID, dtype=np.float32)
    return np.asarray(np.exp(np.maximum(distances**2 * (-0.5 / spread**2), -20)))  # tiny floats are slow


def _landing(axes: Array) -> Array:
    return (axes[..., 1, :, None] * axes[..., 0, None, :]).reshape(*axes.shape[:-2], CELLS)
