"""What sketchfind is timed against."""

from collections.abc import Sequence

import numba
import numpy as np

from benchmarks.common import Server
from sketchfind.arrays import Array
from sketchfind.files.paths import named_model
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


def beside_embedding(server: Server, sketches: Sequence[Drawing]) -> str:
    """The times of `auto` and of the `embedding` method for the same requests to the same server."""
    Network(named_model()).published.fetch()  # a search never downloads
    ours, peer = (
        server.search_ms({"sketch": each.model_dump(), "method": name} for each in sketches)
        for name in ("auto", "embedding")
    )
    return f"{ours:.1f} ms; embedding {peer:.1f} ms; {peer / ours:.1f}x"
