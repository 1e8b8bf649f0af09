"""Every expected value here is worked by hand, or printed in the sketch paper."""

import numpy as np
import pytest
from pytest import approx

from sketchfind.evaluation.metrics import (
    average_precision,
    best_beta,
    nmrr,
    precision_at,
    recall_intervals,
    summarise_ranks,
)

MISS = np.inf


@pytest.mark.parametrize(
    ("rank", "printed"),
    [
        (1.2, "0.0000064"),
        (6.33, "0.00017"),
        (15.43, "0.00046"),
        (52.4, "0.00164"),
        (118.67, "0.00377"),
        (25_000, "0.8000"),
    ],
)
def test_the_papers_worked_values(rank, printed):
    assert f"{summarise_ranks(np.array([rank]), 25_000).anmrr:.{len(printed) - 2}f}" == printed


@pytest.mark.parametrize(("cutoff", "anmrr"), [(None, 0.400), (1000, 0.976), (100, 0.9976)])
def test_the_papers_values_for_random_results(cutoff, anmrr):
    assert summarise_ranks(np.arange(1.0, 25_001), 25_000, cutoff).anmrr == approx(anmrr, abs=5e-5)


def test_a_tie_for_first_place_is_not_first_and_a_miss_is_never_recalled():
    summary = summarise_ranks(np.array([1, 1.5, 4, 8, MISS]), pictures=8)
    assert summary.recall == {1: 1 / 5, 10: 4 / 5, 100: 4 / 5}
    assert (summary.best, summary.first_quartile, summary.median, summary.third_quartile) == (1, 1.5, 4, 8)
    assert (summary.misses, summary.worst, summary.mean) == (1, 9, 23.5 / 5)
    assert summary.anmrr == approx((0 + 0.5 + 3 + 7 + 9) / 9 / 5)


def test_a_miss_has_the_worst_nmrr_even_under_a_cutoff_past_the_collection():
    assert summarise_ranks(np.array([MISS]), pictures=8, cutoff=100).anmrr == 1


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [([1, 2, 3], 0), ([2, 2, 2], 0), ([1, 12, 13], (28 / 3 - 2) / 13), ([13, 50, MISS], 1)],
)
def test_nmrr_of_several_relevant_pictures(ranks, expected):
    assert nmrr(np.array(ranks), cutoff=12) == approx(expected)


@pytest.mark.parametrize(
    ("ranks", "expected"),
    [
        ([6, 1, 3], (1 + 2 / 3 + 3 / 6) / 3),
        ([1.5, 1.5], 1),  # tied with each other
        ([1.5, 3], (1 / 1.5 + 2 / 3) / 2),  # tied with a wrong picture
        ([1, MISS, MISS], 1 / 3),
    ],
)
def test_average_precision(ranks, expected):
    assert average_precision(np.array(ranks)) == approx(expected)


def test_precision_shares_a_tie_that_straddles_the_cut():
    assert precision_at(10, np.array([1, 10, 11, MISS]), np.ones(4)) == 0.2
    assert precision_at(10, np.array([10.5]), np.array([4])) == 0.05  # places 9 to 12
    assert precision_at(10, np.full(10, 10), np.full(10, 19)) == approx(10 / 19)


def test_intervals_resample_targets_not_sketches():
    ranks, cuts = np.tile([1, 50], 50), np.array([10, 100])
    recall, low, high = recall_intervals(ranks, np.arange(100)[:, None], cuts)
    assert recall.tolist() == [0.5, 1]
    assert (low[0], high[0]) == approx((0.40, 0.60), abs=0.011)  # the binomial's quantiles
    again = recall_intervals(ranks.repeat(7), np.arange(700).reshape(100, 7), cuts)
    np.testing.assert_allclose(again, (recall, low, high))


def test_the_best_beta_is_the_most_frequent_among_the_top_thirty():
    betas = [2] * 14 + [8] * 16 + [20] * 40
    assert best_beta(np.arange(1.0, 71), betas) == 8
    assert best_beta(np.r_[np.arange(1.0, 30), np.full(41, 30)], betas) == 20  # all tie with the 30th


def test_equally_frequent_betas_go_by_rank():
    assert best_beta(np.array([9, 3, 3, MISS]), [2, 8, 5, 10]) == 5
    assert best_beta(np.array([MISS, MISS]), [2, 5]) is None
