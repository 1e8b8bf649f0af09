"""Finds what is coloured in on paper, and its colours without the light and shadow that fell on it.

Pictures here are float RGB, divided by the paper's own colour. A shadow scales all three channels alike, so only
colour changes their ratios.
"""

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.ink import masks

# Saturations, from 0 to 1.
STRONGEST_TINT = 0.25  # by which a shadow's colour can differ from the paper's
_PALEST_COLOUR = 0.09  # beyond the tint of the shadows
_STROKE_TINT = 0.08  # by which a stroke of shading, blurred by the lens, exceeds the paper beside it
_DARK = 0.24  # brightness below which the ratios of the channels are mostly noise

# Shares of the picture's long side.
_GRAIN = 0.01  # of a crayon
_WIDEST_GAP = 0.025  # between strokes of shading
_NARROWEST_SOLID = 0.03  # anything narrower is a line in a coloured pen
_NARROWEST_SHADING = 0.07  # about four strokes

_PARALLEL = 0.6  # the coherence of the gradients' directions in shading, from 0 to 1
_DENSE = 0.6  # the share of the paper that shading in any direction covers
_NEW_COLOUR = 0.06  # the step in the channels' ratios that parts one patch from the next
_MOST_PATCHES = 50


def shadow_tint(picture: Array, blank: Array) -> float:
    """The saturation that light alone may cause. Shadows come in from the edge, so a blank margin shows theirs."""
    tints = _saturation(cv2.blur(picture, (9, 9)))[blank]
    return min(float(np.percentile(tints, 95)) + _PALEST_COLOUR, STRONGEST_TINT)


def coloured_areas(picture: Array, palest: float) -> Array:
    """Where colour of more than the `palest` saturation covers the paper, evenly or in strokes side by side."""
    side = max(picture.shape)
    tint = _saturation(cv2.blur(picture, (3, 3)))
    tinted = cv2.medianBlur(tint, 5) > palest
    relief = cv2.morphologyEx(tint, cv2.MORPH_TOPHAT, masks.square(_WIDEST_GAP * side))
    noise = 2 * np.percentile(relief[::7, ::7], 30)
    strokes = tinted | (relief > _STROKE_TINT + noise)
    strokes &= (
        tint > cv2.dilate(tint, masks.square(7)) / 2
    )  # without the halo that JPEG gives a coloured line
    if not strokes.any():
        return np.asarray(strokes)
    covered = masks.local_mean(tinted & strokes, _GRAIN * side) > 0.5
    area = masks.opened(covered, _NARROWEST_SOLID * side) | _shading(strokes, tint)
    # A blot in a drawing in a coloured pen is the lesser part of its stroke.
    count, marks = cv2.connectedComponents((area | strokes).view(np.uint8))
    area &= (2 * np.bincount(marks[area], minlength=count) > np.bincount(marks.ravel()))[marks]
    corners = masks.opened(tinted, _GRAIN * side) & masks.grow(area, round(_NARROWEST_SHADING * side))
    return masks.connected_to(area | corners, area)


def paint_of(picture: Array, coloured: Array, ink: Array, survey: Array, bare: Array) -> Array:
    """RGBA bytes: the coloured areas as under an even white light.

    `survey` is the picture reduced and without its lines, and `bare` is where that shows the paper.
    """
    # Shading counts by its strokes, and not by the paper that shows between them.
    weight = (_saturation(picture) ** 2 + 1e-3) * (coloured & ~ink)
    weighted = np.dstack([picture * weight[..., None], weight])
    sums = cv2.blur(cv2.resize(weighted, bare.shape[::-1], interpolation=cv2.INTER_AREA), (5, 5))
    area = ~masks.grow(~(masks.resized(coloured, bare) & (sums[..., 3] > 1e-4)), 1)
    bare = ~masks.grow(~bare, 1)
    light = masks.spread(survey, bare).clip(0.01) if bare.any() else 1
    colours = _without_shadows(sums[..., :3] / np.maximum(sums[..., 3:], 1e-9) / light, area, bare)
    rgba = cv2.cvtColor(cv2.resize(colours, coloured.shape[::-1]), cv2.COLOR_RGB2RGBA)
    return np.asarray(rgba * coloured[..., None])


def _saturation(picture: Array) -> Array:
    return np.asarray(masks.chroma(picture) / np.maximum(masks.brightest(picture), _DARK))


def _shading(strokes: Array, tint: Array) -> Array:
    """Broad stretches of strokes that are parallel or dense, as the details of a drawing are not."""
    gap, window = _WIDEST_GAP * max(tint.shape), _NARROWEST_SHADING * max(tint.shape)
    crowded = masks.opened(masks.closed(strokes, gap), 1.5 * gap)
    broad = masks.opened(crowded, window)
    if not broad.any():
        return broad
    regular = (_coherence(tint, window) > _PARALLEL) | (masks.local_mean(strokes, window) > _DENSE)
    return np.asarray(crowded & masks.grow(masks.opened(broad & regular, window / 2), round(window)))


def _coherence(values: Array, window: float) -> Array:
    """From the structure tensor: 1 where all edges nearby are parallel, and 0 where they run every way."""
    across, down = cv2.Sobel(values, -1, 1, 0), cv2.Sobel(values, -1, 0, 1)
    xx, yy, xy = (masks.local_mean(each, window) for each in (across * across, down * down, across * down))
    return np.asarray(np.hypot(xx - yy, 2 * xy) / (xx + yy + 1e-6))


def _without_shadows(colours: Array, area: Array, bare: Array) -> Array:
    """The light is known only on bare paper, so each patch of one hue takes the brightness that it has beside that."""
    brightness = np.maximum(masks.brightest(colours), 0.01)
    hues = colours / brightness[..., None]
    steps = cv2.morphologyEx(cv2.medianBlur(hues, 5), cv2.MORPH_GRADIENT, masks.square(3))
    even = area & (masks.brightest(steps) < _NEW_COLOUR)
    _, patches, stats, _ = cv2.connectedComponentsWithStats(even.view(np.uint8))
    distance = masks.depth(~bare)
    for patch in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA])[:_MOST_PATCHES]:
        inside = patches == patch
        nearest = inside & (distance <= np.percentile(distance[inside], 25))
        brightness[inside] = np.median(brightness[nearest])
    known = masks.opened(even, 3) | (area & ~masks.grow(even, 4))  # the borders between patches are mixtures
    return np.asarray((255 * masks.spread(hues * brightness[..., None], known)).clip(0, 255), np.uint8)
