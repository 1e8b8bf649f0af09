"""What there is to ask for: the tags, places, people and folders of an index."""

import os
import sqlite3
import unicodedata
from pathlib import Path
from typing import NamedTuple

from sketchfind.store.conditions import Condition, in_folders, is_open_tag
from sketchfind.store.folders import Root, list_roots
from sketchfind.store.view import View
from sketchfind.store.words import fold


class Value(NamedTuple):
    shown: str
    files: int


def values(
    connection: sqlite3.Connection, view: View, field: str, text: str, *, prefix: bool, limit: int = 1
) -> list[Value]:
    """The visible tags, places, people or cameras that are `text`, or begin so, the most used first."""
    if view.hides(field):
        return []
    table, sql, bound = (
        ("tag", is_open_tag(view.hidden_names), []) if field == "tag" else ("term", "field = ?", [field])
    )
    visible = view.narrowed()
    if view.roots is not None:
        sql += f" AND EXISTS (SELECT 1 FROM file WHERE file.id = {table}.file AND {visible.sql})"
    query = f"""SELECT min(shown), count(*) AS files FROM {table} WHERE folded BETWEEN ? AND ? AND {sql}
                GROUP BY folded ORDER BY files DESC, folded LIMIT ?"""
    last = fold(text) + "\U0010ffff" * prefix
    return list(
        map(Value._make, connection.execute(query, (fold(text), last, *bound, *visible.values, limit)))
    )


def count_files(connection: sqlite3.Connection, condition: Condition) -> int:
    """The condition must not read pictures."""
    query = f"SELECT count(*) FROM file WHERE content IS NOT NULL AND ({condition.sql})"
    return int(connection.execute(query, condition.values).fetchone()[0])


def visible_roots(connection: sqlite3.Connection, view: View) -> tuple[list[Root], int]:
    """The view's folders as roots, and the number of files in all of them."""
    roots = list_roots(connection)
    offline = [root.path for root in roots if root.offline]
    shown = [
        Root(path, (), count_files(connection, in_folders([path])), any(map(path.is_relative_to, offline)))
        for path in ([root.path for root in roots] if view.roots is None else view.roots)
    ]
    return shown, count_files(connection, view.narrowed())


def folder_names(connection: sqlite3.Connection) -> set[str]:
    """Every name that `folder:` can find."""
    return {
        name
        for (label,) in connection.execute("SELECT label FROM folder")
        for name in label.split("/")
        if name
    }


def spellings(connection: sqlite3.Connection, folder: Path) -> list[Path]:
    """The folder as typed, and as it is stored if its accents are composed otherwise, as macOS does."""
    if str(folder).isascii():
        return [folder]
    wanted = unicodedata.normalize("NFC", os.path.join(folder, ""))
    stored = (os.fsdecode(path) for (path,) in connection.execute("SELECT path FROM folder"))
    below = (Path(path) for path in stored if unicodedata.normalize("NFC", path).startswith(wanted))
    return sorted({folder, *(Path(*path.parts[: len(folder.parts)]) for path in below)})


def has_page_text(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT EXISTS (SELECT 1 FROM page_text)").fetchone()[0])
