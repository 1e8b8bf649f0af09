"""What sketchfind is timed against."""

import time
from collections.abc import Sequence

import numba
import numpy as np

from benchmarks.common import median_ms
from sketchfind.arrays import Array
from sketchfind.features.learned import model_input
from sketchfind.ink.drawing import Drawing
from sketchfind.model.network import Network


@numba.njit(cache=True)
def plain_idm(sketch: Array, pictures: Array, warp: int, context: int) -> Array:
    """The definition as a compiled loop on one thread. The maps are bytes, padded by `warp + context`."""
    margin = warp + context
    distances = np.zeros(len(pictures), np.int64)
    for number, picture in enumerate(pictures):
        for y in range(margin, len(sketch) - margin):
            for x in range(margin, len(sketch) - margin):
                least = 255
                for dy in range(-warp, warp + 1):
                    for dx in range(-warp, warp + 1):
                        cost = 0
                        for v in range(y - context, y + context + 1):
                            for u in range(x - context, x + context + 1):
                                cost += sketch[v, u] != picture[v + dy, u + dx]
                        least = min(least, cost)
                distances[number] += least
    return distances


class EmbeddingSearch:
    """The same model in float32 on ONNX Runtime, and a NumPy dot product over one vector a picture."""

    def __init__(self, pictures: int) -> None:
        self.network = Network(int8=False, merging=False)
        self.network.fetch()
        block = np.random.default_rng(0).standard_normal((min(pictures, 5000), 768), np.float32)
        self._vectors = np.tile(block, (pictures // len(block), 1))

    def search_ms(self, sketches: Sequence[Drawing]) -> float:
        """The two steps are timed apart: one after the other, their thread pools would slow each other."""
        pixels = [model_input(255 - each.to_sketch().ink[..., None].repeat(3, 2)) for each in sketches]
        model = median_ms(lambda each: self.network.encode_image(each, all_cores=True), pixels)
        scan = median_ms(lambda query: np.argpartition(-(self._vectors @ query), 20)[:20], self._vectors[:11])
        time.sleep(0.3)  # until BLAS's threads have gone to sleep
        return model + scan
