import numpy as np
import pytest
from ink.drawn import GROUND

from sketchfind.ink.drawing import Drawing, Stroke


def arc(start, end, radius=150):
    angles = np.radians(np.linspace(start, end, 40))
    return (np.c_[np.cos(angles), np.sin(angles)] * radius + (400, 300)).tolist()


def marks_the_middle(*paths, then=()):
    marks = [Stroke(points=path, tool="focus", width=30) for path in paths]
    drawing = Drawing(width=800, height=600, strokes=[Stroke(points=GROUND), *marks, *then])
    focus = drawing.to_sketch().focus
    assert not focus[:50].any()
    return focus[200, 200]


SIDES = [
    [[250, 150], [550, 150]],
    [[550, 450], [550, 160]],
    [[540, 450], [250, 450]],
    [[250, 450], [250, 160]],
]


@pytest.mark.parametrize(
    "paths", [[arc(0, 360)], [arc(20, 310)], [arc(0, 730)], [arc(0, 180), arc(360, 185)], SIDES]
)
def test_a_nearly_closed_ring_marks_its_inside(paths):
    assert marks_the_middle(*paths)


@pytest.mark.parametrize("paths", [[arc(-20, 200)], [arc(0, 120), arc(180, 300)], SIDES[:3]])
def test_an_open_curve_marks_only_itself(paths):
    assert not marks_the_middle(*paths)


def test_the_inside_of_a_ring_can_be_erased():
    assert not marks_the_middle(arc(0, 360), then=[Stroke(points=[[400, 300]], tool="eraser", width=50)])
