"""What the user's tables say of pictures. It cannot be recomputed, so only another import removes it."""

import json
import os
import re
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sketchfind.media.metadata import Metadata, tidy
from sketchfind.media.values import unique
from sketchfind.store.folders import folder_key, subtree

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)


class Fields(NamedTuple):
    """The columns of a table that are imported."""

    tags: tuple[str, ...] = ()
    title: str = ""
    date: str = ""
    """As it was written, which in an archive may be "c. 1890"."""
    url: str = ""
    identifier: str = ""

    def metadata(self) -> Metadata:
        """Of a date that does not start as ISO dates do, only the year counts: 01/02/1890 has two readings."""
        date = tidy(dates=[self.date, *_YEAR.findall(self.date)]).date if self.date else None
        return Metadata(self.tags, self.title, date)

    def link(self) -> str:
        return self.url if _WEB_ADDRESS.fullmatch(self.url) else ""


class Imported(NamedTuple):
    """A table's row, and a content that it went to."""

    digest: bytes
    name: str | None
    """What the row called the file."""
    fields: Fields


def imported_for(connection: sqlite3.Connection, digest: bytes) -> Fields:
    """The tags of all tables, and each other field from the last one that gave it."""
    query = "SELECT fields FROM imported WHERE hash = ? ORDER BY rowid"
    found = [_load(fields) for (fields,) in connection.execute(query, (digest,))]
    if not found:
        return Fields()
    tags, *texts = zip(*found, strict=True)
    last = (next(filter(None, reversed(column)), "") for column in texts)
    return Fields(unique(tag for each in tags for tag in each), *last)


def imported_from(connection: sqlite3.Connection, table: Path) -> list[Imported]:
    query = "SELECT hash, name, fields FROM imported WHERE source = ?"
    found = connection.execute(query, (os.fsencode(table),))
    return [Imported(digest, name, _load(fields)) for digest, name, fields in found]


def tables(connection: sqlite3.Connection) -> list[Path]:
    return [
        Path(os.fsdecode(table)) for (table,) in connection.execute("SELECT DISTINCT source FROM imported")
    ]


def replace_table(connection: sqlite3.Connection, table: Path, rows: Iterable[Imported]) -> None:
    source = os.fsencode(table)
    connection.execute("DELETE FROM imported WHERE source = ?", (source,))
    values = (
        (row.digest, source, row.name, _dump(row.fields)) for row in dict.fromkeys(rows) if any(row.fields)
    )
    connection.executemany("INSERT INTO imported VALUES (?, ?, ?, ?)", values)
    for name in ("vacated", "version"):
        connection.execute(f"DELETE FROM {name} WHERE hash NOT IN (SELECT hash FROM imported)")


def rename_table(connection: sqlite3.Connection, old: Path, new: Path) -> None:
    connection.execute(
        "UPDATE imported SET source = ? WHERE source = ?", (os.fsencode(new), os.fsencode(old))
    )


def move_paths(connection: sqlite3.Connection, old: Path, new: Path) -> None:
    """A root has moved, and with it the tables in it and the places of its absent files."""
    for name, column in ("imported", "source"), ("vacated", "path"):
        connection.execute(
            f"""UPDATE OR REPLACE {name} SET {column} = CAST(? || substr({column}, ?) AS BLOB)
                WHERE {column} >= ? AND {column} < ?""",
            (folder_key(new), len(folder_key(old)) + 1, *subtree(old)),
        )


def _dump(fields: Fields) -> str:
    return json.dumps({name: value for name, value in fields._asdict().items() if value})


def _load(stored: str) -> Fields:
    fields = json.loads(stored)
    return Fields(**fields | {"tags": tuple(fields.get("tags", ()))})
