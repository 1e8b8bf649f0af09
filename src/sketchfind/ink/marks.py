"""Sorts the marks on an even canvas into lines, solid shapes and paint."""

import math

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.ink import masks
from sketchfind.ink.sketch import SIDE, Sketch, centre_lines
from sketchfind.ink.thinning import thin

WHITE = (255, 255, 255)

# Differences of 8-bit colours.
_VISIBLE = 14
_DISTINCT = 40
_COLOURFUL = 24  # chroma of paint, as against grey
_VIVID = 70  # chroma of paint, as against tinted paper
_BLACK = 70

_FAINTEST_LINE = 0.35  # of the strongest mark's contrast

# Radii, as shares of the picture's long side.
_BROAD = 0.03  # an area holds a disc this large
_WIDEST_GREY_PEN = 0.06


def read_marks(rgb: Array, aspect: float, canvas: tuple[int, ...] = WHITE) -> Sketch:
    """The sketch in an RGB picture whose blank parts have the colour `canvas`."""
    contrast = masks.brightest(cv2.absdiff(rgb, np.array([*canvas, 0], float)))
    marked = contrast > _VISIBLE
    ink = _ink(contrast)
    broad = _broad_areas(rgb, marked)
    if max(canvas) - min(canvas) > _VIVID and (broad is not None or not marked.any()):
        return read_marks(rgb, aspect)  # a painting that leaves nothing blank: its "canvas" is paint too
    if broad is None:
        return Sketch(centre_lines(ink), aspect)

    radius = max(_BROAD * max(rgb.shape), 2)
    ground = cv2.medianBlur(rgb, int(2 * radius) | 1)
    colours = masks.spread(rgb, broad & (masks.difference(rgb, ground) <= _VISIBLE))
    area = broad | _tips(marked & ~broad & (masks.difference(rgb, colours) < _DISTINCT), broad, radius)
    lines = area & _lines_on_paint(rgb, ground, radius)
    # The soft rim of an area is no line, but a line that leaves the area must stay whole.
    lines |= masks.connected_to(ink & ~area, ~masks.grow(area, 2))

    painted = (area & (masks.chroma(colours) > _COLOURFUL)).sum() > radius**2
    # Grey is a colour among colours, and a silhouette without them.
    solid = area & (masks.brightest(colours) < _BLACK) if painted else area
    outline = solid & masks.grow(~solid, math.ceil(max(rgb.shape) / SIDE))
    return Sketch(centre_lines(lines | outline), aspect, paint=_paint(colours, area) if painted else None)


def _ink(contrast: Array) -> Array:
    """Each stroke out to half its own contrast, so that pale and dark pens are both read at their width."""
    peak = cv2.dilate(contrast, masks.square(5))
    return np.asarray((contrast > peak >> 1) & (peak > max(int(_FAINTEST_LINE * peak.max()), _VISIBLE)))


def _broad_areas(rgb: Array, marked: Array) -> Array | None:
    """The marks that are too broad for strokes of a pen, without their sharp corners."""
    side = max(marked.shape)
    radius = max(_BROAD * side, 2)
    if not cv2.erode(marked.view(np.uint8), masks.square(1.4 * radius - 1)).any():  # quicker than a disc
        return None
    depth = masks.depth(marked)
    pen = float(np.median(depth[thin(marked)]))
    colourful = np.median(masks.chroma(rgb)[marked]) > _COLOURFUL
    elongated = marked.sum() > 8 * (2 * pen) ** 2
    if elongated and pen < side * (_BROAD if colourful else _WIDEST_GREY_PEN):
        radius = max(radius, 2 * pen)  # a thick pen is broader still where its strokes cross
    core = depth > radius
    return np.asarray(marked & (masks.depth(~core) <= radius + 1)) if core.any() else None


def _tips(leftovers: Array, broad: Array, radius: float) -> Array:
    """The leftovers that are corners of an area. Those that run far from it are lines of the same colour."""
    distance = masks.depth(~broad)
    attached = masks.connected_to(leftovers, distance < 2)
    return np.asarray(attached & ~masks.connected_to(leftovers, distance > 3 * radius))


def _lines_on_paint(rgb: Array, ground: Array, radius: float) -> Array:
    """Narrow marks that are darker or lighter than both their sides. A border between colours is neither."""
    element = masks.square(2 * radius)
    darker = cv2.min(cv2.morphologyEx(rgb, cv2.MORPH_BLACKHAT, element), cv2.subtract(ground, rgb))
    lighter = cv2.min(cv2.morphologyEx(rgb, cv2.MORPH_TOPHAT, element), cv2.subtract(rgb, ground))
    strength = masks.brightest(cv2.max(darker, lighter))
    return masks.without_specks(_ink(strength) & (strength > _DISTINCT), radius)


def _paint(colours: Array, area: Array) -> Array:
    rgba = np.dstack([colours, np.full(area.shape, 255, np.uint8)]) * area[..., None]
    return cv2.resize(rgba, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST_EXACT)
