from unicodedata import normalize

import pytest
import scenes
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from sketchfind import Arp, InputError, Library
from sketchfind.query.filter import FilterError
from sketchfind.store import matching

PHOTOS = {
    "Italy 2019/rome.jpg": ("Italy;night;Colosseum", "2019:07:31 22:00:00"),
    "Italy 2019/beach_07.jpg": ("Italy;black & white;Straße", "2021:12:31 23:59:59"),
    "music/gig.jpg": ("AC/DC;O'Brien;c++;New York", "2022:01:01 00:00:00"),
    "music/c.jpg": ("c;New;York;Café", None),
    "far/tower.jpg": ("東京タワー;Places|Japan|Tokyo", None),
    "far/rocks.jpg": ("Скалы;ёлка;京都;🙂", None),
}


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    root = tmp_path_factory.mktemp("private") / "albums"
    for seed, (name, (_, date)) in enumerate(PHOTOS.items()):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        exif = Image.Exif()
        if date:
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = date
        scenes.photo(seed, size=(200, 300) if "tower" in name else (300, 200)).save(root / name, exif=exif)
    (root / "tags.csv").write_text(
        "file,tags\n" + "".join(f"{name},{tags}\n" for name, (tags, _) in PHOTOS.items()), "utf-8"
    )
    with Library(root.parent / "index") as library:
        library.add(root, tags=root / "tags.csv", model=False)
        yield library


def names(library, filter, **options):
    return " ".join(sorted(hit.path.stem for hit in library.search(filter=filter, **options)))


@pytest.mark.parametrize(
    ("filter", "expected"),
    [
        ("italy", "beach_07 rome"),
        ("ITALY night", "rome"),
        ("italy AND night", "rome"),
        ("italy -night", "beach_07"),
        ("night OR tokyo", "rome tower"),
        ("italy night OR gig", "gig rome"),
        ("italy (night OR gig)", "rome"),
        ("-(italy OR music)", "rocks tower"),
        ("new york", "c gig"),
        ('"new york"', "gig"),
        ("“new york”", "gig"),
        ('"“new” york"', "gig"),
        ("colos*", "rome"),
        ("colos", ""),
        ("*", "beach_07 c gig rocks rome tower"),
        ("* -italy -music", "rocks tower"),
        ('"new yo"*', "gig"),
        ("tag:italy", "beach_07 rome"),
        ("tag:music", ""),
        ("tag:york", "c gig"),
        ("tag:=york", "c"),
        ('tag:="new york"', "gig"),
        ("tag:=(cafe OR black)", "c"),
        ("month:dec..jan date:..2022", "beach_07 gig"),
        ("month:7 date:..2022", "rome"),
        ("Tag:(night OR tokyo)", "rome tower"),
        ("folder:music -tag:cafe", "gig"),
        ('folder:"italy 2019"', "beach_07 rome"),
        ("folder:albums/music", "c gig"),
        ('folder:"albums\\italy 2019/"', "beach_07 rome"),
        ("folder:music/albums", ""),
        ("albums beach", "beach_07"),
        ("private", ""),
        ("date:2019..2021", "beach_07 rome"),
        ("date:2019-7", "rome"),
        ("date:2021-12-31.. -far -name:c", "beach_07 gig"),
        ("date:..2019/07/31", "rome"),
        ("-date:2019..2022", "c rocks tower"),
        ("shape:portrait", "tower"),
        ("kind:video", ""),
        ("AC/DC", "gig"),
        ("O'Brien", "gig"),
        ("o’brien", "gig"),
        ("c++", "gig"),
        ("tag:c", "c"),
        ("black & white", "beach_07"),
        ("italy - night", "rome"),
        ("strasse", "beach_07"),
        ("CAFÉ", "c"),
        ("東京", "tower"),
        ("京", "rocks tower"),
        ("скалы елка", "rocks"),
        ("скал*", "rocks"),
        ("🙂", "rocks"),
        ("places japan", "tower"),
        ("near OR not", ""),
        ('"not" "or" near', ""),
        ("x';DROP TABLE file;--", ""),
    ],
)
def test_filter(tagged, filter, expected):
    assert names(tagged, filter) == expected


def test_an_absolute_folder_means_that_very_folder(tagged):
    assert names(tagged, f'folder:"{tagged.info().roots[0].path / "far"}"') == "rocks tower"


def test_paths_can_be_kept_from_the_filter(tagged):
    assert names(tagged.restricted(), "music OR rome OR tokyo") == "tower"
    with pytest.raises(FilterError):
        names(tagged.restricted(), "folder:music")


def test_a_filter_alone_can_rank_by_relevance(tagged):
    assert tagged.search(filter="italy OR night OR music", sort="best")[0].path.stem == "rome"


def test_a_word_that_most_of_many_files_have_adds_no_relevance(tagged, monkeypatch):
    monkeypatch.setattr(matching, "_MANY_FILES", 3)
    hits = tagged.search(filter="albums OR night", sort="best")
    assert [hit.path.stem for hit in hits if hit.score] == ["rome"]
    assert len(hits) == len(PHOTOS)


@pytest.mark.parametrize("method", ["outline", Arp(), "idm", "random"], ids=str)
def test_a_filter_leaves_scores_as_they_are(tagged, method):
    everything, some = (
        tagged.search(scenes.drawing(2), method=method, filter=each) for each in ("", "-italy")
    )
    assert [(hit.id, hit.score) for hit in some] == [
        (hit.id, hit.score) for hit in everything if "Italy" not in hit.tags
    ]


@pytest.mark.parametrize(
    ("filter", "position"),
    [
        ("a (b OR c", 2),
        ('a "b c', 2),
        ("a OR", 4),
        ("a) b", 1),
        ("date:soon", 5),
        ("date:2021..2019", 5),
        ("shape:round", 6),
        ("a ()", 3),
        ("tag:*", 4),
        ("month:13", 6),
        ("rating:5..2", 7),
        ("title:=a", 7),
    ],
)
def test_a_malformed_filter_points_at_the_place(tagged, filter, position):
    with pytest.raises(FilterError, match=f"character {position + 1},.*▸") as caught:
        tagged.search(filter=filter)
    assert caught.value.position == position


@pytest.mark.parametrize("filter", ["(" * 500, "a " * 201, "a" * 5000, "-" * 99 + "a"])
def test_limits(tagged, filter):
    with pytest.raises(FilterError):
        tagged.search(filter=filter)


@pytest.mark.parametrize(
    "filter", [" OR ".join(["italy"] * 200), "a OR b (" * 12 + "c" + ")" * 12 + " OR italy"]
)
def test_filters_at_the_limits_run(tagged, filter):
    assert names(tagged, filter) == "beach_07 rome"


PIECES = [
    "(",
    ")",
    " ",
    '"',
    "-",
    "*",
    " OR ",
    "tag:",
    "folder:",
    "date:",
    "shape:",
    "tag:=",
    "month:",
    "rating:",
    "text:",
    " or ",
    "/",
    "2019",
    "..",
    "italy",
    "\0",
    "\udcff",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=9).map("".join))
def test_any_text_gives_results_or_a_one_line_error(tagged, filter):
    try:
        assert len(tagged.search(filter=filter)) <= len(PHOTOS)
    except InputError as error:
        assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize(
    ("filter", "advice"),
    [
        ("italy or tokyo", "write OR in capitals"),
        ("italy NOT night", "as in -night"),
        ("italy and night", "a space is enough"),
        ("year:2019", "no field year; try date:"),
        ("tags:italy", "no field tags; try tag:"),
        ("lens:50", "no field lens; choose from tag, "),
    ],
)
def test_what_was_meant_as_syntax_is_explained(tagged, filter, advice):
    with pytest.raises(FilterError, match=advice):
        tagged.search(filter=filter)
    found_anyway = tagged.search(filter=f"gig OR ({filter})")
    assert len(found_anyway) == 1
    assert advice in found_anyway.notes[0]


def test_a_filter_that_finds_nothing_points_to_the_words(tagged):
    assert "search by words" in tagged.search(filter="dog").notes[0]


def test_several_filters_must_all_hold(tagged):
    assert names(tagged, ["night OR tokyo", "", "date:2019"]) == "rome"


@pytest.mark.linux("names that differ only in their Unicode form")
def test_a_folder_is_found_in_either_unicode_form(library, tmp_path):
    stored = tmp_path / normalize("NFC", "été") / normalize("NFD", "Zürich")
    scenes.write_photos(stored / "lake", [1])
    scenes.write_photos(stored.with_name(normalize("NFD", "Zürich 2")), [2])
    library.add(stored.parent, model=False)
    for form in ("NFC", "NFD"):
        assert names(library, normalize(form, f'folder:"{stored}"')) == "001"
        assert names(library, normalize(form, "folder:zürich")) == "001 002"


def test_tag_completion(tagged):
    assert tagged.complete_tag("IT") == [("Italy", 2)]
    assert tagged.complete_tag("cafe") == [("Café", 1)]
