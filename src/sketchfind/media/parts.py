"""Parts of a picture, cut from the original's pixels, for roots that are indexed in detail."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from PIL import Image

from sketchfind.media.pictures import read_pictures
from sketchfind.media.srgb import size_within
from sketchfind.media.thumbnails import AREA, Box, Part, Thumbnail, encode_jpeg, make_thumbnail

DETAIL_AREA = 4_000_000  # a part an eighth of a page wide still has over 200 pixels a side
MAX_PARTS = 10  # each costs as much to analyse as a picture


def detailed_thumbnails(data: bytes | Path, name: str = "") -> Iterator[Thumbnail]:
    """Each page's usual thumbnail, byte for byte, with its parts."""
    small, large = (read_pictures(data, name, area=area) for area in (AREA, DETAIL_AREA))
    for picture, detail in zip(small, large, strict=False):
        yield make_thumbnail(picture)._replace(parts=parts_of(detail.image))


def parts_of(image: Image.Image) -> tuple[Part, ...]:
    from sketchfind.media.proposals import propose  # loads OpenCV, which other roots' decoders do without

    return tuple(Part(box, encode_jpeg(cut(view, box))) for box, view in islice(propose(image), MAX_PARTS))


def cut(image: Image.Image, box: Box) -> Image.Image:
    """What is in the box, no larger than a thumbnail."""
    left, top, right, bottom = (edge * side for edge, side in zip(box, image.size * 2, strict=True))
    size = size_within((max(1, round(right - left)), max(1, round(bottom - top))), AREA)
    return image.resize(size, Image.Resampling.HAMMING, (left, top, right, bottom))
