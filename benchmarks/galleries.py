"""The indexes that the benchmarks search."""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from sketchfind import Library
from sketchfind.features.feature import Feature
from sketchfind.indexing import needs
from sketchfind.store import lookup
from sketchfind.store.columns import Columns
from sketchfind.store.database import Database, commit

_REAL_THUMBNAILS = 250_000
# A flipped bit could make these records invalid, as it could any that hold floats.
_WITHOUT_NOISE = ("dc", "eh", "sc", "picturefinder")
_RANDOM_ROWS = 5000  # repeated, since making a million would take longer than the benchmark


def indexed(data: Path, work: Path, gallery: str, methods: Sequence[str] = ()) -> Path:
    """The real photos of "known-item" or "scenes", with no tags."""
    with Library(work / f"{gallery}.index") as library:
        library.add(data / gallery / "photos", methods=methods)
        return library.path


def known_item(data: Path, work: Path) -> Path:
    return indexed(data, work, "known-item")


def enlarged(data: Path, work: Path, size: int) -> Path:
    """The real photos' stored features, cut or repeated with noise to `size`. It says nothing about quality.

    Every file is tagged `common` but each hundredth, which is tagged `rare`. The dates span the twenty years from
    2005, in an order unlike the rows' and in bursts of five. The places are `town0` to `town99`.
    """
    target = work / f"enlarged-{size}.index"
    if target.exists():
        return target
    unfinished = target.with_suffix(".part")
    shutil.rmtree(unfinished, ignore_errors=True)
    shutil.copytree(known_item(data, work), unfinished)
    with Library(unfinished) as library:
        features = library.stored_features()
    with _writing(unfinished) as (catalogue, columns):
        real = columns.row_count()
        if real != lookup.count_entries(catalogue):
            raise ValueError("the gallery's index has had photos removed: delete it")
        _repeat_catalogue(catalogue, real, size)
        _describe_files(catalogue)
        for column in list(columns.stored.values()):
            columns.keep(column, min(size, column.filled))
        columns.add_keys()
        for feature in features:
            _repeat_column(columns, unfinished, feature, real, size)
    return unfinished.rename(target)


def with_random_vectors(index: Path, method: str) -> Path:
    """Fill the columns of an optional method, such as "embedding", with random unit vectors. Only for timing."""
    methods = needs.checked_methods(method)
    with _writing(index) as (catalogue, columns):
        needs.request(catalogue, methods)
        for feature in methods[method].features():
            vectors = np.random.default_rng(0).standard_normal((_RANDOM_ROWS, *feature.shape))
            vectors = (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(feature.dtype)
            for start in range(columns.of(feature).filled, columns.row_count(), _RANDOM_ROWS):
                columns.write(feature, start, vectors[: columns.row_count() - start])
    return index


def real_pictures(library: Library, count: int) -> list[lookup.Entry]:
    """Some pictures of an enlarged index that are sure to have a thumbnail."""
    with library.engine() as engine:
        return [first for first, *_ in lookup.entries(engine.connection, list(range(count))).values()]


@contextmanager
def _writing(index: Path) -> Iterator[tuple[sqlite3.Connection, Columns]]:
    with closing(Database(index)) as database, database.writing() as catalogue:
        catalogue.execute("PRAGMA cache_size = -1000000")
        yield catalogue, Columns(index, catalogue)
        commit(catalogue)


def _repeat_column(columns: Columns, index: Path, feature: Feature, real: int, size: int) -> None:
    if columns.of(feature).filled != real:
        return
    records = np.fromfile(columns.of(feature).path(index), np.uint8, real * feature.width).reshape(real, -1)
    may_flip = feature.name not in _WITHOUT_NOISE and np.dtype(feature.dtype).kind in "iu"
    noise = (np.random.default_rng(0).integers(0, 8, records.shape, np.uint8) == 0) & may_flip
    for start in range(real, size, real):
        columns.write(feature, start, (records ^ np.roll(noise, start // real, axis=0))[: size - start])


def _repeat_catalogue(catalogue: sqlite3.Connection, real: int, size: int) -> None:
    catalogue.create_function("digest", 1, lambda row: hashlib.sha256(row.to_bytes(8)).digest())
    (last,) = catalogue.execute("SELECT max(id) FROM content").fetchone()
    statements = [
        f"""CREATE TEMP TABLE copy AS
            WITH RECURSIVE number (n) AS (SELECT {real} UNION ALL SELECT n + 1 FROM number WHERE n + 1 < {size})
            SELECT n, {last + 1 - real} + n AS content, printf('%024x', n) AS id, picture.id AS original, width, height
            FROM number JOIN picture ON row = n % {real} WHERE n < {size}""",
        "INSERT INTO content (id, hash, metadata) SELECT content, digest(n), '{}' FROM copy",
        "INSERT INTO picture (row, id, content, width, height) SELECT n, id, content, width, height FROM copy",
        f"""INSERT INTO thumbnail (picture, jpeg)
            SELECT id, jpeg FROM copy JOIN thumbnail ON picture = original WHERE n < {_REAL_THUMBNAILS}""",
        """INSERT INTO file (folder, name, stamp, sidecar_stamp, content, sidecar_metadata)
           SELECT 1, CAST(id || '.jpg' AS BLOB), '', '', content, '{}' FROM copy""",
        f"DELETE FROM file WHERE content IN (SELECT content FROM picture WHERE row >= {size})",
        "DELETE FROM content WHERE files = 0",
        "DELETE FROM hole",
        f"UPDATE setting SET value = {size} WHERE name = 'rows'",
    ]
    _execute_all(catalogue, statements)


def _describe_files(catalogue: sqlite3.Connection) -> None:
    tag = "iif(id % 100, 'common', 'rare')"
    seconds = "1104537600 + id / 5 * 7919 % 50021 * 12600 + id % 5"  # 50,021 steps of 3.5 hours, scattered by a prime
    statements = [
        *(f"DELETE FROM {table}" for table in ("tag", "term", "words")),
        f"""UPDATE file SET tags = '["' || {tag} || '"]', place = 'town' || (id % 100),
            date = strftime('%Y-%m-%dT%H:%M:%S', {seconds}, 'unixepoch'), date_guess = NULL""",
        f"INSERT INTO tag SELECT {tag}, id, {tag} FROM file",
        "INSERT INTO term SELECT 'place', place, id, place FROM file",
        f"INSERT INTO words (rowid, tag, folder, place) SELECT id, {tag}, 'photos', place FROM file",
    ]
    _execute_all(catalogue, statements)


def _execute_all(catalogue: sqlite3.Connection, statements: Sequence[str]) -> None:
    for statement in statements:  # `executescript` would end the writer's transaction
        catalogue.execute(statement)
