"""Cleans a photo or scan of a drawing: evens the light, and drops the desk, the grain and the ruling."""

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.ink import masks
from sketchfind.ink.ruling import find_ruling

_SURVEY_SIDE = 200  # pixels at which the page is told from the desk and from paint
_WIDEST_LINE = 0.03  # of the long side: wider darkness is a shadow or an area
_DEEPEST_SHADOW = 0.38  # of the paper's brightness
_STRONGEST_TINT = 0.25  # by which a shadow's colour can differ from the paper's
_BLACKBOARD = 40  # brightness, of 255
_FAINTEST_LINE = 16  # darkness, of 255
_GAP = 0.0045  # of the long side
_DUST = 0.008  # of the long side


def shows_paper(rgb: Array) -> bool:
    """Whether the middle of the picture is mostly of one colour, as a page is and a painting is not."""
    survey = cv2.medianBlur(masks.shrink(rgb, _SURVEY_SIDE), 7)
    is_black = np.median(masks.brightest(survey)) < _BLACKBOARD  # too dark for its tint to be measured
    return bool(is_black or _middle(_bare_paper(survey)).mean() > 0.5)


def clean_paper(rgb: Array, *, framed: bool = False) -> Array:
    """The drawing as if made on a screen: black lines and coloured areas on pure white.

    `framed` says that the picture is the canvas and nothing else: unruled paper with no desk around it.
    """
    if not framed and _is_light_on_dark(rgb):
        rgb = ~rgb
    ground = _without_lines(rgb)
    survey = masks.shrink(ground, _SURVEY_SIDE)
    bare = _bare_paper(survey)
    outside = np.zeros_like(bare) if framed else masks.connected_to(~bare, masks.rim(bare.shape, 1))
    page = _enlarge(~masks.grow(outside & ~_hull(bare), 2), rgb)
    filled = ~bare & ~outside

    darkness = _darkness(rgb, ground)
    left, top, width, height = cv2.boundingRect(page.view(np.uint8))
    if not width:
        return np.full_like(rgb, 255)
    crop = np.s_[top : top + height, left : left + width]
    ink = _ink(darkness[crop], page[crop], may_be_ruled=not framed)
    clean = cv2.cvtColor((~ink).view(np.uint8) * 255, cv2.COLOR_GRAY2RGB)
    if filled.any():
        light = cv2.resize(masks.spread(survey, ~masks.grow(~bare, 1)), rgb.shape[1::-1])
        colours = _lit_evenly(cv2.medianBlur(rgb, 3), light)
        area = _enlarge(masks.grow(filled, 1), rgb) & (masks.brightest(~colours) > 255 * _STRONGEST_TINT / 2)
        clean[area[crop]] = colours[crop][area[crop]]
    return clean


def _darkness(rgb: Array, ground: Array) -> Array:
    """By how much each pixel is darker than the paper around it (0 to 255), in its best channel."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    # One channel alone can mislead: between blue lines, yellow paper is the darker in blue.
    limit = cv2.convertScaleAbs(~_lit_evenly(grey, _without_lines(grey)), alpha=2)
    return cv2.GaussianBlur(cv2.min(masks.brightest(~_lit_evenly(rgb, ground)), limit), (3, 3), 0)


def _lit_evenly(rgb: Array, paper: Array) -> Array:
    """The picture under a light that turns the colours in `paper` white."""
    return cv2.divide(rgb, paper | 1, scale=255)  # odd, so never zero


def _is_light_on_dark(rgb: Array) -> bool:
    """Whether the marks are brighter than their surroundings, as chalk is."""
    grey = masks.shrink(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 400)
    relief = grey.astype(np.float32) - cv2.medianBlur(grey, 15)
    return bool(np.median(grey) < 128 and (relief * relief * relief).sum() > 0)


def _without_lines(rgb: Array) -> Array:
    """The picture with its lines filled in. Unlike a blur, a closing keeps the edge of a shadow sharp."""
    reach = max(round(_WIDEST_LINE * max(rgb.shape)), 3)
    # Without the padding, a strip of desk along the edge would count as a line.
    padded = cv2.copyMakeBorder(cv2.blur(rgb, (3, 3)), reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, masks.square(reach))[reach:-reach, reach:-reach]


def _bare_paper(survey: Array) -> Array:
    """Where the picture has the paper's colour, in light or in shadow."""
    middle = _middle(survey).reshape(-1, 3)
    brightness = middle.sum(axis=1)
    paper = np.median(middle[brightness >= np.percentile(brightness, 80)], axis=0)
    relative = (survey + 1.0) / (paper + 1)
    highest = relative.max(axis=2)
    lowest = relative.min(axis=2)
    return np.asarray((highest > _DEEPEST_SHADOW) & (lowest > (1 - _STRONGEST_TINT) * highest))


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


def _enlarge(mask: Array, like: Array) -> Array:
    return cv2.resize(mask.view(np.uint8), like.shape[1::-1], interpolation=cv2.INTER_NEAREST).view(bool)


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
    gap = masks.square(max(_GAP * max(ink.shape), 5 if ruling is not None else 1))
    ink = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, gap).view(bool)
    return masks.without_specks(ink, _DUST * max(ink.shape))
