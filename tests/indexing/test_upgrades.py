"""Indexes that a release made. `released/make.py` says what is in them."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import scenes
from filelock import FileLock
from hindrances import contents_of, full_disk, make_read_only, obey_permissions
from PIL import Image
from servers import sketchfind

from sketchfind import Library
from sketchfind.errors import MissingExtra
from sketchfind.features.feature import Inputs
from sketchfind.features.versions import LEARNED
from sketchfind.files.migrations import format_of, migrate
from sketchfind.indexing import needs, second_pass
from sketchfind.indexing.reading import Reader
from sketchfind.media.thumbnails import encode_jpeg, working_pixels
from sketchfind.store import contents, outdated
from sketchfind.store.migrations import FORMAT_VERSION

KILLED_WHILE_MIGRATING = """
import os, sys
from sketchfind import Library
from sketchfind.store.migrations import STEPS
step = STEPS[0]
STEPS[0] = lambda connection: (connection.execute("PRAGMA cache_size = 1"), step(connection), os._exit(9))
Library(sys.argv[1]).info()
"""


@pytest.fixture
def old(tmp_path):
    """Format 1, not opened yet. Its photos are unplugged: they lie in `photos`, beside it."""
    shutil.unpack_archive(Path(__file__).with_name("released") / "format-1.zip", tmp_path)
    with Library(tmp_path / "index") as library:
        yield library


def plug_in(library):
    library.move_root(library.info().roots[0].path, library.path.parent / "photos")
    return library.path.parent / "photos"


def query(library, sql, *values):
    with closing(sqlite3.connect(library.path / "catalogue.sqlite")) as connection, connection:
        return connection.execute(sql, values).fetchall()


def names(library, filter):
    return sorted(hit.path.name for hit in library.search(filter=filter))


def assert_searchable(library):
    best = library.search(scenes.drawing(1), method="outline")[0]
    assert (best.path.name, best.tags) == ("001.jpg", ("harbour", "sea", "Curie, Marie"))
    assert best.thumbnail().startswith(b"\xff\xd8")
    assert names(library, "sky trip") == ["004.jpg"]
    assert (library.info().pictures, library.info().learned) == (6, 6)


def test_an_old_index_searches_at_once_without_its_photos(old):
    columns = contents_of(old.path / "columns")
    assert_searchable(old)
    assert query(old, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert old.add(model=False).offline
    assert_searchable(old)
    assert columns.items() <= contents_of(old.path / "columns").items()
    assert old.check() == []


def test_dates_are_guessed_from_the_stored_names_and_times(old):
    old.info()
    dates = {
        name.decode(): tuple(rest) for name, *rest in query(old, "SELECT name, date, date_guess FROM file")
    }
    assert dates["000.jpg"] == ("2015-06-01T12:00:00", None)
    assert dates["IMG-20190812-WA0003.jpg"] == ("2019-08-12T00:00:00", "name")
    assert dates["001.jpg"] == (datetime.fromtimestamp(1_600_000_000).isoformat(), "file")


def test_a_migrated_catalogue_is_laid_out_like_a_new_one(old, library, tmp_path):
    def layout(library):
        parts = {}
        for kind, name, sql in query(library, "SELECT type, name, sql FROM sqlite_master"):
            plain_table = kind == "table" and "VIRTUAL" not in sql
            parts[name] = (
                query(library, f"PRAGMA table_info({name})") if plain_table else re.sub(r"\s", "", sql or "")
            )
        return parts

    old.info()
    library.add(scenes.write_photos(tmp_path / "other", [1]), model=False)
    assert layout(old) == layout(library)


def test_columns_that_count_as_valid_hold_what_would_be_computed_today(old):
    """If this fails, a feature has changed, and needs a new version."""
    features = [each for each in old.stored_features() if each.version != LEARNED]
    with old._snapshots.open() as (snapshot, connection):
        pictures = [Inputs(working_pixels(jpeg)) for _, jpeg in contents.thumbnails_between(connection, 0, 6)]
        valid = [each for each in features if len(snapshot.column(each))]
        assert len(valid) >= 14
        for feature in valid:
            now = np.stack([feature.record(each) for each in pictures])
            assert np.mean(now == snapshot.column(feature)) > 0.97, (
                feature.name
            )  # processors round differently


def test_indexing_catches_up_and_keeps_ids_tags_and_features(old):
    ids = {hit.path.name: hit.id for hit in old.search(filter="kind:photo")}
    plug_in(old)
    report = old.add(model=False)
    assert (report.added, report.skipped, [each.path.name for each in report.damaged]) == (1, [], ["006.jpg"])
    assert query(old, "SELECT camera FROM file WHERE camera != ''") == [("Leica M6",)]
    assert ids.items() < {hit.path.name: hit.id for hit in old.search(filter="kind:photo")}.items()
    assert names(old, "harbour sea") == ["001.jpg"]
    info = old.info()
    assert (info.outdated, info.learned, info.damaged) == (0, 6, report.damaged)
    assert (old.add(model=False).unchanged, old.info().revision) == (7, info.revision)


def test_a_watch_does_not_keep_trying_files_that_cannot_be_read_again(old, monkeypatch):
    def one_pass():
        with old._indexing(None, None, model=False) as run:
            run.scan()
            run.analyse()

    plug_in(old)
    tried = []
    with monkeypatch.context() as lacking:
        lacking.setattr(
            Reader, "_read_again", lambda _, each: tried.append(each) or (each, MissingExtra("heic"))
        )
        one_pass()
        one_pass()
    assert (len(tried), old.info().outdated, old.info().pictures) == (6, 6, 7)
    old.add(model=False)
    assert old.info().outdated == 0


def test_a_better_decoder_gives_new_thumbnails_and_features_under_the_same_id(old, monkeypatch):
    plug_in(old)
    old.add(model=False)
    (right,) = old.search(filter="name:001")
    thumbnail = right.thumbnail()
    query(
        old,
        "UPDATE thumbnail SET jpeg = ? WHERE picture = ?",
        encode_jpeg(Image.new("RGB", (9, 9))),
        right.id,
    )
    monkeypatch.setattr(outdated, "decoder_version", lambda name: 99 if name.endswith(".jpg") else 1)
    old.add(model=False)
    best = old.search(scenes.drawing(1), method="outline")[0]
    assert (best.id, best.tags, best.thumbnail()) == (right.id, right.tags, thumbnail)
    assert old.info().learned == 5  # the others came out as they were


def test_tags_survive_their_table_being_imported_again_after_a_rename(old):
    photos = plug_in(old)
    (photos / "trip/004.jpg").rename(photos / "renamed.jpg")
    (photos / "tags.csv").write_text("file,tags\n001.jpg,ocean\ntrip/004.jpg,sky\n")
    old.add(model=False, tags=photos / "tags.csv")
    assert [names(old, tag) for tag in ("sky", "ocean", "sea")] == [["renamed.jpg"], ["001.jpg"], []]


def test_zeros_that_the_release_wrote_into_a_gap_are_noticed(old):
    for width, file in query(old, "SELECT width, file FROM feature_column"):
        with (old.path / "columns" / file).open("r+b") as stream:
            stream.write(bytes(5 * width))
    assert old.check()
    old.add(model=False)
    assert (old.check(), old.search(scenes.drawing(1), method="outline")[0].path.name) == ([], "001.jpg")


def test_a_kill_in_a_step_leaves_the_old_format_whole(old):
    assert (
        subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING, old.path], check=False).returncode == 9
    )
    assert query(old, "PRAGMA user_version") == [(1,)]
    assert_searchable(old)


def test_steps_run_in_order_and_go_on_after_a_failure():
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.executescript("CREATE TABLE step (number); PRAGMA user_version = 1")
    steps = [lambda db, n=n: db.execute("INSERT INTO step VALUES (?)", (n,)) for n in (2, 3, 4)]
    with pytest.raises(ZeroDivisionError):
        migrate(connection, [steps[0], lambda db: (steps[1](db), 1 / 0), steps[2]])
    assert format_of(connection) == 2
    migrate(connection, steps)
    assert (format_of(connection), connection.execute("SELECT * FROM step").fetchall()) == (
        4,
        [(2,), (3,), (4,)],
    )
    connection.close()


def test_it_is_not_migrated_under_an_earlier_release_that_is_writing(old):
    with FileLock(old.path / "writer.lock"):
        assert_searchable(old)
        assert query(old, "PRAGMA user_version") == [(1,)]
    assert_searchable(old)
    assert query(old, "PRAGMA user_version") == [(FORMAT_VERSION,)]


@pytest.mark.linux("permissions and limits")
@pytest.mark.parametrize("hindrance", [obey_permissions, full_disk])
@pytest.mark.parametrize("migrated", [False, True])
def test_an_index_that_cannot_be_written_is_searched(old, hindrance, migrated):
    if migrated:
        old.info()
        old.close()
    if hindrance is obey_permissions:
        make_read_only(old.path)
    before = (old.path / "catalogue.sqlite").read_bytes()
    result = sketchfind("search", "--filter", "sea", "--json", "--index", old.path, preexec_fn=hindrance)
    assert "001.jpg" in json.dumps(json.loads(result.stdout or "null")), result.stderr
    assert (old.path / "catalogue.sqlite").read_bytes() == before


@pytest.mark.linux("permissions")
def test_migrating_makes_the_index_private(old):
    os.chmod(old.path, 0o755)
    old.info()
    assert old.path.stat().st_mode & 0o077 == 0


def test_new_learned_columns_are_added_by_a_quick_look_and_refined_while_the_old_ones_serve(
    old, network, monkeypatch
):
    def columns():
        with library._snapshots.open() as (snapshot, _):
            return {each: snapshot.column(each).copy() for each in needs.learned(network)}

    monkeypatch.setattr(second_pass, "MANY_PICTURES", 2)
    with Library(old.path, network=network) as library:
        before = columns()
        new = [each for each, records in before.items() if not len(records)]
        assert 0 < len(new) < len(before)
        assert library.search(scenes.drawing(1))[0].path.name == "001.jpg"
        with library._indexing(None, None, model=True) as run:
            run.analyse(give_way=lambda: True)  # after the one batch of the quick look
        rough = columns()
        assert (library.info().learned, library.info().unfinished) == (6, 6)
        library.add()
        assert (library.info().unfinished, library.check()) == (0, [])
        for feature, records in columns().items():
            assert len(records) == len(rough[feature]) == 6
            assert np.array_equal(records, before[feature]) != (feature in new)
            assert np.array_equal(records, rough[feature]) != (feature in new)
        assert library.search(scenes.drawing(1))[0].path.name == "001.jpg"
