"""Reads the examples of a query: indexed pictures, or any files or images."""

import os
import re
import sqlite3
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.errors import NotFound
from sketchfind.features.feature import Inputs
from sketchfind.files.paths import absolute
from sketchfind.media.formats import is_video
from sketchfind.media.metadata import Metadata, merge, read_metadata
from sketchfind.media.pictures import as_srgb, content_of, naming, read_picture
from sketchfind.media.sampling import EvenSample
from sketchfind.media.sidecars import find_sidecars, read_sidecar
from sketchfind.media.thumbnails import AREA, encode_jpeg, working_pixels
from sketchfind.media.uploads import read_upload_with_metadata
from sketchfind.media.video import key_frames, video_metadata
from sketchfind.query.parts import Example
from sketchfind.store import lookup
from sketchfind.store.view import View
from sketchfind.store.words import fold

ExampleSource: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | Array | lookup.Entry | Example

MAX_FRAMES = 8
_REMEMBERED = 128  # thumbnails of about 30 KB


class ExampleGone(NotFound):
    def __init__(self, picture_id: str) -> None:
        super().__init__("no picture in the library is that example: it may have been deleted or changed")
        self.picture_id = picture_id


class _Remembered(NamedTuple):
    thumbnail: bytes
    tags: frozenset[str]


class ExampleReader:
    """Remembers the latest indexed examples, so that a search outlives the deletion or re-saving of its example."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._remembered: OrderedDict[str, _Remembered] = OrderedDict()
        self._lock = Lock()

    def read(self, source: ExampleSource, connection: sqlite3.Connection) -> Example:
        if isinstance(source, Example):
            return source
        if isinstance(source, lookup.Entry):
            try:
                return self._by_id(source.id, connection)
            except ExampleGone:
                if not source.path.is_file():
                    raise
                source = source.path
        if isinstance(source, str) and re.fullmatch(lookup.PICTURE_ID, source):
            return self._by_id(source, connection)
        if isinstance(source, Image.Image | np.ndarray):
            return _outside([as_srgb(source, area=AREA)], Metadata())
        if isinstance(source, bytes):
            return uploaded_example(source)
        return self._by_path(absolute(source), connection)

    def _by_id(self, picture_id: str, connection: sqlite3.Connection) -> Example:
        rows = []
        with self._lock:
            with suppress(NotFound):
                rows = [lookup.row_of(connection, picture_id, self._view)]
                thumbnail = lookup.thumbnail(connection, rows[0])
                self._remembered[picture_id] = _Remembered(thumbnail, self._tags(connection, rows[0]))
            if picture_id not in self._remembered:
                raise ExampleGone(picture_id)
            self._remembered.move_to_end(picture_id)
            thumbnail, tags = self._remembered[picture_id]
            if len(self._remembered) > _REMEMBERED:
                self._remembered.popitem(last=False)
        return Example([Inputs(working_pixels(thumbnail))], tags, rows, left_out=rows)

    def _by_path(self, path: Path, connection: sqlite3.Connection) -> Example:
        if (file := lookup.current_file_at(connection, path)) is None:
            return _outside_file(path)
        rows = lookup.rows_of_file(connection, file)
        shown = EvenSample(MAX_FRAMES, rows).items
        frames = [Inputs(working_pixels(lookup.thumbnail(connection, row))) for row in shown]
        tags = self._tags(connection, rows[0])
        if len(lookup.places(connection, rows[:1])[rows[0]]) == 1:
            return Example(frames, tags, shown, left_out=rows)
        # An identical copy elsewhere shares these rows, and is the best hit there can be.
        return Example(frames, tags, shown, own_file=file)

    def _tags(self, connection: sqlite3.Connection, row: int) -> frozenset[str]:
        entries = lookup.entries(connection, [row], view=self._view).get(row, [])
        return frozenset(fold(tag) for entry in entries for tag in entry.tags)


def uploaded_example(data: bytes) -> Example:
    """From a file's bytes, within the limits for what strangers send."""
    picture, metadata = read_upload_with_metadata(data, area=AREA)
    return _outside([picture.image], metadata)


def _outside_file(path: Path) -> Example:
    with naming(path):
        if is_video(path):
            pictures = EvenSample(MAX_FRAMES, key_frames(str(path), area=AREA)).items
            metadata = video_metadata(str(path))
        else:
            data = content_of(path)
            pictures = [read_picture(data, path.name, area=AREA)]
            metadata = read_metadata(data, path.name)
        sidecars = find_sidecars(str(path.parent), os.listdir(path.parent)).get(path.name, [])  # noqa: PTH208
        return _outside([each.image for each in pictures], merge(metadata, *map(read_sidecar, sidecars)))


def _outside(images: list[Image.Image], metadata: Metadata) -> Example:
    """By way of a thumbnail, as an indexed picture goes."""
    frames = [Inputs(working_pixels(encode_jpeg(image))) for image in images]
    return Example(frames, frozenset(map(fold, metadata.tags)))
