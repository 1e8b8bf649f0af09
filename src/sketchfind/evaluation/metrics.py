"""Measures of retrieval quality. Ranks count from 1, and a tie takes the mean of its ranks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchfind.arrays import Array

RECALL_AT = (1, 10, 100)


@dataclass(frozen=True)
class RankSummary:
    """Section 6.1.3 of the sketch paper. A miss counts as one rank past the last picture."""

    queries: int
    misses: int
    recall: dict[int, float]
    """The share of targets at or before each rank of RECALL_AT."""
    best: float
    first_quartile: float
    median: float
    third_quartile: float
    worst: float
    mean: float


def summarise_ranks(ranks: Sequence[float | None], pictures: int) -> RankSummary:
    found = np.array([rank for rank in ranks if rank is not None])
    counted = np.array([pictures + 1 if rank is None else rank for rank in ranks])
    best, first, median, third, worst = np.percentile(counted, [0, 25, 50, 75, 100]).tolist()
    recall = {cut: float((found <= cut).sum() / len(ranks)) for cut in RECALL_AT}
    return RankSummary(
        len(ranks), len(ranks) - len(found), recall, best, first, median, third, worst, float(counted.mean())
    )


def nmrr(ranks: Array, cutoff: float) -> float:
    """MPEG-7's normalised modified retrieval rank of one query's relevant pictures. Infinity is a miss."""
    ideal = (1 + len(ranks)) / 2
    return float((np.where(ranks <= cutoff, ranks, 1.25 * cutoff).mean() - ideal) / (1.25 * cutoff - ideal))


def average_precision(ranks: Array) -> float:
    """Of one query, from the ranks of its relevant pictures. Infinity is a miss."""
    ordered = np.sort(ranks)
    # Relevant pictures that tie share their number among the relevant, as they share their rank.
    numbers = (np.searchsorted(ordered, ordered, "left") + np.searchsorted(ordered, ordered, "right") + 1) / 2
    return float((numbers / ordered).mean())
