"""The `idm` method: the sketch's small map and weights, and the best match over a range of β."""

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features import edge_plan
from sketchfind.features.edges import MIN_BETA, EdgePoints
from sketchfind.features.idm import extent, small_maps
from sketchfind.measures.idm import idm_distances
from sketchfind.search.context import Search
from sketchfind.search.explanation import Explanation
from sketchfind.search.methods import Idm
from sketchfind.search.stored_edges import betas_within, edges_of_hit, not_stored, stored_plan

_FULL_WEIGHT = 255
_EXPLAINED_BLOCKS = 8
_FIRST_SHARE = 0.6  # of the weight, summed for every map before any is given up
_WORTH_STOPPING_EARLY = 2_000_000  # maps times displacements


class IdmMatch:
    def __init__(self, search: Search, method: Idm) -> None:
        self._search, self._method = search, method
        plan, sketch = stored_plan(search.connection), search.sketch
        if method.size not in plan.sizes:
            raise not_stored(f"the IDM size {method.size}", f"--add-size {method.size}")
        self._groups = [
            (edge_plan.idm(group, method.size, method.proportional), group, np.array(places))
            for group, places in betas_within(plan, method.beta)
        ]
        aspect = sketch.aspect if method.proportional else 1
        self._map = small_maps(EdgePoints.of_lines(sketch.lines), [MIN_BETA], method.size, aspect)[0]
        canvas = extent(method.size, aspect)
        weights = np.asarray(self._map | (method.blank == "empty"), np.float32)
        if sketch.empty is not None:
            weights[canvas] = np.maximum(weights[canvas], _shrunk(sketch.empty, weights[canvas].shape))
        if (importance := search.query.importance()) is not None:
            weights[canvas] *= _shrunk(importance, weights[canvas].shape)
        self._weights = np.rint(weights * _FULL_WEIGHT).astype(np.uint8)
        if not self._weights.any():
            raise InputError("too little of the sketch is left at IDM's size and with these weights")

    def scores(self) -> Array:
        """Minus the weighted mean of the patch distances."""
        return self._search.scored(self._scores, *(feature for feature, _, _ in self._groups))

    def explain(self) -> Explanation:
        row, size = self._search.rows[0], self._method.size
        maps = {
            group[place]: self._search.snapshot.column(feature)[row, place : place + 1]
            for feature, group, places in self._groups
            for place in places
        }
        only = np.zeros(1, np.int64)
        beta = min(maps, key=lambda beta: self._distances(self._weights, maps[beta], only)[0])
        along = np.arange(size) * _EXPLAINED_BLOCKS // size
        blocks, match = along[:, None] * _EXPLAINED_BLOCKS + along, np.full((size, size), np.nan)
        for block in np.unique(blocks[self._weights > 0]):
            weights = self._weights * (blocks == block)
            cost = self._distances(weights, maps[beta], only)[0] / weights.sum()
            match[blocks == block] = max(0, 1 - 3 * cost / (2 * self._method.context + 1) ** 2)
        picture = np.unpackbits(maps[beta], count=size * size, bitorder="little").reshape(size, size) > 0
        return Explanation(
            lines=self._search.sketch.lines,
            match=match[extent(size, self._search.sketch.aspect if self._method.proportional else 1)],
            beta=beta,
            edges=edges_of_hit(self._search).map(beta),
            small_maps=(self._map, picture),
        )

    def _scores(self, rows: Array) -> Array:
        least = []
        for feature, group, places in self._groups:
            maps = self._search.snapshot.column(feature).reshape(-1, feature.shape[1])
            least.append(self._least(maps, rows[:, None] * len(group) + places))
        return np.asarray(np.minimum.reduce(least) / -int(self._weights.sum()))

    def _least(self, maps: Array, numbers: Array) -> Array:
        """Each picture's least distance over its maps, whose `numbers` are pictures x β.

        With early termination, only the `keep` least are exact; the others are lower bounds beyond those.
        """
        keep, work = self._search.keep, numbers.size * (2 * self._method.warp + 1) ** 2
        if keep is None or 20 * keep > len(numbers) or work < _WORTH_STOPPING_EARLY:
            return self._distances(self._weights, maps, numbers).min(axis=1)
        # The scan skips weightless rows of the sketch, so the heaviest rows tell the most for their time.
        row_weights = self._weights.sum(axis=1)
        heaviest = np.argsort(row_weights)[::-1]
        count = np.searchsorted(row_weights[heaviest].cumsum(), _FIRST_SHARE * row_weights.sum()) + 1
        first = self._weights * np.isin(np.arange(len(row_weights)), heaviest[:count])[:, None]
        sums = self._distances(first, maps, numbers)
        promising = np.argpartition(sums.min(axis=1), 2 * keep)[: 2 * keep]
        bound = np.partition(self._distances(self._weights, maps, numbers[promising]).min(axis=1), keep - 1)[
            keep - 1
        ]
        alive = sums <= bound
        sums[alive] += self._distances(self._weights - first, maps, numbers[alive])
        return sums.min(axis=1)

    def _distances(self, weights: Array, maps: Array, numbers: Array) -> Array:
        warp, context = self._method.warp, self._method.context
        return idm_distances(self._map, weights, maps, numbers.ravel(), warp=warp, context=context).reshape(
            numbers.shape
        )


def _shrunk(values: Array, shape: tuple[int, ...]) -> Array:
    return cv2.resize(values.astype(np.float32), shape[::-1], interpolation=cv2.INTER_AREA)
