"""The `idm` method: the sketch's small map and weights, and the best match over a range of β."""

from functools import partial, reduce

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features import edge_plan
from sketchfind.features.edges import MIN_BETA, EdgePoints
from sketchfind.features.idm import extent, small_maps
from sketchfind.measures.idm import IdmQuery
from sketchfind.methods.areas import cell_weights
from sketchfind.methods.idm.options import IdmOptions
from sketchfind.methods.stored_edges import betas_within, edges_of_hit, not_stored, stored_plan
from sketchfind.search.context import Search
from sketchfind.search.explanation import Explanation

_FULL_WEIGHT = 255
_EXPLAINED_BLOCKS = 8  # a side; single pixels would show as noise
_NO_MATCH = 1 / 3  # of a patch's pixels differing shows as the poorest match


class IdmMatch:
    def __init__(self, search: Search, method: IdmOptions) -> None:
        self._search = search
        self._method = method
        plan = stored_plan(search.connection)
        sketch = search.sketch
        if method.size not in plan.sizes:
            raise not_stored(f"the IDM size {method.size}", f"--add-size {method.size}")
        self._groups = [
            (edge_plan.idm(group, method.size, method.proportional), group, np.array(places))
            for group, places in betas_within(plan, method.beta)
        ]
        aspect = sketch.aspect if method.proportional else 1
        small = small_maps(EdgePoints.of_lines(sketch.lines), [MIN_BETA], method.size, aspect)[0]
        canvas = extent(method.size, aspect)
        weights = np.full(small.shape, method.blank == "empty", np.float32)
        weights[canvas] = cell_weights(search.query, small[canvas], method.blank)
        self._query = IdmQuery(
            small, np.rint(weights * _FULL_WEIGHT).astype(np.uint8), method.warp, method.context
        )
        if not self._query.weights.any():
            raise InputError("too little of the sketch is left at IDM's size and with these weights")

    def scores(self) -> Array:
        """Minus the weighted mean of the patch distances."""
        total = int(self._query.weights.sum())
        by_group = (
            self._search.scored(partial(_closeness, self._query, places, self._search.keep), feature)
            for feature, _, places in self._groups
        )
        return np.asarray(reduce(np.maximum, by_group) / total)

    def explain(self) -> Explanation:
        (row,) = self._search.only_row(*(group[0] for group in self._groups))
        size = self._method.size
        maps = {
            group[place]: self._search.snapshot.column(feature)[row, place : place + 1]
            for feature, group, places in self._groups
            for place in places
        }
        only = np.zeros(1, np.int64)
        beta = min(maps, key=lambda beta: self._query.distances(maps[beta], only)[0])
        along = np.arange(size) * _EXPLAINED_BLOCKS // size
        blocks = along[:, None] * _EXPLAINED_BLOCKS + along
        match = np.full((size, size), np.nan)
        for block in np.unique(blocks[self._query.weights > 0]):
            weights = self._query.weights * (blocks == block)
            cost = self._query._replace(weights=weights).distances(maps[beta], only)[0] / weights.sum()
            match[blocks == block] = max(0, 1 - cost / (2 * self._method.context + 1) ** 2 / _NO_MATCH)
        picture = np.unpackbits(maps[beta], count=size * size, bitorder="little").reshape(size, size) > 0
        return Explanation(
            lines=self._search.sketch.lines,
            match=match[extent(size, self._search.sketch.aspect if self._method.proportional else 1)],
            beta=beta,
            edges=edges_of_hit(self._search).map(beta),
            small_maps=(self._query.sketch, picture),
        )


def _closeness(query: IdmQuery, places: Array, keep: int | None, records: Array, rows: Array) -> Array:
    maps = records.reshape(-1, records.shape[2])
    return -query.least_distances(maps, rows[:, None] * records.shape[1] + places, keep).astype(float)
