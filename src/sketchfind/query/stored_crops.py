"""The best pixels that the index holds for a box in a picture."""

import io
import sqlite3

import numpy as np
from PIL import Image

from sketchfind.media.parts import cut
from sketchfind.media.thumbnails import encode_jpeg
from sketchfind.query.crops import Box
from sketchfind.store import lookup

_SLACK = 0.001  # a box may have been rounded on its way through an address


def parts_at(connection: sqlite3.Connection, row: int, box: Box) -> list[int]:
    """The rows of the picture's stored parts that have this box."""
    return [
        part for part, own in lookup.parts_of(connection, row).items() if np.allclose(own, box, 0, _SLACK)
    ]


def stored_crop(connection: sqlite3.Connection, row: int, box: Box) -> bytes:
    """A JPEG: the part with this box, or else cut from the smallest part that holds it, or from the thumbnail."""
    if same := parts_at(connection, row, box):
        return lookup.thumbnail(connection, same[0])
    sources = {row: (0, 0, 1, 1)} | lookup.parts_of(connection, row)
    corners = np.reshape(box, (2, 2))
    frames = {source: np.reshape(own, (2, 2)) for source, own in sources.items()}
    within = {source: (corners - start) / (end - start) for source, (start, end) in frames.items()}
    holding = (source for source, inner in within.items() if inner.min() >= 0 and inner.max() <= 1)
    source = max(holding, key=lambda each: np.diff(within[each], axis=0).prod())
    image = Image.open(io.BytesIO(lookup.thumbnail(connection, source)))
    return encode_jpeg(cut(image, tuple(within[source].ravel().tolist())))
