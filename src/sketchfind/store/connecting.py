"""Connects to a catalogue, also to one that cannot be written: on a read-only or full disk, or another user's."""

import re
import secrets
import sqlite3
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from sketchfind.files.migrations import format_of, migrate
from sketchfind.store.migrations import STEPS

BUSY_SECONDS = 30

# Even to read, SQLite writes a file of shared memory. Failing that it can do with the one that is there, and
# where there is none, nobody is writing.
_READ_ONLY_MODES = ("mode=ro&readonly_shm=1", "immutable=1")
_CANNOT_WRITE = {sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL}


class Connection(sqlite3.Connection):
    identity: object = None
    """Of the file, if the connection is worth keeping. One that misses later writes is not."""


def connect(catalogue: Path) -> Connection:
    return _connect(_address(catalogue, "mode=rw"))


def connect_to_read(catalogue: Path) -> tuple[Connection, str]:
    """A connection in the first mode that works, and its address."""
    *others, last = (_address(catalogue, mode) for mode in ("mode=rw", *_READ_ONLY_MODES))
    for address in others:
        try:
            identity = identity_of(catalogue)
            connection = _connect(address)
        except sqlite3.OperationalError as error:
            if not cannot_write(error):
                raise
        else:
            connection.identity = identity if address == others[0] else None
            return connection, address
    return _connect(last), last


def identity_of(catalogue: Path) -> object:
    """Changes when the index is deleted and made again."""
    status = catalogue.stat()
    return status.st_dev, status.st_ino


def cannot_write(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 0xFF in _CANNOT_WRITE


def connect_to_migrated_copy(address: str, state: object) -> Connection:
    """For an earlier format that cannot be migrated in place. `state` changes when the original does.

    The copy is in memory. It lacks the thumbnails, so SQLite looks for that table in the attached original.
    """
    copy, _ = _migrated_copy(address, state)
    connection = _connect(copy)
    connection.execute("ATTACH ? AS original", (f"{address}&cache=private",))
    return connection


@lru_cache(2)
def _migrated_copy(address: str, _state: object) -> tuple[str, Connection]:
    """The copy's address, and the connection that keeps it alive."""
    name = f"file:{secrets.token_hex(8)}?mode=memory&cache=shared"
    copy = _connect(name)
    copy.execute("PRAGMA temp_store = MEMORY")
    with closing(_connect(address)) as original:
        original.execute("BEGIN")
        query = "SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL AND tbl_name != 'thumbnail'"
        parts = original.execute(query + " ORDER BY type != 'table', rowid").fetchall()
        copy.execute("BEGIN")
        for kind, table, sql in parts:
            if not copy.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
                copy.execute(sql)
            if kind == "table" and "VIRTUAL" not in sql:  # a full-text table lives in plain ones
                rows = original.execute(f"SELECT * FROM {table}")
                copy.executemany(
                    f"REPLACE INTO {table} VALUES ({','.join('?' * len(rows.description))})", rows
                )
        copy.execute(f"PRAGMA user_version = {format_of(original)}")
        copy.execute("COMMIT")
    migrate(copy, STEPS)
    return name, copy


def _address(catalogue: Path, mode: str) -> str:
    # SQLite takes no host in an address, so a Windows share is written as a path.
    return f"{re.sub('^file://(?!/)', 'file:////', catalogue.as_uri())}?{mode}"


def _connect(address: str) -> Connection:
    connection = sqlite3.connect(
        address,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        factory=Connection,
        uri=True,
    )
    try:
        format_of(connection)  # the first read is what fails
    except sqlite3.Error:
        connection.close()
        raise
    return connection
