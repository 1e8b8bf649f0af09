import numpy as np
import pytest
from onnx import TensorProto

from sketchfind.model.graph import Graph
from sketchfind.model.merging import Merger
from sketchfind.model.runtime import Session


def merged_twice(tokens, first, second):
    graph = Graph(int8=False)
    merger, stream = Merger(graph), graph.input("tokens", [1, "count", 8])
    for name in "first", "second":
        stream = merger.merge(stream, graph.input(name, [1], TensorProto.INT64))
    model = graph.serialised(
        merged=stream,
        repeated=merger.repeated(stream),
        by_patch=merger.by_patch(stream),
        bias=merger.attention_bias,
    )
    inputs = {
        "tokens": tokens[None].astype(np.float32),
        "first": np.array([first]),
        "second": np.array([second]),
    }
    return [each[0] for each in Session(model).run(**inputs)]


@pytest.mark.parametrize("seed", range(5))
def test_each_cluster_becomes_its_mean_and_counts_by_its_size(seed):
    random = np.random.default_rng(seed)
    clusters = random.permutation(np.repeat(range(4), [1, 3, 10, 26]))
    tokens = 10 * np.eye(8)[clusters] + random.normal(0, 0.05, (40, 8))
    merged, repeated, by_patch, bias = merged_twice(tokens, 15, 4)
    means = np.array([tokens[clusters == cluster].mean(axis=0) for cluster in range(4)])
    lengths = np.bincount(clusters, np.linalg.norm(tokens, axis=1)) / np.bincount(clusters)
    means *= (lengths / np.linalg.norm(means, axis=1))[:, None]
    np.testing.assert_allclose(repeated, means[clusters], atol=1e-4)
    np.testing.assert_allclose(by_patch, tokens, atol=1e-4)
    np.testing.assert_allclose(np.exp(bias[0, 0]), np.bincount(clusters)[merged.argmax(axis=1)], rtol=1e-4)


def test_a_merged_token_is_as_long_as_its_members():
    merged, *_ = merged_twice(3 * np.eye(8)[:2], 1, 1)
    np.testing.assert_allclose(merged, [[3 / 2**0.5] * 2 + [0] * 6], rtol=1e-5)


def test_equal_tokens_give_finite_values():
    _, repeated, _, bias = merged_twice(np.ones((20, 8)), 10, 5)
    np.testing.assert_allclose(repeated, 1, rtol=1e-5)
    assert np.isfinite(bias).all()
