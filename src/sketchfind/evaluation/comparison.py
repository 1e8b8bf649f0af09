"""Compares two settings on the same queries: the difference, a paired test, and the interval that goes with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sketchfind.arrays import Array
from sketchfind.evaluation.metrics import RESAMPLING_SEED, cluster_sums
from sketchfind.evaluation.settings import describe
from sketchfind.evaluation.sweep import Sweep

FEWEST_ANSWERS = 6
"""With fewer targets or classes, not even a win on every one reaches p < 0.05: 2 / 2^5 is 0.06."""
_EXACT_UP_TO = 13  # clusters; there are then 8,192 ways to flip their signs, and as many are drawn for more
_BATCH = 256  # sign patterns in memory at once
_ROUNDING = 1e-12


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
    first, *others = places
    baseline = sweep.per_query(first)
    differences = {
        (describe(sweep.settings[place]), describe(sweep.settings[first]), figure): 1.0 * values
        - baseline[figure]
        for place in others
        for figure, values in sweep.per_query(place).items()
    }
    if not differences:
        return []
    table = np.column_stack(list(differences.values()))
    tests = randomisation_test(table, sweep.clusters())
    return [
        Comparison(*names, float(mean), (low, high) if np.isfinite(low) else None, p)
        for names, mean, (low, high, p) in zip(differences, table.mean(axis=0), tests.tolist(), strict=True)
    ]


def randomisation_test(differences: Array, clusters: Sequence[Sequence[int]]) -> Array:
    """Fisher's test of each column of paired differences, flipping the signs of whole clusters of rows.

    Returns a row for each column: the ends of the 95% interval, and p. Flipping a set of clusters raises the
    total exactly when that set's own mean is negative. So the means of all sets give both p and the differences
    that the test would not reject (Hartigan, 1969).
    """
    sums, sizes = cluster_sums(differences, clusters), np.array([len(each) for each in clusters])
    means = np.concatenate([sets @ sums / (sets @ sizes)[:, None] for sets in _nonempty_sets(len(clusters))])
    patterns = len(means) + 1  # with the signs as observed, which count towards both tails
    tails = 1 + np.minimum((means <= _ROUNDING).sum(axis=0), (means >= -_ROUNDING).sum(axis=0))
    ordered = np.pad(np.sort(means, axis=0), [(1, 1), (0, 0)], constant_values=(-np.inf, np.inf))
    beyond = int(0.025 * patterns)
    return np.column_stack([ordered[beyond], ordered[-1 - beyond], np.minimum(1, 2 * tails / patterns)])


def _nonempty_sets(count: int) -> Iterator[Array]:
    """Batches of sets of clusters, as rows of 0 and 1: all of them if they are few, else a seeded sample."""
    if count <= _EXACT_UP_TO:
        yield np.arange(1, 2**count)[:, None] >> np.arange(count) & 1
        return
    random = np.random.default_rng(RESAMPLING_SEED)
    for _ in range(2**_EXACT_UP_TO // _BATCH):
        sets = random.integers(2, size=(_BATCH, count))
        yield sets[sets.any(axis=1)]
