"""Upgrading a format 1 catalogue, and importing and exporting a table with a row for each of its files.

The baseline is SQLite's own copy of that catalogue (`VACUUM INTO`). It has no thumbnails, which none of these read.

    python -m benchmarks.upgrade [FILES]
"""

import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from sketchfind import Library

RELEASED = Path(__file__).parents[1] / "tests/indexing/released/format-1.zip"


def enlarge(catalogue: sqlite3.Connection, files: int) -> None:
    """Half have a date inside, and the others one in their name."""
    catalogue.executescript(f"""
        BEGIN;
        DELETE FROM feature_column;
        CREATE TEMP TABLE copy AS
            WITH RECURSIVE number (n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM number WHERE n < {files + 99})
            SELECT n, printf('IMG-20190812-WA%06d.jpg', n) AS name, iif(n % 2, '2015-06-01T12:00:00', NULL) AS date
            FROM number;
        INSERT INTO content (id, hash, metadata) SELECT n, randomblob(32), json_array(json('[]'), '', date) FROM copy;
        INSERT INTO picture SELECT n - 94, printf('%024x', n), n, NULL, NULL, 400, 300 FROM copy;
        INSERT INTO file (id, folder, name, stamp, sidecar_stamp, content, sidecar_metadata, date)
            SELECT n, 1, CAST(name AS BLOB), '1 1600000000000000000 1', '', n, '[[], "", null]', date FROM copy;
        INSERT INTO words (rowid, tag, title, folder, name)
            SELECT n, '', '', 'photos', printf('img 20190812 wa %06d jpg', n) FROM copy;
        UPDATE setting SET value = {files + 6} WHERE name = 'rows';
        COMMIT;
    """)


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main(files: int) -> None:
    with tempfile.TemporaryDirectory() as name, Library(Path(name, "index")) as library:
        folder = Path(name)
        shutil.unpack_archive(RELEASED, folder)
        with closing(sqlite3.connect(library.path / "catalogue.sqlite", isolation_level=None)) as catalogue:
            enlarge(catalogue, files)
            baseline = cpu_seconds(lambda: catalogue.execute("VACUUM INTO ?", (str(folder / "copy"),)))
        rows = (
            f"IMG-20190812-WA{number:06d}.jpg,sea; t{number % 999}\n" for number in range(100, files + 100)
        )
        (folder / "tags.csv").write_text("file,tags\n" + "".join(rows))
        with FileLock(library.path / "writer.lock"):
            seconds = {"upgrade a copy in memory": cpu_seconds(library.info)}
        seconds["upgrade in place"] = cpu_seconds(library.info)
        seconds["import the table"] = cpu_seconds(lambda: library.import_tags(folder / "tags.csv"))
        seconds["export it"] = cpu_seconds(lambda: library.export_tags(folder / "out.csv"))
    print(f"{files:,} files; the baseline takes {baseline:.2f} s of CPU time")
    for task, each in seconds.items():
        print(f"{task:26}{each:6.2f} s {each / baseline:6.0f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
