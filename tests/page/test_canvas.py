import io
import json

import numpy as np
import pytest
from page.visitor import SQUARE
from PIL import Image
from playwright.sync_api import expect

from sketchfind.ink.drawing import Drawing

LINE = [(0.6, 0.8), (0.7, 0.8), (0.8, 0.8), (0.9, 0.8)]


def extent(strokes):
    points = np.array([point[:2] for stroke in strokes for point in stroke["points"]])
    return np.r_[points.min(axis=0), points.max(axis=0)]


@pytest.mark.parametrize(("device", "seed"), [("mouse", 7), ("pen", 23), ("touch", 41)])
def test_a_drawing_finds_its_photo(visit, address, device, seed):
    user = visit(address, has_touch=device == "touch")
    user.draw_scene(seed, device)
    user.sees_first(f"{seed:03d}.jpg")
    request = user.settled()
    assert (request["sketch"]["width"], request["sketch"]["height"], request["fold"]) == (800, 600, True)
    assert len(user.strokes()) == 4
    if device == "pen":
        assert [point[2] for point in user.strokes()[0]["points"][:3]] == [0.2, 0.3, 0.4]


def test_a_palm_draws_nothing_and_a_cancelled_stroke_stays(visit, address):
    user = visit(address, has_touch=True, device_scale_factor=2)
    assert user.page.locator("canvas.pen").evaluate("(each) => each.width / each.clientWidth") == (
        pytest.approx(2, abs=0.01)
    )
    user.stroke(LINE, "touch", radius=60)
    user.stroke(LINE[:1], "touch", ending="Cancel")
    expect(user["undo"]).to_be_disabled()
    user.stroke(SQUARE, "touch", ending="Cancel")
    assert len(user.strokes()) == 1

    hand = user.on_screen(LINE)
    user.touch("Start", hand[0])  # it lands before the pen, and as small as a finger
    user.touch("Move", hand[3])
    user.stroke(np.add(SQUARE, 0.1), "pen")
    user.touch("End")
    assert [len(stroke["points"]) for stroke in user.strokes()] == [5, 5]
    assert user.pixel("pen", (0.75, 0.8))[3] == 0


def test_undo_redo_clear_and_reload(user):
    user.stroke(SQUARE)
    user.stroke(LINE)
    both = user.strokes()
    user.tiles.first.press("Delete")
    user.press("Undo")
    assert user.strokes() == both[:1]
    assert user.pixel("pen", (0.75, 0.8))[3] == 0
    user.page.keyboard.press("Control+Shift+Z")
    assert user.strokes() == both
    user.press("Clear")
    assert "sketch" not in user.settled()
    user.address_holds("^(?!.*sketch=)")
    user.page.keyboard.press("Control+z")
    user.address_holds("sketch=")
    user.page.reload()
    assert user.strokes() == both
    assert user.pixel("pen", (0.75, 0.8))[3] > 0


def test_a_blank_drawing_is_never_sent(user):
    user.stroke(LINE[:1])
    user.choose("Nothing")
    user.stroke(SQUARE)
    assert not any("sketch" in request for request in [user.settled(), *user.searches])
    user.choose("Pen")
    user.stroke(LINE)
    assert user.strokes()
    user.choose("Eraser")
    user.stroke(LINE)
    assert not user.strokes()


def test_the_shortest_lines_are_either_held_back_or_searched(user):
    for length in 0.006, 0.012, 0.016, 0.02, 0.03:
        user.stroke([(0.5, 0.5), (0.5 + length, 0.5)])
        sent = user.strokes()
        expect(user["nothing"]).to_be_hidden()
        user.press("Undo")
    assert sent


def test_the_far_end_of_a_pen_erases(user):
    user.stroke(SQUARE)
    user.stroke(LINE)
    # CDP has no eraser button, so the event of a real pen is changed on its way to the canvas.
    user.page.evaluate("""addEventListener("pointerdown", (event) =>
        Object.defineProperties(event, {button: {value: 5}, buttons: {value: 32}}), true)""")
    user.stroke(LINE, "pen")
    assert user.strokes()[-1]["tool"] == "eraser"
    assert user.pixel("pen", (0.75, 0.8))[3] == 0


def test_brushes_and_colour(user):
    user.stroke(SQUARE)
    for name in "Nothing", "Matters", "Colour":
        user.choose(name)
        user.stroke(LINE if name == "Nothing" else SQUARE)
    user.choose("Red")
    user.stroke(LINE)
    user["colour"].fill("#123456")
    user.stroke(SQUARE)
    strokes = user.strokes()
    assert [stroke["tool"] for stroke in strokes] == ["pen", "empty", "focus", "paint", "paint", "paint"]
    assert [stroke["colour"] for stroke in strokes[-2:]] == ["#d2352c", "#123456"]
    assert user.pixel("paint", (0.35, 0.2)) == [0x12, 0x34, 0x56, 255]
    assert user.pixel("pen", (0.35, 0.2))[3] > 0


def test_move_scale_and_shape(visit, address):
    user = visit(address, has_touch=True)
    user.stroke(SQUARE)
    user.choose("Move")
    user.stroke([(0.3, 0.3), (0.45, 0.45)])
    assert extent(user.strokes()) == pytest.approx([280, 210, 520, 390], abs=2)
    user.stroke([(0.65, 0.65), (0.8, 0.8)])
    assert extent(user.strokes()) == pytest.approx([160, 120, 640, 480], abs=3)
    for kind, reach in ("Start", 0.2), ("Move", 0.1):
        fingers = user.on_screen([(0.5 - reach, 0.5), (0.5 + reach, 0.5)])
        user.touch(kind, *(finger | {"id": number} for number, finger in enumerate(fingers)))
    user.touch("End")
    assert extent(user.strokes()) == pytest.approx([280, 210, 520, 390], abs=3)
    user["pad"].press("ArrowRight")
    assert extent(user.strokes()) == pytest.approx([290, 210, 530, 390], abs=3)

    user.choose("Portrait")
    left, top, right, bottom = extent(user.strokes())
    assert (right - left, bottom - top) == pytest.approx((240, 180), abs=4)
    box = user["pad"].bounding_box()
    assert box["width"] / box["height"] == pytest.approx(3 / 4, abs=0.01)
    assert user.settled()["sketch"]["height"] == 800
    assert "shape=portrait" in user["sheet"].get_attribute("href")


def test_save_and_open(user, tmp_path):
    user.draw_scene(5)
    drawn = user.settled()["sketch"]
    with user.page.expect_download() as download:
        user.press("Save")
    download.value.save_as(path := tmp_path / "sketch.json")
    assert json.loads(path.read_text()) == drawn
    user.press("Clear")
    user.pick("Open", path)
    expect(user["toast"]).to_contain_text("Opened sketch.json")
    assert user.settled()["sketch"] == drawn
    user.sees_first("005.jpg")


def test_erased_strokes_do_not_count_in_scaling(user):
    middle = np.add(SQUARE, 0.15)
    user.stroke(middle)
    user.stroke(LINE)
    user.choose("Eraser")
    user.stroke(LINE)
    user.choose("Move")
    user.stroke([(0.65, 0.65), (0.8, 0.8)])
    assert extent(user.strokes()[:1]) == pytest.approx([160, 120, 640, 480], abs=8)


def test_other_shapes_and_back_change_nothing(user):
    user.stroke([(0.02, 0.3), (0.5, 0.1), (0.9, 0.6)])
    user.choose("Colour")
    user.stroke([(0.01, 0.01), (1.05, 0.01)])
    before = extent(user.strokes())
    user.choose("Portrait")
    assert extent(user.strokes()[:1])[2] <= 600
    user.choose("Pen")
    user.stroke([(0.4, 0.3), (0.6, 0.3)])
    user.choose("Square")
    user.choose("Landscape")
    assert extent(user.strokes()) == pytest.approx(before, abs=0.1)


@pytest.mark.parametrize("pieces", [[SQUARE], [SQUARE[:3], SQUARE[2:]], [SQUARE[:3]]])
def test_a_ring_shows_filled_just_when_the_search_fills_it(user, pieces):
    user.stroke(LINE)
    user.choose("Matters")
    for piece in pieces:
        user.stroke(piece)
    searched = Drawing.model_validate(user.settled()["sketch"]).to_sketch().focus[140, 140]
    assert (user.pixel("focus", (0.35, 0.35))[3] > 0) == searched == (pieces[-1][-1] == SQUARE[0])


def test_a_phone_shows_every_colour_and_white_paint_shows(visit, address):
    user = visit(address, has_touch=True, is_mobile=True, viewport={"width": 360, "height": 740})
    user.choose("Colour")
    for swatch in user["palette"].locator("input").all():
        expect(swatch).to_be_in_viewport(ratio=1)
    user.choose("White")
    user.stroke(LINE, "touch")
    shown = (
        Image.open(io.BytesIO(user["pad"].screenshot()))
        .convert("L")
        .resize((20, 20), Image.Resampling.NEAREST)
    )
    assert shown.getpixel((15, 16)) > shown.getpixel((15, 8)) + 15
