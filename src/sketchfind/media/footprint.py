"""How much memory a picture will take to decode, by its header."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

from sketchfind.errors import UnreadableFile
from sketchfind.media.decoding import decoding
from sketchfind.media.openers import jxl_size, open_image, webp_size
from sketchfind.media.srgb import request_draft

# Bytes a pixel that a decoder holds beside Pillow's own copy.
_DECODER_BYTES = {"AVIF": 5, "HEIF": 5, "JPEG2000": 4, "JXL": 8, "WEBP": 12}
_RESULT_BYTES = 8  # scaling and turning each make a copy
_START_OF_SCAN = b"\xff\xda"


class Footprint(NamedTuple):
    width: int
    height: int
    memory: int


def footprint(data: bytes, kind: str, area: int) -> Footprint | None:
    """None if the header is damaged, or does not tell."""
    if kind in ("WEBP", "JXL"):  # their plugins allocate on opening
        size = webp_size(data) if kind == "WEBP" else jxl_size(data)
        return Footprint(*size, _bytes(math.prod(size), 4 + _DECODER_BYTES[kind], area))
    if kind not in ("PDF", "RAW"):
        with suppress(UnreadableFile), decoding():
            image = open_image(data, kind)
            size = image.size
            coefficients = _coefficient_bytes(image, data) if kind == "JPEG" else 0
            request_draft(image, area)
            depth = (1 if image.mode in ("1", "L", "P") else 4) + _DECODER_BYTES.get(kind, 0)
            return Footprint(*size, coefficients + _bytes(math.prod(image.size), depth, area))
    return None


def has_few_scans(jpeg: bytes) -> bool:
    """Each scan is a pass over the whole picture, however short. The marker also occurs by chance."""
    return jpeg.count(_START_OF_SCAN) <= 100


def _bytes(pixels: int, depth: int, area: int) -> int:
    return pixels * depth + min(pixels, area) * _RESULT_BYTES


def _coefficient_bytes(jpeg: Any, data: bytes) -> int:
    """A JPEG of several scans is held whole, at two bytes a sample, however small a picture is asked for."""
    first_scan = jpeg.fp.tell() - 8 - 2 * len(jpeg.layer)  # if that has every component
    if not jpeg.info.get("progressive") and data.startswith(_START_OF_SCAN, first_scan):
        return 0
    samples = [across * down for _, across, down, _ in jpeg.layer]
    return int(2 * jpeg.width * jpeg.height * sum(samples) / max(samples))
