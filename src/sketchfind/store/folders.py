"""The catalogue's roots and folders. Paths are stored as bytes that end in a separator."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sketchfind.files.paths import outermost

ICON_SIDE = 64
"""Pixels. The icons of programs and web pages go up to this, and a camera's smallest thumbnail has 160."""
ICON = "icon-sized pictures"
"""The `problem` of such a file, which is counted as left out rather than listed as skipped."""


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


def folders_below(connection: sqlite3.Connection, path: Path) -> dict[str, Folder]:
    """The known folders at and below `path`, by their path with its closing separator."""
    query = "SELECT path, id, label, identity, mounted, offline FROM folder WHERE path >= ? AND path < ?"
    return {os.fsdecode(key): Folder(*rest) for key, *rest in connection.execute(query, subtree(path))}


def mark_offline(connection: sqlite3.Connection, folder: int) -> None:
    connection.execute("UPDATE folder SET offline = 1 WHERE id = ? AND NOT offline", (folder,))


def remove_folder(connection: sqlite3.Connection, folder: int) -> None:
    connection.execute("DELETE FROM folder WHERE id = ?", (folder,))


def has_file(connection: sqlite3.Connection, folder: str, name: str) -> bool:
    query = "SELECT 1 FROM folder JOIN file ON file.folder = folder.id WHERE path = ? AND name = ?"
    return connection.execute(query, (folder_key(folder), os.fsencode(name))).fetchone() is not None


def has_folder(connection: sqlite3.Connection, path: str | Path) -> bool:
    return (
        connection.execute("SELECT 1 FROM folder WHERE path = ?", (folder_key(path),)).fetchone() is not None
    )


def put_left_out(connection: sqlite3.Connection, folder: int, counts: Mapping[str, int]) -> None:
    query = "UPDATE folder SET left_out = ?1 WHERE id = ?2 AND left_out != ?1"
    connection.execute(query, (json.dumps(counts, sort_keys=True), folder))


def count_left_out(connection: sqlite3.Connection, roots: Iterable[Path]) -> dict[str, int]:
    """What the scans of these roots left out: counts by kind, the largest first."""
    by_folder = "SELECT left_out FROM folder WHERE path >= ? AND path < ? AND left_out != '{}'"
    icons = """SELECT count(*) FROM file INDEXED BY file_skipped
               WHERE problem = ? AND folder IN (SELECT id FROM folder WHERE path >= ? AND path < ?)"""
    counts: Counter[str] = Counter()
    for root in outermost(roots):
        for (stored,) in connection.execute(by_folder, subtree(root)):
            counts.update(json.loads(stored))
        counts[ICON] += connection.execute(icons, (ICON, *subtree(root))).fetchone()[0]
    return dict((+counts).most_common())
