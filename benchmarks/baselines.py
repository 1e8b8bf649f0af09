"""What sketchfind is timed against."""

import numba
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.learned import model_input
from sketchfind.model.network import Network


@numba.njit(cache=True)
def plain_idm(sketch: Array, pictures: Array, warp: int, context: int) -> Array:
    """The definition as a compiled loop on one thread. The maps are bytes, padded by `warp + context`."""
    margin, distances = warp + context, np.zeros(len(pictures), np.int64)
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
        self.network = Network(int8=False)
        self.network.fetch()
        block = np.random.default_rng(0).standard_normal((min(pictures, 5000), 768), np.float32)
        self._vectors = np.tile(block, (pictures // len(block), 1))

    def search(self, pixels: Array) -> Array:
        scores = self._vectors @ self.network.see(model_input(pixels), hurry=True).whole
        return np.argpartition(-scores, 20)[:20]
