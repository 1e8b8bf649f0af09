"""Pictures small enough for a report to hold thousands."""

import io

import cv2
import numpy as np
from PIL import Image

from sketchfind.ink.sketch import SIDE as SKETCH_SIDE
from sketchfind.ink.sketch import Sketch
from sketchfind.media.encoding import encoded
from sketchfind.query.parts import Query

SIDE = 88
_QUALITY = 45
_LABEL_COLOUR = (0, 114, 178, 255)


def query_preview(query: Query) -> bytes | None:
    """A WebP of its sketch, or else of its first example."""
    if query.sketch:
        return encoded(_sketch_picture(query.sketch).quantize(16), "WEBP", lossless=True)
    return _shrunk(Image.fromarray(query.example.frames[0].pixels)) if query.example else None


def picture_preview(thumbnail: bytes) -> bytes:
    """A WebP of a stored thumbnail."""
    return _shrunk(Image.open(io.BytesIO(thumbnail)))


def _shrunk(image: Image.Image) -> bytes:
    image.thumbnail((SIDE, SIDE))
    return encoded(image, "WEBP", quality=_QUALITY)


def _sketch_picture(sketch: Sketch) -> Image.Image:
    """The paint, the lines and the labels' boxes, as the methods receive them."""
    marks = np.zeros((SKETCH_SIDE, SKETCH_SIDE, 4), np.uint8) if sketch.paint is None else sketch.paint.copy()
    marks[cv2.dilate(sketch.lines.view(np.uint8), np.ones((4, 4), np.uint8)) > 0] = 0, 0, 0, 255
    for label in sketch.labels:
        left, top, right, bottom = (round(edge * (SKETCH_SIDE - 1)) for edge in label.box)
        cv2.rectangle(marks, (left, top), (right, bottom), _LABEL_COLOUR, 5)
    image = Image.alpha_composite(Image.new("RGBA", marks.shape[:2], "white"), Image.fromarray(marks))
    width, height = (max(1, round(SIDE * min(side, 1))) for side in (sketch.aspect, 1 / sketch.aspect))
    return image.convert("RGB").resize((width, height), Image.Resampling.BOX)
