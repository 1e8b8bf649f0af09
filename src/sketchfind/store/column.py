"""What the catalogue records of a feature column, and how much of its file bears that out."""

import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sketchfind.features.feature import Feature
from sketchfind.store.folders import stamp
from sketchfind.store.index_folder import COLUMNS

BLOCK_ROWS = 256
"""Rows to a checksum: few enough to sum the last block again at each commit."""
CHECKSUM_BYTES = 4


class Column(NamedTuple):
    """A row of `feature_column`, which schema.sql explains."""

    name: str
    version: str
    width: int
    filled: int
    file: str
    layout: str | None = None
    final: int = 0
    rewrites: int = 0
    checksums: bytes | None = b""
    stamp: str = ""

    def holds(self, feature: Feature) -> bool:
        return (self.version, self.width) == (feature.version, feature.width) and (
            self.layout in (None, feature.layout)
        )

    def path(self, index: Path) -> Path:
        return index / COLUMNS / self.file

    def present_rows(self, index: Path) -> int:
        """As many as `filled`, unless the file is missing or cut short."""
        try:
            return min(self.filled, self.path(index).stat().st_size // max(self.width, 1))
        except FileNotFoundError:
            return 0

    def is_untouched(self, index: Path) -> bool:
        """Nothing has written to the file since it was known to be sound."""
        return self.path(index).exists() and stamp(self.path(index).stat()) == self.stamp

    def sound_rows(self, index: Path) -> int:
        """The rows before the first that is missing or altered. It reads the whole file."""
        present = self.present_rows(index)
        if present and self.checksums is not None:
            for block, found in enumerate(self.sums(index)):
                if found != self.checksums[block * CHECKSUM_BYTES : (block + 1) * CHECKSUM_BYTES]:
                    return block * BLOCK_ROWS
        return present

    def sums(self, index: Path, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
        """The checksums of the blocks that hold the final rows from `start` to `stop`, as the file is now."""
        with self.path(index).open("rb") as stream:
            for row in range(start - start % BLOCK_ROWS, min(self.final, stop or self.final), BLOCK_ROWS):
                stream.seek(row * self.width)
                block = stream.read(min(BLOCK_ROWS, self.final - row) * self.width)
                yield zlib.crc32(block).to_bytes(CHECKSUM_BYTES)


def stored_columns(connection: sqlite3.Connection) -> dict[str, Column]:
    rows = connection.execute(f"SELECT {', '.join(Column._fields)} FROM feature_column")
    return {column.name: column for column in map(Column._make, rows)}
