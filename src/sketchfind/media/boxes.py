"""The box structure that JPEG XL, JPEG 2000, HEIF and Canon's CR3 share."""

import struct
from collections.abc import Iterator

_MAX_BOXES = 10_000  # at one level, where real files have dozens


def boxes(data: bytes | memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """The type and content of each top-level box, up to the first damaged one."""
    view = memoryview(data)
    return ((kind, view[start:end]) for kind, start, end in _extents(view))


def declared_size(data: bytes) -> int:
    """Where the last box says that it ends."""
    return max((end for _, _, end in _extents(memoryview(data))), default=0)


def _extents(data: memoryview) -> Iterator[tuple[bytes, int, int]]:
    position = 0
    for _ in range(_MAX_BOXES):
        if position + 8 > len(data):
            return
        size, kind = struct.unpack_from(">I4s", data, position)
        start = position + 8
        if size == 1:
            size = int.from_bytes(data[start : start + 8])
            start += 8
        position = position + size if size else len(data)
        if position < start:
            return
        yield kind, start, position
