"""Scores every picture cheaply, the candidates roughly, and a shortlist exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.scorer import Scorer
from sketchfind.methods.auto.term import Columns, Stage, Term
from sketchfind.search.context import Search


class Cut(NamedTuple):
    """How many pictures go on to the next stage."""

    least: int
    share: float

    def of(self, count: int) -> int:
        return max(self.least, math.ceil(self.share * count))


CANDIDATES, SHORTLIST = Cut(2048, 0.012), Cut(0, 0.0008)
_ANYWHERE_WIDENING = 2  # without a place, the early stages know less
# For a stage, the one that picks each picture's turns, and how many. The coarse one is too often wrong to pick one.
_GUIDES = {Stage.ROUGH: (Stage.COARSE, 2), Stage.EXACT: (Stage.ROUGH, 1)}
_THRESHOLD_SAMPLE = 2048
_BELOW_CANDIDATES = 1000  # further than any rough score lies below zero


@dataclass(frozen=True)
class BestPose:
    """The best score over the sketch's quarter turns."""

    scorers: list[Scorer]
    guide: "BestPose | None" = None
    """The stage before. Each row is then tried only in the `tries` turns that fit it best there."""
    tries: int = 1

    def __call__(self, columns: Columns, rows: Array) -> Array:
        return reduce(np.maximum, self.by_pose(columns, rows))

    def by_pose(self, columns: Columns, rows: Array) -> list[Array]:
        """Minus infinity where a turn was not tried."""
        if self.guide is None:
            return [scorer(columns, rows) for scorer in self.scorers]
        tried = np.argsort(np.negative(self.guide.by_pose(columns, rows)), axis=0, kind="stable")[
            : self.tries
        ]
        scores = np.full((len(self.scorers), len(rows)), -np.inf, np.float32)
        for pose, scorer in enumerate(self.scorers):
            if len(places := np.flatnonzero((tried == pose).any(axis=0))):
                scores[pose, places] = scorer(columns, rows[places])
        return list(scores)


@dataclass(frozen=True)
class FirstStages:
    """Rough scores for the rows whose coarse score reaches a threshold, and the rest below them in their order.

    A threshold, unlike a count, needs no other rows, so each shard of a cluster applies it by itself.
    """

    coarse: BestPose
    threshold: float
    rough: BestPose

    def __call__(self, columns: Columns, rows: Array) -> Array:
        scores = self.coarse(columns, rows)
        passed = np.flatnonzero(scores >= self.threshold)
        scores -= self.threshold + _BELOW_CANDIDATES
        if len(passed):
            scores[passed] = self.rough(columns, rows[passed])
        return scores


class Cascade:
    """For the rows that have the features of one tier."""

    def __init__(self, poses: Sequence[Clues], kinds: Sequence[type[Term]], tier: str) -> None:
        self._poses = poses
        self._kinds = kinds
        self.tier = tier
        self.features = [
            poses[0].features[name] for name in dict.fromkeys(n for kind in kinds for n in kind.needs)
        ]
        self.columns = {each.name: poses[0].search.snapshot.column(each) for each in self.features}
        self._stages: dict[Stage, BestPose] = {}
        self.exact = self.at(Stage.EXACT)

    def at(self, stage: Stage) -> BestPose:
        if stage not in self._stages:
            scorers = [Scorer(clues, self._kinds, self.tier, stage) for clues in self._poses]
            earlier, tries = _GUIDES.get(stage, (None, 0))
            guide = self.at(earlier) if earlier and len(scorers) > tries and self.has(earlier) else None
            self._stages[stage] = BestPose(scorers, guide, tries)
        return self._stages[stage]

    def has(self, stage: Stage) -> bool:
        """Whether an early stage would be cheaper than the next, and still read every part of the query."""
        stages = list(Stage)
        ours, later = (
            [kind for kind in self._kinds if each in kind.stages]
            for each in stages[stages.index(stage) :][:2]
        )
        return ours != later and {kind.reads for kind in ours} == {kind.reads for kind in later}

    def scores(self, search: Search) -> Array:
        rows = search.rows
        widening = _ANYWHERE_WIDENING if self._poses[0].options.anywhere else 1
        shortlist = widening * max(SHORTLIST.of(len(rows)), *(kind.shortlist for kind in self._kinds))
        if len(rows) <= shortlist or not self.has(Stage.ROUGH):
            return search.scan_together(self.exact, self.features, rows, search.keep)
        first: BestPose | FirstStages = (rough := self.at(Stage.ROUGH))
        candidates = widening * CANDIDATES.of(len(rows))
        if len(rows) > 2 * candidates and self.has(Stage.COARSE):
            coarse = self.at(Stage.COARSE)
            sample = coarse(self.columns, rows[:: 1 + len(rows) // _THRESHOLD_SAMPLE].copy())
            first = FirstStages(coarse, float(np.quantile(sample, 1 - candidates / len(rows))), rough)
        early = search.scan_together(first, self.features, rows, search.keep and max(search.keep, shortlist))
        return search.reranked(early, shortlist, lambda among: self.exact(self.columns, among.rows))
