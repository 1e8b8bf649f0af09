"""Pictures that belong together by their files. Each function gives pairs of rows."""

import json
import sqlite3

from sketchfind.arrays import Array
from sketchfind.media.formats import RAW_SUFFIXES
from sketchfind.store.integers import integer_columns

_LIVE_SECONDS = 4  # a Live Photo's clip lasts three

# `named` holds files, each with a row. Its stills of the same name but for a short ending lie in a range.
_NAMESAKES = """
    SELECT named.row, min(picture.row) FROM named CROSS JOIN file CROSS JOIN picture
    WHERE file.folder = named.folder AND file.id != named.id AND picture.content = file.content
        AND file.name > CAST(stem || '.' AS BLOB) AND file.name < CAST(stem || '/' AS BLOB)
        AND NOT instr(substr(file.name, length(CAST(stem AS BLOB)) + 2), x'2e')
        AND picture.time IS NULL AND picture.page IS NULL {}
    GROUP BY named.id"""
_IS_RAW = "lower(substr(file.name, -4)) IN (SELECT value FROM json_each(?1))"
_STEM = "substr(name, 1, length(name) - 4) AS stem"


def raw_twins(connection: sqlite3.Connection) -> list[Array]:
    """Each RAW file, and the developed picture that shares its name."""
    query = f"""
        WITH named AS (
            SELECT row, file.id, folder, {_STEM} FROM file CROSS JOIN picture
            WHERE {_IS_RAW} AND picture.content = file.content
        ) {_NAMESAKES.format(f"AND NOT {_IS_RAW}")}"""
    return integer_columns(connection, query, [json.dumps(list(RAW_SUFFIXES))], count=2)


def live_photos(connection: sqlite3.Connection) -> list[Array]:
    """Each very short clip, and the still that shares its name."""
    query = f"""
        WITH clip AS (
            SELECT min(row) AS row, content FROM picture INDEXED BY picture_frame WHERE time IS NOT NULL
            GROUP BY content HAVING max(time) < {_LIVE_SECONDS}
        ), named AS (
            SELECT row, file.id, folder, {_STEM} FROM clip CROSS JOIN file WHERE file.content = clip.content
        ) {_NAMESAKES.format("")}"""
    return integer_columns(connection, query, (), count=2)


def pages_and_moments(connection: sqlite3.Connection) -> list[Array]:
    """Each moment of a clip and page of a document, and the first of its file."""
    query = """SELECT row, min(row) OVER (PARTITION BY content) FROM picture
               WHERE time IS NOT NULL OR page IS NOT NULL"""
    return integer_columns(connection, query, (), count=2)
