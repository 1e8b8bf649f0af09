"""The score of one stage: the weighted sum of its terms' evidence, at about the best hypothesis."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from sketchfind.arrays import Array
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Stage, Term
from sketchfind.methods.auto.weights import weights

SOFTNESS = 0.6
"""How softly the best hypothesis is chosen. At 1, many poor layouts would outweigh one that fits."""


class Scorer:
    """Called as a measure of several columns, here or on a cluster's workers."""

    def __init__(self, clues: Clues, kinds: Sequence[type[Term]], tier: str, stage: Stage) -> None:
        self.terms = [kind(clues, stage) for kind in kinds if stage in kind.stages]
        self._strengths = {term.reads: clues.parts[term.reads] for term in self.terms}
        self._factors = [
            weights().of(type(term), tier, stage, clues.scene_share) * self._strengths[term.reads]
            for term in self.terms
        ]
        self._names = {name: clues.features[name].name for term in self.terms for name in term.needs}
        search = clues.search
        self._pictures = len(search.snapshot.rows)
        for term in self.terms:
            if term.needs:
                own = {name: search.snapshot.column(clues.features[name]) for name in term.needs}
                scarcest = clues.features[min(own, key=lambda name: len(own[name]))]
                typical = weights().typical.get(f"{stage} {type(term).__name__}", [])
                term.calibrate(term.raw(own, search.sample(scarcest, term.sample_size)), typical)

    def __call__(self, columns: Columns, rows: Array) -> Array:
        return soft_maximum(self.by_hypothesis(columns, rows))

    def by_hypothesis(self, columns: Columns, rows: Array) -> Array:
        """Rows x hypotheses."""
        # Arrays of one shape are added up first, since most are far smaller than their sum.
        sums: dict[tuple[bool, bool], Array] = {}
        for term, evidence, factors in zip(
            self.terms, self.evidence(columns, rows), self._factors, strict=True
        ):
            for values, factor in zip(evidence, factors, strict=True):
                shape = bool(term.needs), values.shape[1] > 1
                if shape in sums:
                    sums[shape] += values * factor
                else:
                    sums[shape] = values * factor
        return np.asarray(reduce(np.add, sums.values()))

    def evidence(self, columns: Columns, rows: Array) -> list[Sequence[Array]]:
        """For each term, an array for each of its channels."""
        own = self.own(columns)
        return [term.evidence(term.raw(own, rows)) for term in self.terms]

    def own(self, columns: Columns) -> Columns:
        """From the columns' stored names to those that terms use."""
        return {name: columns[stored] for name, stored in self._names.items()}

    def fair_and_good(self, tier: str) -> tuple[float, float] | None:
        """What the parts that can tell add up to, for a fair fit and a good one."""
        fitted = weights().fair_and_good
        parts = self._strengths
        # In a small library the picture sought is much of the sample, which lowers its own standard scores.
        allowance = np.log(max(1, Term.sample_size / self._pictures))
        marks = [
            np.subtract(fitted[key], allowance) * parts[part]
            for part in parts
            if (key := f"{tier} {part}") in fitted
        ]
        for term, factors in zip(self.terms, self._factors, strict=True):
            if term.fair_and_good:
                marks.append(factors @ np.array(term.evidence([np.array(term.fair_and_good, np.float32)])))
        return tuple(np.sum(marks, axis=0).tolist()) if marks else None


def soft_maximum(values: Array) -> Array:
    """Over the last axis."""
    if values.shape[-1] == 1:
        return values[..., 0]
    by_hypothesis = np.ascontiguousarray(np.moveaxis(values, -1, 0))  # a short last axis is slow to reduce
    best = by_hypothesis.max(axis=0)
    odds = np.exp(np.maximum(by_hypothesis - best, -30) / SOFTNESS)
    return np.asarray(best + SOFTNESS * np.log(reduce(np.add, odds)))
