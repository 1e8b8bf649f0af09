"""Finds the indexed file that a table's cell names."""

import os
import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from sketchfind.store.folders import excludes_by_root, subtree
from sketchfind.store.lookup import all_paths, file_at

_SHOWN = 5


class FileNames:
    """A name is a path from the table's folder, or else the end of exactly one indexed path.

    A table that lies among indexed pictures speaks of those: a bare name in `2019` is no file of `2020`.
    """

    def __init__(self, connection: sqlite3.Connection, table_folder: Path) -> None:
        self._connection = connection
        self._table_folder = table_folder
        self._by_last_part: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def find(self, name: str) -> int | None:
        """The file's id; None if no file or several fit."""
        name = name.replace("\\", "/")
        exact = file_at(self._connection, Path(os.path.abspath(self._table_folder / name)))
        if exact is not None:
            return exact
        if not self._by_last_part:
            for file, path in all_paths(self._connection):
                self._by_last_part[_loose(os.path.basename(path))].append((file, _loose(path)))
        ending = "/" + _loose(name).removeprefix("./").lstrip("/")
        candidates = self._by_last_part.get(ending.rpartition("/")[2], [])
        fitting = [
            file for file, path in candidates if path.endswith(ending) and self._in_scope(path, ending)
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _in_scope(self, path: str, ending: str) -> bool:
        """Below the table, or spelt out with its folders from one above it."""
        from_above = ending.count("/") > 1 and self._scope.startswith(path.removesuffix(ending) + "/")
        return path.startswith(self._scope) or from_above

    @cached_property
    def _scope(self) -> str:
        folder = Path(os.path.abspath(self._table_folder))
        query = """SELECT 1 FROM folder JOIN file ON file.folder = folder.id WHERE path >= ?1 AND path < ?2
                   UNION ALL SELECT 1 FROM vacated WHERE path >= ?1 AND path < ?2"""
        in_root = any(folder.is_relative_to(root) for root in excludes_by_root(self._connection))
        among_pictures = in_root and self._connection.execute(query, subtree(folder)).fetchone()
        return _loose(os.path.join(folder, "")) if among_pictures else ""


def describe_unmatched(table: Path, rows: Sequence[tuple[int, str]]) -> str:
    """One line on the rows, given as line number and name, that `FileNames.find` could not place."""
    listed = ", ".join(f"line {line} ({name!r})" for line, name in rows[:_SHOWN])
    more = f" and {len(rows) - _SHOWN:,} more" if len(rows) > _SHOWN else ""
    return f"{table}: no single indexed photo matches {listed}{more}"


def _loose(path: str) -> str:
    """Spreadsheets and file systems disagree on letter case and on how accents are composed."""
    return unicodedata.normalize("NFC", path.replace(os.sep, "/")).casefold()
