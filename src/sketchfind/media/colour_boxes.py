"""What containers say about colour and Pillow's plugins do not pass on."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

from sketchfind.media.boxes import boxes
from sketchfind.media.cicp import CodePoints
from sketchfind.media.png import Chunks

_JP2_PROFILE_METHODS = (b"\2", b"\3")


def stated_colour(data: bytes, kind: str) -> dict[str, Any]:
    """Entries for an image's `info`: "code_points", or "icc_profile". Empty if there are none, or on damage."""
    with suppress(LookupError, struct.error):
        if kind == "PNG":
            return _png(data)
        if kind in ("HEIF", "AVIF"):
            return _heif(data)
        if kind == "JPEG2000":
            box = dict(boxes(dict(boxes(data))[b"jp2h"]))[b"colr"]
            return {"icc_profile": bytes(box[3:])} if box[:1] in _JP2_PROFILE_METHODS else {}
    return {}


def _png(data: bytes) -> dict[str, Any]:
    for kind, start, _ in takewhile(lambda chunk: chunk[0] != b"IDAT", Chunks(data)):
        if kind == b"cICP":
            primaries, transfer, _, full_range = struct.unpack_from("4B", data, start)
            # In a PNG it overrides a profile.
            return {"code_points": CodePoints(primaries, transfer, not full_range), "icc_profile": None}
    return {}


def _heif(data: bytes) -> dict[str, Any]:
    """Of the primary image: a thumbnail or a gain map has its own."""
    meta = dict(boxes(dict(boxes(data))[b"meta"][4:]))
    item_properties = dict(boxes(meta[b"iprp"]))
    properties = dict(enumerate(boxes(item_properties[b"ipco"]), 1))
    associations = dict(_associations(item_properties[b"ipma"]))
    primary = int.from_bytes(meta[b"pitm"][4:])
    for item in (primary, *_first_tile(meta.get(b"iref"), primary)):
        found = [properties[number] for number in associations.get(item, []) if number]
        if colours := [content for kind, content in found if kind == b"colr"]:
            points = (
                CodePoints(*struct.unpack_from(">HH", box, 4)) for box in colours if bytes(box[:4]) == b"nclx"
            )
            return {"code_points": next(points, None)}
    return {}


def _associations(box: memoryview) -> Iterator[tuple[int, list[int]]]:
    """Each item, with the numbers of its properties."""
    item_format = ">IB" if box[0] else ">HB"
    number_format, mask = ("H", 0x7FFF) if box[3] & 1 else ("B", 0x7F)  # the top bit means "essential"
    position = 8
    while position < len(box):
        item, count = struct.unpack_from(item_format, box, position)
        position += struct.calcsize(item_format)
        numbers = struct.Struct(f">{count}{number_format}")
        yield item, [number & mask for number in numbers.unpack_from(box, position)]
        position += numbers.size


def _first_tile(references: memoryview | None, grid: int) -> Iterator[int]:
    """Some writers describe a grid's tiles and not the grid."""
    if references:
        for kind, content in boxes(references[4:]):
            source, _, target = struct.unpack_from(">IHI" if references[0] else ">3H", content)
            if kind == b"dimg" and source == grid:
                yield target
