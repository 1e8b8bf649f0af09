"""The box structure that JPEG XL, JPEG 2000, HEIF and Canon's CR3 share."""

import struct
from collections.abc import Iterator


def boxes(data: bytes | memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """The type and content of each top-level box, up to the first damaged one."""
    rest = memoryview(data)
    while len(rest) >= 8:
        size, kind = struct.unpack_from(">I4s", rest)
        header = 8
        if size == 1:
            size = int.from_bytes(rest[8:16])
            header = 16
        elif size == 0:
            size = len(rest)
        if size < header:
            return
        yield kind, rest[header:size]
        rest = rest[size:]
