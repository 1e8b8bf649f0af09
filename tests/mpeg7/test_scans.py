"""The index's records, and the scans over columns of them."""

from functools import cache

import numpy as np
import pytest
from mpeg7 import twins

from sketchfind import mpeg7
from sketchfind.features import picturefinder
from sketchfind.features.feature import Inputs
from sketchfind.features.mpeg7 import FEATURES
from sketchfind.measures.mpeg7 import DISTANCES
from sketchfind.measures.picturefinder import distances as picturefinder_distances

ALL_FEATURES = FEATURES | {"picturefinder": picturefinder.FEATURE}
ALL_DISTANCES = DISTANCES | {"picturefinder": picturefinder_distances}
PICTURES = [twins.patches(seed, 72, 90) // (1 + seed % 4) for seed in range(10)]
PICTURES += [twins.flat(0), twins.flat(255), twins.noise(0, 1, 1), twins.noise(0, 2, 400)]


def manhattan(a, b):
    return np.abs(a.astype(int) - b).sum()


TWINS = {
    "cs": lambda a, b: manhattan(a, b) / 255,
    "sc": manhattan,
    "cl": twins.layout_distance,
    "eh": lambda a, b: manhattan(a, b) / 16e6,
    "dc": twins.palette_distance,
    "picturefinder": twins.picturefinder_distance,
}


@cache
def column_of(name):
    """The pictures' records, and then a deleted row."""
    feature = ALL_FEATURES[name]
    records = [feature.record(Inputs(pixels)) for pixels in PICTURES]
    column = np.array([*records, np.zeros_like(records[0])])
    column.flags.writeable = False
    return column


def test_records_fit_two_kilobytes():
    assert sum(column_of(name)[0].nbytes for name in ALL_FEATURES) <= 2048


@pytest.mark.parametrize("name", ALL_FEATURES)
def test_scan_matches_its_twin(name):
    column, rows = column_of(name), np.random.default_rng(0).permutation(len(PICTURES))
    for query in column[:-1]:
        expected = [TWINS[name](query, column[row]) for row in rows]
        np.testing.assert_allclose(ALL_DISTANCES[name](query, column, rows), expected, rtol=1e-5)


@pytest.mark.parametrize("name", ALL_FEATURES)
@pytest.mark.parametrize("count", [0, 1, 67, 20_001])
def test_equal_records_tie_exactly_wherever_they_come(name, count):
    column, scan = column_of(name), ALL_DISTANCES[name]
    rows = np.random.default_rng(count).integers(0, len(PICTURES), count)
    once, found = scan(column[3], column, np.arange(len(PICTURES))), scan(column[3], column, rows)
    assert found.dtype == np.float32
    assert once[3] == 0
    np.testing.assert_array_equal(found, once[rows])


@pytest.mark.parametrize(
    ("name", "kind"), [("cs", "csd256"), ("sc", "scd256"), ("cl", "cld_6_3_3"), ("eh", "ehd"), ("dc", "dcd")]
)
def test_the_index_agrees_with_the_public_distance(name, kind):
    column, descriptions = column_of(name), [mpeg7.describe(pixels) for pixels in PICTURES[:5]]
    expected = [mpeg7.distance(kind, descriptions[0], other) for other in descriptions]
    assert DISTANCES[name](column[0], column, np.arange(5)).tolist() == expected
