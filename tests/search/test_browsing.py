"""Time, what the files say, and the filters that are offered."""

import inspect
import json
import os
import subprocess

import pytest
import scenes
from family import save, stems
from media.samples import pdf
from servers import COMMAND, sketchfind

from sketchfind import Library
from sketchfind.cli.search import search
from sketchfind.query.declared import LAYOUT_HELP, PARTS
from sketchfind.query.fields import FIELDS, OPERATORS
from sketchfind.search.engine import Engine
from sketchfind.web.search_schema import SearchRequest

MESSENGER = "IMG-20200812-WA0003"


def test_without_a_query_the_newest_come_first(albums):
    hits = albums.search(fold=True)
    assert stems(hits) == f"beach lunch diary forum {MESSENGER} copy"
    assert [(each.month, each.count) for each in hits.months] == [
        ("2021-08", 1),
        ("2021-07", 3),
        ("2020-08", 1),
        ("2019-12", 1),
    ]
    assert albums.timeline() == hits.months[::-1]
    assert stems(albums.search(filter="sea", sort="oldest")) == f"{MESSENGER} diary beach"
    assert [(each.month, each.count) for each in albums.timeline("place:rome")] == [("2021-07", 2)]


def test_a_guessed_date_is_marked_and_passes_a_date_filter(albums):
    assert [
        (hit.date[:10], hit.date_guessed) for hit in albums.search(filter="date:2020..2021-07-03T10")
    ] == [
        ("2021-07-03", False),
        ("2020-08-12", True),
    ]


def test_the_shots_around_a_picture(albums):
    (diary,) = albums.search(filter="diary")
    before, after = albums.neighbours(diary, 4)
    assert (stems(before), stems(after)) == (f"minster {MESSENGER} forum", "lunch beach")
    assert albums.neighbours(diary.path, 1) == albums.neighbours(diary.id, 1) == (before[-1:], after[:1])


def test_shots_of_one_second_go_by_name(library, tmp_path):
    for seed, name in enumerate("cadb"):
        save(scenes.photo(seed), tmp_path / "photos" / f"{name}.jpg", "2021-07-03 10:00")
    library.add(tmp_path / "photos", model=False)
    assert list(map(stems, library.neighbours(tmp_path / "photos" / "c.jpg"))) == ["a b", "d"]


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ("place:italy", "lunch forum"),
        ("place:=rome -ruins", "lunch"),
        ("oslo", "diary"),
        ("camera:d750", "lunch forum"),
        ("nikon", ""),
        ("rating:4..", "forum"),
        ("rating:>=3", "beach forum"),
        ("sea -rating:3", f"diary {MESSENGER}"),
        ("month:august", f"beach {MESSENGER}"),
        ("lighthouse", "beach"),
        ("person:robin", "lunch"),
    ],
)
def test_what_the_files_say_is_searchable(albums, filter, expected):
    assert stems(albums.search(filter=filter)) == expected


def test_every_example_in_the_help_is_a_filter(albums):
    for usage in (*OPERATORS, *FIELDS.values()):
        assert albums.search(filter=[usage.example, "-ruins"]).passing < 6


def test_leads_find_their_own_picture(albums):
    (lunch,) = albums.search(filter="name:lunch")
    assert (lunch.place, lunch.people, lunch.camera) == ("Rome, Italy", ("Robin Ash",), "Nikon D750")
    leads = albums.leads(lunch.id)
    assert [lead.kind for lead in leads] == ["day", "place", "place", "person", "tag", "camera", "folder"]
    assert lunch.id in {hit.id for hit in albums.search(filter=[lead.filter for lead in leads])}


@pytest.mark.parametrize(
    ("text", "filter", "rest", "count"),
    [
        ("beach 2021", "date:2021", "beach", 4),
        ("pizza in rome, -cat", "place:=Rome", "pizza -cat", 2),
        ("July 2021 sunset", "date:2021-07", "sunset", 3),
        ("snow december", "month:december", "snow", 2),
        ("taxi new york", 'tag:="New York"', "taxi", 1),
        ("york", "tag:=York", "", 2),
        ("boats amalfi coast", 'folder:"amalfi coast"', "boats", 3),
        ("cake with robin ash", 'person:="Robin Ash"', "cake", 1),
    ],
)
def test_words_suggest_filters(albums, text, filter, rest, count):
    first = albums.suggest(text)[0]
    assert (first.filter, first.text, first.count) == (filter, rest, count)
    assert len(albums.search(filter=filter)) == count


def test_part_of_a_longer_name_is_not_suggested(albums):
    assert [each.label for each in albums.suggest("new york july 2021")] == ["July 2021", "New York", "2021"]


@pytest.mark.parametrize("text", ["", "a dog in 1999", "-rome", "coast", '- " \udcff'])
def test_nothing_is_suggested_that_finds_nothing(albums, text):
    assert albums.suggest(text) == []


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("a -yo", ["a -tag:=York"]),
        ('(tag:"new y', ['(tag:="New York"']),
        ("place:", ["place:=Italy", "place:=Rome", "place:=Oslo"]),
        ("ro", ["place:=Rome", 'person:="Robin Ash"']),
        ("york ", []),
        ("date:se", []),
        ("", []),
    ],
)
def test_a_filter_is_completed(albums, typed, completed):
    assert [each.filter for each in albums.complete_filter(typed)] == completed


def test_the_shortlist_is_a_filter(library, tmp_path):
    library.add(scenes.write_photos(tmp_path / "photos", range(3)), model=False)
    assert not library.search(filter="is:shortlisted")
    library.shortlist.add(library.search(filter="001")[0].id)
    assert stems(library.search(filter="is:shortlisted")) == "001"


def test_every_declared_part_reaches_every_interface():
    names = {*PARTS, *LAYOUT_HELP}
    assert names <= set(inspect.signature(Library.search).parameters)
    assert names <= set(inspect.signature(search).parameters)
    assert names <= set(SearchRequest.model_fields)
    assert set(PARTS) <= set(inspect.signature(Engine.query).parameters)


def test_the_command_line(albums):
    def printed(*arguments):
        return sketchfind("search", "--index", albums.path, *arguments).stdout

    forum, lunch = albums.search(filter="place:rome", sort="oldest")
    found = json.loads(
        printed("--like", forum.path, "--unlike", lunch.id, "--stack", "--sort", "oldest", "--json")
    )
    assert [hit["date"][:7] for hit in found["results"]] == ["2019-12", "2020-08", "2021-07", "2021-08"]
    assert printed("--timeline", "--filter", "sea").split()[2:4] == ["1", "2020-08"]
    assert "2020-08-12 00:00:00?" in printed("--around", forum.path, "-n", 2)


@pytest.mark.linux("a terminal, and escape codes in a file's name")
def test_paths_cannot_steer_a_terminal(library, tmp_path):
    path = save(scenes.photo(1), tmp_path / "photos" / "a\x1b[2J.jpg")
    library.add(path.parent, model=False)
    arguments = ["search", "--index", str(library.path), "--paths"]
    assert sketchfind(*arguments).stdout == f"{path}\n"
    ours, theirs = os.openpty()
    subprocess.run([*COMMAND, *arguments], stdout=theirs, check=True)
    assert os.read(ours, 4096).strip().endswith(rb"a\x1b[2J.jpg")
    os.close(ours)
    os.close(theirs)


def test_a_pdfs_pages_are_found_by_their_text_and_stack(library, tmp_path):
    folder = scenes.write_photos(tmp_path / "archive", [1])
    pages = ["crowned lion", "crowned eagle", "anchor"]
    (folder / "volume.pdf").write_bytes(pdf([f"BT /F 40 Tf 50 300 Td ({text}) Tj ET" for text in pages]))
    (tmp_path / "table.csv").write_text("file,identifier,title\n001.jpg,MS 17/b,Anchor\n")
    library.add(folder, tags=tmp_path / "table.csv", model=False)

    def found(filter, **options):
        return [(hit.path.stem, hit.page) for hit in library.search(filter=filter, **options)]

    assert found("crown*") == [("volume", 1), ("volume", 2)]
    assert found('volume -"crowned lion"', sort="best") == [("volume", 2), ("volume", 3)]
    assert sorted(found("anchor")) == [("001", None), ("volume", 3)]
    assert found("text:anchor") == [("volume", 3)]
    assert found('identifier:"ms 17"') == [("001", None)]
    assert [hit.stack_size for hit in library.search(filter="crowned", stack=True)] == [2]
