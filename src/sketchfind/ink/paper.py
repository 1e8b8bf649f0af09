"""Reads a photo or scan of a drawing: evens the light, and drops the desk, the grain and the ruling."""

from dataclasses import replace

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.ink import masks
from sketchfind.ink.colouring import STRONGEST_TINT, coloured_areas, paint_of, shadow_tint
from sketchfind.ink.light import lit_evenly, without_lines
from sketchfind.ink.marks import read_marks
from sketchfind.ink.overdrawn import darkness_with_colour, without_grain
from sketchfind.ink.ruling import find_ruling
from sketchfind.ink.sketch import SIDE, Sketch

_SURVEY_SIDE = 200  # pixels at which the page is told from the desk and from paint
_DEEPEST_SHADOW = 0.38  # of the paper's brightness
_SCREEN_WHITE = 250  # no photo of paper is this bright
_BLACKBOARD = 40  # brightness, of 255
_FAINTEST_LINE = 16  # darkness, of 255
_LEAST_WHITE_PAPER = 0.12  # of the picture: enough to tell a page that is mostly coloured in from a painting
_BLEED = 3  # pixels by which the lens and JPEG spread a colour
_GAP = 0.0045  # of the long side
_DUST = 0.008  # of the long side


def shows_paper(rgb: Array) -> bool:
    """Whether the middle is mostly of one colour or much is white, as on a page and not in a painting."""
    survey = cv2.medianBlur(masks.shrink(rgb, _SURVEY_SIDE), 7)
    if np.median(masks.brightest(survey)) < _BLACKBOARD:  # too dark for its tint to be measured
        return True
    paper = _paper_colour(_middle(survey))
    bare = _bare_paper(survey, paper)
    is_white = (1 - STRONGEST_TINT) * paper.max() < paper.min() < _SCREEN_WHITE
    return bool(_middle(bare).mean() > 0.5 or (is_white and bare.mean() > _LEAST_WHITE_PAPER))


def read_paper(rgb: Array, *, margin: int = 0) -> Sketch:
    """The lines, solid shapes and colours on a page.

    A `margin` says that the picture is a canvas with that many pixels of bare, unruled paper around it.
    """
    if not margin and _is_light_on_dark(rgb):
        rgb = ~rgb
    ground = without_lines(rgb)
    survey = masks.shrink(ground, _SURVEY_SIDE)
    frame = ~masks.rim(rgb.shape[:2], margin) if margin else None
    paper = _paper_colour(_middle(survey) if frame is None else survey[~masks.resized(frame, survey)])
    bare = _bare_paper(survey, paper)
    outside = masks.connected_to(~bare, masks.rim(bare.shape, 1))  # the desk, or a deep shadow
    page = masks.resized(~masks.grow(outside & ~_hull(bare), 2), rgb) if frame is None else frame
    left, top, width, height = cv2.boundingRect(page.view(np.uint8))
    if not width:
        return read_marks(np.full_like(rgb, 255), 1)
    crop = np.s_[top : top + height, left : left + width]

    balanced = rgb / np.float32(paper + 1)
    palest = shadow_tint(balanced, ~page) if margin else STRONGEST_TINT
    coloured = coloured_areas(np.where(page[..., None], balanced, np.float32(1)), palest)
    colourless = ~masks.resized(masks.grow(coloured, _BLEED), survey)
    darkness = _darkness(rgb, ground)
    if coloured.any():
        darkness = darkness_with_colour(balanced, coloured, darkness)
    ink = np.zeros_like(page)
    ink[crop] = _ink(darkness[crop], page[crop], may_be_ruled=not margin)
    dark = ~bare & ~outside & colourless & (masks.brightest(survey) < _DEEPEST_SHADOW * paper.max())
    solid = _solid_shapes(rgb, survey, dark, bare)
    if not coloured.any():
        return _sketch_of((ink | solid)[crop])
    paint = paint_of(
        balanced, coloured, masks.grow(ink, 2), survey / np.float32(paper + 1), bare & colourless
    )
    paint[solid] = 0, 0, 0, 255  # black is a colour among colours
    return _sketch_of((without_grain(ink, coloured) | solid)[crop], paint[crop])


def _sketch_of(ink: Array, paint: Array | None = None) -> Sketch:
    aspect = ink.shape[1] / ink.shape[0]
    black_on_white = cv2.cvtColor((~ink).view(np.uint8) * 255, cv2.COLOR_GRAY2RGB)
    if paint is None:
        return read_marks(black_on_white, aspect)
    paint = cv2.resize(paint, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST_EXACT)
    if not ink.any():
        return Sketch(np.zeros((SIDE, SIDE), bool), aspect, paint=paint)
    return replace(read_marks(black_on_white, aspect), paint=paint)


def _solid_shapes(rgb: Array, survey: Array, dark: Array, bare: Array) -> Array:
    """The shapes that are filled in black, with the sharp edges that `dark`, in the survey, lacks."""
    near = masks.resized(masks.grow(dark, 1), rgb)
    if not dark.any():
        return near
    light = cv2.resize(masks.spread(survey, ~masks.grow(~bare, 1)), rgb.shape[1::-1])
    return np.asarray(near & (masks.brightest(lit_evenly(cv2.medianBlur(rgb, 3), light)) < 128))


def _darkness(rgb: Array, ground: Array) -> Array:
    """By how much each pixel is darker than the paper around it (0 to 255), in its best channel."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    # One channel alone can mislead: between blue lines, yellow paper is the darker in blue.
    limit = cv2.convertScaleAbs(~lit_evenly(grey, without_lines(grey)), alpha=2)
    return cv2.GaussianBlur(cv2.min(masks.brightest(~lit_evenly(rgb, ground)), limit), (3, 3), 0)


def _is_light_on_dark(rgb: Array) -> bool:
    """Whether the marks are brighter than their surroundings, as chalk is."""
    grey = masks.shrink(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 400)
    ground = cv2.medianBlur(grey, 15)
    relief = grey.astype(np.float32) - ground
    is_dark = (
        np.median(grey) < 128 and np.percentile(_middle(ground), 95) < 150
    )  # no bare paper among colours
    return bool(is_dark and (relief * relief * relief).sum() > 0)


def _paper_colour(rgb: Array) -> Array:
    """The colour of the lightest pixels, by their darkest channel, so that yellow does not pass for paper."""
    pixels = rgb.reshape(-1, 3)
    lightness = pixels.min(axis=1)
    return np.asarray(np.median(pixels[lightness >= np.percentile(lightness, 80)], axis=0))


def _bare_paper(survey: Array, paper: Array) -> Array:
    """Where the picture has the paper's colour, in light or in shadow."""
    relative = (survey + 1.0) / (paper + 1)
    highest = relative.max(axis=2)
    lowest = relative.min(axis=2)
    return np.asarray((highest > _DEEPEST_SHADOW) & (lowest > (1 - STRONGEST_TINT) * highest))


def _middle(picture: Array) -> Array:
    height, width = picture.shape[:2]
    return picture[height // 8 : height - height // 8, width // 8 : width - width // 8]


def _hull(bare: Array) -> Array:
    """The page: the convex outline of the largest stretch of paper."""
    hull = np.zeros(bare.shape, np.uint8)
    outlines, _ = cv2.findContours(bare.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if outlines:
        cv2.fillConvexPoly(hull, cv2.convexHull(max(outlines, key=cv2.contourArea)), 1)
    return hull.view(bool)


def _ink(darkness: Array, page: Array, *, may_be_ruled: bool) -> Array:
    low, typical = np.percentile(darkness[page][::7], [16, 50])
    grain = max(float(typical - low), 1)
    darkness = (darkness - np.minimum(darkness, int(typical))) * page
    ruling = find_ruling(darkness, page, grain) if may_be_ruled else None
    if ruling is not None:
        darkness = darkness * (darkness > ruling)

    floor = max(4 * grain, _FAINTEST_LINE)
    strokes = (darkness > floor) & masks.stroke_bodies(darkness)
    if not strokes.any():
        return np.asarray(strokes)
    # A faint stretch counts if it continues a firm one. Alone it is a smudge, or shows through the page.
    firm = max(1.5 * floor, 0.35 * float(np.percentile(darkness[strokes], 90)))
    ink = masks.connected_to(strokes, darkness > firm)
    # Mend the gaps that grain and rules leave in a stroke, which thinning would turn into loops and breaks.
    ink = masks.closed(ink, max(_GAP * max(ink.shape), 5 if ruling is not None else 1))
    return masks.without_specks(ink, _DUST * max(ink.shape))
