import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from ink.drawn import likeness, lines_of
from pydantic import ValidationError

from sketchfind.errors import InputError
from sketchfind.ink.drawing import Drawing, Stroke
from sketchfind.ink.sketch import SIDE, Sketch, centre_lines
from sketchfind.ink.thinning import thin
from sketchfind.ink.tracing import to_drawing


def topology(ink):
    padded = np.pad(ink, 1).astype(np.uint8)
    return cv2.connectedComponents(padded)[0], cv2.connectedComponents(1 - padded, connectivity=4)[0]


def replay(*strokes):
    return Drawing(width=400, height=400, strokes=list(strokes)).to_sketch()


def test_a_bar_thins_to_its_middle_row():
    bar = np.zeros((21, 60), bool)
    bar[6:15, 5:55] = True
    assert set(np.nonzero(thin(bar)[:, 12:48])[0]) == {10}


@given(arrays(bool, (12, 12)))
def test_thinning_keeps_marks_and_holes_and_is_final(ink):
    lines = thin(ink)
    assert not (lines & ~ink).any()
    assert topology(lines) == topology(ink)
    assert (thin(lines) == lines).all()


def test_a_hairline_survives_shrinking_and_dust_does_not():
    ink = np.zeros((2000, 3000), bool)
    ink[1002, 300:2700] = ink[200:204, 200:204] = True
    assert set(np.nonzero(centre_lines(ink))[0]) == {200}


def test_a_blank_sketch_is_refused():
    with pytest.raises(InputError, match="blank"):
        Sketch(np.zeros((SIDE, SIDE), bool))


def test_the_eraser_removes_only_what_came_before_it():
    sketch = replay(
        Stroke(points=[[0, 100], [400, 100]]),
        Stroke(points=[[200, 0], [200, 400]], tool="eraser", width=40),
        Stroke(points=[[0, 300], [400, 300]]),
    )
    assert sketch.lines[95:105, 100].any()
    assert not sketch.lines[95:105, 200].any()
    assert sketch.lines[295:305, 200].any()


def test_each_brush_has_its_own_layer():
    sketch = replay(
        Stroke(points=[[50, 50]], tool="paint", width=40, colour="#ff8000"),
        Stroke(points=[[150, 150]], tool="empty", width=40),
        Stroke(points=[[250, 250]], tool="focus", width=40),
    )
    assert sketch.paint[50, 50].tolist() == [255, 128, 0, 255]
    assert sketch.empty[150, 150] and sketch.focus[250, 250]
    assert not (sketch.lines.any() or sketch.empty[250, 250] or sketch.paint[150, 150, 3])


@pytest.mark.parametrize("points", [[], [[1]], [[1, float("nan")]], [[1, 1e30]]])
def test_a_stroke_needs_sensible_points(points):
    with pytest.raises(ValidationError):
        Stroke(points=points)


@pytest.mark.parametrize("aspect", [0.5, 1, 4 / 3, 4])
def test_tracing_gives_few_strokes_that_replay_to_the_same_lines(aspect):
    ring = cv2.circle(np.zeros((SIDE, SIDE), np.uint8), (60, 60), 40, 1).view(bool)
    sketch = Sketch(lines_of() | ring, aspect)
    drawing = to_drawing(sketch)
    assert drawing.width / drawing.height == pytest.approx(aspect)
    assert sum(len(stroke.points) for stroke in drawing.strokes) < 80
    assert likeness(drawing.to_sketch().lines, sketch.lines, within=1) > 0.99


@pytest.mark.parametrize("aspect", [0.5, 1, 3])
def test_tracing_keeps_paint_and_brushed_areas(aspect):
    paint = np.zeros((SIDE, SIDE, 4), np.uint8)
    paint[:150], paint[300:, :200] = (10, 120, 250, 255), (0, 0, 0, 255)
    area = paint[::-1, :, 3] > 0
    again = to_drawing(Sketch(lines_of(), aspect, area, ~area, paint)).to_sketch()
    assert (again.paint == paint).all(axis=2).mean() > 0.96
    assert (again.empty == area).mean() > 0.96
    assert (again.focus != area).mean() > 0.96


@pytest.mark.parametrize(
    "stroke",
    [
        Stroke(points=[[0, 0], [400, 400]] * 11_000),
        Stroke(points=[[200, 200]] * 30_000, tool="paint", width=800),
    ],
    ids=["long", "broad"],
)
def test_strokes_that_would_take_seconds_to_trace_are_refused(stroke):
    with pytest.raises(InputError, match="widths of the canvas"):
        replay(stroke)
    assert replay(stroke.model_copy(update={"points": stroke.points[:2000]}))
