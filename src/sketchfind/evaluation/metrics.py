"""Measures of retrieval quality. Ranks count from 1, a tie takes the mean of its ranks, and infinity is a miss."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchfind.arrays import Array

RECALL_AT = (1, 10, 100)
RESAMPLES, RESAMPLING_SEED = 2000, 0  # 50 resamples then lie beyond each end of an interval
TOP_SETTINGS = 30  # the paper's, in section 6.4


@dataclass(frozen=True)
class RankSummary:
    """Section 6.1 of the sketch paper. In the rank figures, a miss counts as one rank past the last picture."""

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
    anmrr: float

    def figures(self) -> dict[str, float]:
        others = {name: value for name, value in vars(self).items() if name != "recall"}
        return {f"recall@{cut}": share for cut, share in self.recall.items()} | others


def summarise_ranks(ranks: Array, pictures: int, cutoff: int | None = None) -> RankSummary:
    """Of known-item queries, one rank each. `cutoff` is ANMRR's K, by default the number of pictures."""
    counted = np.minimum(ranks, pictures + 1)
    best, first, median, third, worst = np.percentile(counted, [0, 25, 50, 75, 100]).tolist()
    recall = {cut: float((ranks <= cut).mean()) for cut in RECALL_AT}
    anmrr = float(nmrr(ranks[:, None], cutoff or pictures).mean())
    misses = int(np.isinf(ranks).sum())
    return RankSummary(
        len(ranks), misses, recall, best, first, median, third, worst, float(counted.mean()), anmrr
    )


def nmrr(ranks: Array, cutoff: float) -> Array:
    """MPEG-7's normalised modified retrieval rank. The last axis holds one query's relevant pictures."""
    ideal, penalty = (1 + ranks.shape[-1]) / 2, 1.25 * cutoff
    return np.asarray((np.where(ranks <= cutoff, ranks, penalty).mean(axis=-1) - ideal) / (penalty - ideal))


def average_precision(ranks: Array) -> float:
    """Of one query, from the ranks of its relevant pictures."""
    ordered = np.sort(ranks)
    # Relevant pictures that tie share their number among the relevant, as they share their rank.
    numbers = (np.searchsorted(ordered, ordered, "left") + np.searchsorted(ordered, ordered, "right") + 1) / 2
    return float((numbers / ordered).mean())


def precision_at(cut: int, ranks: Array, ties: Array) -> float:
    """Of one query, from its relevant pictures' ranks and the size of the tie that each is in (1 if none).

    A tie that straddles the cut counts by the share of its places that lie within. By mean ranks alone,
    19 tied pictures would all be among the first 10.
    """
    before = ranks - (ties + 1) / 2
    return float(((cut - before) / ties).clip(0, 1).sum() / cut)


def recall_intervals(
    ranks: Array, clusters: Sequence[Sequence[int]], cuts: Array
) -> tuple[Array, Array, Array]:
    """Recall at each cut, and the lower and upper ends of its 95% percentile bootstrap interval.

    `clusters` are each target's places in `ranks`. They are resampled whole, because sketches of one photo succeed
    or fail together.
    """
    found, sizes = cluster_sums(ranks[:, None] <= cuts, clusters), np.array([len(each) for each in clusters])
    random = np.random.default_rng(RESAMPLING_SEED)
    count = len(clusters)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    low, high = np.percentile([times @ found / (times @ sizes) for times in draws], [2.5, 97.5], axis=0)
    return found.sum(axis=0) / len(ranks), low, high


def cluster_sums(values: Array, clusters: Sequence[Sequence[int]]) -> Array:
    return np.array([values[list(places)].sum(axis=0) for places in clusters], float)


def best_beta(ranks: Array, betas: Sequence[int]) -> int | None:
    """Section 6.4: the most frequent β among the 30 settings that give one sketch its best ranks.

    The paper leaves ties open. Here every setting that ties with the 30th counts, so that their order does
    not matter, and of equally frequent values the one with the best mean rank wins, then the lowest.
    """
    top = np.isfinite(ranks) & (ranks <= np.sort(ranks)[:TOP_SETTINGS][-1])
    top_ranks = ranks[top]
    top_betas = np.asarray(betas)[top]

    def standing(beta: int) -> tuple[int, float, int]:
        own = top_ranks[top_betas == beta]
        return -len(own), own.mean(), beta

    return min(set(top_betas.tolist()), key=standing, default=None)
