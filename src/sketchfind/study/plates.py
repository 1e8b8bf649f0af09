"""Generates the colour-vision screening: numbers in dots, which differ from the ground for one kind of cone."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sketchfind.arrays import Array
from sketchfind.media.encoding import encoded
from sketchfind.study.records import Plate

CONES = (0, 1, 2, 0, 1, 2)
"""The cone that each plate needs: long, medium or short. Lacking one costs two plates."""
PASS_MARK = 5

# Linear RGB to cone responses (Viénot, Brettel and Mollon, 1999).
RGB_TO_CONES = np.array(
    [[17.8824, 43.5161, 4.11935], [3.45565, 27.1554, 3.86714], [0.0299566, 0.184309, 1.46709]]
)

_SIDE, _OVERSAMPLING, _DOTS = 480, 2, 2600
_MEAN_COLOURS = np.array([[0.42, 0.38, 0.16], [0.42, 0.38, 0.16], [0.45, 0.45, 0.42]])
_CONTRAST = 0.3
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def make_plates(random: np.random.Generator) -> list[Plate]:
    # No 1 or 7, which are easily taken for each other.
    numbers = random.choice(
        [a + b for a, b in permutations("2345689", 2)], len(CONES), replace=False
    ).tolist()
    return [
        Plate(digits, draw_plate(digits, cone, random)) for digits, cone in zip(numbers, CONES, strict=True)
    ]


def count_read(plates: Sequence[Plate], readings: Sequence[str]) -> int:
    return sum(plate.digits == "".join(text.split()) for plate, text in zip(plates, readings, strict=True))


def passed(plates_read: int | None) -> bool | None:
    return None if plates_read is None else plates_read >= PASS_MARK


def draw_plate(digits: str, cone: int, random: np.random.Generator) -> bytes:
    side = _SIDE * _OVERSAMPLING
    steps = np.arange(_DOTS)
    reach, angles = 0.48 * side, steps * _GOLDEN_ANGLE + random.uniform(0, 2 * np.pi)
    centres = (
        side / 2 + reach * np.sqrt((steps + 0.5) / _DOTS)[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    )
    radii = reach / np.sqrt(_DOTS) * random.uniform(0.62, 0.9, _DOTS)
    in_figure = _figure(digits, side)[centres[:, 1].astype(int), centres[:, 0].astype(int)]
    image = Image.new("RGB", (side, side), "white")
    pen = ImageDraw.Draw(image)
    for centre, radius, colour in zip(centres, radii, _colours(in_figure, cone, random), strict=True):
        pen.circle(tuple(centre), radius, tuple(colour))
    return encoded(image.reduce(_OVERSAMPLING), "PNG")


def _figure(digits: str, side: int) -> Array:
    mask = Image.new("L", (side, side))
    font = ImageFont.load_default(0.64 * side)
    for digit, x in zip(digits, (0.31 * side, 0.69 * side), strict=True):
        ImageDraw.Draw(mask).text((x, side / 2), digit, 255, font, anchor="mm", stroke_width=side // 150)
    return np.asarray(mask) > 127


def _colours(in_figure: Array, cone: int, random: np.random.Generator) -> Array:
    """Each dot has a brightness of its own, so that only colour shows the figure."""
    direction = np.linalg.inv(RGB_TO_CONES)[:, cone]
    shift = _CONTRAST * direction / direction[np.abs(direction).argmax()]
    linear = _MEAN_COLOURS[cone] + np.where(in_figure, 1, -1)[:, None] * shift
    linear *= random.uniform(0.55, 1.25, (len(linear), 1))
    return np.asarray(np.rint(255 * (1.055 * linear ** (1 / 2.4) - 0.055)), int)
