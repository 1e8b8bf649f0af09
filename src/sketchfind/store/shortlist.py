"""The ids of the pictures that the user has put aside.

They have a file of their own beside the catalogue, so they can be written while indexing holds the writer's lock,
and they outlive a catalogue that is rebuilt.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sketchfind.errors import IndexUnavailable, InputError, reason_of

FILE = "shortlist.sqlite"
MAX_PICTURES = 10_000


def ids(index: Path) -> list[str]:
    """The latest first."""
    if not (index / FILE).exists():
        return []
    with _transaction(index) as connection:
        return [id_ for (id_,) in connection.execute("SELECT id FROM shortlist ORDER BY position DESC")]


def change(index: Path, *, add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
    with _transaction(index) as connection:
        connection.executemany("DELETE FROM shortlist WHERE id = ?", zip(remove))
        connection.executemany("INSERT OR IGNORE INTO shortlist (id) VALUES (?)", zip(add))
        if connection.execute("SELECT count(*) FROM shortlist").fetchone()[0] > MAX_PICTURES:
            raise InputError(f"the shortlist holds at most {MAX_PICTURES:,} pictures")


@contextmanager
def _transaction(index: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(index / FILE, timeout=30)) as connection, connection:
            connection.execute(
                "CREATE TABLE IF NOT EXISTS shortlist (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE)"
            )
            yield connection
    except sqlite3.DatabaseError as error:
        raise IndexUnavailable(f"cannot use the shortlist {index / FILE}: {reason_of(error)}") from error
