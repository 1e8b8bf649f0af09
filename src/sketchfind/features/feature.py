"""What a feature declares, and what it may be computed from."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np

from sketchfind.arrays import Array

Shared = TypeVar("Shared")


class Inputs:
    """One picture's pixels, and the work on them that several features share."""

    def __init__(self, pixels: Array) -> None:
        self.pixels = pixels
        """RGB bytes, height x width x 3."""
        self._done: dict[object, Any] = {}

    def shared(self, compute: Callable[[Array], Shared]) -> Shared:
        """`compute(pixels)`, run at most once for this picture."""
        if compute not in self._done:
            self._done[compute] = compute(self.pixels)
        return cast(Shared, self._done[compute])


@dataclass(frozen=True)
class Feature:
    """A fixed-width record a picture, stored as one column.

    A record depends on its one picture and on shipped constants, never on other pictures.
    """

    name: str
    version: str
    """Changes whenever records would, so that the next `index` recomputes this column alone."""
    dtype: str
    shape: tuple[int, ...]
    extract: Callable[[Inputs], Array] = field(compare=False)
    constants: tuple[object, ...] = ()
    """Numbers and names that shape the records. Like a new version, type or shape, a change recomputes the column."""

    @property
    def width(self) -> int:
        """Bytes a picture."""
        return np.dtype(self.dtype).itemsize * math.prod(self.shape)

    @property
    def layout(self) -> str:
        """All but the version that a stored column must agree in."""
        return _layout(self.dtype, tuple(self.shape), self.constants)

    def record(self, inputs: Inputs) -> Array:
        return np.asarray(self.extract(inputs), self.dtype).reshape(self.shape)


@cache
def _layout(dtype: str, shape: tuple[int, ...], constants: tuple[object, ...]) -> str:
    return json.dumps([np.dtype(dtype).descr, shape, constants], default=lambda each: each.item())
