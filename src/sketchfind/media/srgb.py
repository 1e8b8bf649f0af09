"""Decoded pixels of any kind to upright 8-bit sRGB, reduced before the costly steps."""

import io
import itertools
import math
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from PIL import ExifTags, Image, ImageChops, ImageCms

from sketchfind.errors import UnreadableFile
from sketchfind.media.cicp import apply_code_points, code_points_of_profile

if TYPE_CHECKING:
    from sketchfind.arrays import Array

AREA_SLACK = 1.25
"""A picture within this factor of the wanted area is close enough, which often saves a resampling."""

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_BAND_PIXELS = 4_000_000
_WHITES = (255, 1023, 4095, 65535)  # 10- and 12-bit sensors fill only the bottom of a 16-bit file
_FLOAT_OVERSHOOT = 2  # filters push a picture in 0..1 a little past 1


def size_within(size: tuple[int, int], area: float | None) -> tuple[int, int]:
    """`size`, shrunk in proportion to at most `area` pixels."""
    width, height = size
    if area is None or width * height <= area:
        return size
    scale = math.sqrt(area / (width * height))
    return max(1, int(width * scale)), max(1, int(height * scale))


def request_draft(image: Image.Image, area: int | None) -> None:
    """Let a JPEG decode at a fraction of its size, or a HEIC use its thumbnail, if that is large enough."""
    if area is not None:
        image.draft(None, size_within(image.size, area / AREA_SLACK))


def upright_size(size: tuple[int, int], orientation: int) -> tuple[int, int]:
    return (size[1], size[0]) if orientation >= 5 else size


def pending_orientation(image: Image.Image) -> int:
    """Load the pixels, and give the EXIF orientation that their decoder has left to apply."""
    image.load()  # TIFF turns itself here, and drops the tag
    if image.format == "JXL" and not getattr(image, "jpeg", False):
        return 1  # libjxl has applied the codestream's orientation, which EXIF only repeats
    if image.format == "AVIF":  # Pillow puts the container's into EXIF, but without one it would take XMP's
        image = image.crop((0, 0, 1, 1))
        image.info.pop("xmp", None)
    with suppress(Exception):  # damaged EXIF must not cost the picture
        if (orientation := image.getexif().get(ExifTags.Base.Orientation)) in _TURNS:
            return int(orientation)
    return 1


def take_tiff_orientation(source: Image.Image) -> int:
    """Keep Pillow from turning a TIFF as it loads, which would copy it at full size."""
    tags = source.getexif()
    source._size = tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength]
    orientation = tags.pop(ExifTags.Base.Orientation, 1)
    return int(orientation) if orientation in _TURNS else 1


def to_srgb(image: Image.Image, orientation: int = 1, area: int | None = None) -> Image.Image:
    """A new RGB image with no metadata, so that nothing can be applied a second time."""
    if area is not None and image.width * image.height > area * AREA_SLACK:
        result = _reduce(image, size_within(image.size, area))
    else:
        result = _flatten(image)
    if result.mode == "F":
        import numpy as np

        result = Image.fromarray(_to_bytes(np.asarray(result), may_end_at_one=image.mode == "F"))
    result = _converted(result, image.info)
    result = _turned(result, orientation)
    if result.mode != "RGB" or result is image:
        result = result.convert("RGB")
    result.info = {}
    return result


def to_srgba(image: Image.Image, orientation: int, area: int | None) -> Image.Image:
    """As `to_srgb`, but RGBA if the image has transparency."""
    if not image.has_transparency_data:
        return to_srgb(image, orientation, area)
    layer = image.convert("RGBA").resize(size_within(image.size, area), Image.Resampling.HAMMING)
    result = to_srgb(layer.convert("RGB"), orientation)
    result.putalpha(_turned(layer.getchannel("A"), orientation))
    return result


def from_array(array: "Array") -> Image.Image:
    """Grey (H, W), or (H, W, C) with grey, grey and alpha, RGB or RGBA channels, of any real type."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shape_fits = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)
    if not shape_fits or not array.size or array.dtype.kind not in "buif":
        raise UnreadableFile(
            f"a picture needs numbers of shape (height, width) or (height, width, 1 to 4),"
            f" not {array.dtype} of shape {array.shape}"
        )
    if array.dtype != "uint8":
        array = _to_bytes(array, may_end_at_one=array.dtype.kind != "u")
    return Image.fromarray(array)


def _turned(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_TURNS[orientation]) if orientation in _TURNS else image


def _converted(image: Image.Image, info: Mapping[Any, Any]) -> Image.Image:
    """To sRGB, by the profile if there is one. Only code points can describe HDR, so there they win."""
    profile, points = info.get("icc_profile"), info.get("code_points")
    if isinstance(profile, bytes):
        points = points or code_points_of_profile(profile)
        if not (points and points.is_hdr):
            transform = _transform_to_srgb(profile, image.mode)
            return transform.apply(image) if transform else image
    return apply_code_points(image, points) if points and not points.is_srgb else image


def _to_bytes(values: "Array", *, may_end_at_one: bool) -> "Array":
    """Scale from the narrowest usual range that holds the values."""
    import numpy as np

    scaled: Array = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    peak = float(scaled.max())
    if may_end_at_one and peak <= _FLOAT_OVERSHOOT:
        scaled *= 255
    else:
        scaled *= 255 / next((white for white in _WHITES if peak <= white), peak)
    return scaled.clip(0, 255, out=scaled).round(out=scaled).astype(np.uint8)


def _flatten(image: Image.Image) -> Image.Image:
    """An opaque image that can be averaged (L, RGB, CMYK or F), still in its own colour space."""
    if image.mode.startswith("I"):
        return image.convert("I").convert("F")
    if image.has_transparency_data:
        layer = image.convert("LA" if image.mode in ("1", "L", "LA", "La") else "RGBA")
        paper = Image.new(layer.mode.removesuffix("A"), layer.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    if image.mode in ("L", "RGB", "CMYK", "F"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _reduce(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """Flatten and shrink. A large image is averaged down band by band, so it is never copied whole."""
    width, height = image.size
    factor = min(width // size[0], height // size[1]) // 2  # the last halving takes a better filter
    if factor < 2:
        return _flatten(image).resize(size, Image.Resampling.HAMMING)
    rows = max(1, _BAND_PIXELS // (width * factor)) * factor
    bands = [
        _flatten(image.crop((0, top, width, min(top + rows, height)))).reduce(factor)
        for top in range(0, height, rows)
    ]
    coarse = Image.new(bands[0].mode, (bands[0].width, math.ceil(height / factor)))
    for number, band in enumerate(bands):
        coarse.paste(band, (0, number * rows // factor))
    return coarse.resize(size, Image.Resampling.HAMMING, box=(0, 0, width / factor, height / factor))


@lru_cache(maxsize=16)
def _transform_to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is damaged, is for another mode, or changes nothing (names do not tell)."""
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    colours = list(itertools.product(range(0, 256, 51), repeat=Image.getmodebands(mode)))
    probe = Image.frombytes(mode, (len(colours), 1), bytes(itertools.chain(*colours)))
    change = ImageChops.difference(transform.apply(probe), probe.convert("RGB"))
    return transform if max(change.tobytes()) > 2 else None
