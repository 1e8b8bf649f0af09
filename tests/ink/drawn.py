"""Drawings made in code, and a comparison of lines that allows for rounding."""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw

from sketchfind.ink.drawing import Drawing, Stroke
from sketchfind.ink.masks import grow

WALLS = [(200, 280), (200, 500), (600, 500), (600, 280)]
ROOF = [(200, 280), (400, 100), (600, 280), (200, 280)]
GROUND = [(0, 560), (800, 560)]
HOUSE = [WALLS, ROOF, GROUND]


def canvas(colour="white", mode="RGB", zoom=1):
    return Image.new(mode, (800 * zoom, 600 * zoom), colour)


def draw(image, pen="black", width=4, paths=HOUSE):
    zoom = image.width / 800
    for path in paths:
        ImageDraw.Draw(image).line([(x * zoom, y * zoom) for x, y in path], pen, width, joint="curve")
    return image


def lines_of(paths=HOUSE, width=800, height=600):
    strokes = [Stroke(points=[list(point) for point in path]) for path in paths]
    return Drawing(width=width, height=height, strokes=strokes).to_sketch().lines


def encode(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def photographed(image, noise=4):
    """A JPEG under falling light, with a hard shadow over one corner."""
    y, x = np.mgrid[: image.height, : image.width]
    light = (0.9 - 0.3 * x / image.width) * np.where(x + y > image.width, 0.65, 1)
    photo = cv2.GaussianBlur(np.asarray(image) * light[..., None], (0, 0), 0.8)
    photo += np.random.default_rng(0).normal(0, noise, photo.shape)
    return encode(Image.fromarray(photo.clip(0, 255).astype(np.uint8)), "JPEG", quality=85)


def likeness(lines, expected, within=2):
    """The lesser of two shares: the lines that lie near the expected ones, and the reverse."""
    return min(grow(expected, within)[lines].mean(), grow(lines, within)[expected].mean())
