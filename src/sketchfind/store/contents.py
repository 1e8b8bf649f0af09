"""The writer's side of contents: what identical files share, with its pictures and their thumbnails."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator

from sketchfind.media.metadata import Metadata
from sketchfind.media.thumbnails import Thumbnail
from sketchfind.store.database import get_setting, put_setting
from sketchfind.store.describing import describe_contents
from sketchfind.store.parts import PARTS_VERSION, drop_parts
from sketchfind.store.words import searchable


def has_content(connection: sqlite3.Connection, digest: bytes) -> bool:
    return connection.execute("SELECT 1 FROM content WHERE hash = ?", (digest,)).fetchone() is not None


def picture_id(digest: bytes, picture: Thumbnail) -> str:
    if picture.time is not None:
        return f"{digest[:12].hex()}-t{max(0, round(picture.time * 1000))}"
    return digest[:12].hex() + (f"-p{picture.page}" if picture.page else "")


def add_content(
    connection: sqlite3.Connection, digest: bytes, metadata: Metadata, thumbnails: Iterable[Thumbnail]
) -> int:
    """Give each picture of a new content the next row. Returns how many there were."""
    query = "INSERT INTO content (hash, metadata) VALUES (?, ?)"
    connection.execute(query, (digest, json.dumps(metadata.as_dict())))
    return _add_pictures(connection, digest, thumbnails)


def renew_metadata(connection: sqlite3.Connection, digest: bytes, metadata: Metadata) -> None:
    query = "UPDATE content SET metadata = ? WHERE hash = ?"
    connection.execute(query, (json.dumps(metadata.as_dict()), digest))
    describe_contents(connection, [digest])


def renew_pictures(
    connection: sqlite3.Connection, digest: bytes, thumbnails: Callable[[], Iterable[Thumbnail]]
) -> None:
    """Pictures that come out as they were keep their features. Others get new rows, under the same ids."""
    own = "content = (SELECT id FROM content WHERE hash = ?)"
    same = """SELECT id FROM picture JOIN thumbnail ON thumbnail.picture = picture.id
              WHERE id = ? AND jpeg = ? AND width = ? AND height = ?"""
    found = {
        connection.execute(same, (picture_id(digest, each), each.jpeg, each.width, each.height)).fetchone()
        for each in thumbnails()
    }
    if found != set(connection.execute(f"SELECT id FROM picture WHERE {own}", (digest,))):
        drop_parts(connection, [_content_id(connection, digest)])
        connection.execute(f"DELETE FROM picture WHERE {own}", (digest,))
        _add_pictures(connection, digest, thumbnails())


def replace_parts(connection: sqlite3.Connection, digest: bytes, thumbnails: Iterable[Thumbnail]) -> None:
    """Give each part of these pictures the next row."""
    execute = connection.execute
    content = _content_id(connection, digest)
    drop_parts(connection, [content])
    row = int(get_setting(connection, "rows"))
    for each in thumbnails:
        for part in each.parts:
            query = "INSERT INTO part (row, picture, x0, y0, x1, y1) SELECT ?, id, ?, ?, ?, ? FROM picture WHERE id = ?"
            if (added := execute(query, (row, *part.box, picture_id(digest, each)))).rowcount:
                execute("INSERT INTO part_thumbnail VALUES (?, ?)", (added.lastrowid, part.jpeg))
                row += 1
    put_setting(connection, "rows", row)
    execute("INSERT INTO parted VALUES (?, ?)", (content, PARTS_VERSION))


def drop_unused(connection: sqlite3.Connection) -> None:
    """Delete what no file holds any more. Until now, a moved file could have claimed it."""
    connection.execute("DELETE FROM content WHERE files = 0")


def thumbnails_between(connection: sqlite3.Connection, start: int, stop: int) -> Iterator[tuple[int, bytes]]:
    """The rows in this range that are not holes, each with its JPEG."""
    query = """SELECT row, jpeg FROM picture JOIN thumbnail ON thumbnail.picture = picture.id
               WHERE row >= ?1 AND row < ?2
               UNION ALL
               SELECT row, jpeg FROM part JOIN part_thumbnail ON part_thumbnail.part = part.id
               WHERE row >= ?1 AND row < ?2 ORDER BY row"""
    return connection.execute(query, (start, stop))


def _content_id(connection: sqlite3.Connection, digest: bytes) -> int:
    return int(connection.execute("SELECT id FROM content WHERE hash = ?", (digest,)).fetchone()[0])


def _add_pictures(connection: sqlite3.Connection, digest: bytes, thumbnails: Iterable[Thumbnail]) -> int:
    execute = connection.execute
    content = _content_id(connection, digest)
    first = row = int(get_setting(connection, "rows"))
    damage = ""
    for each in thumbnails:
        public_id = picture_id(digest, each)
        damage = damage or each.damage
        # A damaged clip may give two frames one time.
        if execute(
            "INSERT OR IGNORE INTO picture VALUES (?, ?, ?, ?, ?, ?, ?)",
            (row, public_id, content, each.page, each.time, each.width, each.height),
        ).rowcount:
            execute("INSERT INTO thumbnail VALUES (?, ?)", (public_id, each.jpeg))
            if each.text:
                page = execute("INSERT INTO page_text (picture) VALUES (?)", (public_id,)).lastrowid
                execute("INSERT INTO page_words (rowid, text) VALUES (?, ?)", (page, searchable([each.text])))
            row += 1
    execute("UPDATE content SET damage = ?1 WHERE id = ?2 AND damage != ?1", (damage, content))
    put_setting(connection, "rows", row)
    return row - first
