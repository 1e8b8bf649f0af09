"""Files made to be costly are refused, or read, in memory that is in proportion to their size."""

import contextlib
import tracemalloc

import pytest
from pydantic import ValidationError

from sketchfind.errors import InputError
from sketchfind.ink.drawing import Drawing
from sketchfind.ink.read import read_editable, read_sketch

MIB = 2**20
COSTLY = {
    "numbers for points": b'{"width":8,"height":6,"strokes":[{"points":[' + b"0," * (MIB // 2) + b"0]}]}",
    "a trace with no commas": b"<ink><trace>" + b"1 " * (MIB // 2) + b"</trace></ink>",
    "many channels": b"<ink><trace>" + (b"1 " * 400 + b",") * 1300 + b"</trace></ink>",
    "a default attribute": b'<!DOCTYPE ink [<!ATTLIST g a CDATA "%s">]><ink>%s</ink>'
    % (b"x" * MIB, b"<g/>" * 99),
    "a long namespace": b'<ink xmlns="%s">%s</ink>'
    % (b"x" * MIB, b"".join(b"<g%d/>" % n for n in range(99))),
}


@pytest.mark.parametrize("kind", COSTLY)
def test_a_mebibyte_takes_a_few(kind):
    tracemalloc.start()
    try:
        with contextlib.suppress(InputError):
            read_sketch(COSTLY[kind])
        assert tracemalloc.get_traced_memory()[1] < 15 * MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "fields",
    [{"strokes": [{"points": [0] * 999}] * 9}, {"strokes": [{"points": [["x"] * 4]}]}, {"labels": [0] * 30}],
)
def test_validation_stops_at_the_first_fault(fields):
    with pytest.raises(ValidationError) as refusal:
        Drawing.model_validate({"width": 8, "height": 6} | fields)
    assert refusal.value.error_count() == 1


@pytest.mark.parametrize(
    ("start", "item", "message"),
    [(b'{"strokes":[', b"[],", "more values than a drawing"), (b"<ink ", b'a="" ', "600,000 attributes")],
)
def test_too_many_values_are_refused_before_parsing(start, item, message):
    with pytest.raises(InputError, match=message):
        read_sketch(start + item * 1_500_000)


@pytest.mark.parametrize(
    "file",
    [
        b"<ink/>",
        b'<ink><trace type="penUp">0 0, 9 9</trace></ink>',
        b'{"width": 8, "height": 6, "strokes": []}',
        b'{"width": 8, "height": 6, "strokes": [{"points": [[4, 3]]}, {"points": [[4, 3]], "tool": "eraser"}]}',
    ],
)
def test_a_blank_file_is_not_offered_for_editing(file):
    with pytest.raises(InputError, match="blank"):
        read_editable(file)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (b'{"strokes":[]}', "the width of the canvas is missing"),
        (
            b'{"width":8,"height":6,"strokes":[{"points":[[0,0],[1]]}]}',
            "point 2 of stroke 1 must be two to four",
        ),
        (
            b'{"width":8,"height":6,"strokes":[{"points":[[0,0]],"tool":"x"}]}',
            "the tool of stroke 1 must be pen",
        ),
    ],
)
def test_faults_are_told_in_plain_words(file, message):
    with pytest.raises(InputError, match=message):
        read_sketch(file)
