"""Reads the catalogue: what is known of pictures, files and tags."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from sketchfind.errors import NotFound
from sketchfind.store import parts
from sketchfind.store.conditions import Condition, among_pictures, is_open_tag
from sketchfind.store.folders import ICON, folder_key, stamp
from sketchfind.store.view import WHOLE, View
from sketchfind.store.words import fold

PICTURE_ID = "[0-9a-f]{24}(-[pt][0-9]+)?"
"""The pattern of what `files.picture_id` makes."""
SHOWN = "picture JOIN file ON file.content = picture.content"
"""Each picture, once for each file that holds it."""

_ENTRY_COLUMNS = {
    "id": "picture.id",
    "date_guessed": "date_guess IS NOT NULL",
    **{name: name for name in ("width", "height", "page", "time", "tags", "title", "date", "date_text")},
    **{name: name for name in ("caption", "people", "place", "camera", "rating", "identifier", "url")},
}
_ENTRY = f"SELECT {', '.join(_ENTRY_COLUMNS.values())} FROM picture, file WHERE row = ? AND file.id = ?"


@dataclass(frozen=True)
class Entry:
    """A picture in one file. Identical copies are entries with the same `id`."""

    id: str
    path: Path
    width: int
    height: int
    page: int | None
    time: float | None
    tags: tuple[str, ...]
    title: str
    date: str | None
    offline: bool
    date_guessed: bool
    """The date comes from the file's name or time, since the picture states none."""
    date_text: str
    """An imported date as it was written, such as "c. 1890"."""
    caption: str
    people: tuple[str, ...]
    place: str
    """Town, region and country."""
    camera: str
    rating: int | None
    """From 1 to 5 stars, or -1 for rejected."""
    identifier: str
    url: str


@dataclass(frozen=True)
class Skipped:
    """A file that could not be indexed."""

    path: Path
    reason: str
    extra: str | None = None
    """The extra that would read it."""


class Place(NamedTuple):
    """Where a picture is: far cheaper to list than an `Entry`."""

    path: bytes
    row: int
    file: int
    offline: bool
    date: str


def places(
    connection: sqlite3.Connection,
    rows: Sequence[int],
    condition: Condition | None = None,
    view: View = WHOLE,
) -> dict[int, list[Place]]:
    """For each row, its visible files in the order of their paths. Of several, only those that meet the condition."""
    visible = view.narrowed()
    query = f"""SELECT CAST(path || name AS BLOB), row, file.id, offline, coalesce(date, '')
                FROM {SHOWN} JOIN folder ON folder.id = file.folder
                WHERE row IN (SELECT value FROM json_each(?)) AND {visible.sql}"""

    def listed(sql: str, chosen: Sequence[int], *values: object) -> dict[int, list[Place]]:
        found = defaultdict(list)
        for place in sorted(connection.execute(sql, (json.dumps(chosen), *visible.values, *values))):
            found[place[1]].append(Place._make(place))
        return found

    found = listed(query, rows)
    if condition and (with_copies := [row for row, copies in found.items() if len(copies) > 1]):
        # The plus keeps SQLite from starting with the condition, which may hold for every file.
        found |= listed(f"{query} AND +({condition.sql})", with_copies, *condition.values)
    return found


def entry_at(connection: sqlite3.Connection, place: Place, view: View = WHOLE) -> Entry:
    return Entry(**entry_fields(connection, place, view))


def entry_fields(connection: sqlite3.Connection, place: Place, view: View) -> dict[str, Any]:
    fields = dict(
        zip(_ENTRY_COLUMNS, connection.execute(_ENTRY, (place.row, place.file)).fetchone(), strict=True)
    )
    fields.update(
        path=Path(os.fsdecode(place.path)),
        offline=bool(place.offline),
        date_guessed=bool(fields["date_guessed"]),
        tags=_names(fields["tags"]),
        people=_names(fields["people"]) if view.people else (),
        place=fields["place"] if view.places else "",
    )
    if view.hidden_names and fields["tags"]:
        query = f"SELECT folded FROM tag WHERE file = ? AND {is_open_tag(view.hidden_names)}"
        allowed = {tag for (tag,) in connection.execute(query, (place.file,))}
        fields["tags"] = tuple(tag for tag in fields["tags"] if fold(tag) in allowed)
    return fields


@lru_cache(256)  # most files have no names, or those of the file before
def _names(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored))


def entries(
    connection: sqlite3.Connection,
    rows: Sequence[int],
    condition: Condition | None = None,
    view: View = WHOLE,
) -> dict[int, list[Entry]]:
    """The entries at each row's `places`."""
    return {
        row: [entry_at(connection, place, view) for place in copies]
        for row, copies in places(connection, rows, condition, view).items()
    }


def row_of(connection: sqlite3.Connection, picture_id: str, view: View = WHOLE) -> int:
    visible = view.narrowed()
    query = f"SELECT row FROM {SHOWN} WHERE picture.id = ? AND {visible.sql}"
    found = picture_id.isascii() and connection.execute(query, (picture_id, *visible.values)).fetchone()
    if not found:
        raise NotFound("no picture has that id")
    return int(found[0])


def rows_of_ids(connection: sqlite3.Connection, picture_ids: Sequence[str], view: View) -> dict[str, int]:
    wanted = view.narrowed(among_pictures(picture_ids))
    return dict(connection.execute(f"SELECT picture.id, row FROM {SHOWN} WHERE {wanted.sql}", wanted.values))


def rows_of_file(connection: sqlite3.Connection, file: int) -> list[int]:
    return [row for (row,) in connection.execute(f"SELECT row FROM {SHOWN} WHERE file.id = ?", (file,))]


def file_at(connection: sqlite3.Connection, path: Path) -> int | None:
    """The id of the indexed file with this absolute path."""
    query = """SELECT file.id FROM folder JOIN file ON file.folder = folder.id
               WHERE path = ? AND name = ? AND content IS NOT NULL"""
    found = connection.execute(query, (folder_key(path.parent), os.fsencode(path.name))).fetchone()
    return int(found[0]) if found else None


def current_file_at(connection: sqlite3.Connection, path: Path) -> int | None:
    """As `file_at`, but None if the file has changed since it was read. An offline file has not."""
    file = file_at(connection, path)
    if file is None or not os.path.exists(path):
        return file
    (read_at,) = connection.execute("SELECT stamp FROM file WHERE id = ?", (file,)).fetchone()
    return file if f"{read_at} ".startswith(f"{stamp(path.stat())} ") else None


def all_paths(connection: sqlite3.Connection) -> list[tuple[int, str]]:
    """Each indexed file's id and path."""
    query = """SELECT file.id, path, name FROM file JOIN folder ON folder.id = file.folder
               WHERE content IS NOT NULL"""
    return [(file, os.fsdecode(folder + name)) for file, folder, name in connection.execute(query)]


def thumbnail(connection: sqlite3.Connection, row: int) -> bytes:
    """Of a picture or of a part."""
    query = "SELECT jpeg FROM picture JOIN thumbnail ON thumbnail.picture = picture.id WHERE row = ?"
    found = connection.execute(query, (row,)).fetchone()
    return bytes(found[0] if found else parts.thumbnail_of(connection, row) or b"")


def parts_of(connection: sqlite3.Connection, row: int) -> dict[int, tuple[float, ...]]:
    """A picture's stored parts: their boxes by their rows."""
    query = """SELECT part.row, x0, y0, x1, y1 FROM picture JOIN part ON part.picture = picture.id
               WHERE picture.row = ? ORDER BY part.row"""
    return {part: tuple(box) for part, *box in connection.execute(query, (row,))}


def count_entries(connection: sqlite3.Connection) -> int:
    return int(connection.execute(f"SELECT count(*) FROM {SHOWN}").fetchone()[0])


def skipped(connection: sqlite3.Connection) -> list[Skipped]:
    query = """SELECT path, name, problem, extra FROM file JOIN folder ON folder.id = file.folder
               WHERE problem IS NOT NULL AND problem != ?"""
    found = sorted(connection.execute(query, (ICON,)))
    return [Skipped(Path(os.fsdecode(folder + name)), reason, extra) for folder, name, reason, extra in found]
