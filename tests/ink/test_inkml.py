import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchfind.errors import InputError
from sketchfind.ink.drawing import MAX_POINTS
from sketchfind.ink.read import read_editable, read_sketch

CORNER = "<trace>0 0, 40 0, 40 30</trace>"
SWAPPED = '<channel name="T"/><channel name="Y"/><channel name="X"/>'


def ink(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'.encode()


def points(body):
    return np.concatenate([stroke.points for stroke in read_editable(ink(body))[0].strokes])


@pytest.mark.parametrize(
    ("packed", "plain"),
    [
        ("""1125 18432,'23'43,"7"-8,3-5""", "1125 18432, 1148 18475, 1178 18510, 1211 18540"),
        ("0 0, '5 '1, * *, !3 2", "0 0, 5 1, 10 2, 3 4"),
        ("0 0 T, #A - 7 ?, * 1e1,", "0 0, 10 -7, 10 10"),
    ],
)
def test_trace_syntax(packed, plain):
    assert points(f"<trace>{packed}</trace>") == pytest.approx(points(f"<trace>{plain}</trace>"))


@pytest.mark.parametrize(
    "body",
    [
        f"<traceFormat>{SWAPPED}</traceFormat><trace>1 0 0, 2 0 40, 3 30 40</trace>",
        f"<context><traceFormat>{SWAPPED}</traceFormat></context><trace>1 0 0, 2 0 40, 3 30 40</trace>",
        f"""<definitions><traceFormat xml:id="f">{SWAPPED}</traceFormat>
        <context xml:id="a" traceFormatRef="#f"/><context xml:id="b" contextRef="#a"/></definitions>
        <traceGroup contextRef="#b">
        <traceGroup><trace>1 0 0, 2 0 40, 3 30 40</trace></traceGroup></traceGroup>""",
        f"<definitions><traceFormat>{SWAPPED}</traceFormat><trace>9 9 9</trace></definitions>{CORNER}",
        """<traceFormat><channel name="X" units="cm"/><channel name="Y" units="mm" orientation="-ve"/>
        </traceFormat><trace>0 30, 4 30, 4 0</trace>""",
        """<context><inkSource><traceFormat><channel name="X"/><channel name="Y"/></traceFormat>
        <channelProperties><channelProperty channel="X" name="resolution" value="20" units="1/cm"/>
        </channelProperties></inkSource></context><trace>0 0, 80 0, 80 30</trace>""",
        f'{CORNER}<trace type="penUp">0 0, 99 99</trace>',
        """<definitions><trace xml:id="t">0 0, 40 0, 40 30</trace></definitions>
        <traceGroup xml:id="g"><traceView traceDataRef="#t"/><traceView traceDataRef="#g"/></traceGroup>""",
    ],
)
def test_contexts_and_groups_lead_to_the_same_corner(body):
    assert points(body) == pytest.approx(points(CORNER))


def test_a_highlighter_is_paint_and_a_coloured_pen_a_line():
    sketch = read_sketch(
        ink("""<definitions><brush xml:id="red"><brushProperty name="color" value="#ff0000"/></brush>
        <brush xml:id="wide" brushRef="#red"><brushProperty name="rasterOp" value="maskPen"/></brush>
        </definitions><trace brushRef="#red">0 0, 90 0</trace><trace brushRef="#wide">0 90, 90 90</trace>""")
    )
    assert sketch.lines[:200].any() and not sketch.lines[200:].any()
    assert sketch.paint[381, 200].tolist() == [255, 0, 0, 255]


BAD_BODIES = {
    "blank": "",
    "lacks a number": "<trace>1 2, 3</trace>",
    "out of range": "<trace>1 2, 1e999 0</trace>",
    "no X channel": f"<traceFormat/>{CORNER}",
    "nested": f'<context xml:id="a" contextRef="#a"/>{CORNER}',
    "500,000 points": f"<trace>{'0 0,' * MAX_POINTS}0 0</trace>",
    "references": '<context xml:id="a">' + "<x/>" * 9000 + "</context>" + '<trace contextRef="#a"/>' * 9000,
}


@pytest.mark.parametrize("cause", BAD_BODIES)
def test_refusals(cause):
    with pytest.raises(InputError, match=cause):
        read_sketch(ink(BAD_BODIES[cause]))


def test_the_samples(data):
    for path in (data / "ink/inkml").iterdir():
        sketch, highlighter = read_sketch(path), "highlighter" in path.name
        assert (sketch.paint is not None) == highlighter
        assert (sketch.lines.sum() > 500) != highlighter
    assert len(read_editable(data / "ink/inkml/crohme_MfrDB_MfrDB0001.inkml")[0].strokes) == 4


values = st.sampled_from(
    ["0", "7", "-3.5", "'2", '"1', "!", "*", "?", "T", "#F", "1e308", "1e-320", "nan", ""]
)
traces = st.lists(st.lists(values, min_size=2, max_size=3).map(" ".join), max_size=4).map(",".join)


@settings(max_examples=200)
@given(st.lists(traces, max_size=2), values, values)
def test_any_inkml_is_read_or_refused(traces, resolution, width):
    context = f"""<context><inkSource><traceFormat><channel name="X"/><channel name="Y"/></traceFormat>
        <channelProperty channel="X" name="resolution" value="{resolution}"/></inkSource>
        <brush><brushProperty name="rasterOp" value="maskPen"/><brushProperty name="width" value="{width}"/>
        </brush></context>"""
    with contextlib.suppress(InputError):
        read_sketch(ink(context + "".join(f"<trace>{trace}</trace>" for trace in traces)))
