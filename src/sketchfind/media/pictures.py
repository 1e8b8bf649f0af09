"""Picture files to upright sRGB pixels.

Decoder processes start by importing this module, so it and its imports load nothing heavier than Pillow.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import ExifTags, Image

from sketchfind.errors import MissingExtra, UnreadableFile, reason_of
from sketchfind.media.decoding import (
    MAX_FILE_BYTES,
    MAX_PAGES,
    check_file_size,
    check_pixels,
    decoding,
)
from sketchfind.media.openers import open_image
from sketchfind.media.raw import read_raw
from sketchfind.media.signatures import identify
from sketchfind.media.srgb import from_array, pending_orientation, request_draft, to_srgb, upright_size
from sketchfind.media.tiff import directories

if TYPE_CHECKING:
    from sketchfind.arrays import Array

_REDUCED_OR_MASK = 0b101  # bits of a TIFF directory's NewSubfileType


@dataclass(frozen=True)
class Picture:
    """A photo, a page or a video frame."""

    image: Image.Image
    """Upright 8-bit sRGB, perhaps reduced."""
    width: int
    """With `height`, the upright size before any reduction."""
    height: int
    page: int | None = None
    """Counted from 1, in a file with several pages."""
    time: float | None = None
    """Seconds from the start of a clip."""
    damage: str = ""
    """What is wrong with a file that could be shown all the same."""
    text: str = ""
    """The text layer of a PDF's page."""


def read_pictures(
    data: bytes, name: str = "", *, area: int | None = None, first_page: int = 1
) -> Iterator[Picture]:
    """Decode each page of a TIFF, or the first or primary picture of any other file.

    The format comes from the content; `name` only helps to tell RAW from TIFF. With `area`, a larger picture
    is reduced to about that many pixels (within a factor of `AREA_SLACK`) by the cheapest good route.
    Raises `UnreadableFile` or its subclass `MissingExtra`, also between pages.
    """
    check_file_size(len(data))
    kind = identify(data, name) if data else None
    if kind is None:
        raise UnreadableFile("not a picture in a supported format" if data else "the file is empty")
    if kind == "RAW":
        with decoding():
            image, size = read_raw(data, area)
        yield Picture(image, *size)
        return
    with decoding():
        source = open_image(data, kind)
        frames = _tiff_pages(data) if kind == "TIFF" else [source.tell()]
    if first_page > len(frames):
        raise UnreadableFile(f"there is no page {first_page}")
    for page, frame in enumerate(frames[first_page - 1 :], first_page):
        with decoding():
            image, size = _read_frame(source, frame, area)
        if page == len(frames):
            source.close()  # the caller need not work beside the full-size pixels
        yield Picture(image, *size, page=page if len(frames) > 1 else None)


def open_picture(
    path: str | os.PathLike[str], *, area: int | None = None, page: int | None = None
) -> Picture:
    """The first picture in a file, or that page of it. Errors name the file."""
    file = Path(path)
    with naming(file):
        return next(read_pictures(read_file(file), file.name, area=area, first_page=page or 1))


def read_file(path: Path) -> bytes:
    check_file_size(size := path.stat().st_size)
    with path.open("rb") as stream:
        return stream.read(-1 if size else MAX_FILE_BYTES + 1)  # a pipe or a device has no size


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before the reason why it cannot be read."""
    try:
        yield
    except MissingExtra:
        raise
    except (UnreadableFile, OSError) as error:
        raise UnreadableFile(f"{path}: {reason_of(error)}") from error


def as_srgb(image: "Image.Image | Array", *, area: int | None = None) -> Image.Image:
    """Treat an image in memory as a file's would be. The result is a new image.

    An array is (H, W) or (H, W, 1 to 4) in RGB order: booleans, 8- or 16-bit integers, or floats in 0..1.
    """
    with decoding():
        source = image if isinstance(image, Image.Image) else from_array(image)
        check_pixels(*source.size)
        return to_srgb(source, pending_orientation(source), area)


def _read_frame(source: Image.Image, frame: int, area: int | None) -> tuple[Image.Image, tuple[int, int]]:
    if frame != source.tell():
        source.info.pop("icc_profile", None)  # Pillow would keep the previous page's
        source.seek(frame)
    check_pixels(*source.size)
    if source.format == "TIFF":
        orientation = _take_tiff_orientation(source)
        size = source.size
        source.load()
    else:
        size = source.size
        request_draft(source, area)
        orientation = pending_orientation(source)
    return to_srgb(source, orientation, area), upright_size(size, orientation)


def _take_tiff_orientation(source: Image.Image) -> int:
    """Keep Pillow from turning a TIFF as it loads, which would copy it at full size."""
    tags = source.getexif()
    source._size = tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength]
    orientation = tags.pop(ExifTags.Base.Orientation, 1)
    return int(orientation) if orientation in range(1, 9) else 1


def _tiff_pages(data: bytes) -> list[int]:
    """The numbers of the directories that are pages, not their thumbnails or masks."""
    numbers = (
        number
        for number, directory in enumerate(directories(data))
        if ExifTags.Base.ImageWidth in directory
        and not any(kind & _REDUCED_OR_MASK for kind in directory.integers(ExifTags.Base.NewSubfileType))
    )
    pages = list(islice(numbers, MAX_PAGES + 1))
    if len(pages) > MAX_PAGES:
        raise UnreadableFile(f"more than the limit of {MAX_PAGES:,} pages")
    return pages or [0]
