"""Seeded simulations of what people get wrong, and of old scans. Each takes and gives a Pillow image."""

import cv2
import numpy as np
from PIL import Image

from sketchfind.arrays import Array

PAGE_CANVAS = (800, 600)


def _warped(sketch: Image.Image, linear: Array, shift: Array) -> Image.Image:
    """Under `linear` about the ink's centre, then shifted; both are lessened where ink would be cut off."""
    grey = np.asarray(sketch.convert("L"))
    size = np.array(grey.shape[::-1])
    ink = np.argwhere(grey < 128)[:, ::-1]
    centre = ink.mean(axis=0)
    linear = linear * min(1, *((size - 1) / np.ptp(ink @ linear.T, axis=0).clip(1)))
    moved = (ink - centre) @ linear.T + centre
    shift = np.minimum(np.maximum(shift * size, -moved.min(axis=0)), size - 1 - moved.max(axis=0))
    matrix = np.c_[linear, centre - linear @ centre + shift]
    return Image.fromarray(cv2.warpAffine(grey, matrix, size.tolist(), borderValue=255))


def _turn(degrees: float) -> Array:
    return cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]


def shifted(sketch: Image.Image, random: np.random.Generator) -> Image.Image:
    """By up to 15% on each axis, and scaled by 0.75 to 1.25."""
    return _warped(sketch, np.eye(2) * random.uniform(0.75, 1.25), random.uniform(-0.15, 0.15, 2))


def tilted(sketch: Image.Image, random: np.random.Generator) -> Image.Image:
    """By up to 10 degrees."""
    return _warped(sketch, _turn(random.uniform(-10, 10)), np.zeros(2))


def in_a_corner(sketch: Image.Image) -> Image.Image:
    """At half its size, as far to the top left as it goes."""
    return _warped(sketch, np.eye(2) / 2, np.array([-1, -1]))


def small(sketch: Image.Image, random: np.random.Generator) -> Image.Image:
    """At 0.4 to 0.6 of its size, anywhere on the canvas and often against its edges."""
    return _warped(sketch, np.eye(2) * random.uniform(0.4, 0.6), random.uniform(-0.55, 0.55, 2))


def on_page_canvas(sketch: Image.Image, _random: np.random.Generator) -> Image.Image:
    """Unstretched, as large as fits, in the middle of the page's default canvas."""
    scale = min(PAGE_CANVAS[0] / sketch.width, PAGE_CANVAS[1] / sketch.height)
    fitted = sketch.convert("L").resize(
        (round(sketch.width * scale), round(sketch.height * scale)), Image.Resampling.BICUBIC
    )
    canvas = Image.new("L", PAGE_CANVAS, 255)
    canvas.paste(fitted, ((canvas.width - fitted.width) // 2, (canvas.height - fitted.height) // 2))
    return canvas


def redrawn(sketch: Image.Image, random: np.random.Generator) -> Image.Image:
    """As a copy by eye: up to 8% out of place, 15% in size on each axis and 8 degrees, with wandering lines."""
    linear = _turn(random.uniform(-8, 8)) @ np.diag(random.uniform(0.85, 1.15, 2))
    grey = np.asarray(_warped(sketch, linear, random.uniform(-0.08, 0.08, 2)))
    y, x = np.indices(grey.shape, np.float32)
    dx, dy = (_smooth_noise(random, 6, grey.shape) * 0.015 * max(grey.shape) for _ in range(2))
    return Image.fromarray(cv2.remap(grey, x + dx, y + dy, cv2.INTER_LINEAR, borderValue=255))


def as_scan(sketch: Image.Image, random: np.random.Generator) -> Image.Image:
    """A watermark: soft lines 10 to 30 grey levels lighter or darker than stained, grainy, laid paper."""
    ink = 1 - np.asarray(sketch.convert("L").resize((512, 512), Image.Resampling.BICUBIC), np.float32) / 255
    mark = cv2.GaussianBlur(ink, (0, 0), 1.2) * random.uniform(10, 30) * random.choice([-1, 1])
    y, x = np.indices(ink.shape)
    laid = random.uniform(2, 6) * np.sin(2 * np.pi * y / random.uniform(5, 9))
    chains = random.uniform(5, 12) * np.exp(
        -(((x + random.uniform(0, 150)) % random.uniform(120, 200) - 4) ** 2) / 8
    )
    stains = 25 * np.maximum(_smooth_noise(random, 9, ink.shape) - 0.8, 0).clip(0, 1) + 7 * _smooth_noise(
        random, 4, ink.shape
    )
    grey = random.uniform(140, 205) + mark + laid + chains - stains + random.normal(0, 4, ink.shape)
    return Image.fromarray(
        (grey[..., None] * (1.05, 1, random.uniform(0.78, 1))).clip(0, 255).astype(np.uint8)
    )


def with_blobs(sketch: Image.Image, photo: Image.Image, random: np.random.Generator) -> Image.Image:
    """Three blobs of the photo's colours under the lines, of radius 10% of the frame, at random places.

    The errors have deviations of 10% of the frame in place, 20 degrees in hue, and 15 of 100 in lightness.
    """
    side = max(sketch.size)
    radius = max(sketch.size) // 10
    pixels = np.asarray(photo.convert("RGB").resize((side, side)))
    painted = np.full((side, side, 3), 255, np.uint8)
    for centre in random.uniform(0.1, 0.9, (3, 2)) * side:
        disc = cv2.circle(np.zeros((side, side), np.uint8), centre.astype(int).tolist(), radius, (1,), -1)
        lightness, a, b = cv2.cvtColor(
            np.float32([[pixels[disc > 0].mean(axis=0) / 255]]), cv2.COLOR_RGB2LAB
        )[0, 0]
        lab = np.clip(lightness + random.normal(0, 15), 0, 100), *_turn(random.normal(0, 20)) @ (a, b)
        colour = cv2.cvtColor(np.float32([[lab]]), cv2.COLOR_LAB2RGB)[0, 0] * 255
        place = (centre + random.normal(0, 0.1 * side, 2)).clip(0, side - 1)
        cv2.circle(painted, place.astype(int).tolist(), radius, colour.tolist(), -1)
    lines = np.asarray(sketch.convert("L"))[..., None] / 255
    return Image.fromarray(
        (cv2.resize(painted, sketch.size, interpolation=cv2.INTER_NEAREST) * lines).astype(np.uint8)
    )


def _smooth_noise(random: np.random.Generator, knots: int, shape: tuple[int, ...]) -> Array:
    return cv2.resize(
        random.normal(size=(knots, knots)).astype(np.float32), shape[::-1], interpolation=cv2.INTER_CUBIC
    )
