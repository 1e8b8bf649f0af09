"""Gets what a viewer would show out of a file that its decoder refuses."""

import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from PIL import Image, ImageFile

from sketchfind.errors import UnreadableFile
from sketchfind.media.boxes import declared_size
from sketchfind.media.decoding import CUT_SHORT
from sketchfind.media.png import SIGNATURE_BYTES, Chunks

LEAST_SHARE = 0.6
"""Of a picture's rows. With clearly more than half it is still that picture; with less it would mislead."""

_LEAST_SHARE_OF_BYTES = 0.9  # where padding decodes to noise, and the rows that are left cannot be counted
_JPEG_END, _JPEG_SCAN, _JPEG_TABLES = b"\xff\xd9", b"\xff\xda", b"\xff\xc4"
_JPEG_FILLER = 128  # the grey of the blocks for which libjpeg has no data
_PNG_ESSENTIALS = (b"IHDR", b"PLTE", b"tRNS", b"cICP", b"eXIf")
_DECODER_ERRORS = (OSError, ValueError, SyntaxError, RuntimeError, EOFError, IndexError, struct.error)
_DECODED_BY_ROWS = ("JPEG", "PNG", "GIF", "BMP", "TIFF")

_Mended: TypeAlias = tuple[bytes, str] | None
"""A copy of the file that may decode, and a note of what was wrong."""


def load(data: bytes, kind: str, opener: Callable[[bytes], Image.Image]) -> tuple[Image.Image, str]:
    """The loaded image, and a note if it is damaged. Raises the decoder's error if nothing can be shown."""
    image = None
    try:
        image = opener(data)
        if kind in _DECODED_BY_ROWS and isinstance(image, ImageFile.ImageFile):
            # On an error, Pillow drops the rows unless their memory was there before.
            ImageFile.ImageFile.load_prepare(image)
        image.load()
    except UnreadableFile:
        raise
    except _DECODER_ERRORS:
        share = _share_decoded(image) if image and kind in _DECODED_BY_ROWS else 0
        # A JPEG's decoder holds back rows, or a whole progressive picture, until it finds the end marker.
        if (kind == "JPEG" or not share) and kind in _MENDERS and (mended := _MENDERS[kind](data)):
            with suppress(*_DECODER_ERRORS):
                whole = opener(mended[0])
                whole.load()
                if kind != "JPEG" or (share := max(share, _share_not_filler(whole))) >= LEAST_SHARE:
                    return whole, mended[1]
        if not image or not share:
            raise
        if share < LEAST_SHARE:
            raise UnreadableFile(
                f"cannot be decoded: truncated or damaged, with only {share:.0%} of it there"
            ) from None
        return image, f"damaged: {min(share, 0.99):.0%} of the picture is there"
    return image, ""


def _share_decoded(image: Image.Image) -> float:
    """Accept the rows before the damage. Pillow's own switch for that is process-wide, and tells nothing."""
    if not isinstance(image, ImageFile.ImageFile) or image._im is None:
        return 0
    image.tile = []
    return sum(image.getprojection()[1]) / image.height  # rows that were never reached are still zero


def _share_not_filler(image: Image.Image) -> float:
    box = image.convert("L").point(lambda level: level != _JPEG_FILLER).getbbox()
    return box[3] / image.height if box else 0


def _jpeg(data: bytes) -> _Mended:
    last = max(data.rfind(_JPEG_SCAN), data.rfind(_JPEG_TABLES))
    if last + 2 + max(2, int.from_bytes(data[last + 2 : last + 4])) >= len(data):  # cut between two scans
        data = data[:last]
    return data + _JPEG_END, CUT_SHORT


def _png(data: bytes) -> _Mended:
    """Pillow gives up at a wrong checksum or an oversized text anywhere before the pixels."""
    kept = [data[:SIGNATURE_BYTES]]
    for kind, start, size in Chunks(data):
        if kind == b"IDAT":
            return b"".join([*kept, data[start - 8 :]]), "some of its metadata is damaged or too large"
        checksum = zlib.crc32(data[start - 4 : start + size]).to_bytes(4)
        if kind in _PNG_ESSENTIALS and data.startswith(checksum, start + size):
            kept.append(data[start - 8 : start + size + 4])
    return None


def _padded(data: bytes, size: int, end: bytes = b"") -> _Mended:
    if not _LEAST_SHARE_OF_BYTES * size <= len(data) < size:
        return None
    return data.ljust(size, b"\0")[: size - len(end)] + end, CUT_SHORT


def _webp(data: bytes) -> _Mended:
    return _padded(data, 8 + int.from_bytes(data[4:8], "little"))


def _boxed(data: bytes) -> _Mended:
    return _padded(data, declared_size(data))


def _jp2(data: bytes) -> _Mended:
    return _padded(data, declared_size(data), _JPEG_END)


_MENDERS: dict[str, Callable[[bytes], _Mended]] = {
    "AVIF": _boxed,
    "HEIF": _boxed,
    "JPEG": _jpeg,
    "JPEG2000": _jp2,
    "JXL": _boxed,
    "PNG": _png,
    "WEBP": _webp,
}
