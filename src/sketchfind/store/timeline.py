"""When the pictures were taken, as arrays, so that sorting and counting by date need no query."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.store.conditions import EVERYTHING, Condition
from sketchfind.store.integers import integer_columns, integers
from sketchfind.store.lookup import SHOWN, Place
from sketchfind.store.view import View

UNDATED = -(2**40)
"""In seconds, and as a month: before any real date."""


@dataclass(frozen=True)
class Month:
    month: str | None
    """As 2019-07. None stands for the pictures without a date."""
    count: int


class Dates(NamedTuple):
    """One place for each picture in each file, by row and then by date."""

    rows: Array
    files: Array
    seconds: Array
    """From 1970, by the camera's clock."""
    months: Array
    """From January 1970."""
    guessed: Array

    @classmethod
    def read(cls, connection: sqlite3.Connection) -> "Dates":
        query = f"""SELECT row, file.id, coalesce(strftime('%s', date), {UNDATED}),
                    date_guess IS NOT NULL OR date IS NULL FROM {SHOWN}"""
        rows, files, seconds, guessed = integer_columns(connection, query, (), count=4)
        months = np.where(seconds == UNDATED, UNDATED, seconds.view("M8[s]").astype("M8[M]").view(np.int64))
        return cls(rows, files, seconds, months, guessed > 0).at(np.lexsort((seconds, rows)))

    def at(self, places: Array) -> "Dates":
        return Dates(*(column[places] for column in self))

    def meeting(self, connection: sqlite3.Connection, condition: Condition) -> "Dates":
        if condition == EVERYTHING:
            return self
        if condition.reads_pictures:
            query = f"SELECT (file.id << 32) + row FROM {SHOWN} WHERE {condition.sql}"
            own = (self.files << 32) + self.rows
        else:
            query, own = f"SELECT file.id FROM file WHERE {condition.sql}", self.files
        return self.at(np.flatnonzero(np.isin(own, integers(connection, query, condition.values))))

    def earliest(self) -> "Dates":
        """Of a picture's copies, only the first."""
        return self.at(np.flatnonzero(np.diff(self.rows, prepend=-1)))


def shots_beside(
    connection: sqlite3.Connection, own: Place, count: int, view: View, *, later: bool
) -> list[Place]:
    """The nearest files in time on one side, nearest first, and each content once. Names order one second's shots."""
    side, order = (">", "ASC") if later else ("<", "DESC")
    visible = view.narrowed()
    query = f"""SELECT CAST(path || file.name AS BLOB), (SELECT min(row) FROM picture WHERE content = file.content),
                    file.id, offline, file.date
                FROM file AS own CROSS JOIN file CROSS JOIN folder
                WHERE own.id = ? AND file.date {side}= own.date AND file.content != own.content
                    AND (file.date, file.name, file.id) {side} (own.date, own.name, own.id)
                    AND folder.id = file.folder AND {visible.sql}
                ORDER BY file.date {order}, file.name {order}, file.id {order}"""
    found: dict[int, Place] = {}
    with closing(connection.execute(query, (own.file, *visible.values))) as cursor:
        while len(found) < count and (columns := cursor.fetchone()):
            found.setdefault(columns[1], Place._make(columns))
    return list(found.values())


def count_months(months: Array, *, newest_first: bool = False) -> list[Month]:
    """The months that occur, and then the undated."""
    dated = months[months != UNDATED]
    first = int(dated.min()) if len(dated) else 0
    counts = np.bincount(dated - first)
    found = [
        Month(str(np.datetime64(first + at, "M")), int(counts[at])) for at in np.flatnonzero(counts).tolist()
    ]
    undated = [Month(None, len(months) - len(dated))] if len(dated) < len(months) else []
    return found[:: -1 if newest_first else 1] + undated
