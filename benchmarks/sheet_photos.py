"""Simulated phone photos of sketches drawn on the printed sheet."""

import io
import math
import os
from collections.abc import Collection

import cv2
import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.ink.sheet import draw_sheet
from sketchfind.ink.sheet_layout import ASPECTS, Box, Layout, Paper

_PIXELS_PER_MM = 6
_PHOTO_SIZE = 2016, 1512
_PAPERS: tuple[Paper, ...] = "a4", "letter"


def photograph(
    sketch_path: str | os.PathLike[str],
    seed: int,
    ticked: Collection[str] = (),
    *,
    hidden_marker: bool = False,
) -> bytes:
    """A JPEG of a dark-on-white sketch in pencil on the sheet, on a desk, askew and partly in shadow."""
    random = np.random.default_rng(seed)
    with Image.open(sketch_path) as sketch:
        shape = min(ASPECTS, key=lambda name: abs(math.log(ASPECTS[name] * sketch.height / sketch.width)))
        layout = Layout(_PAPERS[random.integers(2)], shape)
        sheet = _fill_in(layout, np.asarray(sketch.convert("L")), ticked, random)
    if hidden_marker:
        thumb = list(layout.markers.values())[random.integers(4)].grown(3)
        cv2.fillConvexPoly(sheet, _pixels(thumb.corners), 140)
    photo = _expose(_lay_on_desk(sheet, random), random)
    jpeg = io.BytesIO()
    Image.fromarray(photo).save(jpeg, "JPEG", quality=int(random.integers(70, 93)))
    return jpeg.getvalue()


def _pixels(millimetres: Array) -> Array:
    return np.asarray(np.rint(millimetres * _PIXELS_PER_MM), np.int32)


def _fill_in(layout: Layout, sketch: Array, ticked: Collection[str], random: np.random.Generator) -> Array:
    """The grey sheet with the sketch stretched over its frame, in a pencil of uneven pressure."""
    sheet = np.array(draw_sheet(layout, _PIXELS_PER_MM))
    left, top, width, height = _pixels(np.array(layout.frame))
    pressure = random.uniform(0.45, 0.8) * (1 + 0.12 * _clouds(random, (width, height), 30))
    ink = cv2.resize(255 - sketch, (width, height))
    sheet[top : top + height, left : left + width] = (255 - ink * pressure).clip(0, 255)
    for name in ticked:
        cv2.polylines(sheet, [_pixels(_tick(layout.tick_boxes[name], random))], False, 90, 2, cv2.LINE_AA)
    return sheet


def _tick(box: Box, random: np.random.Generator) -> Array:
    shares = np.array([[0.15, 0.5], [0.4, 0.8], [1.0, 0.0]]) + random.uniform(-0.08, 0.08, (3, 2))
    return np.asarray(shares * box[2:] + box[:2])


def _lay_on_desk(sheet: Array, random: np.random.Generator) -> Array:
    """The RGB scene: any quarter turn, up to 8 degrees more, and each corner moved by up to 6%."""
    sheet = np.ascontiguousarray(np.rot90(sheet, int(random.integers(4))))
    height, width = sheet.shape
    size = _PHOTO_SIZE if width > height else _PHOTO_SIZE[::-1]
    corners = Box(0, 0, width, height).corners
    angle = np.radians(random.uniform(-8, 8))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    seen = (corners - corners.mean(axis=0) + random.uniform(-0.06, 0.06, (4, 2)) * (width, height)) @ turn
    seen *= random.uniform(0.75, 0.98) / np.abs(2 * seen / size).max()
    view = cv2.getPerspectiveTransform(corners, (seen + np.divide(size, 2)).astype(np.float32))
    grain = cv2.resize(random.normal(0, 10, (300, 12)).astype(np.float32), size)
    wood = np.float32(random.uniform(50, 200)) * np.array([1, 0.8, 0.6], np.float32)
    desk = (wood + grain[..., None]).clip(0, 255).astype(np.uint8)
    page = cv2.cvtColor(sheet, cv2.COLOR_GRAY2RGB)
    return cv2.warpPerspective(page, view, size, desk, borderMode=cv2.BORDER_TRANSPARENT)


def _expose(scene: Array, random: np.random.Generator) -> Array:
    """Uneven tinted light, a shadow that takes 25 to 55% of it, a soft lens and sensor noise."""
    size = scene.shape[1], scene.shape[0]
    shadow = (_clouds(random, size, 3) * random.uniform(4, 40)).clip(0, 1) * random.uniform(0.25, 0.55)
    light = (0.85 + 0.05 * _clouds(random, size, 2)) * (1 - shadow)
    lit = scene * light[..., None] * random.uniform(0.88, 1, 3).astype(np.float32)
    photo = cv2.GaussianBlur(lit, (0, 0), random.uniform(0.6, 1.6))
    photo += random.standard_normal(light.shape, np.float32)[..., None] * random.uniform(2, 7)
    return np.asarray(photo.clip(0, 255), np.uint8)


def _clouds(random: np.random.Generator, size: tuple[int, int], cells: int) -> Array:
    """Smooth noise with a deviation of about 1, which varies `cells` times along a side."""
    return cv2.resize(random.standard_normal((cells, cells), np.float32), size, interpolation=cv2.INTER_CUBIC)
