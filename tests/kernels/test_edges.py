import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from sketchfind.features.arp import REGIONS, Grid, describe, line_lengths
from sketchfind.features.edges import BETAS, WHOLE, EdgePoints, edge_points, ridges
from sketchfind.features.idm import extent, small_maps

seeds = st.integers(0, 10**6)


def blotches(seed):
    noise = np.random.default_rng(seed).integers(0, 256, (12, 16, 3), np.uint8)
    return ndimage.zoom(noise, (15, 15, 1), order=seed % 2)


def hysteresis(peaks, beta):
    """The slow twin: pieces of ridge at half strength that reach full strength somewhere."""
    pieces, _ = ndimage.label(peaks >= beta, np.ones((3, 3)))
    return np.isin(pieces, pieces[peaks >= 2 * beta])


@given(seeds, st.integers(2, 50))
def test_one_flood_gives_the_canny_map_of_every_beta(seed, beta):
    pixels = blotches(seed)
    assert (edge_points(pixels).map(beta) == hysteresis(ridges(pixels), beta)).all()


def test_beta_keeps_a_strong_step_and_drops_a_faint_one():
    pixels = np.zeros((400, 400, 3), np.uint8)
    pixels[:, 100:], pixels[:, 300:] = 25, 255
    edges = edge_points(pixels)
    assert np.flatnonzero(edges.map(2)[200]).tolist() in ([99, 299], [99, 300], [100, 299], [100, 300])
    assert np.flatnonzero(edges.map(25)[200]).tolist() in ([299], [300])


def test_a_flat_picture_has_no_edges():
    assert not edge_points(np.full((1, 1, 3), 90, np.uint8)).map(2).any()


def test_arp_counts_a_line_in_the_partitions_that_it_crosses():
    lines = np.zeros((400, 400), bool)
    lines[210, 220:400] = True  # just below the axis that points right: the first sector of each ring
    counts = line_lengths(EdgePoints.of_lines(lines), [2], Grid(8, 4), WHOLE).reshape(4, 8)
    assert np.allclose(counts[:, 0], [30, 50, 50, 50], atol=2)
    assert counts.sum() == 180


def test_a_region_counts_as_if_enlarged_to_the_frame():
    lines = np.zeros((400, 400), bool)
    lines[100, :] = True
    assert line_lengths(EdgePoints.of_lines(lines), [2], Grid(8, 4), REGIONS["top left"]).sum() == 400


@given(seeds, st.sampled_from([Grid(8, 4), Grid(8, 8), Grid(16, 8)]), st.integers(1, 3))
def test_the_spectrum_ignores_quarter_turns(seed, grid, quarters):
    lines = edge_points(blotches(seed)).map(5)
    upright, turned = (
        describe(line_lengths(EdgePoints.of_lines(each), [2], grid, WHOLE)[0], grid).astype(int)
        for each in (lines, np.rot90(lines, quarters))
    )
    assert np.abs(upright - turned)[grid.partitions :].max() <= 1
    assert (upright != turned).any()


@given(seeds)
def test_small_maps_are_thresholded_area_sums(seed):
    edges = edge_points(blotches(seed))
    for beta, small in zip(BETAS, small_maps(edges, BETAS, 20), strict=True):
        assert (small == (edges.map(beta).reshape(20, 20, 20, 20).sum(axis=(1, 3)) >= 6)).all()


def test_the_papers_form_keeps_the_proportions():
    assert extent(32, 2.0) == (slice(8, 24), slice(0, 32))
    small = small_maps(EdgePoints.of_lines(np.ones((400, 400), bool)), [2], 32, aspect=0.5)[0]
    assert small[:, 8:24].all()
    assert small.sum() == 32 * 16
