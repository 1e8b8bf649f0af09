"""Reads the catalogue: what is known of pictures, files and tags."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sketchfind.errors import NotFound
from sketchfind.store.conditions import Condition
from sketchfind.store.folders import folder_key, stamp
from sketchfind.store.words import fold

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


def entries(
    connection: sqlite3.Connection, rows: Sequence[int], condition: Condition | None = None
) -> dict[int, list[Entry]]:
    """For each row, its entries that meet the condition, in the order of their paths."""
    query = f"""SELECT row, path, name, tags, picture.id, width, height, page, time, title, date, offline
                FROM {SHOWN} JOIN folder ON folder.id = file.folder
                WHERE row IN (SELECT value FROM json_each(?))"""
    values: tuple[str | bytes, ...] = (json.dumps(rows),)
    if condition:
        # The plus keeps SQLite from starting with the condition, which may hold for every file.
        query, values = f"{query} AND +({condition.sql})", values + condition.values
    found = defaultdict(list)
    for row, folder, name, tags, id_, width, height, page, time, title, date, offline in sorted(
        connection.execute(query, values)
    ):
        path, tags = Path(os.fsdecode(folder + name)), () if tags == "[]" else tuple(json.loads(tags))
        found[row].append(Entry(id_, path, width, height, page, time, tags, title, date, bool(offline)))
    return found


def row_of(connection: sqlite3.Connection, picture_id: str) -> int:
    query = f"SELECT row FROM {SHOWN} WHERE picture.id = ?"
    found = connection.execute(query, (picture_id,)).fetchone() if picture_id.isascii() else None
    if not found:
        raise NotFound("no picture has that id")
    return int(found[0])


def rows_of_content(connection: sqlite3.Connection, digest: bytes) -> list[int]:
    query = "SELECT row FROM picture JOIN content ON content.id = picture.content WHERE hash = ? AND files"
    return [row for (row,) in connection.execute(query, (digest,))]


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
