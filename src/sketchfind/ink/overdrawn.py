"""Finds pen and pencil lines that are drawn over colour. Pictures are as in `colouring`."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sketchfind.arrays import Array
from sketchfind.ink import masks
from sketchfind.ink.light import lit_evenly, without_lines

_PAPER = 160  # as a byte, with room above it for the chroma that is added back
_MOST_UNMIXING = 3  # darker colours would need more, which only amplifies noise
_FAINTEST_CHROMA = 0.025
_NOISE = 2e-4  # the chroma's variance within an even colour
_COMMON = 0.2  # the share of a window that shading covers, and a line does not

# Shares of the picture's long side.
_WINDOW = 0.05  # a few strokes of shading
_FRINGE = 0.015  # the ragged ends of shading reach this far to either side of an area's edge
_SHORTEST_FIRM = 0.013
_SHORTEST_LONE = 0.06  # a shorter mark on colour is grain, unless it is a detail beside a longer line

# Darknesses, of 255. These, and the percentiles below, were chosen on simulated sheets of the tuning sketches.
_FIRM = 22
_COLOURED_STROKE = 25
_GAIN = 1.3  # makes up for the blur and for the texture taken off, so that lines match those on bare paper


def darkness_with_colour(picture: Array, coloured: Array, on_paper: Array) -> Array:
    """`on_paper`, the darkness of each pixel against bare paper, corrected on and around the colour."""
    side = max(picture.shape)
    smooth = cv2.convertScaleAbs(cv2.GaussianBlur(picture, (0, 0), 0.8), alpha=_PAPER)
    ground = without_lines(smooth)
    level = masks.brightest(ground)
    unmixed, in_hue = _without_colour(picture)
    grey = cv2.convertScaleAbs(unmixed, alpha=_PAPER)
    # Where two colours meet, their mixture is greyer than both. A line is also darker in some channel.
    in_a_channel = lit_evenly(masks.brightest(cv2.subtract(ground, smooth)), level)
    darkness = cv2.min(~lit_evenly(grey, without_lines(grey)), in_a_channel)
    texture = _texture(darkness)

    fringe = round(_FRINGE * side)
    ridges = cv2.morphologyEx(masks.chroma(smooth), cv2.MORPH_TOPHAT, masks.square(fringe + 3))
    darkness[in_hue & masks.grow(~coloured, fringe) & (lit_evenly(ridges, level) > _COLOURED_STROKE)] = 0
    firm = masks.without_specks(darkness > _GAIN * texture + _FIRM, _SHORTEST_FIRM * side)
    over_colour = cv2.convertScaleAbs(cv2.subtract(darkness, texture) * masks.grow(firm, 1), alpha=_GAIN)
    return np.where(masks.grow(coloured, fringe), over_colour, on_paper)


def without_grain(ink: Array, coloured: Array) -> Array:
    """The ink less the short, lone marks that a crayon or the edge of a shaded area leaves."""
    reach = round(_SHORTEST_LONE * max(ink.shape))
    lines = masks.without_specks(ink, reach)
    on_paper = masks.without_specks(ink, reach / 3) & ~masks.grow(coloured, reach // 2)
    return masks.connected_to(ink, masks.grow(lines, reach // 2) | on_paper)


def _without_colour(picture: Array) -> tuple[Array, Array]:
    """Brightness in which the lines show, but not the grain or the strokes of the colour under them; and where a
    pixel has the hue of that colour.

    Where colour covers more, the brightest channel falls as the chroma rises. A local regression finds how much of
    the chroma to add back, for each hue apart. A hue that is rare nearby is a coloured pen's, and gets none.
    """
    smooth = cv2.GaussianBlur(picture, (0, 0), 1)  # a JPEG's chroma is less sharp than its brightness
    highest, chroma = masks.brightest(smooth), masks.chroma(smooth)
    window = _WINDOW * max(picture.shape)
    light, colour = (each - masks.local_mean(each, window / 2) for each in (highest, chroma))
    covariance, variance = light * colour, colour * colour
    hues = cv2.cvtColor(smooth, cv2.COLOR_RGB2HSV)[..., 0]
    slopes, common = np.zeros_like(chroma), np.zeros(chroma.shape, bool)
    for hue in range(0, 360, 60):
        away = 180 - np.abs(np.abs(hues - hue) - 180)
        near = away < 55  # wider than the hues that it serves, so that orange is not split in two
        share = masks.local_mean(near & (chroma > _FAINTEST_CHROMA), window)
        slope = -masks.local_mean(covariance * near, window) / (
            masks.local_mean(variance * near, window) + _NOISE
        )
        own = (away <= 30) & (share > _COMMON)
        slopes[own] = slope[own]
        common |= own
    return highest + slopes.clip(0, _MOST_UNMIXING) * chroma, common


def _texture(darkness: Array) -> Array:
    """The darkness that the colour itself reaches around each pixel."""
    peaks = cv2.dilate(darkness, masks.square(5))[::8, ::8]
    # A low percentile, because lines may fill most of the window. The dilation carries it to the area's edge.
    usual = np.percentile(sliding_window_view(np.pad(peaks, 5, "symmetric"), (11, 11)), 20, axis=(2, 3))
    return cv2.resize(cv2.dilate(usual.astype(np.uint8), masks.square(7)), darkness.shape[::-1])
