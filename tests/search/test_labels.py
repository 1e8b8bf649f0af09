"""Labels, and the tools that say what matters and where."""

import itertools
import pickle

import numpy as np
import pytest
import scenes
from PIL import Image
from scenes import seeds_of
from skimage import data as samples

from sketchfind import Auto, InputError, Library, Outline
from sketchfind.ink.drawing import Drawing, Label, Stroke
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.scorer import Scorer
from sketchfind.methods.auto.term import Stage
from sketchfind.methods.auto.terms import TERMS

THINGS = {"cat": samples.chelsea, "cup": samples.coffee, "astronaut": samples.astronaut}
PAIRS = list(itertools.permutations(THINGS, 2))
LEFT, RIGHT = (0, 0, 240, 360), (240, 0, 480, 360)


@pytest.fixture(scope="module")
def pairs(tmp_path_factory, network):
    """Each two things side by side, both ways round, so that only their places tell two pictures apart."""
    folder = scenes.write_photos(tmp_path_factory.mktemp("pairs") / "photos", range(10))
    for names in PAIRS:
        halves = [Image.fromarray(THINGS[name]()).resize((240, 300)) for name in names]
        Image.fromarray(np.hstack(halves)).save(folder / f"{'-'.join(names)}.png")
    with Library(folder.parent / "index", network=network) as library:
        library.add(folder)
        yield library


def labelled(*labels, strokes=()):
    return Drawing(
        width=480, height=360, strokes=strokes, labels=[Label(text=t, box=box) for t, box in labels]
    )


@pytest.mark.parametrize(("left", "right"), PAIRS)
def test_labels_find_things_in_their_places(pairs, left, right):
    assert pairs.search(labelled((left, LEFT), (right, RIGHT)))[0].path.stem == f"{left}-{right}"


def test_stroke_json_may_be_a_dictionary(pairs):
    drawing = labelled(("cat", LEFT), ("cup", RIGHT))
    assert pairs.search(drawing.model_dump())[:] == pairs.search(drawing)[:]
    with pytest.raises(InputError, match="box of label 1"):
        pairs.search({"width": 4, "height": 3, "labels": [{"text": "cat"}]})


def test_labels_may_be_in_any_language(pairs):
    assert pairs.search(labelled(("Kaffeetasse", LEFT), ("кошка", RIGHT)))[0].path.stem == "cup-cat"


def test_labels_combine_with_words_examples_and_the_filter(pairs):
    cat = labelled(("cat", RIGHT))
    assert pairs.search(cat, text="an astronaut")[0].path.stem == "astronaut-cat"
    assert pairs.search(cat, like=Image.fromarray(samples.coffee()))[0].path.stem == "cup-cat"
    assert pairs.search(cat, filter="name:cup")[0].path.stem == "cup-cat"


def test_mirrored_applies_to_labels(pairs):
    hits = pairs.search(labelled(("cat", LEFT), ("cup", RIGHT)), method=Auto(mirrored=True), limit=2)
    assert {hit.path.stem for hit in hits} == {"cat-cup", "cup-cat"}
    assert hits[0].score - hits[1].score < 3


def test_an_explanation_shows_where_each_label_matched(pairs):
    sketch = labelled(("cat", (200, 40, 440, 320)), ("giraffe", LEFT))
    (hit,) = pairs.search(filter="name:cup-cat")
    cat, giraffe = pairs.explain(hit.id, sketch).parts
    assert (cat.text, cat.drawn) == ("cat", pytest.approx((200 / 480, 40 / 360, 440 / 480, 320 / 360)))
    assert (cat.found[0] + cat.found[2]) / 2 > 0.6
    assert cat.match > giraffe.match


def test_an_explanation_shows_where_each_drawn_part_matched(pairs):
    sketch = scenes.drawing(3, lambda points: points + (0.06, 0))
    parts = pairs.explain(pairs.search(sketch)[0].id, sketch).parts
    true_centres = np.array([(shape.min(axis=0) + shape.max(axis=0)) / 2 for shape in scenes.shapes(3)])
    assert len(parts) == 4
    for part in parts:
        assert np.abs(np.reshape(part.found, (2, 2)).mean(axis=0) - true_centres).max(axis=1).min() < 0.1


def test_without_the_model_labels_say_so_and_outline_names_what_it_ignores(gallery):
    alone = gallery.search(labelled(("cat", LEFT)))
    assert (list(alone), "the labels were not used" in alone.notes[0]) == ([], True)
    both = labelled(("cat", LEFT), strokes=scenes.drawing(1).strokes)
    assert seeds_of(gallery.search(both))[0] == 1
    assert gallery.search(both, method=Outline()).notes == ["outline does not use the sketch's labels"]


def test_every_term_can_be_pickled_and_scores_the_same(pairs):
    marks = [Stroke(points=[[99, 99]], tool=tool, width=90) for tool in ("paint", "empty")]
    sketch = labelled(("cat", LEFT), strokes=scenes.drawing(1, extra=marks).strokes)
    seen = set()
    with pairs.engine() as engine:
        query = engine.query(sketch, like=scenes.photo(1), text="shapes -cup", unlike=scenes.photo(2))
        clues = Clues(engine.search(query, rows := engine.rows_meeting(None)), Auto())
        columns = {each.name: engine.column(each) for each in clues.features.values()}
        for stage in Stage:
            scorer = Scorer(clues, TERMS, "regions", stage)
            assert (pickle.loads(pickle.dumps(scorer))(columns, rows) == scorer(columns, rows)).all()
            seen |= set(map(type, scorer.terms))
    assert seen == set(TERMS)


@pytest.fixture
def dabbed(library, tmp_path):
    """The same small shapes at the lower right, on a red or a blue patch. The other colour lies in the middle."""
    (folder := tmp_path / "photos").mkdir()
    for name, (under, middle) in {"red": ("#d02020", "#2040d0"), "blue": ("#2040d0", "#d02020")}.items():
        ground = Image.new("RGB", (480, 360), "white")
        ground.paste(middle, (120, 90, 270, 200))
        ground.paste(under, (280, 205, 480, 360))
        shapes = (
            np.asarray(scenes.photo(5, lambda points: points * 0.42 + 0.57).convert("L"))[..., None] > 200
        )
        Image.fromarray((np.asarray(ground) * np.where(shapes, 1, 0.4)).astype(np.uint8)).save(
            folder / f"{name}.png"
        )
    library.add(scenes.write_photos(folder, range(10, 30)), model=False)
    return library


def test_paint_is_scored_where_the_lines_matched(dabbed):
    dab = [Stroke(points=[[240, 180]], tool="paint", colour="#d02020", width=220)]
    hits = dabbed.search(scenes.drawing(5, extra=dab), method=Auto(anywhere=True))
    assert hits[0].path.stem == "red"


def test_the_colour_that_matters_leads(dabbed):
    dabs = [
        Stroke(points=[point], tool="paint", colour="#d02020", width=110)
        for point in ([380, 280], [195, 145])
    ]
    for point, name in ([380, 280], "red"), ([195, 145], "blue"):
        marked = [*dabs, Stroke(points=[point], tool="focus", width=130)]
        assert dabbed.search(Drawing(width=480, height=360, strokes=marked))[0].path.stem == name
