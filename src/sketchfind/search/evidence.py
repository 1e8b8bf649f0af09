"""Standard scores of pictures for one pose of a sketch. `by_sketch` weighs and adds them."""

from functools import partial

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features import colour, outline
from sketchfind.features.learned import CELL_HUB, WHOLE_HUB, LearnedFeatures
from sketchfind.features.sketch_view import cell_weights, rendered, sketch_view
from sketchfind.ink.sketch import SIDE
from sketchfind.measures import placements, whole
from sketchfind.measures.outline import OutlineQuery
from sketchfind.measures.paint import paint_agreement, paint_patches
from sketchfind.measures.placed_cells import CellQuery
from sketchfind.products import scan_products
from sketchfind.search.context import Search
from sketchfind.search.poses import Pose
from sketchfind.search.weights import standardised, standardiser

_HUB_SHARE = 0.7  # of a picture's usual score that is taken off
_CHANCE_COLOUR = 0.03  # a painted colour may be misremembered, or too small for the grid
_BUSYNESS_STEP = 20  # a difference in mean busyness that counts as one standard score
_WIDE_AREA = 0.15  # of the canvas: a smaller area marked as empty says less


class LineEvidence:
    """What needs no model."""

    def __init__(self, search: Search, pose: Pose, *, anywhere: bool) -> None:
        self.pose, (low, high, centre) = pose, pose.extent()
        self.placements = placements.anywhere(low, high) if anywhere else placements.nearby(low, high, centre)
        self.query = OutlineQuery(outline.segments(pose.sketch.lines, pose.importance), self.placements)
        self.records = search.snapshot.column(outline.FEATURE)
        as_drawn = partial(self.query.cosines, self.records, placements=slice(1))
        self._standard = standardiser(search, "outline", outline.FEATURE, as_drawn)

    def outline(self, rows: Array, chosen: Array | slice = slice(None)) -> Array:
        """Rows x placements."""
        return self._standard(self.query.cosines(self.records, rows, chosen))


class LearnedEvidence:
    """What the model adds."""

    def __init__(self, search: Search, lines: LineEvidence) -> None:
        self._search, self._features, pose = search, LearnedFeatures.of(search.network), lines.pose
        seen = search.network.see_query(rendered(pose.sketch, pose.importance))
        self.view = sketch_view(seen, cell_weights(pose.sketch.lines, pose.importance))
        self.query = CellQuery(self.view, lines.placements)
        self.records, self._wholes, self._traits = map(search.snapshot.column, self._features)
        as_drawn = partial(self.query.scores_as_drawn, self.records)
        self._standard = standardiser(search, "cells", self._features.cells, as_drawn)

    def cells(self, rows: Array) -> Array:
        """Rows x placements."""
        return self._standard(self.query.scores(self.records, rows))

    def rough_cells(self, rows: Array) -> Array:
        measure = partial(self.query.rough_scores, self.records)
        return standardised(self._search, "rough", self._features.cells, measure, rows)

    def whole(self, rows: Array) -> Array:
        measure = partial(whole.sketch_cosines, self.view.whole, self._wholes, self._traits)
        return standardised(self._search, "whole", self._features.whole, measure, rows)

    def concepts(self, rows: Array) -> Array:
        measure = partial(whole.concept_agreement, self.view.concepts, self._traits)
        return standardised(self._search, "concepts", self._features.traits, measure, rows)

    def hubness(self, rows: Array, cells_weight: float, whole_weight: float) -> Array:
        """How much better than others a picture scores for any sketch at all."""

        def measure(chosen: Array) -> Array:
            return np.asarray(
                cells_weight * self._traits[chosen, CELL_HUB] + whole_weight * self._traits[chosen, WHOLE_HUB]
            )

        return np.asarray(
            _HUB_SHARE * (measure(rows) - measure(self._search.sample(self._features.traits)).mean())
        )


def paint_evidence(search: Search, paint: Array, rows: Array) -> Array:
    """How much likelier the painted colours are for each picture than for the library at large, as a log."""
    patches, records = paint_patches(paint), search.snapshot.column(colour.FEATURE)
    usual = paint_agreement(patches, records, search.sample(colour.FEATURE)).mean(axis=0)
    ratios = (paint_agreement(patches, records, rows) + _CHANCE_COLOUR) / (usual + _CHANCE_COLOUR)
    return np.asarray((np.log(ratios) * patches.weights).sum(axis=1), np.float32)


def emptiness_evidence(search: Search, pose: Pose, rows: Array, *, blank_is_empty: bool) -> Array | float:
    """How calm each picture is where the sketch says that nothing was."""
    empty = pose.sketch.empty
    if blank_is_empty:
        blank = cv2.dilate(pose.sketch.lines.view(np.uint8), np.ones((SIDE // 10,) * 2, np.uint8)) == 0
        empty = blank if empty is None else blank | empty
    if empty is None:
        return 0.0
    counted = empty * (np.float32(1) if pose.importance is None else pose.importance)
    areas = cv2.resize(counted, (colour.GRID, colour.GRID), interpolation=cv2.INTER_AREA)
    query = np.zeros(colour.FEATURE.shape, np.int16)
    query[colour.BUSYNESS] = np.rint(areas * 255)
    records = search.snapshot.column(colour.FEATURE)
    busyness, usual = (
        scan_products(records, each, query.reshape(1, -1))[:, 0]
        for each in (rows, search.sample(colour.FEATURE))
    )
    calm = (usual.mean() - busyness) / (max(query.sum(), 1) * _BUSYNESS_STEP)
    return np.asarray(calm * min(1, areas.mean() / _WIDE_AREA) ** 0.5, np.float32)
