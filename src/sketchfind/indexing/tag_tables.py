"""Reads and writes tables of `file,tags`, which may also have a title, date, url and identifier."""

import os
import re
import sqlite3
from pathlib import Path
from typing import NamedTuple

from sketchfind.errors import InputError
from sketchfind.files.spreadsheets import as_written, write_csv
from sketchfind.files.table_dates import in_iso_form
from sketchfind.files.tables import Row, column_names, read_table
from sketchfind.media.metadata import tidy
from sketchfind.media.values import clean
from sketchfind.store import versions
from sketchfind.store.imported import Fields, imported_for

_HASH = "sha256"
_ABSENT = "(absent) "
_YEAR_FIRST = re.compile(r"\d{4}(?!\d)|\D*\d{4}\D*$")


class TagRow(NamedTuple):
    line: int
    name: str
    digest: bytes | None
    """Only where an export could not name the file."""
    fields: Fields


class TagTable(NamedTuple):
    path: Path
    rows: list[TagRow]
    warnings: list[str]


def read_tag_table(path: Path) -> TagTable:
    present = next((each for each in Fields._fields if column_names(path, ["file", each])), "tags")
    optional = [each for each in (*Fields._fields, _HASH) if each != present]
    rows = read_table(path, ["file", present], optional)
    # A comma may be part of a tag ("Curie, Marie"), so it separates only where the table has no semicolon.
    separator = ";" if any(";" in row["tags"] for row in rows) else ","
    dates = in_iso_form([row["date"] for row in rows])
    found = [
        _tag_row(path, Row(row.line, row.cells | {"date": date}), separator)
        for row, date in zip(rows, dates, strict=True)
    ]
    warnings = []
    if unused := [
        each for each in column_names(path, ["file", present]) if each not in (*optional, "file", present)
    ]:
        warnings.append(
            f"these columns are not used: {', '.join(unused)} (only {', '.join(Fields._fields)} are)"
        )
    if odd := [row for row in found if row.fields.url and not row.fields.link()]:
        warnings.append(
            f"{_lines(odd, odd[0].fields.url)}: a url becomes a link only if it starts with http(s)://"
        )
    if odd := [row for row in found if row.fields.date and not _is_clear(row.fields)]:
        warnings.append(f"{_lines(odd, odd[0].fields.date)}: filters read at most the year; write YYYY-MM-DD")
    return TagTable(path, found, [f"{path}: {warning}" for warning in warnings])


def write_tag_table(connection: sqlite3.Connection, path: Path) -> int:
    """All that was imported, in a table that `read_tag_table` reads back. Returns the number of rows."""
    named = [(_name_from(path.parent, file), digest) for file, digest in versions.tagged_files(connection)]
    named += [(_ABSENT + name, digest) for name, digest in versions.tagged_absentees(connection)]
    rows = []
    for name, digest in named:
        fields = imported_for(connection, digest)
        end = ";" if len(fields.tags) == 1 and "," in fields.tags[0] else ""
        # An absent file's name may be another picture's by now, and some names do not survive in a cell.
        is_plain = (
            name.isprintable() and name == name.strip() and "\\" not in name and not name.startswith(_ABSENT)
        )
        cells = {"tags": "; ".join(fields.tags) + end, _HASH: "" if is_plain else digest.hex()}
        rows.append({"file": name} | fields._asdict() | cells)
    header = [
        "file",
        "tags",
        *(each for each in (*Fields._fields[1:], _HASH) if any(row[each] for row in rows)),
    ]
    write_csv(path, header, ([row[each] for each in header] for row in rows))
    return len(rows)


def _tag_row(path: Path, row: Row, separator: str) -> TagRow:
    if row[_HASH] and not re.fullmatch("[0-9a-fA-F]{64}", row[_HASH]):
        raise InputError(f"{path}: line {row.line} has no SHA-256 hash in its {_HASH} column")
    tags = tidy(re.split(f"[{separator}\n]", as_written(row["tags"]))).tags
    texts = (clean(as_written(row[each])) for each in Fields._fields[1:])
    return TagRow(row.line, as_written(row["file"]), bytes.fromhex(row[_HASH]) or None, Fields(tags, *texts))


def _is_clear(fields: Fields) -> bool:
    return bool(_YEAR_FIRST.match(fields.date) and fields.metadata().date)


def _lines(rows: list[TagRow], first: str) -> str:
    return f"line {rows[0].line} ({first!r})" + (f" and {len(rows) - 1:,} more" if len(rows) > 1 else "")


def _name_from(folder: Path, file: Path) -> str:
    return str(file.relative_to(folder) if file.is_relative_to(folder) else file).replace(os.sep, "/")
