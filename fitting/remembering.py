"""A network that keeps what it has seen on disk, since fitting looks at each picture several times."""

import hashlib
from pathlib import Path

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.grids import pooled
from sketchfind.features.learned import CELL_GRID, CELLS, cell_tokens
from sketchfind.model.network import Encoding, Network


class RememberingNetwork(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._memory = folder
        folder.mkdir(parents=True, exist_ok=True)

    def encode_image(self, pixels: Array, *, all_cores: bool = False, sketch: bool = False) -> Encoding:
        """The tokens come already pooled into cells, which is all that the features use."""

        def encode() -> Array:
            found = Network.encode_image(self, pixels, all_cores=all_cores, sketch=sketch)
            return np.vstack([cell_tokens(found), pooled(found.last_tokens, CELL_GRID), found.embedding])

        stored = self._remembered(pixels.tobytes(), encode)
        cells, last = stored[: 2 * CELLS].reshape(2, CELL_GRID, CELL_GRID, -1)
        return Encoding(cells[None], last, stored[-1])

    def _encode_text(self, text: str) -> Array:
        return self._remembered(text.encode(), lambda: Network._encode_text(self, text))

    def _remembered(self, key: bytes, compute) -> Array:
        path = self._memory / f"{hashlib.sha256(key).hexdigest()}.npy"
        if not path.exists():
            np.save(path, compute().astype(np.float16))
        return np.load(path).astype(np.float32)
