"""The pictures that the user has put aside.

They have a file of their own beside the catalogue, so they can be written while indexing holds the writer's lock,
and they outlive a catalogue that is rebuilt.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from sketchfind.errors import IndexUnavailable, InputError, reason_of
from sketchfind.store import lookup

FILE = "shortlist.sqlite"
MAX_PICTURES = 10_000

_SCHEMA = """CREATE TABLE IF NOT EXISTS shortlist (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, path BLOB NOT NULL, taken TEXT, look BLOB NOT NULL)"""


class Item(NamedTuple):
    """A picture's id, and what to know it by once its file has been saved again, which gives it another id."""

    id: str
    path: bytes
    taken: str | None
    """Its date, unless that is a guess."""
    look: bytes
    """A hash of its thumbnail, which an edit of the metadata leaves as it is."""


def item_of(catalogue: sqlite3.Connection, row: int) -> Item:
    query = f"""SELECT picture.id, CAST(path || name AS BLOB), CASE WHEN date_guess IS NULL THEN date END
                FROM {lookup.SHOWN} JOIN folder ON folder.id = file.folder WHERE row = ? ORDER BY offline, 2"""
    picture_id, path, taken = catalogue.execute(query, (row,)).fetchone()
    return Item(picture_id, path, taken, hashlib.sha256(lookup.thumbnail(catalogue, row)).digest()[:16])


def row_of_edit(catalogue: sqlite3.Connection, gone: Item) -> int | None:
    """The same page or moment of the file that is now at its path, if that looks the same or was taken then."""
    file = lookup.file_at(catalogue, Path(os.fsdecode(gone.path)))
    query = f"SELECT row FROM {lookup.SHOWN} WHERE file.id = ? AND substr(picture.id, 25) = substr(?, 25)"
    for (row,) in catalogue.execute(query, (file, gone.id)).fetchall():
        now = item_of(catalogue, row)
        if now.look == gone.look or (now.taken and now.taken == gone.taken):
            return int(row)
    return None


def items(index: Path) -> list[Item]:
    """The latest first."""
    if not (index / FILE).exists():
        return []
    with _transaction(index) as connection:
        query = "SELECT id, path, taken, look FROM shortlist ORDER BY position DESC"
        return list(map(Item._make, connection.execute(query)))


def ids(index: Path) -> list[str]:
    return [item.id for item in items(index)]


def add(index: Path, new: Iterable[Item]) -> None:
    with _transaction(index) as connection:
        connection.executemany("INSERT OR IGNORE INTO shortlist VALUES (NULL, ?, ?, ?, ?)", new)
        if connection.execute("SELECT count(*) FROM shortlist").fetchone()[0] > MAX_PICTURES:
            raise InputError(f"the shortlist holds at most {MAX_PICTURES:,} pictures")


def remove(index: Path, picture_ids: Iterable[str]) -> None:
    with _transaction(index) as connection:
        connection.executemany("DELETE FROM shortlist WHERE id = ?", zip(picture_ids))


def replace(index: Path, by_old_id: Mapping[str, Item]) -> None:
    with _transaction(index) as connection:
        query = "UPDATE OR REPLACE shortlist SET id = ?, path = ?, taken = ?, look = ? WHERE id = ?"
        connection.executemany(query, [(*item, old) for old, item in by_old_id.items()])


@contextmanager
def _transaction(index: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(index / FILE, timeout=30)) as connection, connection:
            connection.execute(_SCHEMA)
            yield connection
    except sqlite3.DatabaseError as error:
        raise IndexUnavailable(f"cannot use the shortlist {index / FILE}: {reason_of(error)}") from error
