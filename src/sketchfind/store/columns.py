"""Writes feature columns: files of fixed-width records, one a picture, in the order of `picture.row`.

Data is synced before the catalogue counts it, and is never written through a memory map, where a full
disk would kill the process.
"""

import os
import secrets
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature
from sketchfind.store.column import BLOCK_ROWS, CHECKSUM_BYTES, Column, stored_columns
from sketchfind.store.database import commit, get_setting, put_setting
from sketchfind.store.folders import stamp
from sketchfind.store.index_folder import COLUMNS
from sketchfind.store.integers import integers
from sketchfind.store.keys import KEYS, catalogue_keys

_MOST_HOLES = 0.1  # the share of deleted rows past which the columns are rewritten
_COPY_BYTES = 1 << 24


class Columns:
    """The writer's side of an index's columns."""

    def __init__(self, index: Path, connection: sqlite3.Connection) -> None:
        self._index = index
        self._folder = index / COLUMNS
        self._folder.mkdir(0o700, exist_ok=True)
        self._connection = connection
        self.stored = stored_columns(connection)

    def row_count(self) -> int:
        """The rows given out so far, holes included."""
        return int(get_setting(self._connection, "rows"))

    def of(self, feature: Feature) -> Column:
        """An empty column if the stored one holds another version, or records of another layout."""
        column = self.stored.get(feature.name)
        if column and column.holds(feature):
            return column
        return Column(feature.name, feature.version, feature.width, 0, "")

    def write(self, feature: Feature, start: int, records: Array, *, rough: bool = False) -> None:
        """Add rows or overwrite them. Another version's are dropped, so that the two never mix."""
        column = self.of(feature)
        if not column.filled:
            column = column._replace(file=self._new_file())
        self._write(column, start, [records])
        stop = start + len(records)
        column = column._replace(
            layout=feature.layout,
            filled=max(column.filled, stop),
            final=column.final if rough or start > column.final else max(column.final, stop),
            rewrites=column.rewrites + (start < column.filled),
        )
        self._record(column, start, stop)

    def add_keys(self) -> None:
        """For the rows that lack them."""
        if (start := self.of(KEYS).filled) < self.row_count():
            self.write(KEYS, start, catalogue_keys(self._connection, start))

    def keep(self, column: Column, rows: int) -> None:
        """Record that the first so many rows are sound. Indexing computes the others again."""
        if rows:
            damaged = rows < column.filled
            kept = column._replace(
                filled=rows, final=min(rows, column.final), rewrites=column.rewrites + damaged
            )
            self._record(kept, 0 if column.checksums is None else kept.final)
        else:
            self._connection.execute("DELETE FROM feature_column WHERE name = ?", (column.name,))
            del self.stored[column.name]

    def reclaim(self) -> None:
        """Rewrite the columns without their holes if those are many, and delete files that none uses."""
        (holes,) = self._connection.execute("SELECT count(*) FROM hole").fetchone()
        if holes > _MOST_HOLES * self.row_count():
            self._compact()
        used = {column.file for column in self.stored.values()}
        for path in self._folder.iterdir():
            if path.name not in used:
                with suppress(PermissionError):  # Windows keeps a mapped file; a later run removes it
                    path.unlink()

    def _compact(self) -> None:
        kept = np.sort(integers(self._connection, "SELECT row FROM picture UNION ALL SELECT row FROM part"))
        for old in list(self.stored.values()):
            filled, final = np.searchsorted(kept, (old.filled, old.final)).tolist()
            new = old._replace(file=self._new_file(), filled=filled, final=final, checksums=b"")
            self._write(new, 0, self._records(old, kept[:filled]))
            self._record(new, 0)
        for table in ("picture", "part"):
            rows = np.sort(integers(self._connection, f"SELECT row FROM {table}"))
            moves = zip(np.searchsorted(kept, rows).tolist(), rows.tolist(), strict=True)
            self._connection.executemany(f"UPDATE {table} SET row = ?1 WHERE row = ?2 AND ?1 != ?2", moves)
        self._connection.execute("DELETE FROM hole")
        put_setting(self._connection, "rows", len(kept))
        commit(self._connection)

    def _records(self, column: Column, rows: Array) -> Iterable[Array]:
        step = max(1, _COPY_BYTES // column.width)
        for start in range(0, len(rows), step):
            # Mapped anew each time, so that what was copied does not stay resident.
            mapped = np.memmap(column.path(self._index), np.uint8, "r", shape=(column.filled, column.width))
            yield mapped[rows[start : start + step]]

    def _write(self, column: Column, start: int, parts: Iterable[Array]) -> None:
        with column.path(self._index).open("r+b") as stream:
            if stream.seek(0, os.SEEK_END) < start * column.width:  # the gap would be filled with zeros
                raise OSError("a column was cut short just now; the next run mends it")
            stream.seek(start * column.width)
            for part in parts:
                stream.write(part.tobytes())
            stream.flush()
            os.fsync(stream.fileno())

    def _record(self, column: Column, start: int, stop: int | None = None) -> None:
        """Put the column in the catalogue, with new checksums for these rows."""
        sums = bytearray(column.checksums or b"")
        changed = b"".join(column.sums(self._index, start, stop))
        at = start // BLOCK_ROWS * CHECKSUM_BYTES
        sums[at : at + len(changed)] = changed
        del sums[-(-column.final // BLOCK_ROWS) * CHECKSUM_BYTES :]
        column = column._replace(checksums=bytes(sums), stamp=stamp(column.path(self._index).stat()))
        self._connection.execute(
            f"REPLACE INTO feature_column ({', '.join(column._fields)}) VALUES ({', '.join('?' * len(column))})",
            column,
        )
        self.stored[column.name] = column

    def _new_file(self) -> str:
        name = f"{secrets.token_hex(8)}.bin"
        (self._folder / name).touch()
        if os.name == "posix":  # the name, too, must outlast a power cut; Windows cannot sync a folder
            descriptor = os.open(self._folder, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)
        return name
