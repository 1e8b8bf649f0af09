"""Finds rows by their text: filters, relevance and shared tags."""

import json
import sqlite3
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.store.conditions import Condition
from sketchfind.store.integers import integer_columns, integers
from sketchfind.store.lookup import SHOWN

_FIELD_WEIGHTS = "4, 2, 1, 1, 1, 2, 2"  # tag, title, folder, name, caption, place, person; the rest count 1
_SCORE_UNIT = 1e-12
_MANY_FILES = 20_000


def rows_meeting(connection: sqlite3.Connection, condition: Condition) -> Array:
    """The rows that meet the condition in at least one of their files, ascending."""
    rows = integers(connection, f"SELECT row FROM {SHOWN} WHERE {condition.sql}", condition.values)
    return np.flatnonzero(np.bincount(rows))


def rows_with_time(connection: sqlite3.Connection) -> Array:
    """The frames of clips."""
    return integers(connection, "SELECT row FROM picture WHERE time IS NOT NULL")


def further_copies(connection: sqlite3.Connection, condition: Condition) -> Array:
    """Each row once for every file beyond the first that holds it and meets the condition, ascending."""
    query = f"""SELECT row FROM content CROSS JOIN picture CROSS JOIN file
                WHERE files > 1 AND picture.content = content.id AND file.content = content.id AND +({condition.sql})"""
    rows = np.sort(integers(connection, query, condition.values))
    return np.asarray(rows[1:][rows[1:] == rows[:-1]])


def relevance(connection: sqlite3.Connection, condition: Condition, row_count: int) -> Array:
    """For every row, the BM25 score of its best file for the condition's words."""
    scores = np.zeros(row_count, np.float32)
    if telling := [words for words in condition.wanted if not _is_everywhere(connection, words)]:
        # The limit keeps SQLite from moving bm25 into the aggregate, where it cannot run.
        query = f"""SELECT row, CAST(-bm25(words, {_FIELD_WEIGHTS}) / {_SCORE_UNIT} AS INTEGER)
                    FROM words CROSS JOIN file ON file.id = words.rowid
                    JOIN picture ON picture.content = file.content WHERE words MATCH ? LIMIT -1"""
        either = " OR ".join(f"({words})" for words in telling)
        rows, units = integer_columns(connection, query, [either], count=2)
        np.maximum.at(scores, rows, (units * _SCORE_UNIT).astype(np.float32))
    return scores


def _is_everywhere(connection: sqlite3.Connection, words: str) -> bool:
    """BM25 gives next to no weight to words that most files have, so in a large library they are not scored."""
    (matches,) = connection.execute("SELECT count(*) FROM words WHERE words MATCH ?", (words,)).fetchone()
    return bool(
        matches > _MANY_FILES and 2 * matches > connection.execute("SELECT count(*) FROM file").fetchone()[0]
    )


class TagCounts(NamedTuple):
    """One place for each picture in each file."""

    rows: Array
    files: Array
    totals: Array
    """How many tags the file has."""

    @classmethod
    def read(cls, connection: sqlite3.Connection, visible: Condition) -> "TagCounts":
        query = f"SELECT row, file.id FROM {SHOWN} WHERE {visible.sql}"
        rows, files = integer_columns(connection, query, visible.values, count=2)
        return cls(rows, files, _occurrences(files, integers(connection, "SELECT file FROM tag")))

    def shared(self, connection: sqlite3.Connection, folded_tags: Collection[str]) -> Array:
        """How many of these tags the file has."""
        query = "SELECT file FROM tag WHERE folded IN (SELECT value FROM json_each(?))"
        return _occurrences(self.files, integers(connection, query, [json.dumps(list(folded_tags))]))


def _occurrences(numbers: Array, among: Array) -> Array:
    return np.asarray(np.bincount(among, minlength=numbers.max(initial=0) + 1)[numbers])
