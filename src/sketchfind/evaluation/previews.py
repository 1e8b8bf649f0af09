"""Pictures small enough for a report to hold thousands."""

import io

import cv2
import numpy as np
from PIL import Image

from sketchfind.ink.sketch import Sketch
from sketchfind.media.encoding import encoded

SIDE = 88


def sketch_preview(sketch: Sketch) -> bytes:
    """A PNG of the lines and the paint, as the methods receive them."""
    image = Image.new("RGBA", sketch.lines.shape, "white")
    if sketch.paint is not None:
        image.alpha_composite(Image.fromarray(sketch.paint))
    thickened = cv2.dilate(sketch.lines.astype(np.uint8) * 255, np.ones((4, 4), np.uint8))
    image.paste("black", mask=Image.fromarray(thickened))
    width, height = (max(1, round(SIDE * min(side, 1))) for side in (sketch.aspect, 1 / sketch.aspect))
    small = image.convert("RGB").resize((width, height), Image.Resampling.BOX)
    return encoded(small.quantize(16), "PNG")


def picture_preview(thumbnail: bytes) -> bytes:
    """A WebP of a stored thumbnail."""
    image = Image.open(io.BytesIO(thumbnail))
    image.thumbnail((SIDE, SIDE))
    return encoded(image, "WEBP", quality=45)
