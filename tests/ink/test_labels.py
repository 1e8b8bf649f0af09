import json

import pytest
from ink.drawn import ROOF

from sketchfind.errors import InputError
from sketchfind.ink.read import read_editable, read_sketch
from sketchfind.ink.sketch import NamedBox


def stroke_json(**fields):
    return json.dumps({"width": 800, "height": 600} | fields).encode()


def test_labels_alone_are_a_sketch_in_shares_of_the_canvas():
    labels = [
        {"text": " red\n umbrella ", "box": [400, 300, 200, 150]},
        {"text": "جدة", "box": [600, -50, 900, 300]},
    ]
    assert read_sketch(stroke_json(labels=labels)).labels == (
        NamedBox("red umbrella", (0.25, 0.25, 0.5, 0.5)),
        NamedBox("جدة", (0.75, 0, 1, 0.5)),
    )


def test_labels_stay_editable_and_leave_the_lines_alone():
    labels = [{"text": "窓", "box": [200, 150, 400, 300]}]
    file = stroke_json(strokes=[{"points": ROOF}], labels=labels)
    assert read_editable(file)[0].model_dump(mode="json")["labels"] == labels
    sketch = read_sketch(file)
    assert read_editable(sketch)[0].to_sketch().labels == sketch.labels
    assert (sketch.ink == read_sketch(stroke_json(strokes=[{"points": ROOF}])).ink).all()


GOOD = {"text": "dog", "box": [0, 0, 9, 9]}


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ({"text": " \u200b\n"}, "label 2 has no words"),
        ({"text": "x" * 201}, "the text of label 2 must be words of at most 200 characters"),
        ({"box": [5, 5, 5, 90]}, "the box of label 2 has no width or no height"),
        ({"box": [800, 0, 900, 90]}, "the box of label 2 lies outside the canvas of 800 x 600"),
        ({"box": [1, 2, 3]}, "the box of label 2 must be four numbers"),
        ({"box": [1, 2, 3, float("nan")]}, "the box of label 2 must be four numbers"),
    ],
)
def test_a_faulty_label_is_named(label, message):
    with pytest.raises(InputError, match=message):
        read_sketch(stroke_json(labels=[GOOD, GOOD | label]))


def test_the_number_of_labels_is_limited():
    assert len(read_sketch(stroke_json(labels=[GOOD] * 32)).labels) == 32
    with pytest.raises(InputError, match="the labels must be a list of at most 32"):
        read_sketch(stroke_json(labels=[GOOD] * 33))
