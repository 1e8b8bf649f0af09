"""Several examples, "not this", and what the results say of themselves."""

from dataclasses import dataclass

import numpy as np
import pytest
import scenes
from scenes import seeds_of

from sketchfind import InputError, Method
from sketchfind.errors import NotFound
from sketchfind.query.words import read_words


@dataclass(frozen=True)
class Graded(Method):
    """Gives row n the score -n, less the number that the words name."""

    name = summary = "graded"
    takes = ("text",)

    def score(self, search):
        search.remarks.fair_and_good = (-24.5, -1.5)
        return -search.rows - float(search.query.text)


@dataclass(frozen=True)
class Nearest(Method):
    """Prefers the rows nearest to the number that the words name."""

    name = summary = "nearest"
    takes = ("text",)

    def score(self, search):
        return -np.abs(search.rows - float(search.query.text.removeprefix("row")))


@pytest.mark.parametrize("method", ["cs", "mpeg7", "auto"])
def test_examples_add_up(gallery, method):
    assert set(seeds_of(gallery.search(like=[scenes.photo(3), scenes.photo(8)], method=method))[:2]) == {3, 8}


@pytest.mark.parametrize("method", ["cl", "auto"])
def test_an_unwanted_example_pushes_its_like_down(gallery, method):
    query = {"like": scenes.photo(100), "method": method, "limit": None}
    second = seeds_of(gallery.search(**query))[1]
    assert seeds_of(gallery.search(**query, unlike=[scenes.photo(second)])).index(second) > 3


def test_marked_pictures_are_no_hits_for_any_method(gallery):
    first, second, *rest = gallery.search(scenes.drawing(1), method="arp")
    assert seeds_of(
        gallery.search(scenes.drawing(1), method="arp", unlike=[first, second.path], limit=18)
    ) == (seeds_of(rest))
    assert gallery.search(unlike=first).length == 59


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("dog -frisbee, on grass", ("dog on grass", ("frisbee",))),
        ('-cat dog -"red ball"', ("dog", ("cat", "red ball"))),
        ("t-shirt - at -5 degrees", ("t-shirt - at -5 degrees", ())),
    ],
)
def test_a_minus_marks_unwanted_words(text, read):
    assert read_words(text) == read


def test_an_unwanted_word_pushes_pictures_down(gallery):
    best = [hit.id for hit in gallery.search(text="row10.1", method=Nearest())]
    pushed = [hit.id for hit in gallery.search(text="row10.1 -row11", method=Nearest(), limit=None)]
    assert (pushed[0], len(pushed)) == (best[0], 60)
    assert pushed.index(best[1]) > 1
    assert "only pushes" in gallery.search(text="-cat").notes[0]


def test_an_example_outlives_its_file(library, tmp_path):
    folder = scenes.write_photos(tmp_path / "photos", range(6))
    library.add(folder, model=False)
    used, unused, resaved = (library.search(filter=f"name:00{seed}")[0] for seed in range(3))
    expected = seeds_of(library.search(like=used.id, method="cs"))
    used.path.unlink()
    unused.path.unlink()
    scenes.photo(2).save(resaved.path, quality=60)
    library.add(model=False)

    assert set(seeds_of(library.search(like=used.id, method="cs"))) == set(expected) - {1}
    assert sorted(seeds_of(library.search(like=resaved, method="cs"))) == [3, 4, 5]
    with pytest.raises(NotFound, match="deleted or changed"):
        library.search(like=unused.id)
    hits = library.search(scenes.drawing(4), like=unused.id, lenient=True)
    assert (seeds_of(hits)[0], hits.missing) == (4, [unused.id])


def test_parts_that_a_method_cannot_use_are_left_out_on_request(gallery):
    hits = gallery.search(scenes.drawing(4), text="a dog", method="arp", lenient=True)
    assert hits == gallery.search(scenes.drawing(4), method="arp")
    assert (hits.unused, hits.notes) == (["text"], ["arp searches by a sketch, and cannot use words"])
    assert gallery.search(text="a dog", method="arp", lenient=True).order == "newest"


def test_fit_comes_from_the_method(gallery):
    hits = gallery.search(text="0", method=Graded(), limit=26)
    assert [hit.fit for hit in hits] == ["good"] * 2 + ["fair"] * 23 + ["poor"]
    assert not hits.nothing_fits
    assert gallery.search(text="30", method=Graded()).nothing_fits
    assert gallery.search(text="0", method=Nearest())[0].fit is None


def test_a_ranked_list_by_date_keeps_what_fits(gallery):
    by_date = gallery.search(text="0", method=Graded(), sort="oldest", limit=None)
    assert {hit.id for hit in by_date} == {
        hit.id for hit in gallery.search(text="0", method=Graded(), limit=25)
    }
    assert [hit.date for hit in by_date] == sorted(hit.date for hit in by_date)
    assert gallery.search(text="30", method=Graded(), sort="newest").length == 20


def test_pictures_that_pass_but_are_not_analysed_are_counted(library, tmp_path, network):
    with type(library)(library.path, network=network) as library:
        library.add(scenes.write_photos(tmp_path / "old", range(2)))
        library.add(scenes.write_photos(tmp_path / "new", range(2, 5)), model=False)
        hits = library.search(text="shapes", filter="folder:new")
    assert (hits, hits.passing, hits.unanalysed) == ([], 3, 3)


@pytest.mark.parametrize(
    "query",
    [{"like": [scenes.photo(1)] * 17}, {"sort": "size"}, {"text": " ".join(f"-a{n}" for n in range(17))}],
)
def test_limits(gallery, query):
    with pytest.raises(InputError):
        gallery.search(**query)
