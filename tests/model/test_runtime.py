from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from time import sleep

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sketchfind.model import runtime
from sketchfind.model.graph import Graph, quantised


@given(st.integers(0, 1000), st.sampled_from([-3, 0, 3]))
def test_no_pair_of_int8_weights_can_saturate_16_bits(seed, mean):
    weight = np.random.default_rng(seed).standard_t(3, (64, 8)).astype(np.float32) + mean
    codes, steps = quantised(weight)
    pairs = codes.astype(int).reshape(32, 2, 8)
    assert 255 * max(pairs.clip(min=0).sum(axis=1).max(), -pairs.clip(max=0).sum(axis=1).min()) < 2**15
    assert (np.abs(codes * steps - weight) <= 0.501 * steps).all()


def test_the_largest_products_add_up_exactly_on_this_processor():
    graph = Graph(int8=True)
    sums = graph.linear(graph.input("ones", [16, 768]), np.ones((768, 16)), np.zeros(16))
    (result,) = runtime.Session(graph.serialised(sums=sums)).run(ones=np.ones((16, 768), np.float32))
    np.testing.assert_allclose(result, 768, rtol=0.01)


def test_directml_runs_one_picture_at_a_time(monkeypatch):
    class DirectMl:
        """Refuses what the provider's documentation forbids."""

        def __init__(self, _graph, options, providers):
            assert (providers[0], options.enable_mem_pattern) == ("DmlExecutionProvider", False)
            self.running = Lock()

        def run(self, *_):
            assert self.running.acquire(blocking=False)
            sleep(0.002)
            self.running.release()
            return [1]

    monkeypatch.setattr(runtime.onnx_runtime(), "get_available_providers", lambda: ["DmlExecutionProvider"])
    monkeypatch.setattr(runtime.onnx_runtime(), "InferenceSession", DirectMl)
    session = runtime.Session(b"", gpu=True)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: session.run(), range(12))) == [[1]] * 12
