"""A page far down the ranking is found without looking up every row before it."""

import shutil

import pytest
import scenes
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchfind import Library, Random
from sketchfind.search import paging


@pytest.fixture(scope="module")
def related(tmp_path_factory):
    """Twelve single pictures, and others with copies, a twin named as RAW, or both."""
    folder = scenes.write_photos(tmp_path_factory.mktemp("related") / "photos", range(16))
    for name in "000 copy.jpg", "000 again.jpg", "001 copy.jpg":
        shutil.copy(folder / f"{name[:3]}.jpg", folder / name)
    for seed, name in enumerate(["001.NEF", "002.cr2", "003.dng", "003.x.dng", "alone.arw"], 100):
        scenes.photo(seed).save(folder / name, "JPEG")
    with Library(folder.parent / "index") as library:
        library.add(folder, model=False)
        yield library


@settings(max_examples=200)
@given(
    st.integers(0, 9), st.integers(0, 26), st.integers(1, 8), st.booleans(), st.sampled_from(["*", "-copy"])
)
def test_skipping_rows_gives_the_same_page_as_listing_them(related, seed, offset, limit, fold, filter):
    query = {
        "text": "x",
        "method": Random(seed),
        "offset": offset,
        "limit": limit,
        "fold": fold,
        "filter": filter,
    }
    listed = related.search(**query)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paging, "_DEEP", 0)
        assert related.search(**query) == listed


def test_pages_follow_each_other_without_gap_or_repeat(related, monkeypatch):
    monkeypatch.setattr(paging, "_DEEP", 0)
    pages = [related.search(filter="*", offset=offset, limit=2) for offset in range(0, 30, 2)]
    assert [hit for page in pages for hit in page] == related.search(filter="*", limit=None)
    assert sum(map(len, pages)) == len(related) == 24
