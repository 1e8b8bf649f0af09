"""Finds damage in an index, and marks what was lost so that indexing makes it again."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from sketchfind.store.column import Column, stored_columns
from sketchfind.store.columns import Columns
from sketchfind.store.database import CatalogueDamaged, Database, catalogue_damaged
from sketchfind.store.keys import KEYS, catalogue_keys
from sketchfind.store.outdated import PIXELS
from sketchfind.store.parts import drop_parts

_WITHOUT_THUMBNAIL = "picture WHERE id NOT IN (SELECT picture FROM thumbnail)"
_PARTS_WITHOUT = "part WHERE id NOT IN (SELECT part FROM part_thumbnail)"
_MEND = "`sketchfind index` makes them again"


def find_damage(database: Database) -> list[str]:
    """Read the whole index, and return a line for each fault."""
    try:
        with database.reading() as connection:
            if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise catalogue_damaged(database.path, verdict.splitlines()[-1])
            return _find_losses(database.path, connection)
    except CatalogueDamaged as error:
        return [str(error)]


def _find_losses(index: Path, connection: sqlite3.Connection) -> list[str]:
    faults = []
    for column, rows in _sound_rows(index, connection, stored_columns(connection).values()):
        if rows < column.filled:
            faults.append(
                f"the {column.name} column has lost {column.filled - rows:,} of {column.filled:,} rows: {_MEND}"
            )
            with suppress(OSError):
                os.utime(column.path(index))  # indexing verifies only the files that were touched
    query = f"SELECT (SELECT count(*) FROM {_WITHOUT_THUMBNAIL}) + (SELECT count(*) FROM {_PARTS_WITHOUT})"
    (lost,) = connection.execute(query).fetchone()
    return [*faults, f"thumbnails are missing: {lost:,}; {_MEND}"] if lost else faults


def drop_damage(index: Path, connection: sqlite3.Connection, columns: Columns) -> list[str]:
    """Cut each column back to its sound rows, and return the names of those that were cut."""
    touched = [column for column in columns.stored.values() if not column.is_untouched(index)]
    found = _sound_rows(index, connection, touched)
    for column, rows in found:
        columns.keep(column, rows)
    columns.add_keys()
    return [column.name for column, rows in found if rows < column.filled]


def reread_lost_thumbnails(connection: sqlite3.Connection) -> None:
    query = f"UPDATE content SET outdated = ?1 WHERE outdated < ?1 AND id IN (SELECT content FROM {_WITHOUT_THUMBNAIL})"
    connection.execute(query, (PIXELS,))
    query = f"SELECT DISTINCT content FROM picture WHERE id IN (SELECT picture FROM {_PARTS_WITHOUT})"
    drop_parts(connection, [content for (content,) in connection.execute(query)])


def _sound_rows(
    index: Path, connection: sqlite3.Connection, columns: Iterable[Column]
) -> list[tuple[Column, int]]:
    found = [(column, column.sound_rows(index)) for column in columns]
    unsummed = {column.name: (column, rows) for column, rows in found if column.checksums is None}
    if KEYS.name not in unsummed or not unsummed[KEYS.name][1]:
        return found
    # Format 1 had no checksums, and filled a gap in its columns with zeros. The keys show where.
    keys, rows = unsummed[KEYS.name]
    expected = catalogue_keys(connection)[:rows]
    wrong = np.flatnonzero((expected != 0) & (expected != np.fromfile(keys.path(index), KEYS.dtype, rows)))
    gap = int(wrong[0]) if len(wrong) else keys.filled
    return [(column, min(rows, gap) if column.name in unsummed else rows) for column, rows in found]
