"""The regions that ARP cuts from sketch and picture, and how a region is turned and laid on another.

Laying one region on another implies a shift, a change of scale or one of proportions, and a pair is compared when
the invariances that it needs are switched on.
"""

from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.arp import REGIONS, bounding_box
from sketchfind.features.edges import WHOLE, Box, EdgePoints
from sketchfind.ink.sketch import SIDE
from sketchfind.methods.arp.options import ArpOptions

_BOXES: dict[str, Box | None] = {"whole": WHOLE, **REGIONS}
_CORNERS = ("top left", "top right", "bottom right", "bottom left")


class Turn(NamedTuple):
    """Clockwise about the middle of a region, after any flip from top to bottom."""

    degrees: float = 0
    flipped: bool = False


NO_TURN = Turn()


def region_pairs(method: ArpOptions) -> list[tuple[str, str]]:
    """Sketch region and picture region, once for each displacement."""
    pairs = [("whole", "whole")]
    if method.translation or method.scale or method.aspect:
        pairs.append(("bounding box", "bounding box"))
    if method.translation:
        pairs += [("centre", corner) for corner in _CORNERS]  # a tenth of the frame, diagonally
        pairs += [(_CORNERS[at], _CORNERS[at - step]) for at in range(4) for step in (1, 2)]  # a fifth
    others = [
        *(["centre"] if method.scale else []),
        *(_CORNERS if method.scale and method.translation else []),
        *(["wide", "tall"] if method.aspect else []),
    ]
    return pairs + [pair for other in others for pair in (("whole", other), (other, "whole"))]


def box_of(region: str, edges: EdgePoints, beta: int) -> Box:
    return _BOXES[region] or bounding_box(edges, beta)


def cut_out(picture: Array, box: Box, side: int, turn: Turn = NO_TURN) -> Array:
    """The part in `box`, stretched to a square of this side, and turned."""
    left, top, right, bottom = box
    source = np.array([[(right - left) / side, 0, left], [0, (bottom - top) / side, top]])
    part = cv2.warpAffine(picture, source, (side, side), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
    if turn == NO_TURN:
        return part
    rotation = cv2.getRotationMatrix2D(((side - 1) / 2, (side - 1) / 2), -turn.degrees, 1)
    return cv2.warpAffine(
        part[::-1] if turn.flipped else part, rotation, (side, side), flags=cv2.INTER_NEAREST
    )


def laid_on(picture: Array, box: Box) -> Array:
    """A square picture stretched over `box`, on a blank frame."""
    left, top, right, bottom = box
    target = np.array([[(right - left) / len(picture), 0, left], [0, (bottom - top) / len(picture), top]])
    return cv2.warpAffine(picture, target, (SIDE, SIDE), flags=cv2.INTER_NEAREST)
