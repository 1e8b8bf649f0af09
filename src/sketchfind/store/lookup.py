"""Reads the catalogue: what is known of pictures, files and tags."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sketchfind.errors import NotFound
from sketchfind.store.conditions import Condition
from sketchfind.store.folders import folder_key, stamp
from sketchfind.store.words import fold

PICTURE_ID = "[0-9a-f]{24}(-[pt][0-9]+)?"
"""The pattern of what `files.picture_id` makes."""
SHOWN = "picture JOIN file ON file.content = picture.content"
"""Each picture, once for each file that holds it."""


@dataclass(frozen=True)
class Entry:
    """A picture in one file. Identical copies are entries with the same `id`."""

    id: str
    path: Path
    width: int
    height: int
    page: int | None
    time: float | None
    tags: tuple[str, ...]
    title: str
    date: str | None
    offline: bool


@dataclass(frozen=True)
class Skipped:
    """A file that could not be indexed."""

    path: Path
    reason: str
    extra: str | None = None
    """The extra that would read it."""


class Place(NamedTuple):
    """Where a picture is: far cheaper to list than an `Entry`."""

    path: bytes
    row: int
    file: int
    offline: bool
    is_frame: bool


def places(
    connection: sqlite3.Connection, rows: Sequence[int], condition: Condition | None = None
) -> dict[int, list[Place]]:
    """For each row, its files in the order of their paths. Of several, only those that meet the condition."""
    query = f"""SELECT CAST(path || name AS BLOB), row, file.id, offline, time IS NOT NULL
                FROM {SHOWN} JOIN folder ON folder.id = file.folder WHERE row IN (SELECT value FROM json_each(?))"""

    def listed(sql: str, *values: object) -> dict[int, list[Place]]:
        found = defaultdict(list)
        for place in map(Place._make, sorted(connection.execute(sql, values))):
            found[place.row].append(place)
        return found

    found = listed(query, json.dumps(rows))
    if condition and (with_copies := [row for row, copies in found.items() if len(copies) > 1]):
        # The plus keeps SQLite from starting with the condition, which may hold for every file.
        found |= listed(f"{query} AND +({condition.sql})", json.dumps(with_copies), *condition.values)
    return found


def entries_at(connection: sqlite3.Connection, chosen: Iterable[Place]) -> list[Entry]:
    query = """SELECT picture.id, width, height, page, time, tags, title, date FROM picture, file
               WHERE row = ? AND file.id = ?"""

    def entry(place: Place) -> Entry:
        id_, width, height, page, time, tags, title, date = connection.execute(query, place[1:3]).fetchone()
        path = Path(os.fsdecode(place.path))
        tags = tuple(json.loads(tags))
        return Entry(id_, path, width, height, page, time, tags, title, date, bool(place.offline))

    return list(map(entry, chosen))


def entries(
    connection: sqlite3.Connection, rows: Sequence[int], condition: Condition | None = None
) -> dict[int, list[Entry]]:
    """The same as `places`, in full."""
    return {
        row: entries_at(connection, copies) for row, copies in places(connection, rows, condition).items()
    }


def row_of(connection: sqlite3.Connection, picture_id: str) -> int:
    query = f"SELECT row FROM {SHOWN} WHERE picture.id = ?"
    found = connection.execute(query, (picture_id,)).fetchone() if picture_id.isascii() else None
    if not found:
        raise NotFound("no picture has that id")
    return int(found[0])


def rows_of_file(connection: sqlite3.Connection, file: int) -> list[int]:
    return [row for (row,) in connection.execute(f"SELECT row FROM {SHOWN} WHERE file.id = ?", (file,))]


def file_at(connection: sqlite3.Connection, path: Path) -> int | None:
    """The id of the indexed file with this absolute path."""
    query = """SELECT file.id FROM folder JOIN file ON file.folder = folder.id
               WHERE path = ? AND name = ? AND content IS NOT NULL"""
    found = connection.execute(query, (folder_key(path.parent), os.fsencode(path.name))).fetchone()
    return int(found[0]) if found else None


def current_file_at(connection: sqlite3.Connection, path: Path) -> int | None:
    """The same, unless the file has changed since it was read. An offline file has not."""
    file = file_at(connection, path)
    if file is None or not os.path.exists(path):
        return file
    (read_at,) = connection.execute("SELECT stamp FROM file WHERE id = ?", (file,)).fetchone()
    return file if read_at == stamp(path.stat()) else None


def all_paths(connection: sqlite3.Connection) -> list[tuple[int, str]]:
    """Each indexed file's id and path."""
    query = """SELECT file.id, path, name FROM file JOIN folder ON folder.id = file.folder
               WHERE content IS NOT NULL"""
    return [(file, os.fsdecode(folder + name)) for file, folder, name in connection.execute(query)]


def thumbnail(connection: sqlite3.Connection, row: int) -> bytes:
    query = "SELECT jpeg FROM picture JOIN thumbnail ON thumbnail.picture = picture.id WHERE row = ?"
    return bytes(connection.execute(query, (row,)).fetchone()[0])


def count_entries(connection: sqlite3.Connection) -> int:
    return int(connection.execute(f"SELECT count(*) FROM {SHOWN}").fetchone()[0])


def skipped(connection: sqlite3.Connection) -> list[Skipped]:
    query = """SELECT path, name, problem, extra FROM file JOIN folder ON folder.id = file.folder
               WHERE problem IS NOT NULL"""
    found = sorted(connection.execute(query))
    return [Skipped(Path(os.fsdecode(folder + name)), reason, extra) for folder, name, reason, extra in found]


def complete_tag(connection: sqlite3.Connection, start: str, limit: int) -> list[tuple[str, int]]:
    """The most used tags that begin so, each with its number of files."""
    query = """SELECT min(shown), count(*) AS files FROM tag WHERE folded >= ?1 AND folded < ?1 || char(1114111)
               GROUP BY folded ORDER BY files DESC, folded LIMIT ?2"""
    return connection.execute(query, (fold(start), limit)).fetchall()
