"""The catalogue's roots and folders. Paths are stored as bytes that end in a separator."""

import json
import os
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sketchfind.errors import InputError, NotFound


@dataclass(frozen=True)
class Root:
    """A folder that the user added."""

    path: Path
    excludes: tuple[str, ...]
    files: int
    offline: bool


class Folder(NamedTuple):
    id: int
    label: str
    identity: str
    mounted: bool
    offline: bool


def stamp(status: os.stat_result) -> str:
    """Changes when the file does. The change time gives away editors that restore the modification time."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def folder_key(path: str | Path) -> bytes:
    return os.fsencode(os.path.join(path, ""))  # pathlib drops the separator


def subtree(path: str | Path) -> tuple[bytes, bytes]:
    """Bounds for `path >= ? AND path < ?` that take in a folder and all below it."""
    key = folder_key(path)
    return key, key[:-1] + bytes([key[-1] + 1])


def excludes_by_root(connection: sqlite3.Connection) -> dict[Path, tuple[str, ...]]:
    found = connection.execute("SELECT path, excludes FROM root")
    return dict(sorted((Path(os.fsdecode(path)), tuple(json.loads(excludes))) for path, excludes in found))


def label_of(path: str, roots: Collection[Path]) -> str:
    """The searchable part of a folder's path: from the name of the outermost root that holds it."""
    top = min(
        (root for root in roots if os.fsencode(path).startswith(folder_key(root))),
        key=lambda root: len(root.parts),
    )
    return path[len(str(top)) - len(top.name) :].replace(os.sep, "/").encode(errors="replace").decode()


def count_files(connection: sqlite3.Connection, path: Path) -> int:
    """The indexed files in a folder and all below it."""
    query = """WITH below AS (SELECT id FROM folder WHERE path >= ? AND path < ?)
               SELECT (SELECT count(*) FROM file WHERE folder IN below)
                    - (SELECT count(*) FROM file WHERE content IS NULL AND +folder IN below)"""
    return int(connection.execute(query, subtree(path)).fetchone()[0])


def list_roots(connection: sqlite3.Connection) -> list[Root]:
    offline = "SELECT EXISTS (SELECT 1 FROM folder WHERE path = ? AND offline)"
    return [
        Root(
            path,
            excludes,
            count_files(connection, path),
            bool(connection.execute(offline, (folder_key(path),)).fetchone()[0]),
        )
        for path, excludes in excludes_by_root(connection).items()
    ]


def add_root(connection: sqlite3.Connection, path: Path, excludes: Sequence[str] | None) -> None:
    """Without `excludes`, a known root keeps those that it has."""
    connection.execute(
        f"INSERT OR {'IGNORE' if excludes is None else 'REPLACE'} INTO root VALUES (?, ?)",
        (folder_key(path), json.dumps([pattern for pattern in excludes or () if pattern])),
    )


def remove_tree(connection: sqlite3.Connection, path: Path) -> None:
    """Forget a root or a folder within one, with all below it."""
    known = "SELECT 1 FROM root WHERE path = ?1 UNION SELECT 1 FROM folder WHERE path = ?1"
    if not connection.execute(known, (folder_key(path),)).fetchone():
        raise NotFound(f"{path} is not in the index: see `sketchfind roots list`")
    for table in ("root", "folder"):
        connection.execute(f"DELETE FROM {table} WHERE path >= ? AND path < ?", subtree(path))


def move_tree(connection: sqlite3.Connection, old: Path, new: Path) -> None:
    """Point a root, and all below it, at its new place."""
    if old not in excludes_by_root(connection):
        raise NotFound(f"{old} is not a root: see `sketchfind roots list`")
    if old == new:
        return
    taken = "SELECT 1 FROM folder WHERE path >= ? AND path < ? AND NOT (path >= ? AND path < ?)"
    if connection.execute(taken, (*subtree(new), *subtree(old))).fetchone():
        raise InputError(f"{new} is indexed already: `sketchfind roots remove` one of the two")
    # In an order that never gives a folder the path that another has yet to leave.
    order = "DESC" if len(folder_key(new)) > len(folder_key(old)) else "ASC"
    for table in ("root", "folder"):
        query = f"SELECT path FROM {table} WHERE path >= ? AND path < ? ORDER BY length(path) {order}"
        moves = [
            (folder_key(new) + path.removeprefix(folder_key(old)), path)
            for (path,) in connection.execute(query, subtree(old))
        ]
        connection.executemany(f"UPDATE OR REPLACE {table} SET path = ? WHERE path = ?", moves)


def folders_below(connection: sqlite3.Connection, path: Path) -> dict[str, Folder]:
    """The known folders at and below `path`, by their path with its closing separator."""
    query = "SELECT path, id, label, identity, mounted, offline FROM folder WHERE path >= ? AND path < ?"
    return {os.fsdecode(key): Folder(*rest) for key, *rest in connection.execute(query, subtree(path))}


def mark_offline(connection: sqlite3.Connection, folder: int) -> None:
    connection.execute("UPDATE folder SET offline = 1 WHERE id = ? AND NOT offline", (folder,))


def remove_folder(connection: sqlite3.Connection, folder: int) -> None:
    connection.execute("DELETE FROM folder WHERE id = ?", (folder,))
