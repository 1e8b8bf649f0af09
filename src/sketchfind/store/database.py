"""The index folder and its SQLite catalogue: opening, format version, transactions and the writer's lock."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sketchfind.errors import IndexBusy, IndexUnavailable, reason_of
from sketchfind.files.migrations import format_of, migrate
from sketchfind.store import connecting, index_folder
from sketchfind.store.connecting import Connection
from sketchfind.store.migrations import FORMAT_VERSION, STEPS

LOCK_WAIT_SECONDS = 3

_APPLICATION_ID = int.from_bytes(b"SKFD")
_OLDEST_SQLITE = (3, 34)
_READERS_WAIT_MILLISECONDS = 500  # longer than a search takes


class CatalogueDamaged(IndexUnavailable):
    """The one kind of damage that indexing cannot mend, since the catalogue holds what cannot be recomputed."""


class Database:
    """Hands out connections to one index. Safe to share between threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._catalogue = path / index_folder.CATALOGUE
        self._idle: list[Connection] = []

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection on which every query sees the same moment."""
        with self._plain_errors(OSError):
            connection = self._idle_connection() or self._open_to_read()
        with self._plain_errors():
            try:
                connection.execute("BEGIN")
                yield connection
            finally:
                connection.rollback()
                self._idle.append(connection) if connection.identity else connection.close()

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        """The one writer's connection. What it has not passed to `commit` at the end is undone."""
        with self._plain_errors(OSError):
            if not self.exists():  # which also refuses a newer index before the lock touches it
                if not create:
                    raise self._missing()
                index_folder.claim(self.path)
            with self._locked(), closing(self._open_to_write()) as connection:
                connection.executescript(
                    "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; BEGIN"
                )
                yield connection

    def exists(self) -> bool:
        """False also if its creation was cut short."""
        with self._plain_errors(OSError):
            if not self._catalogue.exists():
                return False
            with closing(connecting.connect_to_read(self._catalogue)[0]) as connection:
                return bool(self._checked_format(connection))

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _idle_connection(self) -> Connection | None:
        with suppress(IndexError, FileNotFoundError):
            identity = connecting.identity_of(self._catalogue)
            while (connection := self._idle.pop()).identity != identity:
                connection.close()
            return connection
        return None

    def _open_to_read(self) -> Connection:
        if not self._catalogue.exists():
            raise self._missing()
        connection, address = connecting.connect_to_read(self._catalogue)
        if format_of(connection) == FORMAT_VERSION:
            return connection
        with closing(connection):
            if not self._checked_format(connection):
                raise self._missing()
            state = connecting.identity_of(self._catalogue), get_setting(connection, "commits")
            writable = bool(connection.identity)
        if writable and self._migrated():
            return self._open_to_read()
        return connecting.connect_to_migrated_copy(address, state)

    def _migrated(self) -> bool:
        """False if the index cannot be written, or if another process is writing: perhaps an earlier release."""
        try:
            with self._locked(wait=False):
                self._open_to_write().close()
        except sqlite3.OperationalError as error:
            if not connecting.cannot_write(error):
                raise
            return False
        except (IndexBusy, OSError):
            return False
        return True

    def _open_to_write(self) -> Connection:
        connection = connecting.connect(self._catalogue)
        try:
            found = self._checked_format(connection)
            if not found:
                connection.executescript(
                    "PRAGMA page_size = 8192; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN;"
                    + Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
                    + f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                )
            migrate(connection, STEPS)
            if found == 1:  # that release left a folder that it had not made as it was
                index_folder.make_private(self.path)
        except BaseException:
            connection.close()
            raise
        return connection

    @contextmanager
    def _locked(self, *, wait: bool = True) -> Iterator[None]:
        from filelock import FileLock, Timeout  # slow to import, and searches do without

        try:
            with FileLock(self.path / index_folder.LOCK, timeout=LOCK_WAIT_SECONDS if wait else 0):
                yield
        except Timeout:
            raise IndexBusy(
                f"another sketchfind is writing to {self.path}: stop it, or try again when it is done"
            ) from None

    def _checked_format(self, connection: sqlite3.Connection) -> int:
        if (found := format_of(connection)) > FORMAT_VERSION:
            raise IndexUnavailable(
                f"{self.path} has format {found}, from a newer sketchfind; this one reads {FORMAT_VERSION}"
            )
        return found

    def _missing(self) -> IndexUnavailable:
        return IndexUnavailable(f"there is no index at {self.path}: make one with `sketchfind index FOLDER`")

    @contextmanager
    def _plain_errors(self, *others: type[Exception]) -> Iterator[None]:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise IndexUnavailable(
                f"SQLite 3.34 or later is needed, and this Python has {sqlite3.sqlite_version}"
            )
        blamed: tuple[type[Exception], ...] = (sqlite3.DatabaseError, *others)
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # our own mistakes, which need their traceback
        except blamed as error:
            raise unusable(self.path, error) from error


def catalogue_damaged(index: Path, reason: str) -> CatalogueDamaged:
    return CatalogueDamaged(
        f"the catalogue of {index} is damaged ({reason}): restore a backup, or export the tags if that still "
        "works, delete the index and make it again"
    )


def unusable(index: Path, error: Exception) -> IndexUnavailable:
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return catalogue_damaged(index, str(error))
    return IndexUnavailable(f"cannot use the index at {index}: {reason_of(error)}")


def commit(connection: sqlite3.Connection, *, columns_only: bool = False) -> None:
    """Publish the writer's changes and begin its next transaction.

    Unlike the count of commits, the random `state` never repeats, even in a restored or rebuilt index. `listing`
    is the same for everything but the columns.
    """
    connection.execute("UPDATE setting SET value = value + 1 WHERE name = 'commits'")
    connection.execute(
        "UPDATE setting SET value = random() WHERE name = 'state' OR name = 'listing' AND NOT ?",
        (columns_only,),
    )
    connection.execute("COMMIT")
    connection.execute("BEGIN")


def empty_log(connection: sqlite3.Connection) -> None:
    """The write-ahead log keeps copies of deleted thumbnails. A search in the way leaves them for the next call."""
    connection.executescript(
        f"""PRAGMA busy_timeout = {_READERS_WAIT_MILLISECONDS}; PRAGMA wal_checkpoint(TRUNCATE);
            PRAGMA busy_timeout = {1000 * connecting.BUSY_SECONDS}; BEGIN"""
    )


def get_setting(connection: sqlite3.Connection, name: str, default: Any = None) -> Any:
    found = connection.execute("SELECT value FROM setting WHERE name = ?", (name,)).fetchone()
    return json.loads(found[0]) if found else default


def put_setting(connection: sqlite3.Connection, name: str, value: Any) -> None:
    """An unchanged value is not written, so that it is no reason to commit."""
    connection.execute(
        "INSERT INTO setting VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET value = ?2 WHERE value != ?2",
        (name, json.dumps(value)),
    )
