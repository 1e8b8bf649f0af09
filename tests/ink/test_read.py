import contextlib
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ink.drawn import HOUSE, canvas, draw, encode, likeness, lines_of
from PIL import Image

from sketchfind.errors import InputError
from sketchfind.ink import read
from sketchfind.ink.drawing import MAX_POINTS, Drawing
from sketchfind.ink.read import read_editable, read_sketch

STROKES = json.dumps({"width": 800, "height": 600, "strokes": [{"points": path} for path in HOUSE]})


def test_every_kind_of_source_is_read_by_its_content(tmp_path):
    image, path = draw(canvas()), tmp_path / "picture.svg"
    path.write_bytes(encode(image))
    mask = np.asarray(image)[..., 0] < 128
    pictures = [path, str(path), encode(image), image, np.asarray(image), mask, ~mask, mask * 1.0]
    texts = [STROKES.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
    for source in [*pictures, *texts, Drawing.model_validate_json(STROKES), read_sketch(image)]:
        assert likeness(read_sketch(source).lines, lines_of()) > 0.99


def test_read_drawing_keeps_strokes_and_traces_pictures():
    assert read_editable(STROKES.encode())[0] == Drawing.model_validate_json(STROKES)
    assert likeness(read_editable(draw(canvas()))[0].to_sketch().lines, lines_of()) > 0.99


BAD_FILES = {
    "No such file": None,
    "empty": b"",
    "not a picture, SVG, InkML or stroke JSON": b"hello",
    "cannot be decoded": encode(draw(canvas()))[:200],
    "blank": b'{"width": 1, "height": 1, "strokes": []}',
    "the points of stroke 1 are missing": b'{"width": 1, "height": 1, "strokes": [{}]}',
    "malformed stroke JSON": b'{"strokes":' + b"[" * 100_000,
    "neither strokes nor labels": b'{"width": 2480, "height": 3508}',
    "points": b'{"width":1,"height":1,"strokes":[{"points":[' + b"[0,0]," * MAX_POINTS + b"[0,0]]}]}",
    "malformed XML": b"<svg><g></svg>",
    "unknown encoding": b'<?xml version="1.0" encoding="none"?><svg/>',
    "neither SVG nor InkML": b"<html/>",
    "nested": b"<svg>" + b"<g>" * 5000,
    "100,000 elements": b"<ink>" + b"<a/>" * 100_000 + b"</ink>",
    "entities": b'<!DOCTYPE svg [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><svg>&b;</svg>',
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_failure_is_one_line_with_the_file_and_the_cause(tmp_path_factory, cause):
    path = tmp_path_factory.mktemp("bad") / "boat.png"
    if BAD_FILES[cause] is not None:
        path.write_bytes(BAD_FILES[cause])
    with pytest.raises(InputError, match=rf"\A.*boat\.png: .*{cause}.*\Z"):
        read_sketch(path)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_TEXT_BYTES"])
def test_an_oversized_file_is_refused(monkeypatch, limit):
    monkeypatch.setattr(read, limit, 2**20)
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read_sketch(STROKES.encode() + b" " * 2**20)


@pytest.mark.parametrize("size", [(0, 0), (9000, 8000)])
def test_an_empty_or_oversized_picture_is_refused(size):
    with pytest.raises(InputError, match="64 megapixels"):
        read_sketch(Image.new("1", size))


def test_an_outside_entity_is_refused(tmp_path):
    (tmp_path / "points").write_text("0 0, 9 9")
    ink = (
        f'<!DOCTYPE ink [<!ENTITY a SYSTEM "{(tmp_path / "points").as_uri()}">]><ink><trace>&a;</trace></ink>'
    )
    with pytest.raises(InputError, match="entities"):
        read_sketch(ink.encode())


numbers = st.floats(1e-3, 1e6) | st.floats() | st.integers()
strokes = st.fixed_dictionaries(
    {"points": st.lists(st.lists(st.floats(-2e9, 2e9), min_size=2, max_size=4), max_size=4)},
    optional={"tool": st.sampled_from(["pen", "eraser", "paint", "focus", 7]), "width": numbers},
)


@given(numbers, numbers, st.lists(strokes, max_size=3))
def test_any_stroke_json_is_read_or_refused(width, height, strokes):
    with contextlib.suppress(InputError):
        read_sketch(json.dumps({"width": width, "height": height, "strokes": strokes}).encode())
