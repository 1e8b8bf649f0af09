"""Writes an index's feature columns as NumPy arrays."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features.feature import Feature
from sketchfind.files.spreadsheets import write_csv
from sketchfind.files.writing import file_stem, writing_into
from sketchfind.library import Library
from sketchfind.search.engine import Engine

_CHUNK_BYTES = 1 << 22
_CHUNK_ROWS = 2000


@dataclass(frozen=True)
class Column:
    name: str
    version: str
    dtype: str
    shape: tuple[int, ...]
    """The first length is the number of pictures, which is short of all while indexing is under way."""
    file: str


def stored_columns(library: Library) -> list[Column]:
    """What `export_features` can write."""
    with library.engine() as engine:
        return [column for column, _ in _stored(library, engine).values()]


def export_features(
    library: Library, folder: str | os.PathLike[str], names: Sequence[str] = ()
) -> list[Column]:
    """Write the named columns, or all, as `NAME.npy`, with `rows.csv` and `features.json` to describe them.

    Row i of every array belongs to row i of the table. Deleted pictures are left out.
    """
    folder = Path(folder)
    with library.engine() as engine:
        stored = _stored(library, engine)
        rows = engine.rows_meeting(None)
        if not stored:
            raise InputError("the index has no features yet: run `sketchfind index DIR`")
        if unknown := [name for name in names if name not in stored]:
            raise InputError(f"the index has no feature {unknown[0]!r}: choose from {', '.join(stored)}")
        chosen = [stored[name] for name in dict.fromkeys(names or stored)]
        columns = [column for column, _ in chosen]
        with writing_into(folder):
            for column, feature in chosen:
                _write_array(folder / column.file, engine.column(feature), rows[: column.shape[0]])
            header = ["row", "id", "path", "page", "time", "width", "height", "files"]
            write_csv(folder / "rows.csv", header, _table_rows(engine))
            (folder / "features.json").write_text(
                json.dumps([vars(each) for each in columns], indent=1), "utf-8"
            )
    return columns


def _stored(library: Library, engine: Engine) -> dict[str, tuple[Column, Feature]]:
    stored = {}
    for feature in library.stored_features():
        if count := int(np.searchsorted(engine.rows_meeting(None), len(engine.column(feature)))):
            shape = (count, *feature.shape)
            file = f"{file_stem(feature.name)}.npy"
            column = Column(feature.name, feature.version, np.dtype(feature.dtype).name, shape, file)
            stored[feature.name] = column, feature
    return stored


def _write_array(path: Path, column: Array, rows: Array) -> None:
    """With plain writes, since a mapped write on a full disk would kill the process."""
    header = npy.header_data_from_array_1_0(column[:1]) | {"shape": (len(rows), *column.shape[1:])}
    step = max(1, _CHUNK_BYTES // column[:1].nbytes)
    with path.open("wb") as stream:
        npy.write_array_header_1_0(stream, header)
        for start in range(0, len(rows), step):
            stream.write(column[rows[start : start + step]].tobytes())


def _table_rows(engine: Engine) -> Iterator[tuple[object, ...]]:
    for start in range(0, len(engine), _CHUNK_ROWS):
        rows = engine.rows_meeting(None)[start : start + _CHUNK_ROWS].tolist()
        entries = engine.entries(rows)
        for number, row in enumerate(rows, start):
            first = entries[row][0]
            files = len(entries[row])
            yield number, first.id, str(first.path), first.page, first.time, first.width, first.height, files
