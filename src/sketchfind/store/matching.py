"""Finds rows by their text: filters, relevance and shared tags."""

import json
import sqlite3
from collections.abc import Collection

import numpy as np

from sketchfind.arrays import Array
from sketchfind.media.formats import RAW_SUFFIXES
from sketchfind.store.conditions import Condition
from sketchfind.store.lookup import SHOWN
from sketchfind.store.snapshot import integers

_FIELD_WEIGHTS = "4, 2, 1, 1"  # tag, title, folder, name


def rows_meeting(connection: sqlite3.Connection, condition: Condition) -> Array:
    """The rows that meet the condition in at least one of their files, ascending."""
    rows = integers(connection, f"SELECT row FROM {SHOWN} WHERE {condition.sql}", condition.values)
    return np.flatnonzero(np.bincount(rows))


def rows_with_time(connection: sqlite3.Connection) -> Array:
    """The frames of clips."""
    return integers(connection, "SELECT row FROM picture WHERE time IS NOT NULL")


def rows_with_relatives(connection: sqlite3.Connection) -> Array:
    """The pictures that are in several files, or whose file shares its name, but for the ending, with a RAW file."""
    query = """
        WITH raw AS (
            SELECT folder, substr(name, 1, length(name) - 4) AS stem FROM file
            WHERE lower(substr(name, -4)) IN (SELECT value FROM json_each(?))
        )
        SELECT row FROM content CROSS JOIN picture ON picture.content = content.id WHERE files > 1
        UNION ALL
        SELECT row FROM raw CROSS JOIN file CROSS JOIN picture
        WHERE file.folder = raw.folder AND picture.content = file.content
            AND name > CAST(stem || '.' AS BLOB) AND name < CAST(stem || '/' AS BLOB)"""
    return integers(connection, query, (json.dumps(list(RAW_SUFFIXES)),))


def relevance(connection: sqlite3.Connection, condition: Condition, row_count: int) -> Array:
    """For every row, the BM25 score of its best file for the condition's words."""
    scores = np.zeros(row_count, np.float32)
    if condition.wanted:
        query = f"""SELECT row, -bm25(words, {_FIELD_WEIGHTS}) FROM words CROSS JOIN file ON file.id = words.rowid
                    JOIN picture ON picture.content = file.content WHERE words MATCH ?"""
        either = " OR ".join(f"({wanted})" for wanted in condition.wanted)
        found = np.fromiter(connection.execute(query, (either,)), [("row", np.int64), ("score", np.float32)])
        np.maximum.at(scores, found["row"], found["score"])
    return scores


def tags_of_rows(connection: sqlite3.Connection, rows: Collection[int]) -> set[str]:
    query = f"""SELECT folded FROM {SHOWN} JOIN tag ON tag.file = file.id
                WHERE row IN (SELECT value FROM json_each(?))"""
    return {tag for (tag,) in connection.execute(query, (json.dumps(list(rows)),))}


def tag_overlaps(connection: sqlite3.Connection, folded_tags: Collection[str]) -> Array:
    """For each file that has any of the tags, and each of its pictures: row, tags shared, tags in all."""
    query = f"""SELECT row, shared, (SELECT count(*) FROM tag WHERE tag.file = file.id) FROM {SHOWN} JOIN (
                    SELECT file, count(*) AS shared FROM tag
                    WHERE folded IN (SELECT value FROM json_each(?)) GROUP BY file
                ) AS overlap ON overlap.file = file.id"""
    return np.array(connection.execute(query, (json.dumps(list(folded_tags)),)).fetchall(), np.int64).reshape(
        -1, 3
    )
