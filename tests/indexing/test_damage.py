"""An index that housekeeping has harmed: it is noticed, searched as far as it goes, and mended."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import pytest
import scenes
from servers import sketchfind

from sketchfind import Library, Method
from sketchfind.errors import IndexUnavailable
from sketchfind.features import colour
from sketchfind.store import column, columns


@pytest.fixture(scope="module")
def backups(tmp_path_factory):
    """`early` holds scenes 0 to 5, and `late` is the same index with 6 to 11 too."""
    folder = tmp_path_factory.mktemp("backups")
    for name, seeds in ("early", range(6)), ("late", range(6, 12)):
        with Library(folder / "index") as library:
            library.add(scenes.write_photos(folder / "photos", seeds), model=False)
        shutil.copytree(folder / "index", folder / name)
    return folder


@pytest.fixture
def library(backups, tmp_path):
    with Library(shutil.copytree(backups / "late", tmp_path / "index")) as library:
        yield library


def query(library, sql, *values):
    with closing(sqlite3.connect(library.path / "catalogue.sqlite")) as connection, connection:
        return connection.execute(sql, values).fetchall()


def file_of(library, name):
    return (
        library.path
        / "columns"
        / query(library, "SELECT file FROM feature_column WHERE name = ?", name)[0][0]
    )


def answers(library):
    return [
        [(hit.id, hit.score) for hit in library.search(scenes.drawing(8), method=method)]
        for method in ("outline", "arp")
    ]


def restore_older_columns(library, backups):
    shutil.copytree(backups / "early/columns", library.path / "columns", dirs_exist_ok=True)


def flip_a_bit(library, _):
    """With its times as they were, as when a disk decays."""
    library.add(model=False)
    path = file_of(library, "outline")
    data = bytearray(path.read_bytes())
    data[-1] ^= 1
    path.write_bytes(data)
    query(library, "UPDATE feature_column SET stamp = ? WHERE name = 'outline'", column.stamp(path.stat()))


HARMS = {
    "older columns": restore_older_columns,
    "no columns": lambda library, _: shutil.rmtree(library.path / "columns"),
    "a column deleted": lambda library, _: file_of(library, "outline").unlink(),
    "keys cut short": lambda library, _: os.truncate(file_of(library, "keys"), 13),
    "a bit flipped": flip_a_bit,
    "a thumbnail lost": lambda library, _: query(library, "DELETE FROM thumbnail WHERE rowid = 3"),
}


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
def test_damage_is_reported_and_mended(library, backups, harm):
    with Library(backups / "late") as sound:
        expected = answers(sound)
    harm(library, backups)
    assert len(library.search(filter="kind:photo")) == 12
    assert library.check()
    library.add(model=False)
    assert (library.check(), answers(library)) == ([], expected)


def test_a_photo_added_to_older_columns_leaves_no_gap(library, backups, tmp_path):
    restore_older_columns(library, backups)
    assert library.search(scenes.drawing(2), method="arp").coverage == 0.5
    report = library.add(scenes.write_photos(tmp_path / "more", [12]), model=False)
    assert "damaged" in report.warnings[0]
    assert [int(library.search(scenes.drawing(seed))[0].path.stem) for seed in range(13)] == list(range(13))


def test_only_the_rows_from_the_damaged_block_on_are_lost(tmp_path, backups, monkeypatch):
    for module in column, columns:
        monkeypatch.setattr(module, "BLOCK_ROWS", 4)
    with Library(tmp_path / "small blocks") as library:
        library.add(backups / "photos", model=False)
        os.truncate(file_of(library, "colour"), 10 * colour.FEATURE.width)
        assert "colour column has lost 4 of 12 rows" in library.check()[0]
        library.add(model=False)
        assert library.check() == []


def test_the_check_command(library):
    assert sketchfind("check", "--index", library.path).returncode == 0
    (library.path / "catalogue.sqlite").write_bytes(b"junk" * 1000)
    result = sketchfind("check", "--json", "--index", library.path)
    assert result.returncode == 1
    assert "restore a backup" in json.loads(result.stdout)["problems"][0]
    with pytest.raises(IndexUnavailable, match="restore a backup"):
        library.search(scenes.drawing(1))


@pytest.mark.parametrize(
    "change",
    [
        {"shape": (2, *colour.FEATURE.shape[1:])},
        {"shape": (colour.FEATURE.width,)},
        {"dtype": "i1"},
        {"constants": (7,)},
    ],
    ids=["width", "shape", "type", "constants"],
)
def test_a_column_is_not_read_as_another_layout(library, change):
    with library._snapshots.open() as (snapshot, _):
        assert len(snapshot.column(colour.FEATURE)) == 12
        assert len(snapshot.column(replace(colour.FEATURE, **change))) == 0


@pytest.mark.linux("deleting open files")
def test_an_index_rebuilt_under_an_open_library_is_the_one_searched(library, tmp_path):
    assert len(library.search(scenes.drawing(1))) == library.info().pictures == 12
    shutil.rmtree(library.path)
    with pytest.raises(IndexUnavailable, match="no index"):
        library.info()
    with Library(library.path) as other:
        other.add(scenes.write_photos(tmp_path / "other", [20, 21]), model=False)
        assert sorted(scenes.seeds_of(library.search(scenes.drawing(1)))) == [20, 21]
        assert (library.info().pictures, other.check()) == (2, [])


def test_an_error_of_the_system_in_a_search_is_not_blamed_on_the_index(library):
    @dataclass(frozen=True)
    class Reading(Method):
        name, summary, takes = "reading", "", ("text",)

        def score(self, search):
            return np.load("no such file.npy")

    with pytest.raises(FileNotFoundError):
        library.search(text="a", method=Reading())


def test_a_deleted_thumbnail_is_in_no_file_of_an_open_index(tmp_path):
    with Library(tmp_path / "open") as library:
        folder = scenes.write_photos(tmp_path / "own", [1])
        library.add(folder, model=False)
        library.search(filter="kind:photo")  # its connection stays open, and with it the log
        library.add(scenes.write_photos(folder, [2]), model=False)
        piece = library.search(filter="name:002")[0].thumbnail()[2000:2064]

        def is_stored():
            return any(piece in path.read_bytes() for path in library.path.glob("*.sqlite*"))

        assert is_stored()
        (folder / "002.jpg").unlink()
        library.add(model=False)
        assert not is_stored()


@pytest.mark.linux("permissions")
def test_an_index_in_an_existing_folder_is_private(tmp_path):
    (tmp_path / "there").mkdir(0o755)
    with Library(tmp_path / "there") as library:
        library.add(scenes.write_photos(tmp_path / "own", [1]), model=False)
        library.info()
        for path in (library.path, library.path / "columns", *library.path.glob("catalogue*")):
            assert path.stat().st_mode & 0o077 == 0, path
