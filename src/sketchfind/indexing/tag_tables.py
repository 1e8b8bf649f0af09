"""Imports tags from a `file,tags` table."""

import re
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from sketchfind.files.tables import Row, read_table
from sketchfind.media.metadata import tidy
from sketchfind.store.files import Files
from sketchfind.store.naming import FileNames, describe_unmatched


def read_tag_table(path: Path) -> list[Row]:
    return read_table(path, ["file", "tags"])


def import_tags(connection: sqlite3.Connection, files: Files, table: Path, rows: Sequence[Row]) -> list[str]:
    """Attach each row's tags to its file. Returns a warning if some rows match no photo."""
    names = FileNames(connection, table.parent)
    # A comma may be part of a tag ("Curie, Marie"), so it separates only where the table has no semicolon.
    separator = ";" if any(";" in row["tags"] for row in rows) else ","
    tags_by_file: dict[int, list[str]] = {}
    unmatched = []
    for row in rows:
        if (file := names.find(row["file"])) is None:
            unmatched.append((row.line, row["file"]))
        else:
            tags_by_file.setdefault(file, []).extend(tidy(re.split(f"[{separator}\n]", row["tags"])).tags)
    files.import_tags(table, tags_by_file)
    files.commit()
    return [describe_unmatched(table, unmatched)] if unmatched else []
