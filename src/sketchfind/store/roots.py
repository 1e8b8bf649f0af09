"""Adds, moves and removes roots, and keeps their excludes in force through all of that."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from sketchfind.errors import InputError, NotFound
from sketchfind.files.excludes import Excludes, glob_for, is_walked, lowered, raised, same_glob, way_down
from sketchfind.store.folders import excludes_by_root, folder_key, folders_below, remove_folder, subtree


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
