"""Picture files to upright sRGB pixels.

Decoder processes start by importing this module, so it and its imports load nothing heavier than Pillow.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from PIL import Image

from sketchfind.errors import MissingExtra, UnreadableFile, reason_of
from sketchfind.media import salvage
from sketchfind.media.decoding import (
    MAX_FILE_BYTES,
    check_file_size,
    check_pixels,
    decoding,
)
from sketchfind.media.openers import open_image
from sketchfind.media.pdf import Pdf
from sketchfind.media.raw import read_raw
from sketchfind.media.signatures import SIGNATURE_BYTES, identify
from sketchfind.media.srgb import (
    from_array,
    pending_orientation,
    request_draft,
    take_tiff_orientation,
    to_srgb,
    to_srgba,
    upright_size,
)
from sketchfind.media.tiff import page_directories

if TYPE_CHECKING:
    from sketchfind.arrays import Array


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


_Pages: TypeAlias = list[Callable[[], Picture]]


def read_pictures(data: bytes | Path, name: str = "", *, area: int | None = None) -> Iterator[Picture]:
    """Decode each page of a TIFF or PDF, or the first or primary picture of any other file.

    `data` is what `content_of` gives. The format comes from the content; `name` only helps to tell RAW from
    TIFF. With `area`, a larger picture is reduced to about that many pixels (within a factor of `AREA_SLACK`)
    by the cheapest good route. Pages that cannot be read are left out, and the last picture notes that.
    Raises `UnreadableFile` or its subclass `MissingExtra` if there is no picture.
    """
    held, failure, lost = None, None, 0
    with _pages(data, name, area) as pages:
        for number in range(1, len(pages) + 1):
            try:
                picture = _read_page(pages, number)
            except UnreadableFile as error:
                failure, lost = failure or error, lost + 1
                continue
            if held:
                yield held
            held = picture
    if held is None:
        raise failure or UnreadableFile("it has no pages")
    yield replace(held, damage=f"{lost} of its {len(pages)} pages cannot be read") if lost else held


def read_picture(
    data: bytes | Path, name: str = "", *, area: int | None = None, page: int = 1, keep_alpha: bool = False
) -> Picture:
    """One of `read_pictures`. With `keep_alpha`, a picture with transparency comes as RGBA."""
    with _pages(data, name, area, keep_alpha) as pages:
        return _read_page(pages, page)


def open_picture(
    path: str | os.PathLike[str], *, area: int | None = None, page: int | None = None
) -> Picture:
    """The first picture in a file, or that page of it. Errors name the file."""
    file = Path(path)
    with naming(file):
        return read_picture(content_of(file), file.name, area=area, page=page or 1)


def content_of(path: Path) -> bytes | Path:
    """The file's bytes; but a PDF stays on disk, so that a long one takes no more memory than a short one."""
    if path.is_file():  # a pipe can be read only once
        with path.open("rb") as stream:
            if identify(stream.read(SIGNATURE_BYTES)) == "PDF":
                return path
    check_file_size(size := path.stat().st_size)
    with path.open("rb") as stream:
        return stream.read(-1 if size else MAX_FILE_BYTES + 1)  # a pipe or a device has no size


def digest_of(data: bytes | Path) -> bytes:
    """The SHA-256 of what `content_of` gave, or of any file."""
    if isinstance(data, bytes):
        return hashlib.sha256(data).digest()
    with data.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def kind_of(data: bytes | Path, name: str) -> str:
    """The format's name, as `identify` gives it. Refuses any other content."""
    if isinstance(data, Path):
        return "PDF"
    check_file_size(len(data))
    if kind := identify(data, name) if data else None:
        return kind
    raise UnreadableFile("not a picture in a supported format" if data else "the file is empty")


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


@contextmanager
def _pages(data: bytes | Path, name: str, area: int | None, keep_alpha: bool = False) -> Iterator[_Pages]:
    """A function for each page, which decodes it."""
    kind = kind_of(data, name)
    if kind == "PDF" or isinstance(data, Path):
        with closing(Pdf(data)) as pdf:
            yield [partial(_read_pdf_page, pdf, index, area) for index in range(pdf.page_count)]
    elif kind == "RAW":
        yield [partial(_read_raw, data, area)]
    elif kind == "TIFF":
        with decoding():
            source, frames = open_image(data, kind), page_directories(data)
        with closing(source):
            yield [partial(_read_tiff_page, source, frame, area, keep_alpha) for frame in frames]
    else:
        yield [partial(_read_still, data, kind, area, keep_alpha)]


def _read_page(pages: _Pages, number: int) -> Picture:
    if not 1 <= number <= len(pages):
        raise UnreadableFile(f"there is no page {number}")
    with decoding():
        picture = pages[number - 1]()
    return replace(picture, page=number) if len(pages) > 1 else picture


def _read_pdf_page(pdf: Pdf, index: int, area: int | None) -> Picture:
    image, size, text = pdf.read_page(index, area)
    return Picture(image, *size, text=text)


def _read_raw(data: bytes, area: int | None) -> Picture:
    image, size, damage = read_raw(data, area)
    return Picture(image, *size, damage=damage)


def _read_still(data: bytes, kind: str, area: int | None, keep_alpha: bool) -> Picture:
    size = 0, 0

    def drafted(content: bytes) -> Image.Image:
        nonlocal size
        image = open_image(content, kind)
        size = image.size
        check_pixels(*size)
        request_draft(image, area)
        return image

    source, damage = salvage.load(data, kind, drafted)
    orientation = pending_orientation(source)
    image = (to_srgba if keep_alpha else to_srgb)(source, orientation, area)
    return Picture(image, *upright_size(size, orientation), damage=damage)


def _read_tiff_page(source: Image.Image, frame: int, area: int | None, keep_alpha: bool) -> Picture:
    if frame != source.tell():
        source.info.pop("icc_profile", None)  # Pillow would keep the previous page's
        source._im = None  # and its pixels, which would show through where this page breaks off
        source.seek(frame)
    check_pixels(*source.size)
    orientation = take_tiff_orientation(source)
    _, damage = salvage.load(b"", "TIFF", lambda _: source)
    image = (to_srgba if keep_alpha else to_srgb)(source, orientation, area)
    return Picture(image, *upright_size(source.size, orientation), damage=damage)
