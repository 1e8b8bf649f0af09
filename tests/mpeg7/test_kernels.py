"""Each fast kernel against its slow twin."""

import itertools

import numpy as np
import pytest
from mpeg7 import twins

from sketchfind.features.mpeg7.clustering import cluster
from sketchfind.features.mpeg7.colour_layout import thumbnail
from sketchfind.features.mpeg7.colour_structure import count_windows, hmmd_cells
from sketchfind.features.mpeg7.dominant_colour import coherence
from sketchfind.features.mpeg7.luv import to_luv, to_rgb
from sketchfind.features.mpeg7.planes import to_planes
from sketchfind.features.mpeg7.scalable_colour import hsv_bins

BORDERS = (0, 1, 5, 6, 19, 20, 21, 59, 60, 63, 64, 109, 110, 128, 254, 255)
COLOURS = [*itertools.product(BORDERS, repeat=3), *twins.noise(0, 1, 6000)[0].tolist()]
CHANNELS = np.array(COLOURS, np.uint8).T.copy()


def test_hmmd_cells():
    assert hmmd_cells(CHANNELS).tolist() == [twins.hmmd_cell(*colour) for colour in COLOURS]


def test_hsv_bins():
    assert hsv_bins(CHANNELS).tolist() == [twins.hsv_bin(*colour) for colour in COLOURS]


def test_luv():
    np.testing.assert_array_equal(to_luv(CHANNELS).T, np.float32([twins.luv(*colour) for colour in COLOURS]))


def test_luv_and_back():
    assert np.abs([to_rgb(*point) for point in to_luv(CHANNELS).T.tolist()] - CHANNELS.T).max() <= 1


@pytest.mark.parametrize("shape", [(8, 8), (30, 9), (9, 63), (12, 64), (12, 65), (20, 122)])
@pytest.mark.parametrize("colours", [20, 256])
def test_window_counts(shape, colours):
    cells = np.random.default_rng(colours).integers(0, colours, shape, np.uint8)
    np.testing.assert_array_equal(count_windows(cells), twins.window_counts(cells))


@pytest.mark.parametrize("shape", [(8, 8), (9, 15), (37, 101), (64, 20)])
def test_layout_thumbnail(shape):
    pixels = twins.noise(1, *shape)
    np.testing.assert_array_equal(thumbnail(to_planes(pixels)), twins.layout_thumbnail(pixels))


@pytest.mark.parametrize("seed", range(12))
def test_clusters_and_coherence(seed):
    width = 20 + 3 * seed
    points = to_luv(to_planes(twins.patches(seed, 32, width) // (1 + seed % 3)).reshape(3, -1))
    found = cluster(points)
    for fast, slow in zip(found, twins.clusters(points.T), strict=True):
        np.testing.assert_allclose(fast, slow, rtol=1e-5)
    assert coherence(points, found.centres, width) == twins.coherence(points.T, found.centres, width)
