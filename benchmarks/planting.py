"""Seeded simulations of an archive: a drawing on a real page, and a watermark in a sheet of laid paper."""

import cv2
import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.media.thumbnails import Box


def planted(
    page: Image.Image, sketch: Image.Image, share: float, random: np.random.Generator
) -> tuple[Image.Image, Box]:
    """The sketch's canvas at that share of the page's width, anywhere, over whatever is there. With its ink's box."""
    grey = np.array(page.convert("L"))
    ink, box = _placed(sketch, round(share * page.width), grey.shape, random)
    return Image.fromarray((grey * (1 - ink)).astype(np.uint8)), box


def watermarked(sketch: Image.Image, share: float, random: np.random.Generator) -> tuple[Image.Image, Box]:
    """Against the light, or a negative of that, on a white mount: a wire line no stronger than the grain, among laid
    lines, chain lines and handwriting. The sketch's canvas takes that share of the sheet's width.
    """
    shape = (1200, 900) if share < 0.5 else (700, 700)
    y, x = np.indices(shape, np.float32)

    def noise(width: float) -> Array:
        values = cv2.GaussianBlur(random.normal(size=shape).astype(np.float32), (0, 0), width)
        return np.asarray(values / values.std())

    ink, (left, top, right, bottom) = _placed(sketch, round(share * shape[1]), shape, random)
    wire = cv2.GaussianBlur(cv2.dilate(ink, np.ones((2, 2))), (0, 0), 1.1)
    wire *= random.uniform(6, 14) / np.percentile(wire[ink > 0.3], 70) * (1 + 0.3 * noise(12))
    laid = random.uniform(2, 8) * np.sin(2 * np.pi * (y + 0.01 * x + noise(20)) / random.uniform(4, 7))
    chains = random.uniform(5, 12) * np.exp(-(((x + random.uniform(0, 130) + noise(20)) % 130 - 6) ** 2) / 8)
    writing = np.zeros(shape, np.uint8)
    for line in range(random.integers(0, shape[0] // 45)):
        words = "".join(random.choice(list("abcdefghiklmnorstuz   "), 50))
        cv2.putText(
            writing, words, (30, 45 * line + 50), cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, 1.1, (255,), 1, cv2.LINE_AA
        )
    grey = random.uniform(110, 190) + wire + laid + chains + 5 * noise(0.7) + 3 * noise(2.5) + 4 * noise(15)
    grey -= writing * random.uniform(0.05, 0.3)
    mounted = np.pad((255 - grey if random.random() < 0.5 else grey).clip(0, 235), 60, constant_values=255)
    height, width = mounted.shape
    box = (
        (left * shape[1] + 60) / width,
        (top * shape[0] + 60) / height,
        (right * shape[1] + 60) / width,
        (bottom * shape[0] + 60) / height,
    )
    return Image.fromarray(mounted.astype(np.uint8)), box


def _placed(
    sketch: Image.Image, side: int, shape: tuple[int, ...], random: np.random.Generator
) -> tuple[Array, Box]:
    top, left = (random.integers(0, limit - side + 1) for limit in shape)
    ink = np.zeros(shape, np.float32)
    ink[top : top + side, left : left + side] = 1 - np.asarray(sketch.convert("L").resize((side, side))) / 255
    x, y, width, height = cv2.boundingRect((ink > 0.25).astype(np.uint8))
    return ink, (x / shape[1], y / shape[0], (x + width) / shape[1], (y + height) / shape[0])
