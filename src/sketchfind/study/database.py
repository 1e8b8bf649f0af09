"""Writes a new study's database."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from sketchfind.files.migrations import migrate
from sketchfind.study.design import Design
from sketchfind.study.migrations import STEPS
from sketchfind.study.records import Picture, Plate, TopTen
from sketchfind.study.store import DATABASE


def write_database(
    folder: Path,
    design: Design,
    *,
    index: Path,
    pictures: Sequence[Picture],
    queries: Sequence[int],
    top_tens: Iterable[TopTen],
    plates: Sequence[Plate],
    tags: Mapping[int, Sequence[str]],
    warnings: Sequence[str],
) -> None:
    settings = {
        "design": vars(design),
        "index": str(index),
        "queries": queries,
        "tags": tags,
        "warnings": warnings,
        "id": secrets.token_hex(8),
        "secret": secrets.token_urlsafe(16),
    }
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(folder / DATABASE)) as connection, connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; {schema} PRAGMA user_version = 1;")
        migrate(connection, STEPS)
        connection.executemany(
            "INSERT OR REPLACE INTO setting VALUES (?, ?)",
            [(name, json.dumps(each)) for name, each in settings.items()],
        )
        connection.executemany(
            "INSERT INTO picture VALUES (?, ?, ?, ?)",
            [(number, each.name, each.id, os.fsencode(each.path)) for number, each in enumerate(pictures)],
        )
        connection.executemany(
            "INSERT INTO top_ten VALUES (?, ?, ?, ?)",
            [(each.query, each.measure, json.dumps(each.pictures), each.own) for each in top_tens],
        )
        connection.executemany("INSERT INTO plate (digits, png) VALUES (?, ?)", plates)
