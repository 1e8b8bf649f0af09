"""Decodes a picture that arrives in a request, in bounded memory and time.

The header tells what decoding will take, and too much is refused at once. A small picture in a format whose
header binds its decoder is read right here. Any other is read in a process of its own, which the system
holds to the limits: a container can understate what is inside it, and a PDF states nothing.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

from sketchfind.errors import UnreadableFile
from sketchfind.media.footprint import footprint, has_few_scans
from sketchfind.media.metadata import Metadata, read_metadata
from sketchfind.media.pictures import Picture, kind_of, read_picture

MAX_MEMORY = 600 * 2**20  # a 48-megapixel HEIC fits
MAX_CPU_SECONDS = 20

_MAX_MEMORY_HERE = 48 * 2**20  # a baseline JPEG of 200 megapixels fits, at an eighth of its size
_BOUND_BY_HEADER = ("JPEG", "PNG", "WEBP", "GIF")
_MAX_BYTES_HERE = 2 * 2**20  # that may be metadata, which Python parses slowly
_MAX_WALL_SECONDS = 120  # for systems that do not limit processor time
# Python itself, and the stacks of the decoders' threads.
_PROCESS_OVERHEAD = (128 + 16 * (os.cpu_count() or 1)) * 2**20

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
    """As `read_picture`, within the limits. Large pictures take turns, so that the limits hold for all threads."""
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
        request = pickle.load(sys.stdin.buffer)
        _checked_memory(request.data, kind_of(request.data, request.name), request.area)
        answer = request.read()
    except UnreadableFile as error:
        answer = error
    with channel:
        pickle.dump(answer, channel)
