"""The stored thumbnail. Every feature is computed from it, so an original is read only once."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from PIL import Image

from sketchfind.media.encoding import encoded
from sketchfind.media.pictures import Picture

if TYPE_CHECKING:
    from sketchfind.arrays import Array

AREA = 400 * 400
_QUALITY = 88


Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom, from 0 to 1 of the upright picture."""


class Part(NamedTuple):
    """A piece of a picture, with a thumbnail of its own."""

    box: Box
    jpeg: bytes


class Thumbnail(NamedTuple):
    """A JPEG of about AREA pixels at most, with the fields of the `Picture` that it shows."""

    jpeg: bytes
    width: int
    height: int
    page: int | None
    time: float | None
    damage: str = ""
    text: str = ""
    parts: tuple[Part, ...] = ()


def make_thumbnail(picture: Picture) -> Thumbnail:
    """`picture` must have been read with `area=AREA`."""
    jpeg = encode_jpeg(picture.image)
    return Thumbnail(
        jpeg, picture.width, picture.height, picture.page, picture.time, picture.damage, picture.text
    )


def encode_jpeg(image: Image.Image) -> bytes:
    """The pixels alone, with none of the original's metadata."""
    return encoded(image, "JPEG", quality=_QUALITY, comment=b"")


def working_pixels(jpeg: bytes) -> "Array":
    """A thumbnail as RGB bytes, height x width x 3."""
    import cv2  # decoder processes import this module, and must start without these two
    import numpy as np

    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR_RGB))
