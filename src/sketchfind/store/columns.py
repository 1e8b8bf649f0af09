"""Writes feature columns: files of fixed-width records, one a picture, in the order of `picture.row`.

Data is synced before the catalogue counts it, and is never written through a memory map, where a full
disk would kill the process.
"""

import os
import secrets
import sqlite3
from contextlib import suppress
from pathlib import Path

import numpy as np

from sketchfind.arrays import Array
from sketchfind.store.database import commit, get_setting, put_setting

KEYS, KEYS_VERSION = "keys", "1"
"""The column that orders equal scores: the start of the content's hash, then the picture's number in it."""
PART_BITS = 20

_MOST_HOLES = 0.1  # the share of deleted rows past which the columns are rewritten
_COPY_BYTES = 1 << 24


def picture_keys(digest: bytes, count: int) -> Array:
    return np.uint64(int.from_bytes(digest[:8]) >> PART_BITS << PART_BITS) + np.arange(count, dtype="<u8")


class Columns:
    """The writer's side of an index's columns."""

    def __init__(self, index: Path, connection: sqlite3.Connection) -> None:
        self._folder = index / "columns"
        self._folder.mkdir(exist_ok=True)
        self._connection = connection

    def row_count(self) -> int:
        """The rows given out so far, holes included."""
        return int(get_setting(self._connection, "rows"))

    def filled(self, name: str, version: str) -> int:
        """How many rows hold this version of the feature."""
        query = "SELECT filled FROM feature_column WHERE name = ? AND version = ?"
        found = self._connection.execute(query, (name, version)).fetchone()
        return int(found[0]) if found else 0

    def append(self, name: str, version: str, records: Array) -> None:
        """Add the next rows. Another version's are dropped, so that the two never mix."""
        filled = self.filled(name, version)
        width = records[0].nbytes
        if not filled:
            self._connection.execute(
                "REPLACE INTO feature_column VALUES (?, ?, ?, 0, ?)", (name, version, width, self._new_file())
            )
        query = "UPDATE feature_column SET filled = filled + ? WHERE name = ? RETURNING file"
        ((file,),) = self._connection.execute(query, (len(records), name)).fetchall()
        with (self._folder / file).open("r+b") as stream:
            stream.seek(filled * width)
            stream.write(records.tobytes())
            stream.flush()
            os.fsync(stream.fileno())

    def reclaim(self) -> None:
        """Rewrite the columns without their holes if those are many, and delete files that none uses."""
        (holes,) = self._connection.execute("SELECT count(*) FROM hole").fetchone()
        if holes > _MOST_HOLES * self.row_count():
            self._compact()
        used = {file for (file,) in self._connection.execute("SELECT file FROM feature_column")}
        for path in self._folder.iterdir():
            if path.name not in used:
                with suppress(PermissionError):  # Windows keeps a mapped file; a later run removes it
                    path.unlink()

    def _compact(self) -> None:
        execute = self._connection.execute
        kept = np.fromiter((row for (row,) in execute("SELECT row FROM picture ORDER BY row")), np.int64)
        for name, width, filled, file in execute(
            "SELECT name, width, filled, file FROM feature_column"
        ).fetchall():
            rows = kept[kept < filled]
            step = max(1, _COPY_BYTES // width)
            new_file = self._new_file()
            with (self._folder / new_file).open("wb") as stream:
                for start in range(0, len(rows), step):
                    # Mapped anew each time, so that what was copied does not stay resident.
                    old = np.memmap(self._folder / file, np.uint8, "r", shape=(filled, width))
                    stream.write(old[rows[start : start + step]].tobytes())
                stream.flush()
                os.fsync(stream.fileno())
            execute(
                "UPDATE feature_column SET filled = ?, file = ? WHERE name = ?", (len(rows), new_file, name)
            )
        moves = ((new, int(old)) for new, old in enumerate(kept) if new != old)
        self._connection.executemany("UPDATE picture SET row = ? WHERE row = ?", moves)
        execute("DELETE FROM hole")
        put_setting(self._connection, "rows", len(kept))
        commit(self._connection)

    def _new_file(self) -> str:
        name = f"{secrets.token_hex(8)}.bin"
        (self._folder / name).touch()
        if os.name == "posix":  # the name, too, must outlast a power cut; Windows cannot sync a folder
            descriptor = os.open(self._folder, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)
        return name
