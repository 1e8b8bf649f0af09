"""Confidence intervals and tests over participants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

ALPHA = 0.05
FEW_PARTICIPANTS = 8
"""Below this, intervals and t-tests rest on a deviation that is itself little more than a guess."""


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float | None
    high: float | None
    """The 95% confidence interval, within 0 to 1. It takes two participants."""


@dataclass(frozen=True)
class Comparison:
    difference: float
    t: float | None
    p: float | None
    p_holm: float | None
    """These three are None if the difference is the same for every participant."""


def estimate(shares: Sequence[float], answers: int) -> Estimate:
    """The mean of the participants' shares of `answers` answers in all.

    The interval is Korn and Graubard's (1998) for a proportion in clusters: Clopper and Pearson's, for the number
    of independent answers that would vary as much as these participants do.
    """
    mean = float(np.mean(shares))
    if len(shares) < 2:
        return Estimate(mean, None, None)
    variance = float(np.var(shares, ddof=1)) / len(shares)
    size = min(answers, mean * (1 - mean) / variance) if variance else answers
    size *= (stats.t.ppf(ALPHA / 2, answers - 1) / stats.t.ppf(ALPHA / 2, len(shares) - 1)) ** 2
    chosen, passed_over = mean * size, (1 - mean) * size
    low = stats.beta.ppf(ALPHA / 2, chosen, passed_over + 1) if chosen else 0
    high = stats.beta.isf(ALPHA / 2, chosen + 1, passed_over) if passed_over else 1
    return Estimate(mean, float(low), float(high))


def compare(shares: Mapping[str, Sequence[float]], baseline: str) -> dict[str, Comparison]:
    """Two-sided paired t-tests of each other measure against the baseline. They are one family for Holm."""
    names = [name for name in shares if name != baseline]
    differences = np.array([shares[name] for name in names]) - shares[baseline]
    varies = np.ptp(differences, axis=1) > 1e-12
    t = np.zeros(len(names))
    p = np.ones(len(names))
    if varies.any():
        t[varies], p[varies] = stats.ttest_1samp(differences[varies], 0, axis=1)
    tests = zip(t.tolist(), p.tolist(), holm(p.tolist()), strict=True)
    return {
        name: Comparison(float(row.mean()), *(test if testable else (None, None, None)))
        for name, row, testable, test in zip(names, differences, varies, tests, strict=True)
    }


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return list(adjusted.clip(max=1).tolist())
