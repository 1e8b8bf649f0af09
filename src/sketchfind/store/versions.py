"""Where contents with imported tags have been, and which of them are edits of one picture."""

import os
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sketchfind.store.database import get_setting, put_setting
from sketchfind.store.describing import describe_contents

_PRESENT = "SELECT 1 FROM content WHERE content.hash = {} AND files > 0"
_TAGGED = "EXISTS (SELECT 1 FROM imported WHERE imported.hash = content.hash)"
_TAKEN = "json_extract(metadata, '$.date')"
_FILE_PATH = "CAST(folder.path || file.name AS BLOB)"
_MOST_PICTURES = 8  # of a clip or a book, that are compared


class Version(NamedTuple):
    digest: bytes
    likeness: bytes
    taken: str | None


class Versions:
    """`likeness_of` makes a tiny copy of a thumbnail, which outlasts it."""

    def __init__(self, connection: sqlite3.Connection, likeness_of: Callable[[bytes], bytes]) -> None:
        self._connection = connection
        self._execute = connection.execute
        self._likeness_of = likeness_of

    def any_vacated(self) -> bool:
        return self._execute("SELECT 1 FROM vacated").fetchone() is not None

    def departed(self) -> list[Version]:
        """Tagged contents that lost their last file since the last `settle`. They are remembered from now on."""
        digests = self._execute(f"SELECT hash FROM content WHERE files = 0 AND {_TAGGED}").fetchall()
        return [version for (digest,) in digests for version in self._remembered(digest)]

    def absent(self, limit: int) -> list[Version]:
        """The remembered versions of pictures that no file holds in any version."""
        query = """SELECT hash, likeness, taken FROM version WHERE likeness IS NOT NULL AND NOT EXISTS (
                       SELECT 1 FROM version AS other JOIN content USING (hash)
                       WHERE other.original = version.original AND files > 0
                   ) LIMIT ?"""
        return list(map(Version._make, self._execute(query, (limit,))))

    def arrived(self) -> list[bytes]:
        """Contents without imported tags that are new since the last `settle`."""
        query = f"SELECT hash FROM content WHERE id > ? AND files > 0 AND NOT {_TAGGED}"
        return [digest for (digest,) in self._execute(query, (get_setting(self._connection, "settled", 0),))]

    def predecessors(self, digest: bytes) -> list[Version]:
        """The tagged contents that were where this one is, the latest first."""
        query = f"""SELECT vacated.hash FROM content JOIN file ON file.content = content.id
                    JOIN folder ON folder.id = file.folder CROSS JOIN vacated ON vacated.path = {_FILE_PATH}
                    WHERE content.hash = ? ORDER BY vacated.rowid DESC"""
        found = self._execute(query, (digest,)).fetchall()
        return [version for (each,) in found for version in self._remembered(each)]

    def successors(self, digest: bytes) -> list[bytes]:
        """The contents without imported tags that are where this one was."""
        query = f"""SELECT hash FROM folder JOIN file ON file.folder = folder.id
                    JOIN content ON content.id = file.content WHERE path = ? AND name = ? AND NOT {_TAGGED}"""
        places = (path.rpartition(os.sep.encode()) for path in vacated_by(self._connection, digest))
        return [
            each for folder, end, name in places for (each,) in self._execute(query, (folder + end, name))
        ]

    def pictures(self, digest: bytes) -> list[Version]:
        """Some of a stored content's pictures, from the middle outwards: covers and opening titles are all alike."""
        query = f"""SELECT picture.id, {_TAKEN} FROM content JOIN picture ON picture.content = content.id
                    WHERE hash = ? ORDER BY row"""
        found = self._execute(query, (digest,)).fetchall()
        order = sorted(range(len(found)), key=lambda at: abs(at - len(found) // 2))
        return [
            Version(digest, self._likeness_of(jpeg), taken)
            for picture, taken in (found[at] for at in order[:_MOST_PICTURES])
            for (jpeg,) in self._execute("SELECT jpeg FROM thumbnail WHERE picture = ?", (picture,))
        ]

    def inherit(self, earlier: bytes, edit: bytes) -> None:
        """The earlier version keeps its tags too, in case it returns."""
        self._execute(
            """INSERT INTO imported SELECT ?, source, name, fields FROM imported WHERE hash = ? ORDER BY rowid""",
            (edit, earlier),
        )
        self._execute(
            "REPLACE INTO version (hash, original) SELECT ?, original FROM version WHERE hash = ?",
            (edit, earlier),
        )
        describe_contents(self._connection, [edit])

    def _remembered(self, digest: bytes) -> list[Version]:
        """Empty if the thumbnail is lost."""
        query = "SELECT hash, likeness, taken FROM version WHERE hash = ? AND likeness IS NOT NULL"
        if found := self._execute(query, (digest,)).fetchone():
            return [Version(*found)]
        versions = self.pictures(digest)[:1]
        self._connection.executemany(
            """INSERT INTO version VALUES (?1, ?1, ?2, ?3)
               ON CONFLICT (hash) DO UPDATE SET likeness = ?2, taken = ?3""",
            versions,
        )
        return versions


def settle(connection: sqlite3.Connection) -> None:
    """No content counts as new any more. Call it after deleting contents, since their ids are used again."""
    put_setting(
        connection, "settled", connection.execute("SELECT coalesce(max(id), 0) FROM content").fetchone()[0]
    )


def is_present(connection: sqlite3.Connection, digest: bytes) -> bool:
    return connection.execute(_PRESENT.format("?"), (digest,)).fetchone() is not None


def vacated_by(connection: sqlite3.Connection, digest: bytes) -> list[bytes]:
    """The paths that a content has left, the latest first."""
    query = "SELECT path FROM vacated WHERE hash = ? ORDER BY rowid DESC"
    return [path for (path,) in connection.execute(query, (digest,))]


def absent_versions(connection: sqlite3.Connection, digest: bytes) -> list[bytes]:
    """Other versions of this picture that no file holds, but that undoing an edit would bring back."""
    query = f"""SELECT other.hash FROM version JOIN version AS other USING (original)
                WHERE version.hash = ? AND NOT EXISTS ({_PRESENT.format("other.hash")})"""
    return [each for (each,) in connection.execute(query, (digest,))]


def tagged_files(connection: sqlite3.Connection) -> list[tuple[Path, bytes]]:
    found = sorted(connection.execute("SELECT path, hash FROM imported_file"))
    return [(Path(os.fsdecode(path)), digest) for path, digest in found]


def tagged_absentees(connection: sqlite3.Connection) -> list[tuple[str, bytes]]:
    """The last path, if it is known, and the last version of each tagged picture that no file holds."""
    query = """SELECT path, hash, max(vacated.rowid) FROM (SELECT DISTINCT hash FROM imported)
                LEFT JOIN version USING (hash) LEFT JOIN vacated USING (hash)
                GROUP BY coalesce(original, hash) HAVING NOT sum(hash IN (SELECT hash FROM content WHERE files > 0))"""
    return sorted((os.fsdecode(path or b""), digest) for path, digest, _ in connection.execute(query))


def path_and_hash(connection: sqlite3.Connection, file: int) -> tuple[bytes, bytes]:
    query = f"""SELECT {_FILE_PATH}, hash FROM file JOIN folder ON folder.id = file.folder
                JOIN content ON content.id = file.content WHERE file.id = ?"""
    path, digest = connection.execute(query, (file,)).fetchone()
    return path, digest
