"""Confidence intervals and tests over participants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float | None
    high: float | None
    """The 95% confidence interval, by Student's t. It takes two participants."""


@dataclass(frozen=True)
class Comparison:
    difference: float
    t: float | None
    p: float | None
    p_holm: float | None
    """These three are None if the difference is the same for every participant."""


def estimate(values: Sequence[float]) -> Estimate:
    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean, None, None)
    margin = float(
        stats.t.ppf(1 - ALPHA / 2, len(values) - 1) * np.std(values, ddof=1) / np.sqrt(len(values))
    )
    return Estimate(mean, mean - margin, mean + margin)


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
