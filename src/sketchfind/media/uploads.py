"""Decodes a picture that arrives in a request, in bounded memory and time.

The header tells what decoding will take, and too much is refused at once. A small picture in a format whose
header binds its decoder is read right here. Any other is read in a process of its own, which the system
holds to the limits: a container can understate what is inside it, and a PDF states nothing.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

from PIL import Image

from sketchfind.errors import UnreadableFile
from sketchfind.media.decoding import check_pixels, decoding
from sketchfind.media.metadata import Metadata, read_metadata
from sketchfind.media.openers import jxl_size, open_image, webp_size
from sketchfind.media.pictures import Picture, kind_of, read_picture
from sketchfind.media.srgb import request_draft

MAX_MEMORY = 600 * 2**20  # a 48-megapixel HEIC fits
MAX_CPU_SECONDS = 20

_MAX_MEMORY_HERE = 48 * 2**20  # a baseline JPEG of 200 megapixels fits, at an eighth of its size
_BOUND_BY_HEADER = ("JPEG", "PNG", "WEBP", "GIF")
# Pillow's own 4 bytes, and the decoder's buffers beside them.
_BYTES_A_PIXEL = {"AVIF": 12, "HEIF": 10, "JPEG2000": 20, "JXL": 24, "TIFF": 8, "WEBP": 16}
_WORKING_BYTES_A_PIXEL = 12  # of the result: flattening, scaling and turning each make a copy
_MAX_WALL_SECONDS = 120  # for systems that do not limit processor time
_PROCESS_OVERHEAD = 128 * 2**20 + 16 * 2**20 * (
    os.cpu_count() or 1
)  # Python, and the stacks of decoders' threads

_here, _apart = threading.Semaphore(2), threading.Lock()


class _Request(NamedTuple):
    data: bytes
    name: str
    area: int
    page: int
    keep_alpha: bool

    def read(self) -> tuple[Picture, Metadata]:
        picture = read_picture(
            self.data, self.name, area=self.area, page=self.page, keep_alpha=self.keep_alpha
        )
        return picture, read_metadata(self.data, self.name)


def read_upload(
    data: bytes, name: str = "", *, area: int, page: int = 1, keep_alpha: bool = False
) -> Picture:
    """As `read_picture`, within `MAX_MEMORY` for all threads together."""
    return _read(_Request(data, name, area, page, keep_alpha))[0]


def read_upload_with_metadata(data: bytes, name: str = "", *, area: int) -> tuple[Picture, Metadata]:
    return _read(_Request(data, name, area, 1, False))


def _read(request: _Request) -> tuple[Picture, Metadata]:
    kind = kind_of(request.data, request.name)
    memory = _memory_needed(request.data, kind, request.area, request.keep_alpha)
    if kind in _BOUND_BY_HEADER and memory is not None and memory <= _MAX_MEMORY_HERE:
        with _here:
            return request.read()
    with _apart:
        return _read_apart(request)


def _memory_needed(data: bytes, kind: str, area: int, keep_alpha: bool) -> int | None:
    """None if the header does not tell. Raises `UnreadableFile` if it is too much."""
    coefficients = 0
    if kind in ("PDF", "RAW"):
        return None
    if kind in ("WEBP", "JXL"):
        size = decoded = webp_size(data) if kind == "WEBP" else jxl_size(data)
    elif image := _header(data, kind):
        size = image.size
        if kind == "JPEG":
            coefficients = _jpeg_coefficient_bytes(image, data)
        request_draft(image, area)
        decoded = image.size
    else:
        return None
    check_pixels(*size)
    pixels = math.prod(decoded)
    memory = coefficients + pixels * (
        _BYTES_A_PIXEL.get(kind, 4) + (8 if keep_alpha and kind != "JPEG" else 0)
    )
    memory += min(pixels, area) * _WORKING_BYTES_A_PIXEL
    if memory > MAX_MEMORY:
        raise UnreadableFile(f"{size[0]} x {size[1]} pixels are too many to search with: send a smaller copy")
    return memory


def _header(data: bytes, kind: str) -> Image.Image | None:
    with suppress(UnreadableFile), decoding():  # reading it will mend the damage, or give the reason
        return open_image(data, kind)
    return None


def _jpeg_coefficient_bytes(image: Image.Image, data: bytes) -> int:
    """A JPEG of several scans is held whole, at two bytes a sample, however small a picture is asked for."""
    components = image.layer  # type: ignore[attr-defined]
    first_scan = image.fp.tell() - 8 - 2 * len(components)  # type: ignore[attr-defined]
    if not image.info.get("progressive") and data.startswith(b"\xff\xda", first_scan):  # it has them all
        return 0
    samples = [across * down for _, across, down, _ in components]
    return int(2 * image.width * image.height * sum(samples) / max([1, *samples]))


def _read_apart(request: _Request) -> tuple[Picture, Metadata]:
    # One thread for NumPy's linear algebra, which otherwise sets memory aside for every core.
    environment = os.environ | {
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }
    try:
        answer = subprocess.run(
            [
                sys.executable,
                "-P",
                "-c",
                f"from {__name__} import _answer; _answer({MAX_MEMORY + _PROCESS_OVERHEAD})",
            ],
            input=pickle.dumps(request),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            timeout=_MAX_WALL_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        raise UnreadableFile("it is damaged, or takes too much memory or time to decode") from None
    result: tuple[Picture, Metadata] | UnreadableFile = pickle.loads(answer.stdout)
    if isinstance(result, UnreadableFile):
        raise result
    return result


def _answer(memory: int) -> None:
    """The other process."""
    if sys.platform != "win32":
        import resource

        limits = {
            resource.RLIMIT_DATA: memory,
            resource.RLIMIT_CPU: MAX_CPU_SECONDS,
            resource.RLIMIT_CORE: 0,
        }
        for limit, most in limits.items():
            with suppress(ValueError, OSError):  # a stricter one holds already
                resource.setrlimit(limit, (most, most))
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a decoder prints stays out of the answer
    try:
        answer = pickle.load(sys.stdin.buffer).read()
    except UnreadableFile as error:
        answer = error
    with channel:
        pickle.dump(answer, channel)
