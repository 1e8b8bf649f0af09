"""`outline`, and `auto` with and without the model."""

from threading import Event

import numpy as np
import pytest
import scenes
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from scenes import seeds_of
from skimage import data as samples

from benchmarks.sheet_photos import photograph
from sketchfind import Arp, ArpIdm, Auto, InputError, Library, Outline
from sketchfind.indexing import second_pass
from sketchfind.ink.drawing import Drawing, Stroke
from sketchfind.methods.auto import cascade
from sketchfind.methods.auto.term import Term
from sketchfind.model.network import Network

REAL = {
    "cat": samples.chelsea,
    "coffee": samples.coffee,
    "rocket": samples.rocket,
    "astronaut": samples.astronaut,
}
SEEDS = range(6)


@pytest.fixture(scope="module")
def learned(tmp_path_factory, network):
    folder = scenes.write_photos(tmp_path_factory.mktemp("learned") / "photos", range(40))
    for name, load in REAL.items():
        Image.fromarray(load()).save(folder / f"{1000 + list(REAL).index(name)}.jpg")
    with Library(folder.parent / "index", network=network) as library:
        library.add(folder)
        yield library


@pytest.fixture(params=["gallery", "learned"])
def either(request):
    return request.getfixturevalue(request.param)


def found(library, method="auto", **drawn):
    return sum(
        seeds_of(library.search(scenes.drawing(seed, **drawn), method=method, limit=1)) == [seed]
        for seed in SEEDS
    )


def tilt(points):
    return (points - 0.5) @ [[0.99, 0.12], [-0.12, 0.99]] + 0.5


@pytest.mark.parametrize(
    "change",
    [
        lambda p: p,
        lambda p: p + (0.1, -0.08),
        lambda p: (p - 0.5) * 0.8 + 0.5,
        tilt,
        lambda p: (p - 0.5) * (0.56, 1) + 0.5,
    ],
    ids=["as it is", "shifted", "smaller", "tilted", "on too wide a canvas"],
)
def test_the_default_forgives(either, change):
    assert found(either, change=change) == len(SEEDS)


def test_half_a_drawing_is_enough(either):
    assert found(either, parts=slice(2)) == len(SEEDS)


MISTAKES = {
    "mirrored": lambda p: np.c_[1 - p[:, 0], p[:, 1]],
    "anywhere": lambda p: p * 0.45 + (0.5, 0.02),
    "turned": lambda p: np.c_[1 - p[:, 1], p[:, 0]],
}


@pytest.mark.parametrize("option", MISTAKES)
def test_plain_options(either, option):
    assert found(either, Auto(**{option: True}), change=MISTAKES[option]) >= 5


def test_the_default_weighs_a_mirrored_or_small_drawing_but_not_a_turned_one(either):
    for seed in SEEDS:
        assert seed in seeds_of(either.search(scenes.drawing(seed, MISTAKES["mirrored"]), limit=5))
    assert found(either, change=MISTAKES["anywhere"]) >= 5
    assert found(either, change=MISTAKES["turned"]) <= 2


def test_anywhere_finds_a_small_object_in_a_corner(library, tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    for seed in range(12):
        scenes.photo(seed, lambda points, seed=seed: points * 0.45 + (0.53 * (seed % 2), 0.5)).save(
            folder / f"{seed}.png"
        )
    library.add(folder, model=False)
    assert found(library, Outline(anywhere=True)) >= 5


def test_marked_and_weighted_areas(either):
    mixed = Drawing(
        width=480, height=360, strokes=[*scenes.drawing(5).strokes[:2], *scenes.drawing(6).strokes[2:]]
    )
    for y, seed in ((90, 5), (270, 6)):
        focus = Stroke(points=[[0, y], [480, y]], tool="focus", width=180)
        assert (
            seeds_of(either.search(mixed.model_copy(update={"strokes": [*mixed.strokes, focus]})))[0] == seed
        )
    assert seeds_of(either.search(mixed, weights=np.array([[0], [255]], np.uint8).repeat(200, 0)))[0] == 6
    with pytest.raises(InputError, match="weights leave no"):
        either.search(mixed, weights=np.zeros((2, 2), np.uint8))


def test_nothing_was_here(library, tmp_path):
    folder, calm = scenes.write_photos(tmp_path / "photos", range(8)), scenes.photo(1)
    calm.paste(calm.getpixel((0, 0)), (240, 180, 480, 360))
    calm.save(folder / "101.png")
    library.add(folder, model=False)

    def lead_of_calm(method="auto", extra=()):
        hits = library.search(scenes.drawing(1, parts=slice(3), extra=extra), method=method)
        scores = dict(zip(seeds_of(hits), (hit.score for hit in hits), strict=True))
        return scores[101] - scores[1]

    marked = [Stroke(points=[[360, 270]], tool="empty", width=190)]
    assert lead_of_calm(extra=marked) > lead_of_calm() + 1
    assert lead_of_calm(Auto(blank="empty")) > lead_of_calm() + 0.3


def test_paint_tells_apart_pictures_with_the_same_lines(library, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    colours = ["#c02020", "#20a030", "#2040c0"]
    for number, colour in enumerate(colours):
        ImageOps.colorize(scenes.photo(5).convert("L"), colour, "white", blackpoint=150).save(
            folder / f"{number}.png"
        )
    library.add(folder, model=False)
    for number, colour in enumerate(colours):
        dab = [Stroke(points=[[140, 100]], tool="paint", colour=colour, width=90)]
        assert seeds_of(library.search(scenes.drawing(5, extra=dab)))[0] == number
        assert seeds_of(library.search(Drawing(width=480, height=360, strokes=dab)))[0] == number


def test_a_photo_of_the_printed_sheet_is_searched_with_its_ticks(gallery, tmp_path):
    scenes.sketch_image(4).rotate(180).save(tmp_path / "sketch.png")
    assert seeds_of(gallery.search(photograph(tmp_path / "sketch.png", 1)))[0] != 4
    assert seeds_of(gallery.search(photograph(tmp_path / "sketch.png", 1, ["turned"])))[0] == 4


@pytest.mark.parametrize("method", ["auto", "arp", "idm", "arp-idm"])
def test_an_explanation_is_kinder_to_the_right_photo(either, method):
    hits = either.search(scenes.drawing(3), method=method, limit=30)
    right, wrong = (either.explain(hit.id, scenes.drawing(3), method=method) for hit in (hits[0], hits[-1]))
    assert np.nanmean(right.match) > np.nanmean(wrong.match)
    assert (right.edges is not None) == (method != "auto")


def test_an_explanation_moves_the_sketch_to_where_it_fits(either):
    sketch = scenes.drawing(3, lambda points: points + (1 / 14, 0))
    moved = either.explain(either.search(sketch)[0].id, sketch).lines
    assert np.allclose(
        np.argwhere(moved).mean(axis=0), np.argwhere(scenes.drawing(3).to_sketch().lines).mean(axis=0), atol=6
    )


@pytest.mark.parametrize(
    ("words", "name"),
    [("a cat", "cat"), ("eine Tasse Kaffee", "coffee"), ("ロケット", "rocket"), ("Космонавт", "astronaut")],
)
def test_words_find_untagged_photos(learned, words, name):
    assert seeds_of(learned.search(text=words))[0] == 1000 + list(REAL).index(name)


def test_words_say_when_nothing_fits(learned):
    assert learned.search(text="giraffe on the moon").nothing_fits
    assert [hit.fit for hit in learned.search(text="a cat", limit=2)] == ["good", "poor"]


def test_words_steer_a_sketch(learned):
    ring = Drawing(
        width=9,
        height=9,
        strokes=[Stroke(points=[[4.5 + 3 * np.cos(a), 4.5 + 3 * np.sin(a)] for a in np.arange(0, 6.4, 0.2)])],
    )
    assert [seeds_of(learned.search(ring, text=words))[0] for words in ("a cat", "a cup of coffee")] == [
        1000,
        1001,
    ]


@pytest.mark.parametrize(
    "alter",
    [lambda image: image.reduce(4), ImageOps.mirror, lambda image: ImageOps.crop(image, 60)],
    ids=["small", "mirrored", "cropped"],
)
def test_an_altered_copy_finds_its_original(learned, alter):
    assert [seeds_of(learned.search(like=alter(Image.fromarray(load()))))[0] for load in REAL.values()] == [
        1000,
        1001,
        1002,
        1003,
    ]


def test_all_parts_combine(learned):
    hits = learned.search(scenes.drawing(7), like=scenes.photo(7), text="shapes", filter="-name:003")
    assert (seeds_of(hits)[0], hits.total, hits.coverage) == (7, 43, 1)


def test_a_filter_leaves_learned_scores_as_they_are(learned):
    everything = {hit.id: hit.score for hit in learned.search(scenes.drawing(1), text="cat", limit=None)}
    some = learned.search(scenes.drawing(1), text="cat", filter="name:00*")
    assert len(some) == 10
    assert all(hit.score == everything[hit.id] for hit in some)


def test_regions_take_under_two_kilobytes_a_picture(learned):
    columns = learned.info().columns
    assert columns["regions"] + columns["coarse-regions"] <= 2048


def test_the_learned_pass_resumes_and_every_photo_can_be_found_meanwhile(tmp_path, network, monkeypatch):
    monkeypatch.setattr(second_pass, "SLOW_BATCH", 1)
    monkeypatch.setattr("sketchfind.indexing.executor.CORES", 2)
    folder, stop = scenes.write_photos(tmp_path / "photos", SEEDS), Event()
    with Library(tmp_path / "index", network=network) as library:
        library.add(folder, stop=stop, progress=lambda step: step.stage == "analysing" and stop.set())
        hits = library.search(scenes.drawing(0))
        assert (hits.coverage, library.info().learned) == (2 / 6, 2)
        assert "4 of 6" in hits.notes[0]
        assert found(library) == len(SEEDS)
        assert len(library.search(text="shapes")) == 2
        folder.rename(tmp_path / "unplugged")  # the second pass needs no original
        library.add()
        assert library.search(scenes.drawing(0)).coverage == 1
        assert "siglip2" in library.info().model


def test_without_the_model_the_rest_works_and_says_what_is_missing(gallery):
    with pytest.raises(InputError, match="words need the model"):
        gallery.search(text="a cat")
    for query in (
        {"sketch": scenes.drawing(1)},
        {"sketch": scenes.drawing(1), "text": "a cat"},
        {"like": scenes.photo(1)},
    ):
        hits = gallery.search(**query)
        assert (seeds_of(hits)[0], hits.coverage) == (1, 0)
        assert "analysed" in hits.notes[0]


def test_an_index_whose_model_is_gone_still_answers(learned, tmp_path, monkeypatch):
    monkeypatch.setenv("SKETCHFIND_CACHE", str(tmp_path))
    with Library(learned.path, network=Network()) as library:
        hits = library.search(scenes.drawing(1))
    assert (seeds_of(hits)[0], hits.coverage) == (1, 0)
    assert "model is not set up" in hits.notes[0]


@pytest.mark.parametrize(
    "points", [[[5, 5]], [[0, 0], [10, 0]], [[-50, 5], [50, 5]], [[9.9, 9.7], [9.9, 10]]]
)
@pytest.mark.parametrize("method", [Auto(), Auto(anywhere=True, blank="empty")], ids=str)
def test_a_first_stroke_gets_finite_scores(either, points, method):
    hits = either.search(Drawing(width=10, height=10, strokes=[Stroke(points=points)]), method=method)
    assert len(hits) == 20
    assert np.isfinite([hit.score for hit in hits]).all()


def test_the_cascade_keeps_the_best_and_never_cuts_before_the_filter(learned, monkeypatch):
    exact = learned.search(scenes.drawing(5), limit=1)
    monkeypatch.setattr(cascade, "CANDIDATES", cascade.Cut(16, 0))
    monkeypatch.setattr(cascade, "SHORTLIST", cascade.Cut(4, 0))
    monkeypatch.setattr(Term, "shortlist", 4)
    everything = learned.search(scenes.drawing(5), limit=None)
    assert (everything[:1], len(everything)) == (exact, 44)
    assert [
        hit.id for hit in learned.search(scenes.drawing(5), filter=f"name:{everything[-1].path.stem}")
    ] == [everything[-1].id]


POINTS = st.lists(
    st.lists(st.floats(-5, 15) | st.sampled_from([0, 10, 1e9]), min_size=2, max_size=2),
    min_size=1,
    max_size=4,
)
TOOLS = st.sampled_from(["pen", "pen", "eraser", "empty", "focus", "paint"])
STROKES = st.builds(Stroke, points=POINTS, tool=TOOLS, width=st.sampled_from([0.001, 1, 1e6]))
FLAGS = st.booleans()
BLANKS = st.sampled_from(["empty", "unknown"])
METHODS = st.one_of(
    st.builds(Auto, anywhere=FLAGS, turned=FLAGS, blank=BLANKS),
    st.builds(Arp, translation=FLAGS, scale=FLAGS, rotation=FLAGS, blank=BLANKS),
    st.builds(ArpIdm, proportional=FLAGS, context=st.integers(0, 3), blank=BLANKS),
)


@settings(max_examples=250)
@given(st.lists(STROKES, min_size=1, max_size=4), st.sampled_from([10, 0.5, 900]), METHODS)
@pytest.mark.filterwarnings("error")
def test_any_drawing_gives_finite_scores_and_an_explanation_or_a_plain_error(
    gallery, strokes, height, method
):
    drawing = Drawing(width=10, height=height, strokes=strokes)
    try:
        has_lines = drawing.to_sketch().lines.any()
    except InputError:
        has_lines = False
    if not has_lines:
        with pytest.raises(InputError, match=r"blank|lines|nothing"):
            gallery.search(drawing, method=Outline() if isinstance(method, Auto) else method)
        return
    try:
        hits = gallery.search(drawing, method=method)
    except InputError as error:  # a dot vanishes at IDM's size
        assert isinstance(method, ArpIdm)
        assert "too little of the sketch" in str(error)
        return
    assert len(hits) == 20
    assert np.isfinite([hit.score for hit in hits]).all()
    assert gallery.explain(hits[0].id, drawing, method=method).lines.shape == (400, 400)
