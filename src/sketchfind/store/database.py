"""The index folder and its SQLite catalogue: opening, format version, transactions and the writer's lock."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sketchfind.errors import IndexBusy, IndexUnavailable, reason_of

FORMAT_VERSION = 1
LOCK_WAIT_SECONDS = 3

_APPLICATION_ID = int.from_bytes(b"SKFD")
_CATALOGUE, _LOCK = "catalogue.sqlite", "writer.lock"


class Database:
    """Hands out connections to one index. Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection on which every query sees the same moment."""
        with self._plain_errors():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._open()
            try:
                connection.execute("BEGIN")
                yield connection
            finally:
                connection.rollback()
                self._idle.append(connection)

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        """The one writer's connection. What it has not passed to `commit` at the end is undone."""
        from filelock import FileLock, Timeout  # slow to import, and searches do without

        with self._plain_errors():
            if create and not (self.path / _CATALOGUE).exists():
                self._claim_folder()
            else:
                self._connect(create=False).close()  # refuse a newer index before the lock touches it
            try:
                with FileLock(self.path / _LOCK, timeout=LOCK_WAIT_SECONDS):
                    connection = self._open(create=create)
                    try:
                        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; BEGIN")
                        yield connection
                    finally:
                        connection.close()
            except Timeout:
                raise IndexBusy(
                    f"another sketchfind is writing to {self.path}: stop it, or try again when it is done"
                ) from None

    def exists(self) -> bool:
        """False also if its creation was cut short."""
        if not (self.path / _CATALOGUE).exists():
            return False
        with self._plain_errors(), closing(self._connect(create=False)) as connection:
            return bool(connection.execute("PRAGMA user_version").fetchone()[0])

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _claim_folder(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(not name.startswith((_CATALOGUE, _LOCK, ".")) for name in os.listdir(self.path)):
            raise IndexUnavailable(f"{self.path} holds other files: name a new or empty folder for the index")

    def _connect(self, *, create: bool) -> sqlite3.Connection:
        catalogue = self.path / _CATALOGUE
        if not create and not catalogue.exists():
            raise self._missing()
        connection = sqlite3.connect(catalogue, timeout=30, isolation_level=None, check_same_thread=False)
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            connection.close()
            raise IndexUnavailable(
                f"{self.path} has format {version}, from a newer sketchfind; this one reads {FORMAT_VERSION}"
            )
        return connection

    def _open(self, *, create: bool = False) -> sqlite3.Connection:
        connection = self._connect(create=create)
        if connection.execute("PRAGMA user_version").fetchone() == (0,):
            if not create:
                connection.close()
                raise self._missing()
            connection.executescript(
                "PRAGMA page_size = 8192; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN;"
                + Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
                + f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
            )
        return connection

    def _missing(self) -> IndexUnavailable:
        return IndexUnavailable(f"there is no index at {self.path}: make one with `sketchfind index FOLDER`")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # our own mistakes, which need their traceback
        except (sqlite3.DatabaseError, OSError) as error:
            raise IndexUnavailable(f"cannot use the index at {self.path}: {reason_of(error)}") from error


def commit(connection: sqlite3.Connection) -> None:
    """Publish the writer's changes and begin its next transaction."""
    connection.execute("UPDATE setting SET value = value + 1 WHERE name = 'commits'")
    connection.execute("COMMIT")
    connection.execute("BEGIN")


def get_setting(connection: sqlite3.Connection, name: str, default: Any = None) -> Any:
    found = connection.execute("SELECT value FROM setting WHERE name = ?", (name,)).fetchone()
    return json.loads(found[0]) if found else default


def put_setting(connection: sqlite3.Connection, name: str, value: Any) -> None:
    connection.execute("REPLACE INTO setting VALUES (?, ?)", (name, json.dumps(value)))
