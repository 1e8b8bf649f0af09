"""Reads TIFF directories, which also carry EXIF and most RAW formats.

Pillow's reader refuses the RAW variants of the header, warns about damage, and takes several times as long.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from PIL.ExifTags import Base

from sketchfind.media.decoding import MAX_PAGES, check_pages

_REDUCED_OR_MASK = 0b101  # bits of a directory's NewSubfileType
_MAX_ENTRIES = 1024
_TYPE_SIZES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 10: 8, 13: 4, 16: 8, 18: 8}  # by TIFF's type numbers


class Directory:
    """One image file directory. Damaged or missing entries read as empty."""

    def __init__(self, data: bytes, offset: int | None = None) -> None:
        """`data` starts with a TIFF header. Without an offset, read its first directory."""
        self._data = data
        self._order = "<" if data[:2] == b"II" else ">"
        self._entries: dict[int, tuple[int, int, bytes]] = {}
        self.next_offset = 0
        big = data[2:4] in (b"+\0", b"\0+")
        count = struct.Struct(self._order + ("Q" if big else "H"))
        entry = struct.Struct(self._order + ("HHQ8s" if big else "HHI4s"))
        self._pointer = struct.Struct(self._order + ("Q" if big else "I"))
        with suppress(struct.error, OverflowError):
            start = offset or self._pointer.unpack_from(data, self._pointer.size)[0]
            end = start + count.size + min(count.unpack_from(data, start)[0], _MAX_ENTRIES) * entry.size
            for tag, kind, length, value in entry.iter_unpack(data[start + count.size : end]):
                self._entries[tag] = _TYPE_SIZES.get(kind, 0), length, value
            (self.next_offset,) = self._pointer.unpack_from(data, end)

    def __contains__(self, tag: int) -> bool:
        return tag in self._entries

    def raw(self, tag: int) -> bytes:
        item_size, length, value = self._entries.get(tag, (0, 0, b""))
        size = item_size * length
        if size <= len(value):
            return value[:size]
        (start,) = self._pointer.unpack(value)
        return self._data[start : start + size]

    def integers(self, tag: int) -> list[int]:
        raw = self.raw(tag)[:_MAX_ENTRIES]
        if not raw:
            return []
        size = self._entries[tag][0]
        return [
            int.from_bytes(raw[start : start + size], "little" if self._order == "<" else "big")
            for start in range(0, len(raw), size)
        ]

    def fractions(self, tag: int) -> list[float]:
        raw = self.raw(tag)[:_MAX_ENTRIES]
        pairs = struct.iter_unpack(self._order + "II", raw[: len(raw) // 8 * 8])
        return [above / below if below else 0.0 for above, below in pairs]

    def children(self, tag: int) -> list["Directory"]:
        """The directories that an entry points at."""
        return [Directory(self._data, offset) for offset in self.integers(tag) if offset]


def page_directories(data: bytes) -> list[int]:
    """The numbers of the directories that are pages, not their thumbnails or masks."""
    chain = islice(_directories(data), 3 * MAX_PAGES + 1)  # each page may have both
    pages = [
        number
        for number, directory in enumerate(chain)
        if Base.ImageWidth in directory
        and not any(kind & _REDUCED_OR_MASK for kind in directory.integers(Base.NewSubfileType))
    ]
    check_pages(len(pages))
    return pages or [0]


def _directories(data: bytes) -> Iterator[Directory]:
    """The file's main chain of directories, up to where it ends or loops."""
    directory = Directory(data)
    seen = {0}
    yield directory
    while directory.next_offset not in seen:
        seen.add(directory.next_offset)
        directory = Directory(data, directory.next_offset)
        yield directory
