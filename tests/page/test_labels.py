import json

import pytest
from page.visitor import SQUARE
from playwright.sync_api import expect

WINDOW = [(0.3, 0.3), (0.35, 0.3), (0.35, 0.35), (0.3, 0.35), (0.3, 0.3)]
ROOF = [(0.2, 0.19), (0.35, 0.1), (0.5, 0.19)]
HORIZON = [(0.02, 0.5), (0.98, 0.5)]


def labels(user):
    return {each["text"]: each["box"] for each in user.settled().get("sketch", {}).get("labels", [])}


def near(*box):
    return pytest.approx(list(box), abs=4)


def name(user, text):
    expect(user["label-text"]).to_be_focused()
    user.page.keyboard.insert_text(text)
    user.page.keyboard.press("Enter")


def add_label(user, text, places=((0.6, 0.6), (0.9, 0.9)), device="mouse"):
    user.choose("Label")
    user.stroke(places, device)
    name(user, text)


@pytest.mark.parametrize("device", ["mouse", "touch"])
def test_a_label_is_drawn_moved_resized_reworded_and_removed(visit, address, device):
    user = visit(address, has_touch=device == "touch")
    add_label(user, " red  umbrella", [(0.5, 0.5), (0.25, 0.25)], device)
    assert labels(user) == {"red umbrella": near(200, 150, 400, 300)}
    user.stroke([(0.4, 0.4), (0.5, 0.5)], device)
    assert labels(user) == {"red umbrella": near(280, 210, 480, 360)}
    user.stroke([(0.6, 0.6), (0.8, 0.7)], device)
    assert labels(user) == {"red umbrella": near(280, 210, 640, 420)}
    user.stroke([(0.55, 0.55)], device)
    name(user, "<b>مظلة</b>")
    expect(user.page.locator("#labels bdi")).to_have_text("<b>مظلة</b>")
    user.press("Remove the label")
    assert not labels(user)
    for expected in "<b>مظلة</b>", "red umbrella":
        user.press("Undo")
        assert list(labels(user)) == [expected]


def test_a_tap_names_the_whole_thing_but_not_the_ground_or_what_was_erased(visit, address):
    user = visit(address, has_touch=True)
    tail = [(0.5, 0.35), (0.7, 0.35)]
    for path in SQUARE, WINDOW, ROOF, HORIZON, tail:
        user.stroke(path)
    user.choose("Eraser")
    user.stroke([(0.53, 0.35), (0.72, 0.35)])
    add_label(user, "house", [(0.32, 0.32)], "touch")
    assert labels(user) == {"house": near(148, 48, 414, 312)}


def test_labels_by_keyboard_alone(user):
    keys = user.page.keyboard
    keys.press("t")
    keys.press("Enter")
    keys.type("pet m")  # the keys of four tools
    keys.press("ArrowLeft")
    keys.press("Enter")
    keys.press("ArrowRight")
    keys.press("Shift+ArrowDown")
    assert labels(user) == {"pet m": near(320, 210, 500, 400)}
    keys.press("Enter")
    keys.type("never mind")
    keys.press("Escape")
    assert list(labels(user)) == ["pet m"]
    keys.press("Escape")
    keys.press("Enter")
    name(user, "dog")
    keys.press("Delete")
    assert list(labels(user)) == ["pet m"]


def test_an_input_method_keeps_its_enter_and_blank_labels_go(user):
    user.choose("Label")
    user.stroke([(0.1, 0.1), (0.3, 0.3)])
    name(user, " ")
    expect(user["undo"]).to_be_disabled()
    user.stroke([(0.1, 0.1), (0.3, 0.3)])
    session = user.page.context.new_cdp_session(user.page)
    session.send("Input.imeSetComposition", {"text": "まど", "selectionStart": 2, "selectionEnd": 2})
    user["label-text"].dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(user["label-text"]).to_be_focused()
    session.send("Input.insertText", {"text": "窓"})
    user.stroke([(0.8, 0.8)])  # only closes the field
    expect(user["label-text"]).to_be_hidden()
    assert list(labels(user)) == ["窓"]


def test_labels_go_wherever_strokes_do(user, tmp_path):
    user.stroke(SQUARE)
    add_label(user, "dog")
    user.choose("Move")
    user["pad"].press("ArrowLeft")
    drawn = labels(user)
    assert drawn == {"dog": near(470, 360, 710, 540)}
    user.choose("Portrait")
    assert labels(user)["dog"][2] <= 600
    user.choose("Landscape")
    assert labels(user) == {"dog": near(*drawn["dog"])}
    user.filter("-unicorn")  # the address is written a moment after a change, and this shows when
    user.address_holds("unicorn")
    user.page.reload()
    assert labels(user) == {"dog": near(*drawn["dog"])}
    with user.page.expect_download() as download:
        user.press("Save")
    download.value.save_as(path := tmp_path / "sketch.json")
    assert json.loads(path.read_text()).keys() == {"width", "height", "strokes", "labels"}
    user.press("Clear")
    assert not labels(user)
    user.pick("Open", path)
    expect(user.page.get_by_role("group", name="Label: dog")).to_be_visible()
    user.choose("Move")
    user.stroke([(0.1, 0.5), (0.95, 0.5)])
    assert labels(user)["dog"][0] < 800  # the server refuses a label that has left the canvas
    user.press("Undo")
    user.choose("Eraser")
    user.stroke([(0.7, 0.8), (0.75, 0.8)])
    assert labels(user)
    user.stroke([(0.6, 0.58), (0.9, 0.58)])
    assert not labels(user)


def test_why_shows_where_each_label_was_found(user):
    user.stroke(SQUARE)
    add_label(user, "dog")
    user.settled()
    parts = [
        {"text": "dog", "drawn": [0.6, 0.6, 0.9, 0.9], "found": [0.25, 0.5, 0.5, 1], "match": 0.9},
        {"text": "", "drawn": [0.2, 0.2, 0.5, 0.5], "found": [0.2, 0.2, 0.5, 0.5], "match": 0.1},
    ]
    user.page.route(
        "**/explanation", lambda route: route.fulfill(json=route.fetch().json() | {"parts": parts})
    )
    user.page.emulate_media(reduced_motion="reduce")
    user.tiles.first.click()
    user.press("Why this one?")
    expect(user["why-parts"].locator("li")).to_have_text(
        ["dogGood match, further left", "Weak match, where you put it"]
    )
    frame, box = user["frame"].bounding_box(), user.page.locator("#why-boxes .named").bounding_box()
    assert (box["x"] - frame["x"], box["height"]) == pytest.approx(
        (frame["width"] / 4, frame["height"] / 2), abs=2
    )
