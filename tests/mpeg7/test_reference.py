"""The descriptors and distances against the reference software's."""

import json

import numpy as np
import pytest

from sketchfind import mpeg7


@pytest.fixture(scope="module")
def reference(data):
    return json.loads((data / "mpeg7" / "vectors.json").read_text())


@pytest.mark.parametrize("number", range(24))
def test_descriptors_are_identical(data, reference, number):
    expected = reference["images"][number]
    path = data / "mpeg7" / expected["file"]
    assert mpeg7.describe(path) == expected | {"file": str(path)}


@pytest.mark.parametrize("kind", mpeg7.KINDS)
def test_distances_agree(reference, kind):
    pictures, expected = reference["images"], np.array(reference["distances"][kind])
    matrix = [[mpeg7.distance(kind, a, b) for b in pictures] for a in pictures]
    np.testing.assert_allclose(matrix, expected, rtol=0, atol=1e-6 * expected.max())


def test_every_kind_is_offered(reference):
    assert set(mpeg7.KINDS) == set(reference["distances"])
