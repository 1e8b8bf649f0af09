"""Compares two settings on the same queries: the difference, its interval, and a paired test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from sketchfind.arrays import Array
from sketchfind.evaluation.metrics import RESAMPLING_SEED, bootstrap_interval, cluster_sums
from sketchfind.evaluation.settings import describe
from sketchfind.evaluation.sweep import Sweep

FEWEST_ANSWERS = 6
"""With fewer targets or classes, not even a win on every one reaches p < 0.05: 2 / 2^5 is 0.06."""
_PERMUTATIONS = 9999


@dataclass(frozen=True)
class Comparison:
    setting: str
    baseline: str
    figure: str
    difference: float
    """The setting's figure less the baseline's."""
    interval: tuple[float, float] | None
    """95%. None if there are too few targets or classes."""
    p: float
    """Two-sided, and not corrected for the number of comparisons."""


def compare(sweep: Sweep, places: Sequence[int]) -> list[Comparison]:
    """Each of the settings at these places against the first of them."""
    baseline, *others = places
    clusters = sweep.clusters()
    sizes = np.array([len(each) for each in clusters])
    comparisons = []
    for place in others:
        names = describe(sweep.settings[place]), describe(sweep.settings[baseline])
        for figure, values in sweep.per_query(place).items():
            sums = cluster_sums(values.astype(float) - sweep.per_query(baseline)[figure], clusters)
            low, high = bootstrap_interval(sums, sizes).tolist()
            interval = (low, high) if len(clusters) >= FEWEST_ANSWERS else None
            comparisons.append(
                Comparison(
                    *names, figure, float(sums.sum() / sizes.sum()), interval, randomisation_test(sums)
                )
            )
    return comparisons


def randomisation_test(differences: Array) -> float:
    """Fisher's: how often flipping the signs at random gives a sum as far from 0. Exact for up to 13 values."""
    unequal = differences[differences != 0]
    if len(unequal) < 2:
        return 1.0
    result = stats.permutation_test(
        (unequal,),
        lambda values, axis: np.abs(values.sum(axis)),
        permutation_type="samples",
        alternative="greater",
        n_resamples=_PERMUTATIONS,
        batch=500,
        random_state=np.random.default_rng(RESAMPLING_SEED),
    )
    return float(result.pvalue)
