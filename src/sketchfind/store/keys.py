"""The column that orders equal scores: the start of the content's hash, then the picture's number in it."""

import sqlite3

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature
from sketchfind.store.database import get_setting

PART_BITS = 20
_PAGE_BITS = 13  # of those, hold any page's number, and the rest that of a part of the page
KEYS = Feature("keys", "1", "<u8", (), extract=lambda _: NotImplemented)


def catalogue_keys(connection: sqlite3.Connection, start: int = 0) -> Array:
    """The keys of the rows from `start` on, with 0 for a hole."""
    keys = np.zeros(get_setting(connection, "rows") - start, KEYS.dtype)
    first = "(SELECT min(row) FROM picture AS first WHERE first.content = content.id)"
    first_part = "(SELECT min(row) FROM part AS first WHERE first.picture = picture.id)"
    query = f"""SELECT row, hash, row - {first} FROM picture JOIN content ON content.id = picture.content
                WHERE row >= ?1
                UNION ALL
                SELECT part.row, hash, picture.row - {first} + ((1 + part.row - {first_part}) << {_PAGE_BITS})
                FROM part CROSS JOIN picture ON picture.id = part.picture JOIN content ON content.id = picture.content
                WHERE part.row >= ?1"""
    for row, digest, number in connection.execute(query, (start,)):
        keys[row - start] = (int.from_bytes(digest[:8]) >> PART_BITS << PART_BITS) + number
    return keys
