"""Camera RAW, through LibRaw."""

import io
import math
from contextlib import suppress
from typing import Any

from PIL import Image

from sketchfind.media.decoding import check_pixels
from sketchfind.media.formats import require_extra
from sketchfind.media.srgb import AREA_SLACK, request_draft, to_srgb, upright_size

_ORIENTATION_OF_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)  # LibRaw numbers them in its own way
_SRGB_CURVE = (2.4, 12.92)


def read_raw(data: bytes, area: int | None) -> tuple[Image.Image, tuple[int, int]]:
    """The upright sRGB picture, and its full size."""
    require_extra("raw")
    import rawpy

    with rawpy.imread(io.BytesIO(data)) as raw:
        size = raw.sizes.width, raw.sizes.height
        check_pixels(*size)
        orientation = _ORIENTATION_OF_FLIP[raw.sizes.flip & 7]
        image = None if area is None else _preview(raw, size, area)
        if image is None:
            half_size = area is not None and math.prod(size) >= 4 * area
            image = Image.fromarray(
                raw.postprocess(half_size=half_size, use_camera_wb=True, gamma=_SRGB_CURVE, user_flip=0)
            )
        return to_srgb(image, orientation, area), upright_size(size, orientation)


def _preview(raw: Any, size: tuple[int, int], area: int) -> Image.Image | None:
    """The camera's own rendering, if it is large enough and shows the whole frame as the sensor lay."""
    import rawpy

    with suppress(rawpy.LibRawError, OSError):  # without a sound preview there is still the sensor data
        content = raw.extract_thumb().data
        is_jpeg = isinstance(content, bytes)
        image = Image.open(io.BytesIO(content), formats=["JPEG"]) if is_jpeg else Image.fromarray(content)
        check_pixels(*image.size)
        same_shape = math.isclose(image.width / image.height, size[0] / size[1], rel_tol=0.03)
        if same_shape and math.prod(image.size) * AREA_SLACK >= min(area, math.prod(size)):
            request_draft(image, area)
            image.load()
            return image
    return None
