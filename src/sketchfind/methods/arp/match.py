"""The `arp` method: the sketch's descriptors and weights, and the best match over regions and β."""

from functools import partial, reduce
from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features import edge_plan
from sketchfind.features.arp import REGION_GRID, REGIONS, Grid, describe, line_lengths, partition_table
from sketchfind.features.edges import MIN_BETA, Box, EdgePoints
from sketchfind.features.feature import Feature
from sketchfind.ink.sketch import SIDE
from sketchfind.measures.arp import raw_distances
from sketchfind.measures.manhattan import FULL_WEIGHT, least_manhattan
from sketchfind.methods.arp.options import ArpOptions
from sketchfind.methods.arp.regions import NO_TURN, Turn, box_of, cut_out, laid_on, region_pairs
from sketchfind.methods.stored_edges import betas_within, edges_of_hit, grid_named, not_stored, stored_plan
from sketchfind.search.context import Search
from sketchfind.search.explanation import Explanation

_VECTOR_BYTES = 32  # one AVX2 register
_TURNS_A_SECTOR = 3  # for explanations: steps of 15° on the usual grid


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
        box, own_box = box_of(best.theirs, edges, best.beta), self._box(best.ours)
        theirs = np.sqrt(line_lengths(edges, [best.beta], self._grid, box)[0])
        turn, ours = self._best_turn(own_box, theirs)
        agreement = np.minimum(ours + 1, theirs + 1) / np.maximum(ours + 1, theirs + 1)
        agreement[self._weights(own_box, ours > 0, turn) == 0] = np.nan
        partitions = laid_on(partition_table(self._grid) + 1, box)
        borders = (np.diff(partitions, axis=0, prepend=0) != 0) | (
            np.diff(partitions, axis=1, prepend=0) != 0
        )
        lines = cv2.dilate(self._search.sketch.lines.view(np.uint8), np.ones((2, 2), np.uint8))
        return Explanation(
            lines=laid_on(cut_out(lines, own_box, SIDE, turn), box) > 0,
            match=np.r_[np.nan, agreement][partitions],
            beta=best.beta,
            edges=edges.map(best.beta),
            partitions=borders,
        )

    def _best_turn(self, box: Box, theirs: Array) -> tuple[Turn, Array]:
        """The turn at which the roots of the sketch's counts are nearest `theirs`, and those roots.

        The spectra that were compared keep no angle, and are the same for a mirror image, so both are searched.
        """
        angular, radial = self._grid
        if not self._method.rotation:
            return NO_TURN, np.sqrt(line_lengths(self._edges, [MIN_BETA], self._grid, box)[0])
        steps = angular * _TURNS_A_SECTOR
        fine = line_lengths(self._edges, [MIN_BETA], Grid(steps, radial), box).reshape(radial, steps)
        turned = {
            Turn(360 * step / steps, flipped): np.roll(fine[:, ::-1] if flipped else fine, step, axis=1)
            for flipped in (False, True)
            for step in range(steps)
        }
        roots = {
            turn: np.sqrt(each.reshape(-1, _TURNS_A_SECTOR).sum(axis=1)) for turn, each in turned.items()
        }

        def distance(turn: Turn) -> float:
            known = (roots[turn] > 0) | (self._method.blank == "empty")
            return float(np.abs(roots[turn] - theirs)[known].mean())

        best = min(roots, key=distance)
        return best, roots[best]

    def _scores(self, comparisons: list[_Comparison]) -> Array:
        """The best of some comparisons with one feature."""
        grid = self._grid
        queries = np.array([self._vectors[each.ours][0] for each in comparisons])
        weights = np.array([self._vectors[each.ours][1] for each in comparisons])
        offsets = np.array([each.offset for each in comparisons])
        if self._method.counts == "raw":
            measure = partial(_raw_closeness, queries, weights, offsets, grid, self._method.rotation)
        else:
            start, stop = (grid.partitions, grid.width) if self._method.rotation else (0, grid.partitions)
            # Whole vectors are far faster, and the bytes that this takes in weigh nothing.
            start = max(0, start - (start - stop) % _VECTOR_BYTES)
            queries, weights = queries[:, start:stop].copy(), weights[:, start:stop].copy()
            measure = partial(_closeness, queries, weights, offsets + start)
        return self._search.scored(measure, comparisons[0].feature)

    def _box(self, region: str) -> Box:
        return box_of(region, self._edges, MIN_BETA)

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
        return describe(lengths, grid), np.rint(weights * FULL_WEIGHT).astype(np.int16)

    def _weights(self, box: Box, inked: Array, turn: Turn = NO_TURN) -> Array:
        known = inked | (self._method.blank == "empty")
        empty = self._search.sketch.empty
        weights = np.asarray(known, float)
        if empty is not None:
            weights = np.maximum(weights, self._means(empty, box, turn))
        return weights if self._importance is None else weights * self._means(self._importance, box, turn)

    def _means(self, values: Array, box: Box, turn: Turn) -> Array:
        table = partition_table(self._grid)
        count = self._grid.partitions
        sums = np.bincount(
            table.ravel(), cut_out(values.astype(np.float32), box, len(table), turn).ravel(), count
        )
        return np.asarray(sums / np.bincount(table.ravel(), minlength=count).clip(1))


def _closeness(queries: Array, weights: Array, offsets: Array, records: Array, rows: Array) -> Array:
    return -least_manhattan(
        records, rows, queries, weights, offsets, 1 / weights.sum(axis=1, dtype=np.float32)
    )


def _raw_closeness(
    queries: Array, weights: Array, offsets: Array, grid: Grid, rotation: bool, records: Array, rows: Array
) -> Array:
    return -raw_distances(records, rows, queries, weights, offsets, grid, rotation)
