"""Finds the EXIF, IPTC, XMP and text blocks in each kind of file, without touching its pixels."""

import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from PIL import Image

from sketchfind.media.boxes import boxes
from sketchfind.media.decoding import decoding
from sketchfind.media.openers import open_image
from sketchfind.media.pdf import pdf_fields
from sketchfind.media.png import Chunks
from sketchfind.media.signatures import identify

MAX_BLOCK_BYTES = 8 * 2**20

Blocks: TypeAlias = Iterator[tuple[str, bytes]]
"""Each is "exif" or "gps" (TIFF structures), "iptc", "xmp", or the UTF-8 of a plain field such as "title"."""

_EXIF_PREFIX = b"Exif\0\0"
_IPTC_RESOURCE = b"8BIM\x04\x04"
_PNG_METADATA_CHUNKS = (b"eXIf", b"tEXt", b"zTXt", b"iTXt")
_EXIF_UUID = b"JpgTiffExif->JP2"
_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")


def find_blocks(data: bytes | Path, name: str) -> Blocks:
    """May raise anything on reaching damage; the blocks before it are sound."""
    if isinstance(data, Path):
        return pdf_fields(data)
    finder = _FINDERS.get(identify(data, name) or "")
    return finder(data) if finder else iter(())


def _opened(data: bytes) -> Image.Image:
    with decoding():
        return open_image(data, identify(data) or "")


def _exif_and_xmp(image: Image.Image) -> Blocks:
    yield "exif", (image.info.get("exif") or b"").removeprefix(_EXIF_PREFIX)
    yield "xmp", image.info.get("xmp") or b""


def _from_header(data: bytes) -> Blocks:
    return _exif_and_xmp(_opened(data))


def _jpeg(data: bytes) -> Blocks:
    image = _opened(data)
    yield from _exif_and_xmp(image)
    # Photoshop's resources may span several segments, and Pillow does not join them.
    segments = (content for marker, content in getattr(image, "applist", []) if marker == "APP13")
    yield "iptc", iptc_of_photoshop(b"".join(each.removeprefix(b"Photoshop 3.0\0") for each in segments))


def iptc_of_photoshop(resources: bytes) -> bytes:
    """The IPTC records among Photoshop's image resources."""
    _, _, resource = resources.partition(_IPTC_RESOURCE)
    if not resource:
        return b""
    start = (resource[0] + 2) // 2 * 2 + 4  # after the padded name and the size
    return resource[start : start + int.from_bytes(resource[start - 4 : start])]


def _png(data: bytes) -> Blocks:
    """Chunk by chunk, since Pillow's image gives those after the pixels only by decoding the pixels."""
    chunks = Chunks(data)
    for kind, start, size in chunks:
        if kind in _PNG_METADATA_CHUNKS:
            with suppress(OSError, ValueError, SyntaxError):
                chunks.call(kind, start, size)
    yield "exif", chunks.im_info.get("exif", b"").removeprefix(_EXIF_PREFIX)
    for key, text in chunks.im_text.items():
        if key.startswith("Raw profile type "):
            yield from _raw_profile(key.split()[-1].lower(), text)
        else:
            yield "xmp" if key == "XML:com.adobe.xmp" else key.lower(), text.encode()


def _raw_profile(kind: str, text: str) -> Blocks:
    """ImageMagick and Exiv2 store a block in a PNG as its name, its length and hexadecimal digits."""
    content = bytes.fromhex("".join(text.split()[2:]))
    if kind in ("exif", "app1"):
        yield "exif", content.removeprefix(_EXIF_PREFIX)
    elif kind in ("iptc", "8bim"):
        yield "iptc", iptc_of_photoshop(content) or content
    elif kind == "xmp":
        yield "xmp", content


def _gif(data: bytes) -> Blocks:
    packet = data.partition(b"\x21\xff\x0bXMP DataXMP")[2]
    yield "xmp", packet.partition(b"\x01\xff\xfe")[0]  # up to the trailer that lets GIF readers skip it


def _tiff(data: bytes) -> Blocks:
    yield "exif", data


def _raw(data: bytes) -> Blocks:
    if data.startswith(b"FUJIFILM"):
        start, size = struct.unpack_from(">II", data, 84)
        yield from _jpeg(data[start : start + size])
    elif data.startswith(b"\0MRM"):
        yield "exif", data[data.index(b"\0TTW") + 8 :]
    elif data[4:8] == b"ftyp":
        yield from _boxed(data)
    else:
        yield from _tiff(data)


def _boxed(data: bytes | memoryview) -> Blocks:
    for kind, content in boxes(data):
        if kind == b"brob":
            kind = bytes(content[:4])
            content = memoryview(_unbrotli(bytes(content[4:])))
        if kind == b"uuid":
            kind = bytes(content[:16])
            content = content[16:]
        if kind == b"Exif":
            yield "exif", bytes(content[4 + int.from_bytes(content[:4]) :])
        elif kind in (_EXIF_UUID, b"CMT1", b"CMT2"):
            yield "exif", bytes(content).removeprefix(_EXIF_PREFIX)
        elif kind == b"CMT4":
            yield "gps", bytes(content)
        elif kind in (_XMP_UUID, b"xml "):
            yield "xmp", bytes(content)
        elif kind in (b"moov", _CANON_UUID):
            yield from _boxed(content)


def _unbrotli(content: bytes) -> bytes:
    import brotli  # type: ignore[import-untyped]

    return bytes(brotli.Decompressor().process(content, output_buffer_limit=MAX_BLOCK_BYTES))


_FINDERS: dict[str, Callable[[bytes], Blocks]] = {
    "AVIF": _from_header,
    "GIF": _gif,
    "HEIF": _from_header,
    "JPEG": _jpeg,
    "JPEG2000": _boxed,
    "JXL": _boxed,
    "PDF": pdf_fields,
    "PNG": _png,
    "RAW": _raw,
    "TIFF": _tiff,
    "WEBP": _from_header,
}
