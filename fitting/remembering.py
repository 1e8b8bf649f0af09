"""A network that keeps what it has seen on disk, since fitting looks at each picture several times."""

import hashlib
from pathlib import Path

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.learned import pooled_cells
from sketchfind.model.network import Encoding, Network


class RememberingNetwork(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._memory = folder
        folder.mkdir(parents=True, exist_ok=True)

    def encode_image(self, pixels: Array, *, all_cores: bool = False) -> Encoding:
        """The tokens come already pooled into cells, which is all that the features use."""
        path = self._memory / f"{hashlib.sha256(pixels.tobytes()).hexdigest()}.npy"
        if not path.exists():
            seen = super().encode_image(pixels, all_cores=all_cores)
            np.save(path, np.vstack([seen.whole, pooled_cells(seen.tokens, seen.tokens.shape[1] // 2)]))
        stored = np.load(path)
        grid = round((len(stored) - 1) ** 0.5)
        return Encoding(stored[1:].reshape(1, grid, grid, -1), stored[0])
