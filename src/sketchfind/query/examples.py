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
from sketchfind.errors import NotFound, UnreadableFile
from sketchfind.features.feature import Inputs
from sketchfind.files.paths import absolute
from sketchfind.media.formats import is_video
from sketchfind.media.metadata import Metadata, merge, read_metadata
from sketchfind.media.parts import DETAIL_AREA, cut
from sketchfind.media.pictures import as_srgb, content_of, naming, open_picture, read_picture
from sketchfind.media.sampling import EvenSample
from sketchfind.media.sidecars import find_sidecars, read_sidecar
from sketchfind.media.thumbnails import AREA, encode_jpeg, working_pixels
from sketchfind.media.uploads import read_upload_with_metadata
from sketchfind.media.video import key_frames, video_metadata
from sketchfind.query.crops import Box, Crop
from sketchfind.query.parts import Example
from sketchfind.query.stored_crops import parts_at, stored_crop
from sketchfind.store import lookup
from sketchfind.store.view import View
from sketchfind.store.words import fold

ExampleSource: TypeAlias = (
    str | os.PathLike[str] | bytes | Image.Image | Array | lookup.Entry | Example | Crop
)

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
        self._remembered: OrderedDict[tuple[str, Box | None], _Remembered] = OrderedDict()
        self._lock = Lock()

    def read(self, given: ExampleSource, connection: sqlite3.Connection) -> Example:
        source, box = (given.picture, given.box) if isinstance(given, Crop) else (given, None)
        if isinstance(source, Example):
            return source
        if isinstance(source, lookup.Entry):
            try:
                return self._by_id(source.id, box, connection)
            except ExampleGone:
                if not source.path.is_file():
                    raise
                source = source.path
        if isinstance(source, str) and re.fullmatch(lookup.PICTURE_ID, source):
            return self._by_id(source, box, connection)
        if isinstance(source, Image.Image | np.ndarray):
            return _outside([as_srgb(source, area=_area(box))], Metadata(), box)
        if isinstance(source, bytes):
            return uploaded_example(source, box)
        path = absolute(source)
        if (file := lookup.current_file_at(connection, path)) is None:
            return _outside_file(path, box)
        rows = lookup.rows_of_file(connection, file)
        if box:
            return self._by_id(lookup.entries(connection, rows[:1])[rows[0]][0].id, box, connection)
        return self._of_file(file, rows, connection)

    def _by_id(self, picture_id: str, box: Box | None, connection: sqlite3.Connection) -> Example:
        with self._lock:
            known = self._remembered.get((picture_id, box))
        try:
            row = lookup.row_of(connection, picture_id, self._view)
        except NotFound:
            if known is None:
                raise ExampleGone(picture_id) from None
            rows = []
        else:
            rows = [row]
            if box is None:
                thumbnail = lookup.thumbnail(connection, row)
            else:
                thumbnail = known.thumbnail if known else self._crop(connection, row, box)
            known = _Remembered(thumbnail, self._tags(connection, row))
        with self._lock:
            self._remembered[picture_id, box] = known
            self._remembered.move_to_end((picture_id, box))
            if len(self._remembered) > _REMEMBERED:
                self._remembered.popitem(last=False)
        return Example(
            [Inputs(working_pixels(known.thumbnail))], known.tags, [] if box else rows, left_out=rows
        )

    def _crop(self, connection: sqlite3.Connection, row: int, box: Box) -> bytes:
        """From the original's pixels, unless the box is stored, or a visitor would have the server decode them."""
        if self._view.paths and not parts_at(connection, row, box):
            for entry in lookup.entries(connection, [row], view=self._view)[row]:
                if entry.time is None and lookup.current_file_at(connection, entry.path) is not None:
                    with suppress(UnreadableFile):
                        return encode_jpeg(
                            cut(open_picture(entry.path, area=DETAIL_AREA, page=entry.page).image, box)
                        )
        return stored_crop(connection, row, box)

    def _of_file(self, file: int, rows: list[int], connection: sqlite3.Connection) -> Example:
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


def uploaded_example(data: bytes, box: Box | None = None) -> Example:
    """From a file's bytes, within the limits for what strangers send."""
    picture, metadata = read_upload_with_metadata(data, area=_area(box))
    return _outside([picture.image], metadata, box)


def _outside_file(path: Path, box: Box | None) -> Example:
    with naming(path):
        if is_video(path):
            pictures = EvenSample(MAX_FRAMES, key_frames(str(path), area=_area(box))).items
            metadata = video_metadata(str(path))
        else:
            data = content_of(path)
            pictures = [read_picture(data, path.name, area=_area(box))]
            metadata = read_metadata(data, path.name)
        sidecars = find_sidecars(str(path.parent), os.listdir(path.parent)).get(path.name, [])  # noqa: PTH208
        return _outside([each.image for each in pictures], merge(metadata, *map(read_sidecar, sidecars)), box)


def _area(box: Box | None) -> int:
    return DETAIL_AREA if box else AREA


def _outside(images: list[Image.Image], metadata: Metadata, box: Box | None) -> Example:
    """By way of a thumbnail, as an indexed picture goes."""
    frames = [Inputs(working_pixels(encode_jpeg(cut(image, box) if box else image))) for image in images]
    return Example(frames, frozenset(map(fold, metadata.tags)))
