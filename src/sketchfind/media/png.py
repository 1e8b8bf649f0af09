"""Walks a PNG's chunks with Pillow's reader, without decoding the pixels between them."""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress

from PIL.PngImagePlugin import PngStream

SIGNATURE_BYTES = 8

_MAX_CHUNKS = 200_000  # 1 GiB of pixels in the usual chunks of 8 KiB, and some more


class Chunks(PngStream):
    def __init__(self, data: bytes) -> None:
        self._file = io.BytesIO(data)
        super().__init__(self._file)

    def __iter__(self) -> Iterator[tuple[bytes, int, int]]:
        """The type, start and size of each chunk's content, up to the end of the file or to damage."""
        position = SIGNATURE_BYTES
        with suppress(struct.error, SyntaxError):
            for _ in range(_MAX_CHUNKS):
                self._file.seek(position)
                kind, start, size = self.read()
                position = start + size + 4  # the checksum follows
                yield kind, start, size
