"""The one form in which every matcher receives a drawing."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.ink.thinning import thin

SIDE = 400
"""Sketches and edge maps are squashed to this square, as in the paper."""

_SPECK = 3  # pixels of centre line below which a mark is dust


Box = tuple[float, float, float, float]
"""Left, top, right and bottom, from 0 to 1."""


class NamedBox(NamedTuple):
    """A label: words for what was in this part of the picture."""

    text: str
    box: Box


@dataclass(frozen=True, eq=False)
class Sketch:
    """A drawing on a SIDE x SIDE grid. Each array covers the whole canvas."""

    lines: Array
    """Boolean: the strokes, one pixel wide."""
    aspect: float = 1.0
    """The canvas's width over its height."""
    empty: Array | None = None
    """Boolean: where the user says that nothing was."""
    focus: Array | None = None
    """Boolean: the regions of interest, which count more than the rest."""
    paint: Array | None = None
    """RGBA bytes: remembered colours. Transparent areas are unknown."""
    ticked: frozenset[str] = frozenset()
    """The names of the search options that were ticked on a printed sheet."""
    ink: Array | None = None
    """Bytes, 255 for full ink: the strokes as drawn, with the dots and fillings that thinning loses."""
    labels: tuple[NamedBox, ...] = ()
    """What the user named instead of drawing it. Labels with no lines are a sketch too."""

    def ticked_options(self) -> dict[str, bool | str]:
        """The search options that `ticked` stands for."""
        return dict(("blank", "empty") if box == "blank_is_empty" else (box, True) for box in self.ticked)

    def __post_init__(self) -> None:
        if not self.lines.any() and self.paint is None and not self.labels:
            raise InputError("the sketch is blank: draw at least one line, or add a label")


def centre_lines(ink: Array) -> Array:
    """Squash a boolean picture of strokes, of any size and pen width, to clean `Sketch.lines`."""
    lines = thin(_squashed_mask(ink))
    _, marks = cv2.connectedComponents(lines.view(np.uint8), ltype=cv2.CV_16U)
    inked = marks[lines].astype(np.intp)
    lines[lines] = np.bincount(inked)[inked] >= _SPECK
    return lines


def squashed(values: Array) -> Array:
    """A picture of bytes at SIDE x SIDE."""
    shrinking = max(values.shape) > SIDE
    return cv2.resize(values, (SIDE, SIDE), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


def _squashed_mask(ink: Array) -> Array:
    if ink.shape == (SIDE, SIDE):
        return ink
    # A hairline covers only part of a shrunken pixel, and must survive.
    return squashed(ink.astype(np.uint8) * 255) > 100 / max(max(ink.shape) / SIDE, 1)
