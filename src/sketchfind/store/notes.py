"""What is wrong with files that are in the index all the same."""

import os
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_FILES = "JOIN file ON file.content = content.id JOIN folder ON folder.id = file.folder"


@dataclass(frozen=True)
class Note:
    path: Path
    note: str


def list_notes(connection: sqlite3.Connection) -> list[Note]:
    """Damaged files, and those on which a feature raised an error."""
    query = f"""SELECT path, name, damage FROM content {_FILES} WHERE damage != ''
                UNION ALL
                SELECT path, name, 'the feature ' || min(feature) || ' failed: ' || reason
                FROM failure CROSS JOIN picture ON picture.id = failure.picture
                JOIN content ON content.id = picture.content {_FILES} GROUP BY file.id"""
    found = sorted(connection.execute(query))
    return [Note(Path(os.fsdecode(folder + name)), note) for folder, name, note in found]


def record_failures(
    connection: sqlite3.Connection, feature: str, start: int, stop: int, reasons: Iterable[tuple[int, str]]
) -> None:
    """These rows were computed just now. `reasons` has those that failed."""
    connection.execute(
        "DELETE FROM failure WHERE feature = ? AND picture IN (SELECT id FROM picture WHERE row >= ? AND row < ?)",
        (feature, start, stop),
    )
    connection.executemany(
        "INSERT INTO failure SELECT id, ?, ? FROM picture WHERE row = ?",
        ((feature, reason, row) for row, reason in reasons),
    )


def failed_rows(connection: sqlite3.Connection, feature: str) -> list[int]:
    query = "SELECT row FROM failure CROSS JOIN picture ON picture.id = failure.picture WHERE feature = ?"
    return sorted(row for (row,) in connection.execute(query, (feature,)))
