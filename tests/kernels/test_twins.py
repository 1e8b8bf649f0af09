"""Each fast kernel against a slow twin that is plainly right."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from scipy.stats import rankdata

from sketchfind.features import outline
from sketchfind.features.grids import pooled
from sketchfind.features.learned import CELL_BITS, CELLS, CONCEPT_NUMBERS, CONCEPT_SHARES, pack_signs
from sketchfind.kernels.moments import mean_and_deviation
from sketchfind.kernels.products import project, scan_products
from sketchfind.measures.cells import cell_scores, cell_similarities
from sketchfind.measures.embedding import concept_scores
from sketchfind.measures.idm import IdmQuery
from sketchfind.measures.manhattan import least_manhattan
from sketchfind.measures.paint import paint_agreement
from sketchfind.measures.warping import landings, warped_scores
from sketchfind.search.ranking import best_first, mean_ranks

randoms = st.integers(0, 10**6).map(np.random.default_rng)


def plain_idm(sketch, weights, picture, warp, context):
    side = 2 * context + 1
    ours = sliding_window_view(np.pad(sketch, context), (side, side))
    theirs = sliding_window_view(np.pad(picture, warp + context), (side, side))
    size, reach = len(sketch), range(2 * warp + 1)
    costs = [
        (ours != theirs[dy : dy + size, dx : dx + size]).sum(axis=(2, 3)) for dy in reach for dx in reach
    ]
    return (np.min(costs, axis=0) * weights).sum()


@given(randoms, st.integers(0, 5), st.integers(0, 3), st.sampled_from([9, 32]))
def test_idm(random, warp, context, size):
    sketch, pictures = (
        random.random((size, size)) < 0.2,
        random.random((3, size, size)) < [[[0.05]], [[0.3]], [[1]]],
    )
    weights = (random.integers(0, 256, (size, size)) * (random.random((size, 1)) < 0.7)).astype(np.uint8)
    rows = random.integers(0, 3, 300)  # more than one block on each thread
    maps = np.packbits(pictures.reshape(3, -1), axis=1, bitorder="little")
    expected = np.array([plain_idm(sketch, weights, picture, warp, context) for picture in pictures])
    assert (IdmQuery(sketch, weights, warp, context).distances(maps, rows) == expected[rows]).all()


@given(randoms, st.sampled_from([20, 32]))
def test_manhattan(random, length):
    records, rows = random.integers(0, 256, (200, 90), np.uint8), random.permutation(200)[:150]
    queries, weights = (
        random.integers(0, 256, (5, length), np.uint8),
        random.integers(0, 128, (5, length), np.int16),
    )
    offsets, scales = random.integers(0, 90 - length, 5), random.random(5, np.float32)
    expected = [
        (np.abs(records[rows, offset : offset + length] - query.astype(int)) * weight).sum(axis=1).astype("f")
        * scale
        for query, weight, offset, scale in zip(queries, weights, offsets, scales, strict=True)
    ]
    assert (
        least_manhattan(records, rows, queries, weights, offsets, scales) == np.min(expected, axis=0)
    ).all()


@given(randoms, st.integers(0, 11))
def test_products(random, count):
    records, queries = (
        random.integers(-127, 128, (20, 70), np.int8),
        random.integers(-9000, 9000, (3, 70), np.int16),
    )
    rows = random.integers(0, 20, count)
    assert (scan_products(records, rows, queries) == records[rows].astype(int) @ queries.T).all()
    assert np.allclose(project(queries, records), queries.astype(float) @ records.T, atol=20)


def random_cells(random, count):
    signs = random.choice([-1.0, 1.0], (count, CELLS, CELL_BITS))
    return signs, np.ascontiguousarray(pack_signs(signs).transpose(0, 2, 1))


@given(randoms)
def test_bit_planes_give_the_products_of_rounded_vectors(random):
    (signs, records), rows = random_cells(random, 6), np.arange(6)
    vectors = random.normal(size=(CELLS, CELL_BITS))
    products, steps = cell_similarities(vectors, records, rows)
    levels = np.arange(-7, 8, 2)
    rounded = levels[np.abs(vectors[..., None] / steps[:, None, None] - levels).argmin(axis=2)]
    assert (
        np.mean(products != rounded @ signs.transpose(0, 2, 1)) < 0.05
    )  # a value may lie between two levels
    assert np.allclose(
        cell_scores(vectors[None], records, rows)[:, 0],
        (signs * rounded * steps[:, None]).sum(axis=(1, 2)),
        atol=0.9,
    )


@given(randoms)
def test_warped_scores(random):
    (signs, records), rows = random_cells(random, 5), random.integers(0, 5, 70)
    vectors = random.choice([-1, 1], (6, CELL_BITS)) / CELL_BITS**0.5  # which three bits hold up to a factor
    weights, points = random.dirichlet(np.ones(6)).astype("f"), random.random((6, 3, 2), "f")
    centres = (np.mgrid[:7, :7].reshape(2, -1).T[:, ::-1] + 0.5) / 7
    landing = np.exp(-((points[:, :, None] - centres) ** 2).sum(axis=3) / (2 * 0.2**2))
    odds = np.exp(3 * 0.293 * vectors @ signs[rows].transpose(0, 2, 1))
    expected = np.einsum(
        "i,rih->rh", weights, np.log(np.einsum("rij,ihj->rih", odds, landing) / landing.sum(2))
    )
    ours = np.ascontiguousarray(landings(points, 0.2).transpose(0, 2, 1))
    assert np.allclose(warped_scores(vectors, weights, ours, records, rows), expected, atol=1e-4)


@given(randoms, st.sampled_from([7, 10, 14]), st.sampled_from([3, 7]))
def test_pooling(random, fine, grid):
    values = random.normal(size=(fine, fine, 5))
    expected = values.repeat(grid, 0).repeat(grid, 1).reshape(grid, fine, grid, fine, 5).mean(axis=(1, 3))
    assert np.allclose(pooled(values, grid), expected.reshape(-1, 5), atol=1e-4)


@given(randoms)
def test_paint(random):
    records, rows = random.integers(60, 200, (5, 4, 8, 8), np.uint8), random.integers(0, 5, 9)
    colours, areas = (
        random.uniform(60, 200, (3, 3)).astype("f"),
        random.dirichlet(np.ones(64), (3, 2)).astype("f"),
    )
    lightness, a, b = records[rows, :3].reshape(-1, 3, 64).astype(float).transpose(1, 0, 2)
    for colour, own_areas, found in zip(
        colours, areas, paint_agreement(colours, areas, records, rows), strict=True
    ):
        wanted = complex(*(colour[1:] - 128))
        error = (a - 128 + 1j * (b - 128) - wanted) * abs(wanted) / wanted  # along the colour, and around it
        squared = (
            ((lightness - colour[0]) / 45) ** 2
            + (error.real / (5 + 0.22 * abs(wanted))) ** 2
            + (error.imag / (5 + 0.4 * abs(wanted))) ** 2
        )
        assert np.allclose(found, (1 + squared / 6) ** -4.0 @ own_areas.T, atol=1e-5)


@given(randoms)
def test_concepts(random):
    shares, traits = random.dirichlet(np.ones(30)).astype("f"), random.random((6, CONCEPT_SHARES.stop), "f")
    traits[:, CONCEPT_NUMBERS] = numbers = random.integers(0, 30, (6, 8))
    expected = np.log((shares[numbers] * traits[:, CONCEPT_SHARES]).sum(axis=1) + 2e-4)
    assert np.allclose(concept_scores(shares, traits, np.array([4, 0, 5])), expected[[4, 0, 5]], atol=1e-5)


def orientation_shares(angles):
    """Of normals at these angles, for the orientations 0, 45, 90 and 135 degrees."""
    gaps = (angles[..., None] - np.arange(4) * np.pi / 4 + np.pi / 2) % np.pi - np.pi / 2
    return (1 - np.abs(gaps) / (np.pi / 4)).clip(0)


@given(randoms)
def test_a_pictures_edges_are_shared_among_orientations(random):
    strength, doubled = random.random((140, 140), "f"), random.uniform(0, 6.28, (140, 140)).astype("f")
    expected = (
        (strength[..., None] * orientation_shares(doubled / 2)).reshape(28, 5, 28, 5, 4).sum(axis=(1, 3))
    )
    assert np.allclose(outline._share_out(strength, doubled), expected.transpose(2, 0, 1), atol=1e-3)


@given(randoms, st.sampled_from([(1, 1), (0.8, 0.8), (1.6, 1), (-1, 1)]))
def test_a_sketchs_outline(random, scale):
    pieces = outline.Segments(*random.random((2, 50)), random.uniform(-1.5, 1.5, 50), random.random(50))
    offset = np.array([0.9 if scale[0] < 0 else -0.1, 0.05])
    along = np.c_[-np.sin(pieces.angle), np.cos(pieces.angle)] * scale
    amounts = (
        orientation_shares(np.arctan2(along[:, 0], -along[:, 1]))
        * (pieces.length * np.hypot(*along.T))[:, None]
    )
    x, y = (np.c_[pieces.x, pieces.y] * scale + offset).T
    edges = [np.histogram2d(y, x, 32, [(-1 / 14, 15 / 14)] * 2, weights=each)[0] for each in amounts.T]
    (found,) = outline.sketch_maps(pieces, np.array([scale], float), offset[None], 1)
    assert np.allclose(found, outline.filtered(np.array(edges), outline.SKETCH_FILTER), atol=2e-3)


@given(randoms, st.one_of(st.none(), st.integers(1, 60)))
def test_ranking(random, count):
    scores = random.choice([-np.inf, -1, 0, 0.5, 3], 50)
    keys, rows = random.permutation(100).astype("u8"), np.sort(random.permutation(100)[:50])
    expected = sorted(
        (at for at in range(50) if scores[at] > -np.inf), key=lambda at: (-scores[at], keys[rows[at]])
    )
    assert best_first(scores, keys, rows, count).tolist() == expected[:count]
    assert (mean_ranks(scores) == rankdata(-scores)).all()


def test_the_kernels_need_no_avx512(tmp_path):
    """Runs the tests above compiled for the plainest processor of this architecture."""
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", "not avx512"]
    result = subprocess.run(command, env=os.environ | generic, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("best_every", [1, 61], ids=["a fair sample", "a misleading one"])
def test_ranking_of_many(best_every):
    random = np.random.default_rng(0)
    scores, keys = random.normal(size=200_000).round(2).astype("f"), random.permutation(200_000).astype("u8")
    scores[::best_every] += 9
    assert (best_first(scores, keys, np.arange(len(keys)), 900) == np.lexsort((keys, -scores))[:900]).all()


@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (512, 40)])
def test_moments(shape):
    sample = np.random.default_rng(0).normal(30, 0.1, shape).astype(np.float32)
    expected = sample.mean(axis=0, dtype=float), sample.std(axis=0, dtype=float)
    assert np.allclose(mean_and_deviation(sample), expected, rtol=1e-5, atol=1e-6)
