"""Who does the heavy work of indexing: this machine's cores, unless a cluster stands in."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple, Protocol

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import ModelUnavailable
from sketchfind.features.feature import Feature, Inputs
from sketchfind.indexing.decoder import Decoded, Decoder
from sketchfind.kernels.cores import CORES
from sketchfind.media.thumbnails import working_pixels
from sketchfind.model.download import Step
from sketchfind.model.network import Network

_BLANK = np.full((64, 64, 3), 128, np.uint8)


class Decoding(Protocol):
    """See `Decoder`."""

    def read(self, path: str, size: int) -> bytes: ...
    def decode(self) -> Decoded: ...
    def read_for(self, request: int, path: str, size: int) -> tuple[bytes, Decoded]: ...
    def stop(self) -> None: ...
    def close(self) -> None: ...


class Computed(NamedTuple):
    """One feature of some pictures."""

    records: Array
    failures: dict[int, str]
    """The error, by the picture's place in `records`."""


class Executor:
    """Each call blocks one thread of the caller, who runs `width()` of them at once."""

    def width(self) -> int:
        return CORES

    def decoder(self) -> Decoding:
        return Decoder()

    def fetching(self, network: Network, step: Step) -> AbstractContextManager[None]:
        return network.fetching(step)

    def records(self, features: Sequence[Feature], thumbnails: Sequence[bytes]) -> list[Computed]:
        """Where a feature raises an error, the picture counts as blank, so that it holds up no other."""
        results = [Computed(np.zeros((len(thumbnails), *each.shape), each.dtype), {}) for each in features]
        blank = Inputs(_BLANK)
        for at, jpeg in enumerate(thumbnails):
            picture = Inputs(working_pixels(jpeg))
            for feature, (records, failures) in zip(features, results, strict=True):
                try:
                    records[at] = feature.record(picture)
                except ModelUnavailable:
                    raise
                except Exception as error:  # an added method's feature may raise anything
                    failures[at] = " ".join(f"{type(error).__name__}: {error}".split())
                    with suppress(Exception):
                        records[at] = feature.record(blank)
        return results
