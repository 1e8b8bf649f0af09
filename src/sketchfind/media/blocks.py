"""Finds the EXIF, IPTC, XMP and text blocks in each kind of file, without touching its pixels."""

import struct
import zlib
from collections.abc import Callable, Iterator
from typing import TypeAlias

from sketchfind.media.boxes import boxes
from sketchfind.media.decoding import decoding
from sketchfind.media.openers import open_image
from sketchfind.media.signatures import identify

MAX_BLOCK_BYTES = 8 * 2**20

Blocks: TypeAlias = Iterator[tuple[str, bytes]]
"""Each is "exif" (a TIFF structure), "iptc", "xmp", or the UTF-8 of a PNG "title", "keywords" or "date"."""

_EXIF_PREFIX = b"Exif\0\0"
_XMP_PREFIX = b"http://ns.adobe.com/xap/1.0/\0"
_IPTC_RESOURCE = b"8BIM\x04\x04"
_PNG_FIELDS = {
    b"xml:com.adobe.xmp": "xmp",
    b"title": "title",
    b"keywords": "keywords",
    b"creation time": "date",
}
_EXIF_UUID = b"JpgTiffExif->JP2"
_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")


def find_blocks(data: bytes, name: str) -> Blocks:
    """May raise anything on reaching damage; the blocks before it are sound."""
    finder = _FINDERS.get(identify(data, name) or "")
    return finder(data) if finder else iter(())


def _jpeg(data: bytes) -> Blocks:
    position, photoshop = 2, b""
    while data[position] == 0xFF and (marker := data[position + 1]) != 0xDA:  # up to the first scan
        if marker == 0xFF:  # padding
            position += 1
            continue
        start = position + 4
        position += 2 + int.from_bytes(data[position + 2 : start])
        if marker == 0xE1 and data.startswith(_EXIF_PREFIX, start):
            yield "exif", data[start + len(_EXIF_PREFIX) : position]
        elif marker == 0xE1 and data.startswith(_XMP_PREFIX, start):
            yield "xmp", data[start + len(_XMP_PREFIX) : position]
        elif marker == 0xED and len(photoshop) < MAX_BLOCK_BYTES:  # resources may span several segments
            photoshop += data[start:position].removeprefix(b"Photoshop 3.0\0")
    yield "iptc", iptc_of_photoshop(photoshop)


def iptc_of_photoshop(resources: bytes) -> bytes:
    """The IPTC records among Photoshop's image resources."""
    _, _, resource = resources.partition(_IPTC_RESOURCE)
    if not resource:
        return b""
    start = (resource[0] + 2) // 2 * 2 + 4  # after the padded name and the size
    return resource[start : start + int.from_bytes(resource[start - 4 : start])]


def _png(data: bytes) -> Blocks:
    position = 8
    while position + 12 <= len(data):
        size, kind = struct.unpack_from(">I4s", data, position)
        start, position = position + 8, position + size + 12
        if kind == b"eXIf":
            yield "exif", data[start : start + size].removeprefix(_EXIF_PREFIX)
        elif kind in (b"tEXt", b"zTXt", b"iTXt"):
            key, _, content = data[start : start + size].partition(b"\0")
            if key.lower() in _PNG_FIELDS:
                yield _PNG_FIELDS[key.lower()], _png_text(kind, content)
            elif key.startswith(b"Raw profile type "):
                yield from _raw_profile(key.split()[-1].lower(), _png_text(kind, content))


def _png_text(kind: bytes, content: bytes) -> bytes:
    if kind == b"iTXt":
        compressed = bool(content[0])
        text = content[2:].split(b"\0", 2)[2]
    else:
        compressed = kind == b"zTXt"
        text = content[1:] if compressed else content
    if compressed:
        text = zlib.decompressobj().decompress(text, MAX_BLOCK_BYTES)
    return text if kind == b"iTXt" else text.decode("latin-1").encode()


def _raw_profile(kind: bytes, text: bytes) -> Blocks:
    """ImageMagick and Exiv2 store a block in a PNG as its name, its length and hexadecimal digits."""
    content = bytes.fromhex(b"".join(text.split()[2:]).decode())
    if kind in (b"exif", b"app1"):
        yield "exif", content.removeprefix(_EXIF_PREFIX)
    elif kind in (b"iptc", b"8bim"):
        yield "iptc", iptc_of_photoshop(content) or content
    elif kind == b"xmp":
        yield "xmp", content


def _webp(data: bytes) -> Blocks:
    position = 12
    while position + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, position)
        start, position = position + 8, position + 8 + size + size % 2
        if kind == b"EXIF":
            yield "exif", data[start : start + size].removeprefix(_EXIF_PREFIX)
        elif kind == b"XMP ":
            yield "xmp", data[start : start + size]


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
        elif kind in (_XMP_UUID, b"xml "):
            yield "xmp", bytes(content)
        elif kind in (b"moov", _CANON_UUID):
            yield from _boxed(content)


def _unbrotli(content: bytes) -> bytes:
    import brotli  # type: ignore[import-untyped]

    return bytes(brotli.Decompressor().process(content, output_buffer_limit=MAX_BLOCK_BYTES))


def _heif(data: bytes) -> Blocks:
    with decoding():
        info = open_image(data, identify(data) or "HEIF").info
    yield "exif", (info.get("exif") or b"").removeprefix(_EXIF_PREFIX)
    yield "xmp", info.get("xmp") or b""


_FINDERS: dict[str, Callable[[bytes], Blocks]] = {
    "AVIF": _heif,
    "GIF": _gif,
    "HEIF": _heif,
    "JPEG": _jpeg,
    "JPEG2000": _boxed,
    "JXL": _boxed,
    "PNG": _png,
    "RAW": _raw,
    "TIFF": _tiff,
    "WEBP": _webp,
}
