"""Fetches whole numbers as arrays. Joined into one text, they come several times faster than row by row."""

import sqlite3
from collections.abc import Sequence

import numpy as np

from sketchfind.arrays import Array


def integers(connection: sqlite3.Connection, query: str, values: Sequence[object] = ()) -> Array:
    """The one column of a query."""
    return integer_columns(connection, query, values, count=1)[0]


def integer_columns(
    connection: sqlite3.Connection, query: str, values: Sequence[object], *, count: int
) -> list[Array]:
    names = [f"column{number}" for number in range(count)]
    joined = ", ".join(f"group_concat({name})" for name in names)
    texts = connection.execute(
        f"WITH found ({', '.join(names)}) AS ({query}) SELECT {joined} FROM found", values
    )
    return [
        np.fromstring(text, np.int64, sep=",") if text else np.empty(0, np.int64) for text in texts.fetchone()
    ]
