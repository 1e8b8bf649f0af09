"""Reads the queries of an evaluation, each with its right answer, from a table, JSON Lines or a list."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from sketchfind.errors import InputError, reason_of
from sketchfind.files.tables import has_columns, read_table
from sketchfind.query import declared

Source: TypeAlias = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
"""A CSV or JSON Lines file, or a list with a dictionary for each query."""

PARTS = (*("words" if name == "text" else name for name in declared.PARTS), "weights")
ON_REQUEST = ("words", "filter")
"""Beside a sketch or an example these tend to give the answer away, so a file's are used only when asked for."""

_NAMES = (*PARTS, "file", "photo", "class")
_LIST = "the list of queries"
_JSON_LINES = (".jsonl", ".ndjson")


@dataclass(frozen=True)
class Topic:
    """One query and its answer, as TREC calls it."""

    line: int
    """Its line in the file, or its place in the list, counted from 1."""
    cells: dict[str, Any]
    """By column. Blank cells are left out."""

    def __getitem__(self, column: str) -> str:
        """The cell as text for a table or a report."""
        return "; ".join(
            str(each) if isinstance(each, str | os.PathLike) else "(inline)" for each in self.listed(column)
        )

    def listed(self, column: str) -> list[Any]:
        return as_list(self.cells.get(column, []))


@dataclass(frozen=True)
class Topics:
    rows: list[Topic]
    answer: str
    """The column that holds the right answer: "photo" or "class"."""
    parts: tuple[str, ...]
    """The columns that are searched with. `file` is an example that is itself a picture of its class."""
    file: Path | None = None

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return self.file.parent if self.file else Path()

    @property
    def name(self) -> Path:
        return self.file or Path(_LIST)

    def __str__(self) -> str:
        return str(self.name)

    @contextmanager
    def at_line(self, line: int) -> Iterator[None]:
        """Add the topic's place to any complaint about the input."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self}, line {line}: {error}") from error


def read_topics(source: Source | Topics, parts: Sequence[str] = (), columns: Sequence[str] = ()) -> Topics:
    """`parts` names the columns to search with, in place of the usual ones. `columns` adds to them."""
    if isinstance(source, Topics):
        return source
    file = Path(source) if isinstance(source, str | os.PathLike) else None
    if isinstance(source, str | os.PathLike):
        present, rows = _read_file(Path(source))
    else:
        present, rows = _from_records(enumerate(source, 1), _LIST)
    name = file or _LIST
    if not rows:
        raise InputError(f"{name} has no queries")
    if unknown := [part for part in (*parts, *columns) if part not in (*PARTS, "file")]:
        raise InputError(f"a query has no part {unknown[0]!r}: choose from {', '.join(PARTS)}")
    usual = [part for part in PARTS if part in present]
    if "file" in present and not {"sketch", "like"} & present:
        usual.insert(0, "file")
    answer = "class" if "file" in usual or ("class" in present and "photo" not in present) else "photo"
    if file and {"sketch", "like", "file"} & set(usual):
        usual = [part for part in usual if part not in ON_REQUEST]
    chosen = tuple(dict.fromkeys([*(parts or usual), *columns]))
    if missing := [column for column in (*(chosen or ["sketch"]), answer) if column not in present]:
        raise InputError(
            f'{name}: found no "{missing[0]}" column; it needs one or more of {", ".join(PARTS)},'
            " and then photo or class"
        )
    return Topics(rows, answer, chosen, file)


def as_list(cell: Any) -> list[Any]:
    """Outside CSV, a cell may hold several examples."""
    return list(cell) if type(cell) in (list, tuple) else [cell]  # a named tuple is one example


def _read_file(path: Path) -> tuple[set[str], list[Topic]]:
    if path.suffix.lower() in _JSON_LINES:
        return _from_records(_json_lines(path), str(path))
    # The header is the line that names the answer, so that a title above it cannot pass for it.
    answer = next((name for name in ("photo", "class") if has_columns(path, [name])), None)
    required = (
        [answer] if answer else ["file", "class"] if has_columns(path, ["file"]) else ["sketch", "photo"]
    )
    present = [name for name in _NAMES if has_columns(path, [*required, name])]
    rows = read_table(path, required, [name for name in present if name not in required])
    return set(present), [Topic(row.line, _filled(row.cells)) for row in rows]


def _json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise InputError(f"{path}: {reason_of(error)}") from error
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: not JSON ({error})") from None


def _from_records(records: Iterable[tuple[int, Any]], name: str) -> tuple[set[str], list[Topic]]:
    present: set[str] = set()
    rows = []
    for line, record in records:
        if not isinstance(record, Mapping):
            raise InputError(f'{name}, line {line}: a query is written as {{"sketch": ..., "photo": ...}}')
        cells = {str(key).strip().lower(): value for key, value in record.items()}
        if "text" in cells:  # as `Library.search` calls them
            cells.setdefault("words", cells["text"])
        for column in {"words", "filter", "photo", "class", "file"} & cells.keys():
            if not isinstance(cells[column], str | int | os.PathLike | None):
                raise InputError(f"{name}, line {line}: {column} must be text")
            cells[column] = "" if cells[column] is None else str(cells[column]).strip()
        present |= cells.keys()
        rows.append(Topic(line, _filled(cells)))
    return present, rows


def _filled(cells: Mapping[str, Any]) -> dict[str, Any]:
    blank = {
        name for name, cell in cells.items() if cell is None or (isinstance(cell, str | list) and not cell)
    }
    return {name: cell for name, cell in cells.items() if name not in blank}
