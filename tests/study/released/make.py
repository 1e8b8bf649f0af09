"""Makes `format-N.tar.xz`: one study of each kind, with answers, and what that release exported from them.

Run it with the release on PYTHONPATH, before the format changes: `python tests/study/released/make.py`.
"""

import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image

from sketchfind import Library
from sketchfind.study.creation import create_study
from sketchfind.study.design import Design, Kind
from sketchfind.study.export import export
from sketchfind.study.records import Attempt, Profile, Vote
from sketchfind.study.store import FORMAT_VERSION, Study
from sketchfind.study.trials import query_of, tiles_of

DRAWING = {"width": 640, "height": 480, "strokes": [{"points": [[9, 9, 0.5, 0], [90, 40, 0.5, 80]]}]}


def make(folder):
    (photos := folder / "photos").mkdir()
    for number in range(11):
        Image.new("RGB", (96, 72), (20 * number, 90, 200 - 15 * number)).save(photos / f"{number}.png")
    with Library(folder / "index") as library:
        library.add(photos, model=False)
        for kind in Kind:
            create_study(folder / kind, library, Design(kind=kind, trials=3, seed=7, measures=("cs",)))
            with Study(folder / kind) as study:
                study.join(Profile(nickname="Zoë", age=30, simulated=True))
                target = query_of(study, 1, 1)
                if kind == Kind.PREFERENCE:
                    study.record_screening(1, 6)
                    answer = Vote(query=target, tiles=tiles_of(study, 1, 1), place=2, milliseconds=900)
                else:
                    answer = Attempt(target=target, drawing=DRAWING, milliseconds=900, looks=2)
                study.record(1, 1, answer)
                export(study, folder / kind / "export")
    with closing(
        sqlite3.connect(folder / Kind.PREFERENCE / "study.sqlite", isolation_level=None)
    ) as database:
        database.executescript("UPDATE plate SET png = x''; VACUUM")  # a megabyte of random dots
    with tarfile.open(Path(__file__).with_name(f"format-{FORMAT_VERSION}.tar.xz"), "w:xz") as archive:
        for kind in Kind:
            archive.add(folder / kind, str(kind))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
