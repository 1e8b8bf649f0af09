"""Storing the parts of pictures."""

import shutil
import sqlite3
from contextlib import closing

import pytest
import scenes

from sketchfind import InputError, Library
from sketchfind.features import colour
from sketchfind.features.feature import Inputs
from sketchfind.indexing import needs
from sketchfind.indexing.decoder import Decoder
from sketchfind.media.thumbnails import working_pixels
from sketchfind.store import lookup, parts
from sketchfind.store.keys import catalogue_keys

SIZE = 1200, 900


@pytest.fixture(autouse=True)
def _one_feature(monkeypatch):
    monkeypatch.setattr(needs, "model_free", lambda *_: [colour.FEATURE])


@pytest.fixture
def pages(tmp_path):
    (folder := tmp_path / "pages").mkdir()
    scenes.photo(1, size=SIZE).save(folder / "single.jpg")
    scenes.photo(2, size=SIZE).save(
        folder / "book.tif", save_all=True, append_images=[scenes.photo(3, size=SIZE)]
    )
    return folder


def parted(library):
    """The pictures that have parts, once it is sure that each part's row holds that part's features."""
    with library._snapshots.open() as (snapshot, connection):
        assert len(snapshot.rows) == library.info().pictures
        assert (
            len(snapshot.parts)
            == library.info().parts
            == len(parts.boxes_of(connection, range(len(snapshot.keys))))
        )
        for row in snapshot.parts:
            pixels = working_pixels(parts.thumbnail_of(connection, row))
            assert (snapshot.column(colour.FEATURE)[row] == colour.FEATURE.record(Inputs(pixels))).all()
        live = [*snapshot.rows, *snapshot.parts]
        assert len(set(snapshot.keys[live])) == len(live)
        assert (snapshot.keys[live] == catalogue_keys(connection)[live]).all()
        entries = lookup.entries(connection, snapshot.parents.tolist()).values()
        return sorted((each.path.name, each.page or 0) for each, *_ in entries)


ALL = [("book.tif", 1), ("book.tif", 2), ("single.jpg", 0)]


def test_detail_is_turned_on_for_an_indexed_root_kept_and_turned_off(library, pages, tmp_path, monkeypatch):
    library.add(pages, scenes.write_photos(tmp_path / "plain", [7]), model=False)
    assert parted(library) == []
    assert library.add(pages, detail=True, model=False).added == 0
    assert (parted(library), library.info().detail, len(library)) == (ALL, [pages], 4)
    with monkeypatch.context() as no_reading:
        no_reading.setattr(Decoder, "read", None)
        revision = library.info().revision
        library.add(model=False)
        assert library.info().revision == revision
        library.move_root(pages, moved := pages.rename(tmp_path / "moved"))
        library.add(model=False)
        assert (parted(library), library.info().detail) == (ALL, [moved])
    (moved / "inner").mkdir()
    scenes.photo(4, size=SIZE).save(moved / "inner/new.jpg")
    library.add(model=False)
    assert parted(library) == sorted([*ALL, ("new.jpg", 0)])
    with pytest.raises(InputError, match="turn it off there"):
        library.add(moved / "inner", detail=False, model=False)
    library.add(moved, detail=False, model=False)
    assert (parted(library), library.info().detail, library.check()) == ([], [], [])


def test_parts_follow_files_through_moves_deletions_and_compaction(library, pages, tmp_path):
    plain = scenes.write_photos(tmp_path / "plain", [7])
    library.add(plain, model=False)
    library.add(pages, detail=True, model=False)
    (pages / "single.jpg").rename(plain / "single.jpg")
    library.add(model=False)
    assert parted(library) == ALL[:2]
    shutil.copy(plain / "single.jpg", pages)
    (pages / "book.tif").unlink()
    (plain / "007.jpg").unlink()
    scenes.write_photos(plain, [8])
    library.add(model=False)
    assert (parted(library), library.check()) == (ALL[2:], [])
    library.remove_root(pages)
    assert (parted(library), library.info().detail) == ([], [])


@pytest.mark.parametrize("lost", ["part_thumbnail", "thumbnail"])
def test_lost_thumbnails_and_columns_are_made_again(pages, tmp_path, lost):
    with Library(tmp_path / "index") as library:
        library.add(pages, detail=True, model=False)
    with closing(sqlite3.connect(library.path / "catalogue.sqlite")) as connection, connection:
        connection.execute(f"DELETE FROM {lost} WHERE rowid = 1")
    shutil.rmtree(library.path / "columns")
    with Library(library.path) as library:
        assert any("thumbnails" in line for line in library.check())
        library.add(model=False)
        assert (parted(library), library.check()) == (ALL, [])
