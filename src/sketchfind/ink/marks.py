"""Sorts the marks on an even canvas into lines, solid shapes and paint."""

import math

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.ink import masks
from sketchfind.ink.sketch import SIDE, Sketch, centre_lines, squashed

WHITE = (255, 255, 255)

# Differences of 8-bit colours.
_VISIBLE = 14
_DISTINCT = 40
_COLOURFUL = 24  # chroma of paint, as against grey
_VIVID = 70  # chroma of paint, as against tinted paper
_BLACK = 70

_FAINTEST_LINE = 0.35  # of the strongest mark's contrast
_GROUND_SIDE = 300  # pixels: a wide median is slow

# Radii, as shares of the picture's long side.
_BROAD = 0.03  # an area holds a disc this large
_WIDEST_GREY_PEN = 0.06


def read_marks(rgb: Array, aspect: float, canvas: tuple[int, ...] = WHITE) -> Sketch:
    """The sketch in an RGB picture whose blank parts have the colour `canvas`."""
    contrast = masks.brightest(cv2.absdiff(rgb, np.array([*canvas, 0], float)))
    marked = contrast > _VISIBLE
    broad = _broad_areas(rgb, marked)
    if max(canvas) - min(canvas) > _VIVID and (broad is not None or not marked.any()):
        return read_marks(rgb, aspect)  # a painting that leaves nothing blank: its "canvas" is paint too
    if broad is None:
        strokes = _ink(contrast)
        tones = cv2.convertScaleAbs(
            contrast * masks.grow(strokes, 1), alpha=255 / max(int(contrast.max()), 1)
        )
        return Sketch(centre_lines(strokes), aspect, ink=squashed(tones))
    return _sketch_with_areas(rgb, contrast, broad, aspect)


def _sketch_with_areas(rgb: Array, contrast: Array, broad: Array, aspect: float) -> Sketch:
    radius = _broad_radius(rgb)
    ground = _ground(rgb)
    narrow = _narrow_marks(rgb, ground, radius)
    even = masks.brightest(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, masks.square(3))) < _DISTINCT
    plain = broad & (masks.difference(rgb, ground) <= _VISIBLE)
    # The corner of one colour in another is narrow too. But it is short, and no edge parts it from its area.
    corners = masks.connected_to(narrow, masks.connected_to(even, plain))
    corners &= ~masks.without_specks(narrow, 5 * radius)
    colours = masks.spread(rgb, plain | (broad & corners & even))
    leftovers = (contrast > _VISIBLE) & ~broad & (masks.difference(rgb, colours) < _DISTINCT)
    area = broad | _tips(leftovers, broad, radius)
    lines = area & narrow & ~corners
    # The soft rim of an area is no line, but a line that leaves the area must stay whole.
    lines |= masks.connected_to(_ink(contrast) & ~area, ~masks.grow(area, 2))

    painted = (area & (masks.chroma(colours) > _COLOURFUL)).sum() > radius**2
    # Grey is a colour among colours, and a silhouette without them.
    solid = area & (masks.brightest(colours) < _BLACK) if painted else area
    outline = solid & masks.grow(~solid, math.ceil(max(rgb.shape) / SIDE))
    return Sketch(centre_lines(lines | outline), aspect, paint=_paint(colours, area) if painted else None)


def _ink(contrast: Array) -> Array:
    faintest = max(int(_FAINTEST_LINE * contrast.max()), _VISIBLE)
    return np.asarray(masks.stroke_bodies(contrast) & (contrast > faintest))


def _broad_radius(rgb: Array) -> float:
    return max(_BROAD * max(rgb.shape), 2.0)


def _broad_areas(rgb: Array, marked: Array) -> Array | None:
    """The marks that are too broad for strokes of a pen, without their sharp corners."""
    side = max(rgb.shape)
    radius = _broad_radius(rgb)
    if not cv2.erode(marked.view(np.uint8), masks.square(1.4 * radius - 1)).any():  # quicker than a disc
        return None
    depth = masks.depth(marked)
    spine = marked & (depth >= cv2.dilate(depth, masks.square(3)) - 0.5)
    pen = float(np.median(depth[spine]))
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


def _ground(rgb: Array) -> Array:
    """The colours that remain when the lines are taken away."""
    small = masks.shrink(rgb, _GROUND_SIDE)
    median = cv2.medianBlur(small, max(int(2 * _BROAD * max(small.shape)) | 1, 5))
    return cv2.resize(median, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def _narrow_marks(rgb: Array, ground: Array, radius: float) -> Array:
    """Marks that are darker or lighter than both their sides. A border between colours is neither."""
    element = masks.square(2 * radius)
    darker = cv2.min(cv2.morphologyEx(rgb, cv2.MORPH_BLACKHAT, element), cv2.subtract(ground, rgb))
    lighter = cv2.min(cv2.morphologyEx(rgb, cv2.MORPH_TOPHAT, element), cv2.subtract(rgb, ground))
    strength = masks.brightest(cv2.max(darker, lighter))
    return masks.without_specks(_ink(strength) & (strength > _DISTINCT), radius)


def _paint(colours: Array, area: Array) -> Array:
    rgba: Array = cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA) * area[..., None]
    return cv2.resize(rgba, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST_EXACT)
