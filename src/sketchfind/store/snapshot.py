"""The columns of an index as they stood at one commit, mapped into memory."""

import mmap
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature
from sketchfind.store.column import stored_columns
from sketchfind.store.database import Database, get_setting, unusable
from sketchfind.store.integers import integer_columns, integers
from sketchfind.store.keys import KEYS, catalogue_keys

Derived = TypeVar("Derived")
_MOST_DERIVED = 32


class _Cache:
    """Drops what was used least recently."""

    def __init__(self) -> None:
        self._values: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        value = self._values.get(key)
        if value is None:
            value = compute()
        with self._lock:
            self._values[key] = value
            self._values.move_to_end(key)
            if len(self._values) > _MOST_DERIVED:
                self._values.popitem(last=False)
        return cast(Derived, value)


class Snapshot:
    """Shared by all searches until the next commit. A damaged column gives the rows that it still has."""

    def __init__(
        self, database: Database, connection: sqlite3.Connection, earlier: "Snapshot | None" = None
    ) -> None:
        self.index = database.path
        self.commits: int = get_setting(connection, "commits")
        self.state: int = get_setting(connection, "state")
        self._listing: int = get_setting(connection, "listing")
        self._derived = _Cache()
        self._listed: _Cache = earlier._listed if earlier and earlier._listing == self._listing else _Cache()
        self._columns = stored_columns(connection)
        self._maps: dict[str, mmap.mmap] = {}
        for name, column in self._columns.items():
            with suppress(FileNotFoundError):
                if size := column.present_rows(self.index) * column.width:
                    with column.path(self.index).open("rb") as stream:
                        self._maps[name] = mmap.mmap(stream.fileno(), size, access=mmap.ACCESS_READ)
        self.is_whole = all(name in self._maps for name, column in self._columns.items() if column.filled)
        self.keys: Array = self.column(KEYS)
        """For each row, its place among equal scores."""
        if len(self.keys) < get_setting(connection, "rows"):
            self.keys = catalogue_keys(connection)
        gone = """SELECT row FROM hole UNION ALL SELECT row FROM picture
                  WHERE content IN (SELECT id FROM content WHERE files = 0)"""
        alive = np.ones(len(self.keys), bool)
        alive[integers(connection, gone)] = False
        parts, parents = self.listed("parts", lambda: _parts_and_parents(connection))
        self.parts: Array = parts[alive[parents]]
        """The rows of the shown pictures' parts, ascending."""
        self.parents: Array = parents[alive[parents]]
        """The row of each part's picture."""
        alive[parts] = False
        self.rows: Array = np.flatnonzero(alive)
        """The rows of the whole pictures that some file shows, ascending."""

    def column(self, feature: Feature) -> Array:
        """The records of the first so many rows: fewer than all while indexing is under way."""
        held = feature.name in self._maps and self._columns[feature.name].holds(feature)
        return np.frombuffer(self._maps[feature.name] if held else b"", feature.dtype).reshape(
            -1, *feature.shape
        )

    def file_of(self, feature: Feature) -> str:
        """A name that changes whenever rows of the column do, but not when it grows."""
        column = self._columns[feature.name]
        return f"{column.file} {column.rewrites}"

    def derived(self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        """`compute()`, kept for later searches of this snapshot."""
        return self._derived.get(key, compute)

    def listed(self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        """As `derived`, for what reads no feature: it is kept through commits that only fill columns."""
        return self._listed.get(key, compute)


def _parts_and_parents(connection: sqlite3.Connection) -> tuple[Array, Array]:
    query = "SELECT part.row, picture.row FROM part CROSS JOIN picture ON picture.id = part.picture"
    parts, parents = integer_columns(connection, query, (), count=2)
    order = np.argsort(parts)
    return parts[order], parents[order]


class Snapshots:
    """Keeps the newest snapshot of an index."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._newest: Snapshot | None = None

    @contextmanager
    def open(self) -> Iterator[tuple[Snapshot, sqlite3.Connection]]:
        """Columns and catalogue of one and the same commit."""
        incomplete_at = None
        while True:
            with self._database.reading() as connection:
                snapshot = self._newest
                if snapshot is None or snapshot.state != get_setting(connection, "state"):
                    try:
                        snapshot = Snapshot(self._database, connection, snapshot)
                    except OSError as error:
                        raise unusable(self._database.path, error) from error
                    if not snapshot.is_whole and snapshot.state != incomplete_at:
                        incomplete_at = snapshot.state  # compaction may have replaced the files just now
                        continue
                    self._newest = snapshot
                yield snapshot, connection
                return
