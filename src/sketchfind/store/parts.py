"""Parts of pictures, which are stored for the folders that ask for detail.

A part has a row in every column, but none in `picture`, so nothing that counts or lists pictures sees it.
"""

import json
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from sketchfind.store.folders import folder_key, subtree

Box = tuple[float, float, float, float]

PARTS_VERSION = 1
"""Raise it when `media.parts` chooses other parts, so that indexing cuts the pictures again."""

IN_DETAIL = """detail CROSS JOIN folder ON substr(folder.path, 1, length(detail.path)) = detail.path
               CROSS JOIN file ON file.folder = folder.id"""
"""The files whose pictures are to have parts."""


def detail_roots(connection: sqlite3.Connection) -> list[Path]:
    return sorted(Path(os.fsdecode(path)) for (path,) in connection.execute("SELECT path FROM detail"))


def set_detail(connection: sqlite3.Connection, folder: Path, *, wanted: bool) -> None:
    """It holds for all below the folder."""
    if wanted:
        connection.execute("INSERT OR IGNORE INTO detail VALUES (?)", (folder_key(folder),))
    else:
        connection.execute("DELETE FROM detail WHERE path >= ? AND path < ?", subtree(folder))


def move_detail(connection: sqlite3.Connection, old: Path, new: Path) -> None:
    """A root keeps the detail that held for it, also if that came from a root above."""
    roots = detail_roots(connection)
    set_detail(connection, old, wanted=False)
    for root in roots:
        if root.is_relative_to(old):
            set_detail(connection, new / root.relative_to(old), wanted=True)
        elif old.is_relative_to(root):
            set_detail(connection, new, wanted=True)


def drop_parts(connection: sqlite3.Connection, contents: Iterable[int]) -> None:
    """Indexing cuts these contents again if they are in a folder that asks for it."""
    for content in contents:
        query = "DELETE FROM part WHERE picture IN (SELECT id FROM picture WHERE content = ?)"
        connection.execute(query, (content,))
        connection.execute("DELETE FROM parted WHERE content = ?", (content,))


def drop_unwanted_parts(connection: sqlite3.Connection) -> None:
    wanted = f"SELECT content FROM {IN_DETAIL} WHERE content IS NOT NULL"
    found = connection.execute(f"SELECT content FROM parted WHERE content NOT IN ({wanted})")
    drop_parts(connection, [content for (content,) in found])


def boxes_of(connection: sqlite3.Connection, rows: Iterable[int]) -> dict[int, Box]:
    """Left, top, right and bottom, for those of the rows that are parts."""
    query = "SELECT row, x0, y0, x1, y1 FROM part WHERE row IN (SELECT value FROM json_each(?))"
    return {found[0]: found[1:] for found in connection.execute(query, (json.dumps(list(map(int, rows))),))}


def thumbnail_of(connection: sqlite3.Connection, row: int) -> bytes | None:
    """None if the row is no part."""
    query = "SELECT jpeg FROM part JOIN part_thumbnail ON part_thumbnail.part = part.id WHERE row = ?"
    found = connection.execute(query, (int(row),)).fetchone()
    return bytes(found[0]) if found else None
