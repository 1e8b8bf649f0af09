"""Lets better readers and decoders reach the files that earlier ones indexed or skipped, and detail likewise."""

import os
import sqlite3
from typing import NamedTuple

from sketchfind.media.formats import PICTURE_SUFFIXES, VIDEO_SUFFIXES
from sketchfind.media.versions import METADATA_VERSION, decoder_version
from sketchfind.store.database import get_setting, put_setting
from sketchfind.store.describing import describe
from sketchfind.store.folders import ICON, ICON_SIDE
from sketchfind.store.parts import IN_DETAIL, PARTS_VERSION

METADATA, PIXELS, PARTS = 1, 2, 3
"""What a content is read again for. Pixels imply metadata."""

_WITHIN_REACH = "NOT offline AND problem IS NULL"
_OUTDATED = f"""content JOIN file ON file.content = content.id JOIN folder ON folder.id = file.folder
                WHERE outdated > 0 AND {_WITHIN_REACH}"""
_UNPARTED = f"""{IN_DETAIL} CROSS JOIN content ON content.id = file.content WHERE {_WITHIN_REACH}
                AND NOT EXISTS (SELECT 1 FROM parted WHERE parted.content = content.id AND version >= {PARTS_VERSION})
                AND EXISTS (SELECT 1 FROM picture WHERE picture.content = content.id AND time IS NULL)"""


class Outdated(NamedTuple):
    """A content to read again, and a file that holds it."""

    digest: bytes
    what: int
    file: int
    path: str
    size: int
    stamp: str


def mark_outdated(connection: sqlite3.Connection) -> None:
    """If a reader is newer than the one that last wrote to this index, mark all that it may read differently."""
    decoders = {suffix: decoder_version(f"a{suffix}") for suffix in sorted(PICTURE_SUFFIXES | VIDEO_SUFFIXES)}
    current = {"metadata": METADATA_VERSION, **decoders}
    stored = get_setting(connection, "readers", current)
    better = [name for name, version in current.items() if version > stored.get(name, 1)]
    if "metadata" in better:
        connection.execute("UPDATE file SET sidecar_stamp = 'outdated' WHERE sidecar_stamp != ''")
        connection.execute("UPDATE content SET outdated = ? WHERE outdated = 0", (METADATA,))
        _leave_out_icons(connection)
    if better:  # the next scan reads these
        connection.execute("UPDATE file SET stamp = '' WHERE content IS NULL")
    if suffixes := tuple(name.encode() for name in better if name in decoders):
        files = connection.execute("SELECT name, content FROM file").fetchall()
        marks = ((PIXELS, content) for name, content in files if name.lower().endswith(suffixes))
        connection.executemany("UPDATE content SET outdated = ? WHERE id = ?", marks)
    put_setting(connection, "readers", current)


def count_due(connection: sqlite3.Connection, *, retry: bool) -> tuple[int, int]:
    """How many contents in online folders are outdated, and how many lack their parts.

    Without `retry` both are 0 until there are more than were postponed.
    """
    outdated, unparted = (
        connection.execute(f"SELECT count(DISTINCT content.id) FROM {each}").fetchone()[0]
        for each in (_OUTDATED, _UNPARTED)
    )
    return (
        (outdated, unparted)
        if retry or outdated + unparted > get_setting(connection, "postponed", 0)
        else (0, 0)
    )


def postpone_the_rest(connection: sqlite3.Connection) -> None:
    """They are only in the cloud, or need an extra, and a watch should not try them every half minute."""
    put_setting(connection, "postponed", sum(count_due(connection, retry=True)))


def list_outdated(connection: sqlite3.Connection) -> list[Outdated]:
    return _listed(connection, "outdated", _OUTDATED)


def list_unparted(connection: sqlite3.Connection) -> list[Outdated]:
    return _listed(connection, str(PARTS), _UNPARTED)


def mark_current(connection: sqlite3.Connection, content: Outdated) -> None:
    connection.execute("UPDATE content SET outdated = 0 WHERE hash = ?", (content.digest,))
    connection.execute("UPDATE file SET stamp = ? WHERE id = ?", (content.stamp, content.file))


def _listed(connection: sqlite3.Connection, what: str, source: str) -> list[Outdated]:
    query = f"""SELECT hash, {what}, file.id, CAST(folder.path || name AS BLOB), CAST(stamp AS INTEGER), stamp
                FROM {source} GROUP BY content.id ORDER BY content.id"""
    return [
        Outdated(digest, wanted, file, os.fsdecode(path), size, stamp)
        for digest, wanted, file, path, size, stamp in connection.execute(query)
    ]


def _leave_out_icons(connection: sqlite3.Connection) -> None:
    """Of tiny pictures without tags. Reading them again brings back those that prove to be photos."""
    query = """SELECT id FROM file WHERE tags = '[]' AND id NOT IN (SELECT id FROM imported_file)
               AND (SELECT max(max(width, height)) FROM picture WHERE picture.content = file.content) <= ?"""
    icons = [file for (file,) in connection.execute(query, (ICON_SIDE,))]
    update = "UPDATE file SET content = NULL, problem = ? WHERE id = ?"
    connection.executemany(update, ((ICON, file) for file in icons))
    describe(connection, icons)
