"""Merges what is embedded in a file, its sidecars and the user's tables into what is shown and searched."""

import json
import os
import sqlite3
from collections.abc import Iterable

from sketchfind.media.metadata import Metadata, merge
from sketchfind.media.places import located
from sketchfind.store.dates import guess_date
from sketchfind.store.imported import imported_for
from sketchfind.store.words import fold, searchable

_SOURCES = """SELECT label, name, stamp, hash, metadata, sidecar_metadata FROM file
              JOIN folder ON folder.id = file.folder JOIN content ON content.id = file.content WHERE file.id = ?"""


def describe(connection: sqlite3.Connection, files: Iterable[int]) -> None:
    for file in files:
        connection.execute("DELETE FROM tag WHERE file = ?", (file,))
        connection.execute("DELETE FROM term WHERE file = ?", (file,))
        connection.execute("DELETE FROM words WHERE rowid = ?", (file,))
        if sources := connection.execute(_SOURCES, (file,)).fetchone():  # a skipped file has none
            _describe(connection, file, *sources)


def describe_contents(connection: sqlite3.Connection, digests: Iterable[bytes]) -> None:
    """Describe all the files that hold these contents."""
    query = "SELECT file.id FROM content JOIN file ON file.content = content.id WHERE hash = ?"
    for digest in digests:
        describe(connection, [file for (file,) in connection.execute(query, (digest,))])


def _describe(
    connection: sqlite3.Connection,
    file: int,
    label: str,
    name: bytes,
    stamp: str,
    digest: bytes,
    *stored: str,
) -> None:
    imported = imported_for(connection, digest)
    merged = located(merge(*(Metadata.from_dict(json.loads(each)) for each in stored), imported.metadata()))
    date, guess = (merged.date, None) if merged.date else guess_date(os.fsdecode(name), stamp)
    places = list(dict.fromkeys(filter(None, merged.place or ())))
    shown = {
        "tags": json.dumps(merged.tags),
        "title": merged.title,
        "date": date,
        "date_guess": guess,
        "date_text": imported.date,
        "caption": merged.caption,
        "place": ", ".join(places),
        "people": json.dumps(merged.people),
        "camera": merged.camera,
        "rating": merged.rating,
        "url": imported.link(),
        "identifier": imported.identifier,
    }
    texts = {
        "tag": merged.tags,
        "title": [merged.title],
        "folder": label.split("/"),
        "name": [os.fsdecode(name)],
        "caption": [merged.caption],
        "place": places,
        "person": merged.people,
        "camera": [merged.camera],
        "identifier": list(filter(None, (imported.identifier, imported.url, imported.date))),
    }
    connection.execute(
        f"UPDATE file SET ({', '.join(shown)}) = ({', '.join('?' * len(shown))}) WHERE id = ?",
        (*shown.values(), file),
    )
    connection.execute(
        f"INSERT INTO words (rowid, {', '.join(texts)}) VALUES (?{', ?' * len(texts)})",
        (file, *map(searchable, texts.values())),
    )
    connection.executemany(
        "INSERT OR IGNORE INTO tag VALUES (?, ?, ?)", ((fold(tag), file, tag) for tag in merged.tags)
    )
    terms = ((field, term) for field in ("place", "person", "camera") for term in texts[field] if term)
    connection.executemany(
        "INSERT OR IGNORE INTO term VALUES (?, ?, ?, ?)",
        ((field, fold(term), file, term) for field, term in terms),
    )
