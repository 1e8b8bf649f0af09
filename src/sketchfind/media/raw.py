"""Camera RAW, through LibRaw."""

import io
import math
import re
from contextlib import suppress
from itertools import islice
from typing import Any

from PIL import Image
from PIL.ExifTags import Base

from sketchfind.media.decoding import check_pixels
from sketchfind.media.formats import require_extra
from sketchfind.media.openers import open_image
from sketchfind.media.srgb import AREA_SLACK, pending_orientation, request_draft, to_srgb, upright_size
from sketchfind.media.tiff import Directory

_ORIENTATION_OF_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)  # LibRaw numbers them in its own way
_SRGB_CURVE = (2.4, 12.92)
_PREVIEW_ONLY = "only its preview can be read, not its sensor data"
_JPEG_START = re.compile(rb"\xff\xd8\xff[\xdb\xe0-\xee]")  # sensor data in lossless JPEG starts otherwise
_MOST_JPEGS, _MOST_JPEG_BYTES = 8, 16 * 2**20  # cameras write up to four, of a few megabytes


def read_raw(data: bytes, area: int | None) -> tuple[Image.Image, tuple[int, int], str]:
    """The upright sRGB picture, its full size, and a note if only a preview could be read."""
    require_extra("raw")
    import rawpy

    size, orientation, preview = None, 1, None
    try:
        with rawpy.imread(io.BytesIO(data)) as raw:
            size = raw.sizes.width, raw.sizes.height
            check_pixels(*size)
            orientation = _ORIENTATION_OF_FLIP[raw.sizes.flip & 7]
            image = preview = _preview(raw)
            if not (image and area and _is_as_good(image, size, area) and _loads(image, area)):
                image = _developed(raw, half_size=area is not None and math.prod(size) >= 4 * area)
            return to_srgb(image, orientation, area), upright_size(size, orientation), ""
    except rawpy.LibRawError:  # a camera or compression that is newer than LibRaw, or a file that breaks off
        if preview and size and _loads(preview, area):
            return to_srgb(preview, orientation, area), upright_size(size, orientation), _PREVIEW_ONLY
        if found := _largest_embedded(data, area):
            return *found, _PREVIEW_ONLY
        raise


def _developed(raw: Any, half_size: bool) -> Image.Image:
    pixels = raw.postprocess(half_size=half_size, use_camera_wb=True, gamma=_SRGB_CURVE, user_flip=0)
    return Image.fromarray(pixels)


def _preview(raw: Any) -> Image.Image | None:
    """The camera's own rendering, as the sensor lay."""
    import rawpy

    with suppress(rawpy.LibRawError, OSError):
        content = raw.extract_thumb().data
        return open_image(content, "JPEG") if isinstance(content, bytes) else Image.fromarray(content)
    return None


def _is_as_good(preview: Image.Image, size: tuple[int, int], area: int) -> bool:
    """Whether it is large enough, and shows the whole frame."""
    same_shape = math.isclose(preview.width / preview.height, size[0] / size[1], rel_tol=0.03)
    return same_shape and math.prod(preview.size) * AREA_SLACK >= min(area, math.prod(size))


def _loads(preview: Image.Image, area: int | None) -> bool:
    with suppress(OSError, ValueError):
        check_pixels(*preview.size)
        request_draft(preview, area)
        preview.load()
        return True
    return False


def _largest_embedded(data: bytes, area: int | None) -> tuple[Image.Image, tuple[int, int]] | None:
    """Without LibRaw: of the JPEGs anywhere in the file, and the RGB picture that leads a DNG or NEF."""
    found = []
    with suppress(OSError, ValueError):
        found.append(open_image(data, "TIFF"))
    for match in islice(_JPEG_START.finditer(data), _MOST_JPEGS):
        with suppress(OSError, ValueError):
            found.append(open_image(data[match.start() : match.start() + _MOST_JPEG_BYTES], "JPEG"))
    for image in sorted(found, key=lambda image: -math.prod(image.size)):
        size = image.size
        if _loads(image, area):
            # Pillow has turned a TIFF already.
            stated = [] if image.format == "TIFF" else Directory(data).integers(Base.Orientation)
            orientation = stated[0] if stated else pending_orientation(image)
            return to_srgb(image, orientation, area), upright_size(size, orientation)
    return None
