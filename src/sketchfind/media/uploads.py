"""Decodes a picture that arrives in a request, in bounded memory and time.

The header tells what decoding will take, and too much is refused at once. A small picture in a format whose
header binds its decoder is read right here. Any other is read in a process of its own, which the system
holds to the limits: a container can understate what is inside it, and a PDF states nothing.
"""

import threading
from typing import NamedTuple

from sketchfind.errors import UnreadableFile
from sketchfind.media.confinement import run_confined
from sketchfind.media.footprint import footprint, has_few_scans
from sketchfind.media.metadata import Metadata, read_metadata
from sketchfind.media.pictures import Picture, kind_of, read_picture

MAX_MEMORY = 600 * 2**20  # a 48-megapixel HEIC fits
MAX_CPU_SECONDS = 20

_MAX_MEMORY_HERE = 48 * 2**20  # a baseline JPEG of 200 megapixels fits, at an eighth of its size
_BOUND_BY_HEADER = ("JPEG", "PNG", "WEBP", "GIF")
_MAX_BYTES_HERE = 2 * 2**20  # of a file or a JPEG's header: it may all be metadata, which is slow to parse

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

    def check_and_read(self) -> tuple[Picture, Metadata]:
        _checked_memory(self.data, kind_of(self.data, self.name), self.area)
        return self.read()


def read_upload(
    data: bytes, name: str = "", *, area: int, page: int = 1, keep_alpha: bool = False
) -> Picture:
    """As `read_picture`, within the limits. Threads take turns, so the limits hold for all together."""
    return _read(_Request(data, name, area, page, keep_alpha))[0]


def read_upload_with_metadata(data: bytes, name: str = "", *, area: int) -> tuple[Picture, Metadata]:
    return _read(_Request(data, name, area, 1, False))


def _read(request: _Request) -> tuple[Picture, Metadata]:
    with _here:
        if _is_light(request):
            return request.read()
    with _apart:
        return _read_apart(request)


def _is_light(request: _Request) -> bool:
    kind = kind_of(request.data, request.name)
    if kind not in _BOUND_BY_HEADER:
        return False
    memory = _checked_memory(request.data[:_MAX_BYTES_HERE], kind, request.area)
    if memory is None or memory > _MAX_MEMORY_HERE:
        return False
    return has_few_scans(request.data) if kind == "JPEG" else len(request.data) <= _MAX_BYTES_HERE


def _checked_memory(data: bytes, kind: str, area: int) -> int | None:
    needed = footprint(data, kind, area)
    if needed and needed.memory > MAX_MEMORY:
        raise UnreadableFile(
            f"{needed.width} x {needed.height} pixels are too many to search with: use a smaller copy"
        )
    return needed.memory if needed else None


def _read_apart(request: _Request) -> tuple[Picture, Metadata]:
    return run_confined(request.check_and_read, MAX_MEMORY, MAX_CPU_SECONDS)
