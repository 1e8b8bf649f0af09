"""Seeded pictures of coloured shapes, each with the sketch that a careful user would draw of it."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from sketchfind.ink.drawing import Drawing, Stroke

WIDTH, HEIGHT = 480, 360


def shapes(seed):
    """Four closed polygons, one a quadrant, in a frame from 0 to 1."""
    random = np.random.default_rng(seed)
    for corner in (0.28, 0.28), (0.72, 0.28), (0.28, 0.72), (0.72, 0.72):
        count = random.integers(3, 7)
        angles = (
            (np.arange(count) + random.uniform(-0.3, 0.3, count) + random.uniform(0, 6)) * 2 * np.pi / count
        )
        reach = random.uniform(0.07, 0.19, (count, 1))
        points = corner + random.uniform(-0.06, 0.06, 2) + reach * np.c_[np.cos(angles), np.sin(angles)]
        yield np.vstack([points, points[:1]])


def colours(seed):
    return [tuple(each) for each in np.random.default_rng(seed + 10**6).integers(0, 150, (4, 3)).tolist()]


def photo(seed, change=lambda points: points, size=(WIDTH, HEIGHT)):
    image = Image.new("RGB", size, (235, 230, 220))
    for points, colour in zip(shapes(seed), colours(seed), strict=True):
        ImageDraw.Draw(image).polygon((change(points) * size).ravel().tolist(), colour)
    return image


def drawing(seed, change=lambda points: points, extra=(), parts=slice(None)):
    strokes = [
        Stroke(points=(change(points) * (WIDTH, HEIGHT)).tolist()) for points in list(shapes(seed))[parts]
    ]
    return Drawing(width=WIDTH, height=HEIGHT, strokes=[*strokes, *extra])


def sketch_image(seed):
    image = Image.new("L", (WIDTH, HEIGHT), 255)
    for points in shapes(seed):
        ImageDraw.Draw(image).line((points * (WIDTH, HEIGHT)).ravel().tolist(), 0, 4)
    return image


def write_photos(folder, seeds):
    """As `007.jpg` and so on."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        photo(seed).save(Path(folder) / f"{seed:03d}.jpg", quality=92)
    return Path(folder)


def seeds_of(hits):
    return [int(hit.path.stem) for hit in hits]
