"""Looks pictures up by row, for the engine and for those who work with whole rankings."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature
from sketchfind.files.paths import absolute
from sketchfind.store import lookup, matching
from sketchfind.store.conditions import EVERYTHING, Condition, has_tag
from sketchfind.store.naming import FileNames
from sketchfind.store.snapshot import Snapshot


class Catalogue:
    """The pictures of one moment of an index. A row numbers a picture for that moment only; its id lasts."""

    def __init__(self, snapshot: Snapshot, connection: sqlite3.Connection) -> None:
        self.snapshot = snapshot
        self.connection = connection

    def __len__(self) -> int:
        return len(self.rows_meeting(None))

    def rows_meeting(self, condition: Condition | None) -> Array:
        """The rows that pass a filter, or with None all rows, ascending."""
        if condition is None or condition == EVERYTHING:
            return self.snapshot.rows
        return self.snapshot.derived(condition, lambda: matching.rows_meeting(self.connection, condition))

    def rows_tagged(self, tag: str) -> Array:
        """The rows that have this very tag, whatever its case and accents, ascending."""
        return self.rows_meeting(has_tag(tag))

    def row_of(self, picture_id: str) -> int:
        """Raises `NotFound`."""
        return lookup.row_of(self.connection, picture_id)

    def rows_of_path(self, path: Path) -> list[int]:
        """A file's pictures: none if it is not indexed."""
        return self._rows_of_file(lookup.file_at(self.connection, absolute(path)))

    def rows_named(self, table_folder: Path) -> Callable[[str], list[int]]:
        """Finds the pictures of the one file that a table's cell names: none if no file or several fit."""
        names = FileNames(self.connection, table_folder)
        return lambda name: self._rows_of_file(names.find(name))

    def entries(
        self, rows: Sequence[int], condition: Condition | None = None
    ) -> dict[int, list[lookup.Entry]]:
        """For each row, its files in the order of their paths. Of several, only those that meet the condition."""
        return lookup.entries(self.connection, rows, condition)

    def thumbnail(self, row: int) -> bytes:
        return lookup.thumbnail(self.connection, row)

    def keys(self, rows: Array | None = None) -> Array:
        """For these rows, or for every row, a number made from the picture's content. It orders equal scores."""
        return self.snapshot.keys if rows is None else self.snapshot.keys[rows]

    def column(self, feature: Feature) -> Array:
        """The stored records, by row: fewer than all while indexing is under way."""
        return self.snapshot.column(feature)

    def _rows_of_file(self, file: int | None) -> list[int]:
        return [] if file is None else lookup.rows_of_file(self.connection, file)
