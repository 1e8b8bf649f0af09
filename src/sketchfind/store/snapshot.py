"""The columns of an index as they stood at one commit, mapped into memory."""

import mmap
import sqlite3
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import IndexUnavailable
from sketchfind.features.feature import Feature
from sketchfind.store.columns import KEYS, KEYS_VERSION
from sketchfind.store.database import Database, get_setting
from sketchfind.store.integers import integers

Derived = TypeVar("Derived")
_MOST_DERIVED = 32


class Snapshot:
    """Shared by all searches until the next commit."""

    def __init__(self, database: Database, connection: sqlite3.Connection) -> None:
        self.index = database.path
        self.commits: int = get_setting(connection, "commits")
        self._derived: dict[Hashable, Any] = {}
        self._maps: dict[tuple[str, str], mmap.mmap] = {}
        self._files: dict[str, str] = {}
        query = "SELECT name, version, width * filled, file FROM feature_column WHERE filled"
        for name, version, size, file in connection.execute(query).fetchall():
            self._files[name] = file
            with (database.path / "columns" / file).open("rb") as stream:
                try:
                    self._maps[name, version] = mmap.mmap(stream.fileno(), size, access=mmap.ACCESS_READ)
                except ValueError:
                    raise IndexUnavailable(f"{stream.name} is cut short: the index is damaged") from None
        self.keys: Array = np.frombuffer(self._maps.get((KEYS, KEYS_VERSION), b""), "<u8")
        """For each row, its place among equal scores."""
        gone = """SELECT row FROM hole UNION ALL SELECT row FROM picture
                  WHERE content IN (SELECT id FROM content WHERE files = 0)"""
        alive = np.ones(len(self.keys), bool)
        alive[integers(connection, gone)] = False
        self.rows: Array = np.flatnonzero(alive)
        """The rows that some file shows, ascending."""

    def column(self, feature: Feature) -> Array:
        """The records of the first so many rows: fewer than all while indexing is under way."""
        data = self._maps.get((feature.name, feature.version), b"")
        return np.frombuffer(data, feature.dtype).reshape(-1, *feature.shape)

    def file_of(self, feature: Feature) -> str:
        """A name that changes whenever the column is rewritten, but not when it grows."""
        return self._files[feature.name]

    def derived(self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        """`compute()`, kept for later searches: a filter stays the same from stroke to stroke."""
        value = self._derived.get(key)
        if value is None:
            if len(self._derived) >= _MOST_DERIVED:
                self._derived = {}
            value = self._derived[key] = compute()
        return cast(Derived, value)


class Snapshots:
    """Keeps the newest snapshot of an index."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._newest: Snapshot | None = None

    @contextmanager
    def open(self) -> Iterator[tuple[Snapshot, sqlite3.Connection]]:
        """Columns and catalogue of one and the same commit."""
        failed_at = None
        while True:
            with self._database.reading() as connection:
                snapshot = self._newest
                commits = get_setting(connection, "commits")
                if snapshot is None or snapshot.commits != commits:
                    try:
                        snapshot = self._newest = Snapshot(self._database, connection)
                    except FileNotFoundError:
                        if failed_at == commits:
                            raise
                        failed_at = commits  # compaction replaced the files just now
                        continue
                yield snapshot, connection
                return
