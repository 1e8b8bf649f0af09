import contextlib
import csv

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ink.drawn import GROUND, ROOF, WALLS, canvas, draw, encode, likeness, lines_of, photographed
from PIL import Image, ImageDraw, ImageOps

from sketchfind.errors import InputError
from sketchfind.ink import raster
from sketchfind.ink.read import read_sketch
from sketchfind.ink.sketch import centre_lines

CLEAR = (0, 0, 0, 0)
PENCIL = (90, 90, 90)


def ruled(colour=(140, 165, 215), *, squared=False):
    page = canvas((250, 248, 240), zoom=2)
    draw(page, colour, 2, [[(0, y), (800, y)] for y in range(20, 600, 24)])
    if squared:
        return draw(page, colour, 2, [[(x, 0), (x, 600)] for x in range(20, 800, 24)])
    return draw(page, (220, 90, 90), 2, [[(70, 0), (70, 600)]])


def painted(image):
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 800, 200), (135, 206, 235))
    pen.rectangle((0, 400, 800, 600), (0, 128, 0))
    pen.polygon(ROOF, "red")
    pen.ellipse((640, 40, 770, 170), "yellow")
    return image


LINE_DRAWINGS = {
    "plain": lambda: encode(draw(canvas())),
    "hairline": lambda: encode(draw(canvas(zoom=4), width=1).convert("L")),
    "thick pen": lambda: encode(draw(canvas(), width=40)),
    "thick blue pen": lambda: encode(draw(canvas(), "blue", 24)),
    "pale pen": lambda: encode(draw(canvas(), (215, 215, 215))),
    "several pens": lambda: encode(draw(draw(draw(canvas()), "yellow", 4, [ROOF]), "red", 4, [GROUND])),
    "tinted canvas": lambda: encode(draw(canvas((250, 230, 120)), "blue")),
    "black on clear": lambda: encode(draw(canvas(CLEAR, "RGBA"))),
    "white on clear": lambda: encode(draw(canvas(CLEAR, "RGBA"), "white")),
    "white on clear, WebP": lambda: encode(draw(canvas(CLEAR, "RGBA"), "white"), "WEBP", lossless=True),
    "white on black": lambda: encode(draw(canvas("black"), "white")),
    "poor JPEG": lambda: encode(draw(canvas()), "JPEG", quality=30),
    "16 bits": lambda: encode(Image.fromarray(np.asarray(draw(canvas(mode="L"))) * np.uint16(257))),
    "pencil in shadow": lambda: photographed(draw(canvas(), (150, 150, 150), 3)),
    "biro on yellow paper": lambda: photographed(draw(canvas((245, 235, 150)), "blue", 3)),
    "chalk": lambda: photographed(draw(canvas((40, 60, 50)), "white")),
    "ruled": lambda: photographed(draw(ruled(), PENCIL)),
    "ruled in grey": lambda: photographed(draw(ruled((130, 130, 130)), PENCIL)),
    "squared": lambda: photographed(draw(ruled(squared=True), PENCIL)),
}


@pytest.mark.parametrize("name", LINE_DRAWINGS)
def test_a_line_drawing_gives_its_centre_lines_and_no_paint(name):
    sketch = read_sketch(LINE_DRAWINGS[name]())
    assert likeness(sketch.lines, lines_of(), within=6 if "thick" in name else 2) > 0.95
    assert sketch.aspect == pytest.approx(4 / 3)
    assert sketch.paint is None


def test_tilted_ruling_is_removed():
    def tilt(page):
        return page.rotate(5, Image.Resampling.BILINEAR).crop((80, 80, 1520, 1120))

    expected = read_sketch(tilt(draw(canvas(zoom=2), paths=[WALLS, ROOF])))
    sketch = read_sketch(photographed(tilt(draw(ruled(), PENCIL, paths=[WALLS, ROOF]))))
    assert likeness(sketch.lines, expected.lines) > 0.95


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_a_digital_grid_is_kept(kind):
    grid = [[(0, at), (800, at)] for at in range(30, 600, 60)] + [[(100, 0), (100, 600)]]
    sketch = read_sketch(encode(draw(canvas(), "navy", 3, grid), kind))
    assert likeness(sketch.lines, lines_of(grid)) > 0.98


def test_the_desk_is_cropped_away():
    sketch = read_sketch(photographed(ImageOps.expand(draw(canvas(), PENCIL), 70, (110, 70, 40))))
    assert likeness(sketch.lines, lines_of(), within=9) > 0.95
    assert sketch.paint is None


@pytest.mark.parametrize("capture", [encode, photographed])
def test_a_solid_shape_gives_its_outline(capture):
    image = draw(canvas())
    ImageDraw.Draw(image).polygon(ROOF, "black")
    sketch = read_sketch(capture(image))
    assert likeness(sketch.lines, lines_of(), within=4) > 0.93
    assert sketch.paint is None


@pytest.mark.parametrize("blank", [canvas(), canvas(CLEAR, "RGBA")])
def test_broad_colour_is_paint_and_not_lines(blank):
    sketch = read_sketch(encode(painted(blank.copy())))
    assert not sketch.lines.any()
    assert sketch.paint[20, 20].tolist() == [135, 206, 235, 255]
    assert sketch.paint[160, 200].tolist() == [255, 0, 0, 255]
    assert sketch.paint[220, 20, 3] == 0


def test_a_painting_that_leaves_nothing_blank_is_all_paint():
    assert read_sketch(painted(canvas((135, 206, 235)))).paint[..., 3].all()


def test_a_painting_with_soft_colours_is_not_taken_for_paper():
    colours = np.array([[[60, 120, 250], [250, 220, 90]], [[20, 140, 30], [200, 40, 30]]], np.uint8)
    assert (
        read_sketch(cv2.resize(colours, (400, 300), interpolation=cv2.INTER_CUBIC)).paint[..., 3].mean() > 0.9
    )


def test_lines_over_paint_are_kept():
    sketch = read_sketch(draw(painted(canvas())))
    assert likeness(sketch.lines, lines_of(), within=4) > 0.93
    assert sketch.paint[373, 50].tolist() == [0, 128, 0, 255]  # beneath the ground line


def test_colour_on_paper_is_paint():
    image = canvas()
    ImageDraw.Draw(image).polygon(ROOF, (220, 60, 50))
    sketch = read_sketch(photographed(draw(image)))
    assert sketch.paint[150, 200].tolist() == pytest.approx([220, 60, 50, 255], abs=30)
    assert likeness(sketch.lines, lines_of(), within=4) > 0.9


@pytest.mark.parametrize("capture", [encode, photographed])
def test_blank_paper_is_refused(capture):
    with pytest.raises(InputError, match="blank"):
        read_sketch(capture(canvas()))


def test_a_digital_drawing_is_not_searched_for_markers(monkeypatch):
    monkeypatch.delattr(raster, "find_sheet")
    read_sketch(draw(canvas()))


@given(st.sampled_from([1, 2, 5, 40, 1500]), st.sampled_from([1, 3, 60]), st.booleans(), st.integers(1, 256))
def test_any_picture_is_read_or_refused(height, width, turned, levels):
    noise = np.random.default_rng(levels).integers(0, levels, (height, width, 3), np.uint8)
    with contextlib.suppress(InputError):
        read_sketch(~noise.swapaxes(0, 1) if turned else noise)


def test_clean_sketches_are_only_thresholded_and_thinned(data):
    with (data / "known-item/tune.csv").open() as table:
        paths = [data / "known-item" / row["sketch"] for row in csv.DictReader(table)][::10]
    same = [
        (read_sketch(path).lines == centre_lines(np.asarray(Image.open(path).convert("L")) < 128)).all()
        for path in paths
    ]
    assert np.mean(same) > 0.97


@pytest.mark.parametrize(
    ("name", "inked", "blank"),
    [
        ("noteshrink_graph-paper-pencil-only.jpg", np.s_[30:140, 50:200], np.s_[150:]),
        ("animdraw_drawings_garlic.png", np.s_[70:320, 70:340], np.s_[330:390]),
        ("animdraw_char2_texture.png", np.s_[:, 100:300], np.s_[180:, :90]),
        ("polyvec_elephant.png", np.s_[:], np.s_[:60, :40]),
    ],
)
def test_real_paper_gives_the_drawing_alone(data, name, inked, blank):
    sketch = read_sketch(data / "ink/paper" / name)
    assert sketch.lines[inked].sum() > 500
    assert not sketch.lines[blank].any()
    assert sketch.paint is None
