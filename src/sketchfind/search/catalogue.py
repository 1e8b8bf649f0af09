"""Looks pictures up by row, for the engine and for those who work with whole rankings."""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature
from sketchfind.files.paths import absolute
from sketchfind.search.ranking import places_of
from sketchfind.store import lookup, matching
from sketchfind.store.conditions import EVERYTHING, Condition, has_tag
from sketchfind.store.naming import FileNames
from sketchfind.store.snapshot import Snapshot
from sketchfind.store.timeline import Dates
from sketchfind.store.view import WHOLE, View


class Catalogue:
    """The pictures of one moment of an index. A row numbers a picture for that moment only; its id lasts.

    Only the rows and entries that the view allows are found by a condition or an id.
    """

    def __init__(self, snapshot: Snapshot, connection: sqlite3.Connection, view: View = WHOLE) -> None:
        self.snapshot = snapshot
        self.connection = connection
        self.view = view

    def __len__(self) -> int:
        return len(self.rows_meeting(None))

    def rows_meeting(self, condition: Condition | None) -> Array:
        """The rows that pass a filter, or with None all rows, ascending."""
        if (visible := self.view.narrowed(condition)) == EVERYTHING:
            return self.snapshot.rows
        return self.snapshot.listed(visible, lambda: matching.rows_meeting(self.connection, visible))

    def dates(self, condition: Condition | None) -> Dates:
        """Of the files that pass a filter."""
        visible = self.view.narrowed(condition)
        return self.snapshot.listed(
            ("dates", visible), lambda: self.all_dates().meeting(self.connection, visible)
        )

    def all_dates(self) -> Dates:
        """Whatever the view."""
        return self.snapshot.listed("dates", lambda: Dates.read(self.connection))

    def further_copies(self, condition: Condition) -> Array:
        """Each row once for every file beyond the first that holds it and passes the filter, ascending."""
        visible = self.view.narrowed(condition)
        return self.snapshot.listed(
            ("copies", visible), lambda: matching.further_copies(self.connection, visible)
        )

    def frames(self) -> Array:
        """The rows that are moments of clips."""
        return self.snapshot.listed("frames", lambda: matching.rows_with_time(self.connection))

    def rows_now(self, rows: Array, old_keys: Array) -> Array:
        """The present rows of the pictures or parts that were in these rows of an earlier snapshot, or -1."""
        keys, wanted = self.keys(), old_keys[rows]
        present = self.snapshot.derived(
            "present", lambda: np.sort(np.r_[self.snapshot.rows, self.snapshot.parts])
        )
        if (places_of(rows, present) >= 0).all() and (keys[rows] == wanted).all():
            return rows
        by_key = self.snapshot.derived("by key", lambda: present[np.argsort(keys[present])])
        return np.asarray(np.r_[by_key, -1][places_of(wanted, keys[by_key])])

    def rows_tagged(self, tag: str) -> Array:
        """The rows that have this very tag, whatever its case and accents, ascending."""
        return self.rows_meeting(has_tag(tag, self.view.hidden_names))

    def row_of(self, picture_id: str) -> int:
        """Raises `NotFound`."""
        return lookup.row_of(self.connection, picture_id, self.view)

    def rows_of_ids(self, picture_ids: Sequence[str]) -> dict[str, int]:
        """By id, the rows of those of these pictures that are in the index."""
        ids = tuple(picture_ids)
        return self.snapshot.listed(
            ("ids", self.view, ids), lambda: lookup.rows_of_ids(self.connection, ids, self.view)
        )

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
        return lookup.entries(self.connection, rows, condition, self.view)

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
