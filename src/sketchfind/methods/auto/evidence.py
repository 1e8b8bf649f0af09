"""Standard scores of pictures for one pose of a sketch. `by_sketch` weighs and adds them."""

from functools import partial

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features import colour, outline
from sketchfind.features.learned import WHITENED_LENGTH, LearnedFeatures
from sketchfind.features.sketch_view import cell_weights, rendered, sketch_view
from sketchfind.ink.sketch import SIDE
from sketchfind.kernels.products import scan_products
from sketchfind.measures import placements
from sketchfind.measures.embedding import embedding_products, trait_scores
from sketchfind.measures.outline import OutlineQuery
from sketchfind.measures.paint import paint_agreement, paint_patches
from sketchfind.measures.placed_cells import CellQuery
from sketchfind.methods.auto.poses import Pose
from sketchfind.methods.auto.weights import Term, ZScore
from sketchfind.search.context import Search

_HUB_SHARE = 0.7  # of a picture's usual score that is taken off
_CHANCE_COLOUR = 0.03  # a painted colour may be misremembered, or too small for the grid
_BUSYNESS_STEP = 20  # a difference in mean busyness that counts as one standard score
_WIDE_AREA = 0.15  # of the canvas: a smaller area marked as empty says less


class LineEvidence:
    """What needs no model."""

    def __init__(self, search: Search, pose: Pose, *, anywhere: bool) -> None:
        self._search = search
        self.pose = pose
        low, high, centre = pose.extent()
        self.placements = placements.anywhere(low, high) if anywhere else placements.nearby(low, high, centre)
        self.query = OutlineQuery(outline.segments(pose.sketch.lines, pose.importance), self.placements)
        self.records = search.snapshot.column(outline.FEATURE)
        self.standard = ZScore(
            "outline", self.query.cosines(self.records, search.sample(outline.FEATURE), slice(1))
        )

    def outline(self, rows: Array) -> Array:
        """Rows x placements."""
        return self.standard(self.query.cosines(self.records, rows))

    def best_outline(self, rows: Array, tried: Array) -> Array:
        return self.standard(
            self._search.scan(partial(self.query.best_cosines, tried), outline.FEATURE, rows)
        )


class LearnedEvidence:
    """What the model adds."""

    def __init__(self, search: Search, lines: LineEvidence) -> None:
        self._search = search
        self._features = LearnedFeatures.of(search.network)
        pose = lines.pose
        seen = search.network.encode_query_image(rendered(pose.sketch, pose.importance))
        view = sketch_view(seen, cell_weights(pose.sketch.lines, pose.importance))
        self.query = CellQuery(view, lines.placements)
        self.records = search.snapshot.column(self._features.cells)
        sample = search.sample(self._features.cells)
        self.standard = ZScore("cells", self.query.scores_as_drawn(self.records, sample))
        self.glimpse = Term(
            "glimpse", partial(search.scan, self.query.coarse_scores, self._features.glimpse), sample
        )
        self.rough_cells = Term(
            "rough", partial(search.scan, self.query.rough_scores, self._features.cells), sample
        )
        self.whole = Term("whole", partial(embedding_cosines, search, view.whole, WHITENED_LENGTH), sample)
        self._traits = partial(search.scan, partial(trait_scores, view.concepts), self._features.traits)
        concepts, hubness = self._traits(sample).T
        self.concept_standard = ZScore("concepts", concepts)
        self._usual_hubness = float(hubness.mean(dtype=float))

    def cells(self, rows: Array) -> Array:
        """Rows x placements."""
        return self.standard(self.query.scores(self.records, rows))

    def traits(self, rows: Array, concepts_weight: float, cells_weight: float) -> Array:
        """How likely each picture is to show the same thing, less what its cells would score for any sketch."""
        concepts, hubness = self._traits(rows).T
        hubness -= self._usual_hubness
        hubness *= -_HUB_SHARE * cells_weight
        hubness += self.concept_standard(concepts, concepts_weight)
        return np.asarray(hubness)


def embedding_cosines(search: Search, query: Array, length: int, rows: Array) -> Array:
    """`length` is the place in `traits` of the length to divide by."""
    features = LearnedFeatures.of(search.network)
    products = search.scan(partial(embedding_products, query), features.whole, rows)
    return np.asarray(products / search.snapshot.column(features.traits)[rows, length])


def paint_evidence(search: Search, paint: Array, rows: Array) -> Array:
    """How much likelier the painted colours are for each picture than for the library at large, as a log."""
    patches = paint_patches(paint)
    agreement = partial(search.scan, partial(paint_agreement, patches), colour.FEATURE)
    usual = agreement(search.sample(colour.FEATURE)).mean(axis=0, dtype=float)
    ratios = (agreement(rows) + _CHANCE_COLOUR) / (usual + _CHANCE_COLOUR).astype(np.float32)
    return np.asarray((np.log(ratios) * patches.weights).sum(axis=1), np.float32)


def emptiness_evidence(search: Search, pose: Pose, rows: Array, *, blank_is_empty: bool) -> Array | None:
    """How calm each picture is where the sketch says that nothing was."""
    empty = pose.sketch.empty
    if blank_is_empty:
        blank = cv2.dilate(pose.sketch.lines.view(np.uint8), np.ones((SIDE // 10,) * 2, np.uint8)) == 0
        empty = blank if empty is None else blank | empty
    if empty is None:
        return None
    counted = empty * (np.float32(1) if pose.importance is None else pose.importance)
    areas = cv2.resize(counted, (colour.GRID, colour.GRID), interpolation=cv2.INTER_AREA)
    query = np.zeros(colour.FEATURE.shape, np.int16)
    query[colour.BUSYNESS] = np.rint(areas * 255)
    busyness = partial(search.scan, partial(scan_products, queries=query.reshape(1, -1)), colour.FEATURE)
    calm = (busyness(search.sample(colour.FEATURE)).mean() - busyness(rows)[:, 0]) / (
        max(query.sum(), 1) * _BUSYNESS_STEP
    )
    return np.asarray(calm * min(1, areas.mean() / _WIDE_AREA) ** 0.5, np.float32)
