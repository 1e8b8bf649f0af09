"""The indexes that the benchmarks search."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

from sketchfind import Library
from sketchfind.store import lookup
from sketchfind.store.columns import KEYS, PART_BITS

_REAL_THUMBNAILS = 250_000
# A flipped bit could make these records invalid.
_WITHOUT_NOISE = ("traits", "dc", "eh", "sc", "picturefinder")


def known_item(data: Path, work: Path) -> Path:
    """The 10,000 real photos, with no tags."""
    with Library(work / "gallery.index") as library:
        library.add(data / "known-item" / "photos")
        return library.path


def enlarged(data: Path, work: Path, size: int) -> Path:
    """The real photos' stored features, cut or repeated with noise to `size`. It says nothing about quality.

    Every file is tagged `common` but each hundredth, which is tagged `rare`.
    """
    source = known_item(data, work)
    target = work / f"enlarged-{size}.index"
    if target.exists():
        return target
    unfinished = target.with_suffix(".part")
    shutil.rmtree(unfinished, ignore_errors=True)
    shutil.copytree(source, unfinished)
    with closing(sqlite3.connect(unfinished / "catalogue.sqlite")) as catalogue, catalogue:
        catalogue.executescript(
            "PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000; PRAGMA foreign_keys = ON"
        )
        (real,) = catalogue.execute("SELECT count(*) FROM picture").fetchone()
        _repeat_columns(catalogue, unfinished / "columns", real, size)
        _repeat_catalogue(catalogue, real, size)
    return unfinished.rename(target)


def _repeat_columns(catalogue: sqlite3.Connection, folder: Path, real: int, size: int) -> None:
    random = np.random.default_rng(0)
    for name, file in catalogue.execute("SELECT name, file FROM feature_column").fetchall():
        records = np.fromfile(folder / file, np.uint8).reshape(real, -1)
        noise = (random.integers(0, 8, records.shape, np.uint8) == 0) & (name not in _WITHOUT_NOISE)
        with (folder / file).open("ab") as stream:
            for start in range(real, size, real):
                keys = random.integers(0, 2 ** (64 - PART_BITS), real, np.uint64) << np.uint64(PART_BITS)
                (keys if name == KEYS else records ^ np.roll(noise, start // real, axis=0))[
                    : size - start
                ].tofile(stream)
    catalogue.execute("UPDATE feature_column SET filled = ?", (size,))


def _repeat_catalogue(catalogue: sqlite3.Connection, real: int, size: int) -> None:
    catalogue.executescript(f"""
        BEGIN;
        CREATE TEMP TABLE copy AS
            WITH RECURSIVE number (n) AS (SELECT {real} UNION ALL SELECT n + 1 FROM number WHERE n + 1 < {size})
            SELECT n, n + 1 AS content, printf('%024x', n) AS id, picture.id AS original, width, height
            FROM number JOIN picture ON row = n % {real} WHERE n < {size};
        INSERT INTO content (id, hash, metadata) SELECT content, CAST(id AS BLOB), '[[], "", null]' FROM copy;
        INSERT INTO picture SELECT n, id, content, NULL, NULL, width, height FROM copy;
        INSERT INTO thumbnail SELECT id, jpeg
            FROM copy JOIN thumbnail ON picture = original WHERE n < {_REAL_THUMBNAILS};
        INSERT INTO file (folder, name, stamp, sidecar_stamp, content, sidecar_metadata)
            SELECT 1, CAST(id || '.jpg' AS BLOB), '', '', content, '[[], "", null]' FROM copy;
        DELETE FROM file WHERE content IN (SELECT content FROM picture WHERE row >= {size});
        DELETE FROM content WHERE files = 0;
        DELETE FROM hole;
        UPDATE file SET tags = iif(id % 100, '["common"]', '["rare"]');
        INSERT INTO tag SELECT tags ->> 0, id, tags ->> 0 FROM file;
        DELETE FROM words;
        INSERT INTO words (rowid, tag, title, folder, name) SELECT id, tags ->> 0, '', 'photos', '' FROM file;
        UPDATE setting SET value = {size} WHERE name = 'rows';
    """)


def real_pictures(library: Library, count: int) -> list[lookup.Entry]:
    """Some pictures of an enlarged index that are sure to have a thumbnail."""
    with library.engine() as engine:
        return [first for first, *_ in lookup.entries(engine.connection, list(range(count))).values()]
