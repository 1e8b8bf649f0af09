"""Hand-worked cases. With two degrees of freedom, p = 1 - t / sqrt(2 + t²), and the 97.5% point is 4.3027."""

from math import sqrt

import numpy as np
import pytest
from pytest import approx

from sketchfind.study.preference_report import distribution
from sketchfind.study.records import Tile
from sketchfind.study.statistics import Comparison, Estimate, compare, estimate, holm


def test_with_many_participants_the_interval_is_students():
    shares = [0.4, 0.6] * 200  # the margin is 1.966 x 0.1001 / 20 = 0.0098
    assert vars(estimate(shares, 10**6)) == approx({"mean": 0.5, "low": 0.4902, "high": 0.5098}, abs=1e-4)


@pytest.mark.parametrize("shares", [[0.05, 0.14], [0, 0], [1, 1], [0, 1], [0.3] * 3, [0, 0, 0.02]])
def test_with_few_the_interval_is_wide_but_possible(shares):
    found = estimate(shares, 50 * len(shares))
    assert 0 <= found.low <= found.mean <= found.high <= 1
    assert found.high - found.low > 0.1


@pytest.mark.parametrize("people", [3, 12])
def test_intervals_hold_the_truth_as_often_as_they_say(people):
    random = np.random.default_rng(0)
    studies = random.binomial(50, random.beta(2, 18, (300, people))) / 50  # tastes vary about 0.1
    found = [estimate(shares, 50 * people) for shares in studies]
    assert np.mean([each.low <= 0.1 <= each.high for each in found]) > 0.92


def test_one_participant_has_no_interval_and_no_test():
    assert estimate([0.25], 50) == Estimate(0.25, None, None)
    assert compare({"a": [0.5], "random": [0.25]}, "random") == {"a": Comparison(0.25, None, None, None)}


def test_paired_tests_with_holm():
    random = [0.1, 0.3, 0.2]
    tests = compare(
        {"a": [0.2, 0.5, 0.5], "b": [0.5, 0.8, 0.8], "c": [0.1, 0.2, 0], "random": random}, "random"
    )
    # The differences have deviation 0.1 and means 0.2, 0.5 and -0.1, so t is 2, 5 and -1 times sqrt(3).
    assert [each.difference for each in tests.values()] == approx([0.2, 0.5, -0.1])
    assert [each.t for each in tests.values()] == approx([2 * sqrt(3), 5 * sqrt(3), -sqrt(3)])
    assert [each.p for each in tests.values()] == approx([0.07418, 0.01307, 0.22540], abs=1e-5)
    assert [each.p_holm for each in tests.values()] == approx([0.14836, 0.03922, 0.22540], abs=1e-5)


@pytest.mark.parametrize(
    ("plain", "adjusted"),
    [
        ([0.01, 0.04, 0.03, 0.005], [0.03, 0.06, 0.06, 0.02]),  # 0.04 x 1 is raised to 0.03 x 2
        ([0.6, 0.7], [1, 1]),
        ([0.02, 0.02], [0.04, 0.04]),
        ([0.3], [0.3]),
    ],
)
def test_holm(plain, adjusted):
    assert holm(plain) == approx(adjusted)


def test_a_constant_difference_is_not_tested_but_stays_in_the_family():
    tests = compare({"a": [0.2, 0.4, 0.3], "b": [0.2, 0.5, 0.5], "random": [0.1, 0.3, 0.2]}, "random")
    assert tests["a"] == Comparison(approx(0.1), None, None, None)
    assert tests["b"].p_holm == approx(2 * 0.07418, abs=1e-5)


def test_distribution():
    shares = distribution([Tile(1, ("a",)), Tile(2, ("a", "b")), Tile(None), Tile(None), Tile(3)], "abc")
    assert vars(shares) == {"measures": {"a": 0.4, "b": 0.2, "c": 0}, "no_similar": 0.4, "filler": 0.2}
