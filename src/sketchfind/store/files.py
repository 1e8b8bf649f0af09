"""The writer's side of folders and files."""

import json
import os
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sketchfind.media.metadata import Metadata
from sketchfind.store.columns import Columns
from sketchfind.store.database import commit
from sketchfind.store.describing import describe
from sketchfind.store.folders import Folder, folder_key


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


class Files:
    """Changes to files. Nothing is seen by searches before `commit`."""

    def __init__(self, connection: sqlite3.Connection, columns: Columns) -> None:
        self._connection = connection
        self._columns = columns
        self._execute = connection.execute
        self._committed_changes = connection.total_changes

    def in_folder(self, folder: int) -> dict[str, KnownFile]:
        query = "SELECT name, id, stamp, sidecar_stamp, extra, problem FROM file WHERE folder = ?"
        return {os.fsdecode(name): KnownFile(*rest) for name, *rest in self._execute(query, (folder,))}

    def put_folder(self, path: str, label: str, identity: str, mounted: bool, before: Folder | None) -> int:
        """Record that a folder is online, and return its id. Its label is among its files' searchable words."""
        if before and before == before._replace(
            label=label, identity=identity, mounted=mounted, offline=False
        ):
            return before.id
        query = """INSERT INTO folder (path, label, identity, mounted) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT (path) DO UPDATE SET label = ?2, identity = ?3, mounted = ?4, offline = 0"""
        self._execute(query, (folder_key(path), label, identity, mounted))
        (folder,) = self._execute("SELECT id FROM folder WHERE path = ?", (folder_key(path),)).fetchone()
        if before and before.label != label:
            describe(self._connection, (file.id for file in self.in_folder(folder).values()))
        return int(folder)

    def remove(self, files: Iterable[int]) -> None:
        self._connection.executemany("DELETE FROM file WHERE id = ?", ((file,) for file in files))

    def put(self, record: FileRecord) -> None:
        """Record a new or changed file, whose content must have been added."""
        place = record.folder, os.fsencode(record.name)
        query = """INSERT INTO file (folder, name, stamp, sidecar_stamp, sidecar_metadata)
                   VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (folder, name)
                   DO UPDATE SET stamp = ?3, sidecar_stamp = ?4, sidecar_metadata = ?5"""
        self._execute(
            query, (*place, record.stamp, record.sidecar_stamp, json.dumps(record.sidecars.as_dict()))
        )
        (file,) = self._execute("SELECT id FROM file WHERE folder = ? AND name = ?", place).fetchone()
        if record.problem and not record.stamp:  # a passing failure, which says nothing of the content
            self._execute("UPDATE file SET problem = ? WHERE id = ?", (record.problem, file))
            return
        if record.digest or record.problem:
            self._execute(
                "UPDATE file SET content = (SELECT id FROM content WHERE hash = ?), problem = ?, extra = ? "
                "WHERE id = ?",
                (record.digest, record.problem, record.extra, file),
            )
        describe(self._connection, [file])

    def has_changes(self) -> bool:
        return self._connection.total_changes != self._committed_changes

    def commit(self, *, columns_only: bool = False) -> None:
        self._columns.add_keys()
        if self.has_changes():  # else searches keep their snapshot
            commit(self._connection, columns_only=columns_only)
            self._committed_changes = self._connection.total_changes
