"""Reads a sketch from pixels: a drawing made on a screen, a photo or scan of paper, or the printed sheet."""

import cv2
import numpy as np
from PIL import Image, ImageOps

from sketchfind.arrays import Array
from sketchfind.ink import masks
from sketchfind.ink.marks import WHITE, read_marks
from sketchfind.ink.paper import read_paper, shows_paper
from sketchfind.ink.sheet_reading import find_sheet, may_show_markers
from sketchfind.ink.sketch import Sketch

_WORKING_SIDE = 1000
_MARKER_SIDE = 1400
_SAMPLES = 48  # a side
_NEARLY_WHITE = 250
_SHADING = 12  # the largest step between neighbouring samples that is light or grain, and not a mark


def read_pixels(rgb: Array) -> Sketch:
    """The sketch in an RGB picture of any origin."""
    digital = _is_digital(_sample(rgb))
    if not digital or may_show_markers(rgb):
        reduced = masks.shrink(rgb, _MARKER_SIDE)
        if sheet := find_sheet(reduced):
            return sheet.read()
        if not digital and shows_paper(reduced):
            return read_paper(masks.shrink(reduced, _WORKING_SIDE))
    return read_digital(rgb)


def read_digital(rgb: Array) -> Sketch:
    """The sketch in an RGB picture that is known to have no shadows, grain or ruling."""
    aspect = rgb.shape[1] / rgb.shape[0]
    canvas = _canvas_colour(_sample(rgb))
    shrinkage = max(rgb.shape) / _WORKING_SIDE
    if shrinkage > 1.5:  # hairlines would fade
        thicken = cv2.erode if max(canvas) >= 128 else cv2.dilate
        rgb = thicken(rgb, masks.square(shrinkage + 0.5))
    return read_marks(masks.shrink(rgb, _WORKING_SIDE), aspect, canvas)


def white_strokes_darkened(image: Image.Image) -> Image.Image | None:
    """If the picture is of white strokes on transparency, which a white page would hide: those in black."""
    if not image.has_transparency_data:
        return None
    rgba = np.array(ImageOps.exif_transpose(image).convert("RGBA"))
    opaque = rgba[..., 3] > rgba[..., 3].max() // 2
    white = masks.brightest(~rgba[..., :3]) < 55
    # White within dark outlines is a filling, and white over most of the canvas is a page.
    rim = opaque & masks.grow(~opaque, 1)
    if opaque.mean() > 0.5 or (white & rim).sum() <= rim.sum() / 2:
        return None
    rgba[white, :3] = 0
    return Image.fromarray(rgba)


def _sample(rgb: Array) -> Array:
    return cv2.resize(rgb, (_SAMPLES, _SAMPLES), interpolation=cv2.INTER_NEAREST_EXACT)


def _is_white(sample: Array) -> Array:
    return np.asarray(masks.darkest(sample) >= _NEARLY_WHITE)


def _is_digital(sample: Array) -> bool:
    """Whether most of the picture is exactly even, as lit paper never is."""
    steps = masks.brightest(cv2.morphologyEx(sample, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)))
    even = (steps == 0).sum()
    shaded = ((steps > 0) & (steps <= _SHADING)).sum()
    return bool(even >= 2 * shaded or _is_white(sample).mean() > 0.6)


def _canvas_colour(sample: Array) -> tuple[int, ...]:
    """White if much of the rim is white, else the rim's commonest colour."""
    rim = masks.rim(sample.shape[:2], 4)
    if _is_white(sample)[rim].mean() > 0.25:
        return WHITE
    colours, counts = np.unique(sample[rim], axis=0, return_counts=True)
    return tuple(colours[counts.argmax()].tolist())
