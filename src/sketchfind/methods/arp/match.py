"""The `arp` method: which regions of sketch and picture are compared, and with what weights.

Sketch and pictures are cut into the same regions. Laying one region on another implies a shift, a change of
scale or one of proportions, and a pair is compared when the invariances that it needs are switched on.
"""

from functools import partial, reduce
from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features import edge_plan
from sketchfind.features.arp import (
    REGION_GRID,
    REGIONS,
    bounding_box,
    describe,
    line_lengths,
    partition_table,
)
from sketchfind.features.edges import MIN_BETA, WHOLE, Box, EdgePoints
from sketchfind.features.feature import Feature
from sketchfind.ink.sketch import SIDE
from sketchfind.measures.manhattan import least_manhattan
from sketchfind.methods.arp.options import ArpOptions
from sketchfind.methods.stored_edges import betas_within, edges_of_hit, grid_named, not_stored, stored_plan
from sketchfind.search.context import Search
from sketchfind.search.explanation import Explanation

_BOXES: dict[str, Box | None] = {"whole": WHOLE, **REGIONS}
_CORNERS = ("top left", "top right", "bottom right", "bottom left")
_FULL_WEIGHT = 127
_VECTOR_BYTES = 32


def region_pairs(method: ArpOptions) -> list[tuple[str, str]]:
    """Sketch region and picture region, once for each displacement."""
    pairs = [("whole", "whole")]
    if method.translation or method.scale or method.aspect:
        pairs.append(("bounding box", "bounding box"))
    if method.translation:
        pairs += [("centre", corner) for corner in _CORNERS]  # a tenth of the frame, diagonally
        pairs += [(_CORNERS[at], _CORNERS[at - step]) for at in range(4) for step in (1, 2)]  # a fifth
    others = [
        *(["centre"] if method.scale else []),
        *(_CORNERS if method.scale and method.translation else []),
        *(["wide", "tall"] if method.aspect else []),
    ]
    return pairs + [pair for other in others for pair in (("whole", other), (other, "whole"))]


class _Comparison(NamedTuple):
    feature: Feature
    offset: int
    """Where the picture's descriptor starts in the feature's record."""
    beta: int
    ours: str
    theirs: str


class ArpMatch:
    def __init__(self, search: Search, method: ArpOptions) -> None:
        self._search = search
        self._method = method
        self._grid = grid_named(method.grid)
        self._edges = EdgePoints.of_lines(search.sketch.lines)
        self._importance = search.query.importance()
        plan = stored_plan(search.connection)
        pairs = region_pairs(method)
        if self._grid not in plan.grids:
            raise not_stored(f"the grid {method.grid}", f"--add-grid {method.grid}")
        if len(pairs) > 1 and self._grid != REGION_GRID:
            raise InputError("translation, scale and aspect invariance need the 8x4 grid")
        self._vectors = {ours: self._vector(ours) for ours in {ours for ours, _ in pairs}}
        # A region in which nothing is known would match everything.
        pairs = [(ours, theirs) for ours, theirs in pairs if self._vectors[ours][1].any()]
        if not pairs:
            raise InputError("the weights leave no part of the sketch")
        self._comparisons = []
        for group, places in betas_within(plan, method.beta):
            for ours, theirs in pairs:
                whole = theirs == "whole"
                feature = edge_plan.whole_arp(group, self._grid) if whole else edge_plan.region_arp(group)
                region = 0 if whole else list(REGIONS).index(theirs)
                for place in places:
                    offset = (place * feature.shape[1] + region) * self._grid.width
                    self._comparisons.append(_Comparison(feature, offset, group[place], ours, theirs))

    def scores(self) -> Array:
        """Minus the weighted mean difference, so that regions with unlike weights are comparable."""
        by_feature: dict[Feature, list[_Comparison]] = {}
        for each in self._comparisons:
            by_feature.setdefault(each.feature, []).append(each)
        return reduce(np.maximum, map(self._scores, by_feature.values()))

    def explain(self) -> Explanation:
        edges = edges_of_hit(self._search)
        best = max(self._comparisons, key=lambda each: self._scores([each])[0])
        box = _BOXES[best.theirs] or bounding_box(edges, best.beta)
        own_box = self._box(best.ours)
        ours, theirs = (
            np.sqrt(line_lengths(points, [beta], self._grid, region)[0])
            for points, beta, region in ((self._edges, MIN_BETA, own_box), (edges, best.beta, box))
        )
        agreement = np.minimum(ours + 1, theirs + 1) / np.maximum(ours + 1, theirs + 1)
        agreement[self._weights(own_box, ours > 0) == 0] = np.nan
        partitions = _laid_on(partition_table(self._grid) + 1, box)
        borders = (np.diff(partitions, axis=0, prepend=0) != 0) | (
            np.diff(partitions, axis=1, prepend=0) != 0
        )
        lines = cv2.dilate(self._search.sketch.lines.view(np.uint8), np.ones((2, 2), np.uint8))
        return Explanation(
            lines=_laid_on(_cut_out(lines, own_box, SIDE), box) > 0,
            match=np.r_[np.nan, agreement][partitions],
            beta=best.beta,
            edges=edges.map(best.beta),
            partitions=borders,
        )

    def _scores(self, comparisons: list[_Comparison]) -> Array:
        """The best of some comparisons with one feature."""
        grid = self._grid
        start, stop = (grid.partitions, grid.width) if self._method.rotation else (0, grid.partitions)
        # Whole vectors are far faster, and the bytes that this takes in weigh nothing.
        start = max(0, start - (start - stop) % _VECTOR_BYTES)
        queries = np.array([self._vectors[each.ours][0][start:stop] for each in comparisons])
        weights = np.array([self._vectors[each.ours][1][start:stop] for each in comparisons])
        offsets = np.array([each.offset + start for each in comparisons])
        return self._search.scored(partial(_closeness, queries, weights, offsets), comparisons[0].feature)

    def _box(self, region: str) -> Box:
        return _BOXES[region] or bounding_box(self._edges, MIN_BETA)

    def _vector(self, region: str) -> tuple[Array, Array]:
        """The sketch's descriptor of a region, and a weight for each of its bytes."""
        grid = self._grid
        box = self._box(region)
        lengths = line_lengths(self._edges, [MIN_BETA], grid, box)[0]
        by_partition = self._weights(box, lengths > 0)
        weights = np.zeros(grid.width)
        if self._method.rotation:  # the spectrum has no sectors, so a ring's weight is its partitions' mean
            weights[grid.partitions :] = (
                by_partition.reshape(grid.radial, -1).mean(axis=1).repeat(grid.angular // 2 + 1)
            )
        else:
            weights[: grid.partitions] = by_partition
        return describe(lengths, grid), np.rint(weights * _FULL_WEIGHT).astype(np.int16)

    def _weights(self, box: Box, inked: Array) -> Array:
        known = inked | (self._method.blank == "empty")
        empty = self._search.sketch.empty
        weights = np.asarray(known, float)
        if empty is not None:
            weights = np.maximum(weights, self._means(empty, box))
        return weights if self._importance is None else weights * self._means(self._importance, box)

    def _means(self, values: Array, box: Box) -> Array:
        table = partition_table(self._grid)
        count = self._grid.partitions
        sums = np.bincount(table.ravel(), _cut_out(values.astype(np.float32), box, len(table)).ravel(), count)
        return np.asarray(sums / np.bincount(table.ravel(), minlength=count).clip(1))


def _closeness(queries: Array, weights: Array, offsets: Array, records: Array, rows: Array) -> Array:
    return -least_manhattan(
        records, rows, queries, weights, offsets, 1 / weights.sum(axis=1, dtype=np.float32)
    )


def _cut_out(picture: Array, box: Box, side: int) -> Array:
    left, top, right, bottom = box
    source = np.array([[(right - left) / side, 0, left], [0, (bottom - top) / side, top]])
    return cv2.warpAffine(picture, source, (side, side), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)


def _laid_on(picture: Array, box: Box) -> Array:
    left, top, right, bottom = box
    target = np.array([[(right - left) / len(picture), 0, left], [0, (bottom - top) / len(picture), top]])
    return cv2.warpAffine(picture, target, (SIDE, SIDE), flags=cv2.INTER_NEAREST)
