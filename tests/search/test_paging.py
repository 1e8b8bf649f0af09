"""The pages of a list join up, whatever is folded, and a held list stays still while the library changes."""

import os
import shutil

import pytest
import scenes
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchfind import Idm, Library, Random
from sketchfind.search import listing


@pytest.fixture(scope="module")
def related(tmp_path_factory):
    """Twelve single pictures, and others with copies, a twin named as RAW, or both."""
    folder = scenes.write_photos(tmp_path_factory.mktemp("related") / "photos", range(16))
    for name in "000 copy.jpg", "000 again.jpg", "001 copy.jpg":
        shutil.copy(folder / f"{name[:3]}.jpg", folder / name)
    for seed, name in enumerate(["001.NEF", "002.cr2", "003.dng", "003.x.dng", "alone.arw"], 100):
        scenes.photo(seed).save(folder / name, "JPEG")
    for number, path in enumerate(sorted(folder.iterdir())):
        os.utime(path, (0, 1.5e9 + number * 7 % 10 * 2e6))
    with Library(folder.parent / "index") as library:
        library.add(folder, model=False)
        yield library


def files_of(hits):
    return [path for hit in hits for each in (hit, *hit.stack) for path in (each.path, *each.copies)]


@settings(max_examples=100)
@given(
    size=st.integers(2, 9),
    query=st.fixed_dictionaries(
        {
            "method": st.builds(Random, st.integers(0, 9)),
            "text": st.sampled_from(["", "x"]),
            "filter": st.sampled_from(["", "-copy", "-again -shape:portrait"]),
            "sort": st.sampled_from(["best", "newest", "oldest"]),
            "fold": st.booleans(),
            "stack": st.booleans(),
        }
    ),
)
def test_pages_hold_every_file_once(related, size, query):
    whole = related.search(**query, limit=None)
    pages = [related.search(**query, offset=offset, limit=size) for offset in range(0, 25, size)]
    assert [hit for page in pages for hit in page] == whole
    assert [hit.rank for hit in whole] == list(range(1, whole.length + 1))
    left_out = query["filter"].split()[0][1:] if query["filter"] else "?"
    folder = related.info().roots[0].path
    assert sorted(files_of(whole)) == sorted(path for path in folder.iterdir() if left_out not in path.name)


@pytest.mark.parametrize("sort", ["newest", "oldest"])
def test_each_copy_stands_at_its_own_date(related, sort):
    hits = related.search(sort=sort, limit=None)
    dates = [hit.date for hit in hits]
    assert dates == sorted(dates, reverse=sort == "newest")
    assert [each.month for each in hits.months for _ in range(each.count)] == [date[:7] for date in dates]


def test_a_raw_file_is_folded_into_its_twin(related):
    folded = {
        hit.path.name: [path.name for path in hit.copies] for hit in related.search(fold=True, limit=None)
    }
    assert (folded["002.jpg"], folded["003.jpg"], folded["003.x.dng"]) == (["002.cr2"], ["003.dng"], [])
    assert len(folded) == 18


@pytest.mark.parametrize("fold", [False, True])
def test_a_copy_of_the_example_outside_the_filter_takes_no_place(related, fold):
    example = related.info().roots[0].path / "001.jpg"
    query = {"like": example, "method": "cs", "fold": fold}
    (hit,) = hits = related.search(**query, filter="-copy", limit=1)
    assert hit.path.name not in ("001.jpg", "001 copy.jpg")
    assert hits.total == 20
    assert "001 copy.jpg" in [path.name for path in files_of(related.search(**query, limit=1))]


@pytest.mark.parametrize("query", [{}, {"sketch": scenes.drawing(3), "method": Idm()}], ids=["newest", "idm"])
@pytest.mark.parametrize("deleted", [1, 8], ids=["hole", "compacted"])
def test_a_held_list_stays_still(library, tmp_path, query, deleted):
    folder = scenes.write_photos(tmp_path / "photos", range(20))
    library.add(folder, model=False)
    before = library.search(**query, limit=None)
    first = library.search(**query, limit=5, hold=True)
    gone = before[2 : 2 + 2 * deleted : 2]
    for hit in gone:
        hit.path.unlink()
    library.add(scenes.write_photos(folder, range(20, 26)), model=False)

    pages = [library.search(**query, limit=5, offset=at, listing=first.listing) for at in range(0, 30, 5)]
    assert [hit for page in pages for hit in page] == [hit for hit in before if hit not in gone]
    assert {(page.listing, page.length, page.revision) for page in pages} == {
        (first.listing, 20, first.revision)
    }
    assert library.search(**query).length == 26 - deleted


def test_a_list_that_is_no_longer_held_is_made_anew(related, monkeypatch):
    monkeypatch.setattr(listing, "_HELD_LISTS", 2)
    oldest, _, newest = (related.search(hold=True) for _ in range(3))
    assert related.search(listing=newest.listing).listing == newest.listing
    again = related.search(listing=oldest.listing)
    assert again == oldest
    assert again.listing not in (oldest.listing, None)
