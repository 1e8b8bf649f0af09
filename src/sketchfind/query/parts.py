"""A query with all its parts read and checked."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Inputs
from sketchfind.ink.sketch import SIDE, Sketch
from sketchfind.store import conditions
from sketchfind.store.conditions import Condition

_UNFOCUSED = 0.25  # what the rest counts for, once some part is marked as mattering


@dataclass(frozen=True)
class Example:
    """A picture, or several frames of a clip, of which the best match counts."""

    frames: list[Inputs]
    tags: frozenset[str]
    """Folded."""
    rows: list[int] = field(default_factory=list)
    """The frames' rows, if they are in the index."""
    left_out: list[int] = field(default_factory=list)
    """The rows that are the example itself, and so no result."""
    own_file: int | None = None
    """In place of `left_out`, where the example is one of several files that hold the picture."""


@dataclass(frozen=True)
class Query:
    sketch: Sketch | None = None
    likes: tuple[Example, ...] = ()
    text: str = ""
    condition: Condition | None = None
    weights: Array | None = None
    """A grey picture, stretched over the canvas: white counts fully and black not at all."""
    unlikes: tuple[Example, ...] = ()
    unwanted_words: tuple[str, ...] = ()
    """With `unlikes`, what pushes a picture down."""
    notes: tuple[str, ...] = ()
    """What the results should say of how it was read."""
    missing: tuple[str, ...] = ()
    """The ids of examples that were left out because they are gone."""

    @property
    def scope(self) -> Condition:
        """The files that may be hits: those that pass the filter, and are not themselves an example."""
        own = [each.own_file for each in (*self.likes, *self.unlikes) if each.own_file is not None]
        return conditions.combination(
            "AND", [self.condition or conditions.EVERYTHING, *map(conditions.other_than, own)]
        )

    @property
    def left_out(self) -> list[int]:
        """The rows that are themselves an example."""
        return [row for each in (*self.likes, *self.unlikes) for row in each.left_out]

    @property
    def example(self) -> Example | None:
        """The first of `likes`."""
        return self.likes[0] if self.likes else None

    def parts(self) -> list[str]:
        """Which of "sketch", "like" and "text" it has."""
        return [
            name
            for name, part in (("sketch", self.sketch), ("like", self.example), ("text", self.text))
            if part
        ]

    def without(self, parts: Collection[str]) -> "Query":
        """`parts` are named as `parts()` names them."""
        blanks: dict[str, dict[str, Any]] = {
            "sketch": {"sketch": None, "weights": None},
            "like": {"likes": ()},
            "text": {"text": "", "unwanted_words": ()},
        }
        return replace(self, **{name: blank for part in parts for name, blank in blanks[part].items()})

    def fingerprint(self) -> int:
        pixels = [frame.pixels for frame in self.example.frames] if self.example else []
        arrays = [*pixels, self.sketch.lines] if self.sketch else pixels
        return zlib.crc32(b"".join([self.text.encode(), *(array.tobytes() for array in arrays)])) << 32

    def importance(self) -> Array | None:
        """How much each pixel of the canvas counts, from 0 to 1. None if all count the same."""
        focus = self.sketch.focus if self.sketch else None
        maps = [] if focus is None else [np.where(focus, np.float32(1), np.float32(_UNFOCUSED))]
        if self.weights is not None:
            maps.append(
                cv2.resize(self.weights.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA) / 255
            )
        return np.prod(maps, axis=0) if maps else None
