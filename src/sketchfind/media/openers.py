"""Opens a file with the one Pillow plugin for its format, so that no other decoder ever sees it."""

import io
from importlib import import_module

from PIL import Image

from sketchfind.media.boxes import boxes
from sketchfind.media.colour_boxes import stated_colour
from sketchfind.media.decoding import check_pixels
from sketchfind.media.formats import require_extra

# Pillow would import all of its plugins to find one of these.
_LATE_PLUGINS = {"AVIF": "Avif", "JPEG2000": "Jpeg2K", "TIFF": "Tiff", "WEBP": "WebP"}
_JXL_RATIOS = (1, 12 / 10, 4 / 3, 3 / 2, 16 / 9, 5 / 4, 2)


def open_image(data: bytes, kind: str) -> Image.Image:
    """`kind` is a name from `identify`. Only JPEG XL decodes its pixels this early."""
    image = _open(data, kind)
    image.info.update(stated_colour(data, kind).items())
    return image


def _open(data: bytes, kind: str) -> Image.Image:
    if kind == "HEIF":
        require_extra("heic")
        from pillow_heif import HeifImageFile

        image: Image.Image = HeifImageFile(io.BytesIO(data))  # without registering it for the host program
        return image
    if kind == "JXL":
        require_extra("jxl")
        check_pixels(*jxl_size(data))
        from sketchfind.media.jxl import JxlFile

        return JxlFile(io.BytesIO(data))
    if kind in _LATE_PLUGINS:
        import_module(f"PIL.{_LATE_PLUGINS[kind]}ImagePlugin")
    return Image.open(io.BytesIO(data), formats=[kind])


def webp_size(data: bytes) -> tuple[int, int]:
    """Read the header, because Pillow sets memory aside for the pixels before it tells their number."""
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        bits = int.from_bytes(data[21:25], "little")
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    return int.from_bytes(data[26:28], "little") & 0x3FFF, int.from_bytes(data[28:30], "little") & 0x3FFF


def jxl_size(data: bytes) -> tuple[int, int]:
    """Read the codestream's size header, because the plugin tells the size only after decoding."""
    start = data[:16]
    if not data.startswith(b"\xff\x0a"):
        parts = (
            content[4:20] if kind == b"jxlp" else content[:16]
            for kind, content in boxes(data)
            if kind in (b"jxlc", b"jxlp")
        )
        start = b"".join(parts)[:16]
    bits = int.from_bytes(start[2:], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def take_side() -> int:
        return 8 * (take(5) + 1) if in_eights else take((9, 13, 18, 30)[take(2)]) + 1

    in_eights = take(1)
    height = take_side()
    ratio = take(3)
    return int(height * _JXL_RATIOS[ratio - 1]) if ratio else take_side(), height
