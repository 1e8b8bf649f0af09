"""Who does the heavy work of indexing: this machine's cores, unless a cluster stands in."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature, Inputs
from sketchfind.indexing.decoder import Decoded, Decoder
from sketchfind.kernels.cores import CORES
from sketchfind.media.thumbnails import working_pixels
from sketchfind.model.download import Step
from sketchfind.model.network import Network


class Decoding(Protocol):
    """See `Decoder`."""

    def read(self, path: str, size: int) -> bytes: ...
    def decode(self) -> Decoded: ...
    def stop(self) -> None: ...
    def close(self) -> None: ...


class Executor:
    """Each call blocks one thread of the caller, who runs `width()` of them at once."""

    def width(self) -> int:
        return CORES

    def decoder(self) -> Decoding:
        return Decoder()

    def fetch_model(self, network: Network, step: Step) -> None:
        network.fetch(step)

    def records(self, features: Sequence[Feature], thumbnails: Sequence[bytes]) -> list[Array]:
        """For each feature, its records of these pictures."""
        pictures = [Inputs(working_pixels(jpeg)) for jpeg in thumbnails]
        by_picture = [[feature.record(picture) for feature in features] for picture in pictures]
        return [np.stack(records) for records in zip(*by_picture, strict=True)]
