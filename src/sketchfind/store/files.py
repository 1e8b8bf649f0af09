"""The writer's side of files, their contents, their pictures and their tags."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.media.metadata import Metadata, merge
from sketchfind.media.thumbnails import Thumbnail
from sketchfind.store.columns import KEYS, KEYS_VERSION, Columns, picture_keys
from sketchfind.store.database import commit, put_setting
from sketchfind.store.folders import Folder, folder_key
from sketchfind.store.words import fold, searchable


class KnownFile(NamedTuple):
    id: int
    stamp: str
    sidecar_stamp: str
    extra: str | None
    problem: str | None


@dataclass
class FileRecord:
    """What reading a file found. With neither `digest` nor `problem`, only its sidecars were read."""

    folder: int
    name: str
    stamp: str
    sidecar_stamp: str
    sidecars: Metadata = field(default_factory=Metadata)
    digest: bytes | None = None
    problem: str | None = None
    extra: str | None = None


def has_content(connection: sqlite3.Connection, digest: bytes) -> bool:
    return connection.execute("SELECT 1 FROM content WHERE hash = ?", (digest,)).fetchone() is not None


def picture_id(digest: bytes, picture: Thumbnail) -> str:
    if picture.time is not None:
        return f"{digest[:12].hex()}-t{max(0, round(picture.time * 1000))}"
    return digest[:12].hex() + (f"-p{picture.page}" if picture.page else "")


class Files:
    """Changes to files. Nothing is seen by searches before `commit`."""

    def __init__(self, connection: sqlite3.Connection, columns: Columns) -> None:
        self._connection = connection
        self._columns = columns
        self._execute = connection.execute
        self._new_keys: list[Array] = []
        self._committed_changes = 0

    def in_folder(self, folder: int) -> dict[str, KnownFile]:
        query = "SELECT name, id, stamp, sidecar_stamp, extra, problem FROM file WHERE folder = ?"
        return {os.fsdecode(name): KnownFile(*rest) for name, *rest in self._execute(query, (folder,))}

    def put_folder(self, path: str, label: str, identity: str, mounted: bool, before: Folder | None) -> int:
        """Record that a folder is online, and return its id. Its label is among its files' searchable words."""
        if before and before == Folder(before.id, label, identity, mounted, offline=False):
            return before.id
        query = """INSERT INTO folder (path, label, identity, mounted) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT (path) DO UPDATE SET label = ?2, identity = ?3, mounted = ?4, offline = 0
                   RETURNING id"""
        ((folder,),) = self._execute(query, (folder_key(path), label, identity, mounted)).fetchall()
        if before and before.label != label:
            self.retag(file.id for file in self.in_folder(folder).values())
        return int(folder)

    def remove(self, files: Iterable[int]) -> None:
        self._connection.executemany("DELETE FROM file WHERE id = ?", ((file,) for file in files))

    def add_content(self, digest: bytes, metadata: Metadata, thumbnails: Iterable[Thumbnail]) -> int:
        """Give each picture of a new content the next row. Returns how many there were."""
        added = self._execute("INSERT INTO content (hash, metadata) VALUES (?, ?)", (digest, _dump(metadata)))
        first = row = self._columns.row_count()
        for each in thumbnails:
            public_id = picture_id(digest, each)
            # A damaged clip may give two frames one time.
            if self._execute(
                "INSERT OR IGNORE INTO picture VALUES (?, ?, ?, ?, ?, ?, ?)",
                (row, public_id, added.lastrowid, each.page, each.time, each.width, each.height),
            ).rowcount:
                self._execute("INSERT INTO thumbnail VALUES (?, ?)", (public_id, each.jpeg))
                row += 1
        put_setting(self._connection, "rows", row)
        self._new_keys.append(picture_keys(digest, row - first))
        return int(row - first)

    def put(self, record: FileRecord) -> None:
        """Record a new or changed file, whose content must have been added."""
        place = record.folder, os.fsencode(record.name)
        query = """INSERT INTO file (folder, name, stamp, sidecar_stamp, sidecar_metadata)
                   VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (folder, name)
                   DO UPDATE SET stamp = ?3, sidecar_stamp = ?4, sidecar_metadata = ?5 RETURNING id, content"""
        values = *place, record.stamp, record.sidecar_stamp, _dump(record.sidecars)
        ((file, earlier_content),) = self._execute(query, values).fetchall()
        if record.digest:
            # An edited photo keeps the tags that were imported for it.
            self._execute(
                """INSERT OR IGNORE INTO imported
                   SELECT ?, source, tags FROM content JOIN imported USING (hash) WHERE content.id = ?""",
                (record.digest, earlier_content),
            )
        if record.problem and not record.stamp:  # a passing failure, which says nothing of the content
            self._execute("UPDATE file SET problem = ? WHERE id = ?", (record.problem, file))
        elif record.digest or record.problem:
            self._execute(
                "UPDATE file SET content = (SELECT id FROM content WHERE hash = ?), problem = ?, extra = ? "
                "WHERE id = ?",
                (record.digest, record.problem, record.extra, file),
            )
        self.retag([file])

    def retag(self, files: Iterable[int]) -> None:
        """Merge each file's sources of metadata into its tags and its searchable words."""
        sources = """SELECT label, name, hash, metadata, sidecar_metadata FROM file
                     JOIN folder ON folder.id = file.folder JOIN content ON content.id = file.content
                     WHERE file.id = ?"""
        for file in files:
            self._execute("DELETE FROM tag WHERE file = ?", (file,))
            self._execute("DELETE FROM words WHERE rowid = ?", (file,))
            for label, name, digest, embedded, sidecars in self._execute(sources, (file,)).fetchall():
                lists = self._execute("SELECT tags FROM imported WHERE hash = ?", (digest,))
                imported = (Metadata(tuple(json.loads(tags))) for (tags,) in lists)
                merged = merge(_load(embedded), _load(sidecars), *imported)
                self._execute(
                    "UPDATE file SET tags = ?, title = ?, date = ? WHERE id = ?",
                    (json.dumps(merged.tags), merged.title, merged.date, file),
                )
                tags = ((fold(tag), file, tag) for tag in merged.tags)
                self._connection.executemany("INSERT OR IGNORE INTO tag VALUES (?, ?, ?)", tags)
                texts = merged.tags, [merged.title], label.split("/"), [os.fsdecode(name)]
                self._execute(
                    "INSERT INTO words (rowid, tag, title, folder, name) VALUES (?, ?, ?, ?, ?)",
                    (file, *map(searchable, texts)),
                )

    def import_tags(self, source: Path, tags_by_file: Mapping[int, Iterable[str]]) -> None:
        """Replace whatever an earlier import of the same table gave."""
        origin = os.fsencode(source)
        touched = """SELECT file.id FROM imported JOIN content USING (hash)
                     JOIN file ON file.content = content.id WHERE source = ?"""
        files = {file for (file,) in self._execute(touched, (origin,))}
        self._execute("DELETE FROM imported WHERE source = ?", (origin,))
        by_digest: dict[bytes, list[str]] = {}
        for file, tags in tags_by_file.items():
            query = "SELECT hash FROM file JOIN content ON content.id = file.content WHERE file.id = ?"
            by_digest.setdefault(self._execute(query, (file,)).fetchone()[0], []).extend(tags)
        values = ((digest, origin, json.dumps(tags)) for digest, tags in by_digest.items())
        self._connection.executemany("INSERT INTO imported VALUES (?, ?, ?)", values)
        self.retag(files | {file for (file,) in self._execute(touched, (origin,))})

    def thumbnails(self, start: int, stop: int) -> Iterator[tuple[int, bytes]]:
        """The rows in this range that are not holes, each with its JPEG."""
        query = """SELECT row, jpeg FROM picture JOIN thumbnail ON thumbnail.picture = picture.id
                   WHERE row >= ? AND row < ? ORDER BY row"""
        return self._execute(query, (start, stop))

    def commit(self) -> None:
        if self._new_keys:
            self._columns.append(KEYS, KEYS_VERSION, np.concatenate(self._new_keys))
            self._new_keys.clear()
        if self._connection.total_changes != self._committed_changes:  # else searches keep their snapshot
            commit(self._connection)
            self._committed_changes = self._connection.total_changes

    def forget_unused_tags(self) -> None:
        self._execute("DELETE FROM imported WHERE hash NOT IN (SELECT hash FROM content WHERE files)")

    def drop_unused(self) -> None:
        """Delete what no file holds any more. Until now, a moved file could have claimed it."""
        self._execute("DELETE FROM content WHERE files = 0")
        self.commit()
        self._columns.reclaim()


def _dump(metadata: Metadata) -> str:
    return json.dumps([metadata.tags, metadata.title, metadata.date])


def _load(stored: str) -> Metadata:
    tags, title, date = json.loads(stored)
    return Metadata(tuple(tags), title, date)
