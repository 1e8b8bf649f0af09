"""Where everything lies on the printed sheet, in millimetres from its top left corner.

Sheets that are already printed depend on every number here: a new design needs new marker ids.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import cv2
import numpy as np

from sketchfind.arrays import Array

Paper: TypeAlias = Literal["a4", "letter"]
Shape: TypeAlias = Literal["landscape", "portrait", "square"]

OPTIONS = {
    "anywhere": "Anywhere in the picture",
    "mirrored": "Mirrored",
    "turned": "Turned by quarter turns",
    "blank_is_empty": "Blank areas are empty",
}
ASPECTS: dict[Shape, float] = {"landscape": 4 / 3, "portrait": 3 / 4, "square": 1.0}
MARKER_CODES = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)

_PAPERS: dict[Paper, tuple[float, float]] = {"a4": (210, 297), "letter": (215.9, 279.4)}
_MARGIN = 11
_MARKER = 16
_GAP = 6  # white space beside a marker
_TICK_BOX = 6


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    @property
    def corners(self) -> Array:
        """(4, 2): clockwise from the top left, as ArUco lists them."""
        return np.asarray(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * self[2:] + self[:2], np.float32)


@dataclass(frozen=True)
class Layout:
    paper: Paper
    shape: Shape

    @property
    def page(self) -> Box:
        short, long = _PAPERS[self.paper]
        return Box(0, 0, long, short) if self.shape == "landscape" else Box(0, 0, short, long)

    @property
    def markers(self) -> dict[int, Box]:
        """By ArUco id, which tells both the layout and the corner."""
        centres = self.page.grown(-_MARGIN - _MARKER / 2).corners.tolist()
        first = 4 * LAYOUTS.index(self)
        return {first + at: Box(x, y, 0, 0).grown(_MARKER / 2) for at, (x, y) in enumerate(centres)}

    @property
    def heading(self) -> Box:
        """The space between the two upper markers."""
        left = _MARGIN + _MARKER + _GAP
        return Box(left, _MARGIN, self.page.width - 2 * left, _MARKER)

    @property
    def frame(self) -> Box:
        """The area that is read as the canvas."""
        page = self.page
        aspect = ASPECTS[self.shape]
        height = min(page.height - 2 * (_MARGIN + _MARKER + _GAP), (page.width - 2 * _MARGIN - 4) / aspect)
        return Box((page.width - height * aspect) / 2, (page.height - height) / 2, height * aspect, height)

    @property
    def tick_boxes(self) -> dict[str, Box]:
        """By option name, in two rows between the lower markers."""
        top = self.page.height - _MARGIN - _MARKER
        lefts, tops = (self.page.width / 2 - 62, self.page.width / 2 + 8), (top, top + _MARKER - _TICK_BOX)
        return {
            name: Box(lefts[at % 2], tops[at // 2], _TICK_BOX, _TICK_BOX) for at, name in enumerate(OPTIONS)
        }


LAYOUTS = [Layout(paper, shape) for paper in _PAPERS for shape in ASPECTS]
