"""The steps that bring the catalogue of an earlier release to today's format.

A step touches neither photos nor thumbnails, so it is quick and works while the photos are unplugged. Whatever
needs them is left for the next indexing run.
"""

import json
import os
import sqlite3
from functools import lru_cache
from pathlib import Path

from sketchfind.files.migrations import Steps, newest_format, run_script


def _to_format_2(connection: sqlite3.Connection) -> None:
    from sketchfind.store.dates import guess_date

    @lru_cache(1)  # most files have the same: none
    def named_metadata(listed: str) -> str:
        named = zip(("tags", "title", "date"), json.loads(listed), strict=True)
        return json.dumps({name: value for name, value in named if value})

    guess = lru_cache(1)(lambda name, stamp: guess_date(os.fsdecode(name), stamp))
    connection.create_function("named_metadata", 1, named_metadata)
    connection.create_function("guessed_date", 2, lambda *file: guess(*file)[0])
    connection.create_function("date_guess", 2, lambda *file: guess(*file)[1])
    run_script(connection, Path(__file__).with_name("format_2.sql").read_text(encoding="utf-8"))


STEPS: Steps = [_to_format_2]
FORMAT_VERSION = newest_format(STEPS)
