"""Reads the example of a query: an indexed picture, or any file or image."""

import os
import re
import sqlite3
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.features.feature import Inputs
from sketchfind.files.paths import absolute
from sketchfind.media.formats import is_video
from sketchfind.media.metadata import Metadata, merge, read_metadata
from sketchfind.media.pictures import as_srgb, naming, read_file, read_pictures
from sketchfind.media.sampling import EvenSample
from sketchfind.media.sidecars import find_sidecars, read_sidecar
from sketchfind.media.thumbnails import AREA, encode_jpeg, working_pixels
from sketchfind.media.video import key_frames, video_metadata
from sketchfind.query.parts import Example
from sketchfind.store import lookup, matching
from sketchfind.store.words import fold

ExampleSource: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Array | lookup.Entry

MAX_FRAMES = 8


def read_example(source: ExampleSource, connection: sqlite3.Connection) -> Example:
    if isinstance(source, lookup.Entry):
        source = source.id
    if isinstance(source, str) and re.fullmatch(lookup.PICTURE_ID, source):
        row = lookup.row_of(connection, source)
        return _indexed(connection, [row], left_out=[row])
    if isinstance(source, Image.Image | np.ndarray):
        return _outside([as_srgb(source, area=AREA)], Metadata())
    if isinstance(source, bytes):
        return _outside([next(read_pictures(source, area=AREA)).image], read_metadata(source))
    path = absolute(source)
    if (file := lookup.current_file_at(connection, path)) is None:
        return _outside_file(path)
    rows = lookup.rows_of_file(connection, file)
    # An identical copy elsewhere shares these rows, and is the best hit there can be.
    alone = len(lookup.entries(connection, rows[:1])[rows[0]]) == 1
    return _indexed(connection, EvenSample(MAX_FRAMES, rows).items, left_out=rows if alone else [], path=path)


def _indexed(
    connection: sqlite3.Connection, rows: list[int], left_out: list[int], path: Path | None = None
) -> Example:
    frames = [Inputs(working_pixels(lookup.thumbnail(connection, row))) for row in rows]
    return Example(frames, frozenset(matching.tags_of_rows(connection, rows)), rows, left_out, path)


def _outside_file(path: Path) -> Example:
    with naming(path):
        if is_video(path):
            pictures = EvenSample(MAX_FRAMES, key_frames(str(path), area=AREA)).items
            metadata = video_metadata(str(path))
        else:
            data = read_file(path)
            pictures = [next(read_pictures(data, path.name, area=AREA))]
            metadata = read_metadata(data, path.name)
        sidecars = find_sidecars(str(path.parent), os.listdir(path.parent)).get(path.name, [])  # noqa: PTH208
        return _outside([each.image for each in pictures], merge(metadata, *map(read_sidecar, sidecars)))


def _outside(images: list[Image.Image], metadata: Metadata) -> Example:
    """By way of a thumbnail, as an indexed picture goes."""
    frames = [Inputs(working_pixels(encode_jpeg(image))) for image in images]
    return Example(frames, frozenset(map(fold, metadata.tags)))
