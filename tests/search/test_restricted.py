"""A restricted library shows nothing of other roots, nor of paths, places and people."""

import pytest
import scenes
from family import stems

from sketchfind import Arp, InputError, Random
from sketchfind.errors import NotFound
from sketchfind.query.filter import FilterError


@pytest.fixture(scope="module")
def shared(albums):
    return albums.info().roots[1].path


@pytest.fixture(scope="module")
def visitor(albums, shared):
    return albums.restricted([shared])


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"sort": "best"},
        {"stack": True},
        {"filter": "sea OR -sea", "fold": True},
        {"sketch": scenes.drawing(5)},
        {"like": scenes.photo(5), "method": "cs", "sort": "oldest"},
    ],
)
def test_only_the_named_root_is_searched(visitor, shared, query):
    hits = visitor.search(**query)
    assert (len(hits), hits.total, hits.length, hits.passing) == (5, 5, 5, 5)
    assert all(hit.path.is_relative_to(shared) and not hit.copies and not hit.stack for hit in hits)


def test_a_hidden_picture_is_as_unknown_as_any_id(albums, visitor):
    (diary,) = albums.search(filter="diary")
    held = albums.search(like=diary, method="cs", hold=True).listing
    assert len(visitor.search(listing=held)) == 5
    for ask in (
        visitor.entries,
        visitor.thumbnail,
        visitor.neighbours,
        visitor.leads,
        lambda id: visitor.search(like=id),
        lambda id: visitor.search(unlike=id),
        lambda id: visitor.explain(id, scenes.drawing(5)),
    ):
        with pytest.raises(NotFound):
            ask(diary.id)


def test_counts_and_neighbours_leave_the_rest_out(visitor, shared):
    info = visitor.info()
    assert (len(visitor), info.pictures, info.files, [root.path for root in info.roots]) == (
        5,
        5,
        5,
        [shared],
    )
    assert sum(month.count for month in visitor.timeline()) == 5
    assert visitor.complete_tag("se") == [("sea", 2)]
    assert [(each.label, each.count) for each in visitor.suggest("secret 2021")] == [("2021", 3)]
    (forum,) = visitor.search(filter="ruins")
    assert stems(visitor.neighbours(forum).after) == "lunch beach"
    (minster,) = visitor.search(filter="tag:=york")
    assert stems(visitor.entries(minster.id)) == "minster"


def test_places_people_and_paths_are_hidden_even_as_tags(visitor):
    forum, lunch = visitor.search(filter="camera:nikon", sort="oldest")
    assert (forum.place, forum.tags, lunch.people, lunch.tags) == ("", ("ruins",), (), ())
    for filter in ("rome", "ital*", "tag:robin", 'tag:="robin ash"', "amalfi", "forum"):
        assert not visitor.search(filter=filter)
        assert len(visitor.search(filter=f"-{filter}")) == 5
    for filter in ("place:rome", "person:=x", "folder:home", "name:forum", "is:shortlisted"):
        with pytest.raises(FilterError, match="cannot be searched here"):
            visitor.search(filter=filter)
    assert (
        visitor.suggest("rome robin ash home")
        == visitor.complete_filter("ro")
        == visitor.complete_tag("ro")
        == []
    )
    assert [lead.kind for lead in visitor.leads(lunch.id)] == ["day", "camera"]


def test_places_and_people_can_be_allowed(albums, shared):
    visitor = albums.restricted([shared], places=True, people=True)
    (lunch,) = visitor.search(filter="place:rome robin")
    assert (lunch.place, lunch.people) == ("Rome, Italy", ("Robin Ash",))
    assert not visitor.search(filter="place:oslo")


def test_a_held_list_loses_a_picture_that_moves_out_of_sight(library, tmp_path):
    public, private = (
        scenes.write_photos(tmp_path / name, seeds) for name, seeds in (("a", [0, 1]), ("b", [2]))
    )
    library.add(public, private, model=False)
    visitor = library.restricted([public])
    held = visitor.search(hold=True).listing
    (public / "001.jpg").rename(private / "001.jpg")
    library.add(model=False)
    assert stems(visitor.search(listing=held)) == "000"


def test_messages_name_no_path_and_no_command(visitor):
    class Chatty(Random):
        def score(self, search):
            search.remarks.notes.append("the words were not used, since /home/me/model is missing")
            return super().score(search)

    assert visitor.search(text="a dog", method=Chatty()).notes == ["the words were not used"]
    with pytest.raises(InputError, match=r"^β 33 is not stored$"):
        visitor.search(scenes.drawing(1), method=Arp(beta=33))
    with pytest.raises(InputError, match="words need the model") as refusal:
        visitor.search(text="a dog")
    assert "--" not in str(refusal.value)
