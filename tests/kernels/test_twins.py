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

from sketchfind.features.learned import CELL_BITS, CELLS, pack_signs
from sketchfind.features.sketch_view import SketchView
from sketchfind.kernels.products import project, scan_products
from sketchfind.measures import placements
from sketchfind.measures.cells import cell_scores, cell_similarities
from sketchfind.measures.idm import IdmQuery
from sketchfind.measures.manhattan import least_manhattan
from sketchfind.measures.placed_cells import CellQuery, placed_vectors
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
    assert (products == rounded @ signs.transpose(0, 2, 1)).all()
    assert np.allclose(
        cell_scores(vectors, records, rows), (signs * rounded * steps[:, None]).sum(axis=(1, 2)), atol=0.3
    )


def test_placed_scores_are_products_with_each_placements_own_vectors():
    random = np.random.default_rng(0)
    signs, records = random_cells(random, 40)
    points, vectors = random.uniform(0.35, 0.65, (9, 2)), random.normal(size=(9, CELL_BITS)).astype("f")
    view = SketchView(points, random.dirichlet(np.full(9, 5)).astype("f"), vectors, None, None)
    placed = placements.nearby(points.min(axis=0), points.max(axis=0), points.mean(axis=0))
    expected = np.array(
        [(signs * placed_vectors(view, each)).sum(axis=(1, 2)) for each in placed.moved(points)]
    ).T
    errors = CellQuery(view, placed).scores(records, np.arange(40)) - expected
    assert errors.std() < 0.22 * expected.std()  # three bits a value leave a fifth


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
