"""The catalogue's roots and folders. Paths are stored as bytes that end in a separator."""

import json
import os
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sketchfind.errors import InputError, NotFound
from sketchfind.files.excludes import Excludes, glob_for, is_walked, lowered, raised, same_glob, way_down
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


def add_root(connection: sqlite3.Connection, path: Path, excludes: Sequence[str] | None) -> int:
    """The excludes add to those that a known root has. Returns how many files, even offline ones, they removed."""
    roots = excludes_by_root(connection)
    if path not in roots and Excludes(path, roots).cover():
        raise InputError(f"{path} is excluded: see `sketchfind roots list`, and `sketchfind roots include`")
    globs = [each for typed in excludes or () if (each := glob_for(path, typed))]
    if path in roots and all(any(same_glob(each, old) for old in roots[path]) for each in globs):
        return 0
    _put_excludes(connection, path, [*roots.get(path, ()), *globs])
    return _forget_excluded(connection) if globs else 0


def remove_excludes(connection: sqlite3.Connection, roots: Collection[Path], globs: Iterable[str]) -> None:
    for typed in globs:
        found = False
        for root, held in excludes_by_root(connection).items():
            names = typed, glob_for(root, typed) or typed
            kept = [each for each in held if not any(same_glob(each, name) for name in names)]
            if root in roots and len(kept) < len(held):
                _put_excludes(connection, root, kept)
                found = True
        if not found:
            raise NotFound(f"{typed!r} is not among the excludes: see `sketchfind roots list`")


def _put_excludes(connection: sqlite3.Connection, root: Path, globs: Sequence[str]) -> None:
    distinct = [each for at, each in enumerate(globs) if not any(same_glob(each, old) for old in globs[:at])]
    connection.execute("REPLACE INTO root VALUES (?, ?)", (folder_key(root), json.dumps(distinct)))


def _forget_excluded(connection: sqlite3.Connection) -> int:
    roots = excludes_by_root(connection)
    removed = 0
    for root in roots:
        excludes = Excludes(root, roots)
        for path, folder in folders_below(connection, root).items() if excludes else ():
            way = path[len(os.path.join(root, "")) :].replace(os.sep, "/")
            is_covered = excludes.cover(way)
            files = connection.execute("SELECT id, name FROM file WHERE folder = ?", (folder.id,))
            matching = [
                (file,) for file, name in files if is_covered or excludes.match(way + os.fsdecode(name))
            ]
            connection.executemany("DELETE FROM file WHERE id = ?", matching)
            removed += len(matching)
            if is_covered:
                remove_folder(connection, folder.id)
    return removed


def root_above(path: Path, roots: Collection[Path]) -> Path | None:
    """The nearest root that holds `path`, other than itself."""
    return next((parent for parent in path.parents if parent in roots), None)


def remove_tree(connection: sqlite3.Connection, path: Path) -> None:
    """Forget a root or a folder within one, with all below it. A root above takes over their excludes."""
    roots = excludes_by_root(connection)
    folder = folders_below(connection, path).get(os.path.join(path, ""))
    if path not in roots and not folder:
        raise NotFound(f"{path} is not in the index: see `sketchfind roots list`")
    above = root_above(path, roots)
    if above:
        inner = [root for root in roots if root.is_relative_to(path)]
        taken_over = [each for root in inner for each in raised(roots[root], way_down(above, root) or "")]
        _put_excludes(connection, above, [*roots[above], *taken_over])
    if above and path in roots and is_walked(path.relative_to(above)) and folder and not folder.offline:
        # The next scan would only compute its pictures again.
        connection.execute("DELETE FROM root WHERE path = ?", (folder_key(path),))
        return
    for table in ("root", "folder"):
        connection.execute(f"DELETE FROM {table} WHERE path >= ? AND path < ?", subtree(path))


def move_tree(connection: sqlite3.Connection, old: Path, new: Path) -> None:
    """Point a root, and all below it, at its new place. It keeps the excludes that held for it."""
    roots = excludes_by_root(connection)
    if old not in roots:
        raise NotFound(f"{old} is not a root: see `sketchfind roots list`")
    if old == new:
        return
    taken = "SELECT 1 FROM folder WHERE path >= ? AND path < ? AND NOT (path >= ? AND path < ?)"
    if connection.execute(taken, (*subtree(new), *subtree(old))).fetchone():
        raise InputError(f"{new} is indexed already: `sketchfind roots remove` one of the two")
    left = [root for root in roots if root in old.parents and root not in new.parents]
    inherited = [each for root in left for each in lowered(roots[root], way_down(root, old) or "")]
    _put_excludes(connection, old, [*roots[old], *inherited])
    # In an order that never gives a folder the path that another has yet to leave.
    order = "DESC" if len(folder_key(new)) > len(folder_key(old)) else "ASC"
    for table in ("root", "folder"):
        query = f"SELECT path FROM {table} WHERE path >= ? AND path < ? ORDER BY length(path) {order}"
        moves = [
            (folder_key(new) + path.removeprefix(folder_key(old)), path)
            for (path,) in connection.execute(query, subtree(old))
        ]
        connection.executemany(f"UPDATE OR REPLACE {table} SET path = ? WHERE path = ?", moves)
    _forget_excluded(connection)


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
