"""Reads CSV files as spreadsheets save them."""

import csv
import io
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from sketchfind.errors import InputError

_DELIMITERS = ",;\t"
_EXCEL_HINT = re.compile(r'"?sep=(.)', re.IGNORECASE)
_HEADER_SEARCH_LINES = 50


@dataclass(frozen=True)
class Row:
    """The cells of one row, by lower-case column name, without the space around them."""

    line: int
    """Where the row starts in its file, counted from 1."""
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]


def read_table(
    path: str | os.PathLike[str], required: Sequence[str], optional: Sequence[str] = ()
) -> list[Row]:
    """The rows under the header that names the `required` columns. A missing `optional` one reads as "".

    Raises `InputError` with the line and the cause, rather than guess.
    """
    try:
        lines = io.StringIO(Path(path).read_text(encoding="utf-8-sig")).readlines()
        return list(_rows(lines, [name.lower() for name in required], [name.lower() for name in optional]))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f'{path}: line {line} is not UTF-8 text; save the file as "CSV UTF-8"') from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def has_columns(path: str | os.PathLike[str], names: Sequence[str]) -> bool:
    """Whether the file has a header with all these names, given in lower case."""
    return bool(column_names(path, names))


def column_names(path: str | os.PathLike[str], required: Sequence[str]) -> list[str]:
    """All the names in the header that has the `required` ones. Empty if there is no such header."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
        return list(filter(None, _find_header(text.splitlines(), list(required))[2]))
    except (OSError, InputError):
        return []


def _rows(lines: list[str], required: list[str], optional: list[str]) -> Iterator[Row]:
    header_line, delimiter, header = _find_header(lines, required)
    wanted = [*required, *optional]
    for name in wanted:
        if header.count(name) > 1:
            raise InputError(f'line {header_line} has more than one "{name}" column')
    columns = {name: header.index(name) for name in wanted if name in header}
    last_named = max(position for position, name in enumerate(header) if name)
    for line, cells in _records(lines, header_line, delimiter):
        if not any(cells) or [_column_name(cell) for cell in cells] == header:  # joined files repeat it
            continue
        if any(cells[len(header) :]):
            raise InputError(
                f"line {line} has {len(cells)} cells, but the header has {len(header)};"
                f" put quotes around a cell that contains {delimiter!r}"
            )
        if any(cells[last_named + 1 :]):
            raise InputError(f"line {line} has a value to the right of the last named column")
        if missing := [name for name in required if columns[name] >= len(cells)]:
            raise InputError(f'line {line} ends before the "{missing[0]}" column')
        cells += [""] * (len(header) - len(cells))
        yield Row(line, {name: cells[columns[name]] if name in columns else "" for name in wanted})


def _find_header(lines: list[str], required: list[str]) -> tuple[int, str, list[str]]:
    """The first line that names the required columns, the delimiter that makes it do so, and its names."""
    hint = _EXCEL_HINT.match(lines[0]) if lines else None
    missing = required
    for number, line in enumerate(lines[:_HEADER_SEARCH_LINES], 1):
        for delimiter in hint[1] if hint else _DELIMITERS:
            # A line longer than the csv module accepts is no header.
            cells = next(
                csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), []
            )
            names = [_column_name(cell) for cell in cells]
            absent = [name for name in required if name not in names]
            if any(names) and not absent:
                return number, delimiter, names
            missing = min(missing, absent, key=len)
    raise InputError(
        f'found no "{missing[0]}" column; the table needs a header line such as: {",".join(required)}'
        if missing
        else "the table is empty"
    )


def _records(lines: list[str], skipped: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The first line and the cells of each record after `skipped` lines."""
    reader = csv.reader(islice(lines, skipped, None), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, [cell.replace("\0", "").strip() for cell in cells]  # fixed-width exports pad with NUL
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line} has an unclosed quote, or text after a closing one ({error})"
        ) from error


def _column_name(cell: str) -> str:
    return cell.strip().lower()
