import numpy as np
import pytest
from ink.drawn import ROOF, WALLS, canvas, draw, encode, likeness, lines_of, photographed
from PIL import Image, ImageDraw, ImageOps

from benchmarks.sheet_photos import coloured_in, photograph
from sketchfind.ink.masks import grow
from sketchfind.ink.read import read_sketch
from sketchfind.ink.sheet import draw_sheet
from sketchfind.ink.sheet_layout import LAYOUTS

SKY, GRASS, PENCIL, BLUE_PEN = (110, 170, 235), (70, 160, 60), (80, 80, 80), (30, 50, 160)


def coloured(style, pen):
    flat = canvas()
    paint = ImageDraw.Draw(flat)
    paint.rectangle((0, 0, 800, 180), SKY)
    paint.rectangle((0, 450, 800, 600), GRASS)
    paint.polygon(ROOF, (220, 50, 40))
    paint.polygon(WALLS, (245, 215, 60))
    image = Image.fromarray(coloured_in(np.asarray(flat), style, 0)).resize((1600, 1200))
    return draw(image, pen, 5) if pen else image


@pytest.fixture
def on_sheet(tmp_path):
    canvas().save(blank := tmp_path / "blank.png")
    return lambda image, seed=0: read_sketch(photograph(blank, seed, colouring=np.asarray(image)))


@pytest.mark.parametrize(
    ("style", "pen"), [("felt", PENCIL), ("crayon", BLUE_PEN), ("strokes", PENCIL), ("strokes", BLUE_PEN)]
)
def test_lines_over_colour_stay_and_the_colour_is_paint(on_sheet, style, pen):
    sketch = on_sheet(coloured(style, pen), seed=2)
    assert grow(sketch.lines, 2)[lines_of()].mean() > 0.9
    assert (
        grow(lines_of(), 2)[sketch.lines].mean() > 0.85
    )  # ends of shading cling to a border between colours
    assert sketch.paint[10:50, 10:390, 3].all()
    assert np.argmax(sketch.paint[30, 30, :3]) == 2
    assert not sketch.paint[150:270, :80, 3].any()


def test_a_shadow_does_not_darken_the_paint(on_sheet):
    sky = (
        on_sheet(coloured("felt", PENCIL)).paint[10:50, 10:390, :3].astype(int)
    )  # this seed's shadow crosses it
    assert np.abs(sky - SKY).max() < 35


def test_shading_alone_has_no_lines(on_sheet):
    sky = canvas()
    ImageDraw.Draw(sky).rectangle((0, 0, 800, 250), SKY)
    sketch = on_sheet(coloured_in(np.asarray(sky), "strokes", 1))
    assert sketch.paint[10:150, 10:390, 3].all()
    assert not sketch.lines.any()


def test_a_drawing_in_a_coloured_pen_is_lines(on_sheet):
    sketch = on_sheet(draw(canvas(), BLUE_PEN, 7))
    assert likeness(sketch.lines, lines_of()) > 0.97
    assert sketch.paint is None


def test_plain_paper_may_be_mostly_coloured_in():
    page = ImageOps.expand(coloured("felt", PENCIL), 30, "white")
    sketch = read_sketch(photographed(ImageOps.expand(page, 70, (110, 70, 40))))
    assert likeness(sketch.lines, lines_of(), within=7) > 0.9
    assert sketch.paint[350, 60].tolist() == pytest.approx([*GRASS, 255], abs=35)


def test_a_scanners_pdf_is_read_as_the_sheet():
    layout = LAYOUTS[0]
    scan = draw_sheet(layout, 4).convert("RGB")
    left, top, width, height = (round(4 * millimetres) for millimetres in layout.frame)
    scan.paste(draw(canvas()).resize((width, height)), (left, top))
    assert likeness(read_sketch(encode(scan, "PDF", resolution=101.6)).lines, lines_of()) > 0.97
