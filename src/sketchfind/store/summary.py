"""What an index holds, in numbers."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from sketchfind.store import folders, lookup
from sketchfind.store.database import get_setting
from sketchfind.store.notes import Note, list_notes
from sketchfind.store.parts import detail_roots


@dataclass(frozen=True)
class Info:
    path: Path
    format: int
    revision: int
    """Grows with every change."""
    pictures: int
    """Pages and video frames count one each, and identical copies once."""
    files: int
    learned: int
    """Pictures that have the model's features."""
    model: str | None
    """The weights that made them."""
    bytes: int
    roots: list[folders.Root]
    columns: dict[str, int]
    """Bytes a picture."""
    skipped: list[lookup.Skipped]
    damaged: list[Note]
    """Files that are indexed, though something is wrong with them."""
    left_out: dict[str, int]
    """How many of each kind were passed over."""
    unfinished: int
    """Analysed pictures that have only had the quick look, or lack what this release adds."""
    outdated: int
    """Files that an earlier release read, and that indexing will read again."""
    methods: list[str]
    """The optional methods whose features are kept."""
    detail: list[Path]
    """The folders whose pictures are also indexed in parts."""
    parts: int
    unfinished_parts: int
    """Those that lack the model's final features."""


def summarise(path: Path, connection: sqlite3.Connection, learned_version: str) -> Info:
    def one(query: str, *values: object) -> int:
        return int(connection.execute(query, values).fetchone()[0] or 0)

    # By subtraction, since the holes and the unused are few and the pictures many.
    shown_before = """SELECT ?1 - (SELECT count(*) FROM hole WHERE row < ?1)
        - (SELECT count(*) FROM part WHERE row < ?1) - (
        SELECT count(*) FROM picture WHERE content IN (SELECT id FROM content WHERE files = 0) AND +row < ?1)"""
    learned_rows = one("SELECT min(filled) FROM feature_column WHERE version = ?", learned_version)
    final = dict(connection.execute("SELECT name, final FROM feature_column"))
    final_rows = min([learned_rows, *(final.get(name, 0) for name in get_setting(connection, "learned", []))])
    return Info(
        path=path,
        format=one("PRAGMA user_version"),
        revision=get_setting(connection, "commits"),
        pictures=one(shown_before, get_setting(connection, "rows")),
        files=one("SELECT (SELECT count(*) FROM file) - (SELECT count(*) FROM file WHERE content IS NULL)"),
        learned=one(shown_before, learned_rows),
        model=learned_version if learned_rows else None,
        bytes=one("PRAGMA page_count") * one("PRAGMA page_size")
        + one("SELECT sum(width * filled) FROM feature_column"),
        roots=folders.list_roots(connection),
        columns=dict(connection.execute("SELECT name, width FROM feature_column ORDER BY name")),
        skipped=lookup.skipped(connection),
        damaged=list_notes(connection),
        left_out=folders.count_left_out(connection, list(folders.excludes_by_root(connection))),
        unfinished=one(shown_before, learned_rows) - one(shown_before, final_rows),
        outdated=one("SELECT count(*) FROM content WHERE outdated > 0"),
        methods=get_setting(connection, "methods", []),
        detail=detail_roots(connection),
        parts=one("SELECT count(*) FROM part"),
        unfinished_parts=one("SELECT count(*) FROM part WHERE row >= ?", final_rows),
    )
