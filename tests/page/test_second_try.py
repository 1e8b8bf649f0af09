"""What helps after a first miss: stacks, time, chips, examples, and taking the find away."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from page.visitor import SQUARE
from PIL import Image
from playwright.sync_api import expect
from servers import wait_until

from sketchfind.web.app import create_app

BURST = {f"burst{shot}.jpg" for shot in range(4)}


def test_a_burst_is_one_tile_that_opens_in_place(parent):
    user = parent
    user.draw_scene(40)
    closed = user.names()
    assert [name in BURST for name in closed[:4]] == [True, False, False, False]
    user.press("4 similar shots")
    expect(user.page.locator(".in-stack")).to_have_count(4)
    opened = user.names()
    assert set(opened[:4]) == BURST
    assert opened[4:8] == closed[1:5]
    user.tiles.nth(3).click()
    user.page.keyboard.press("ArrowRight")
    expect(user["viewer-title"]).to_have_text(closed[1])
    user.press("Close")
    user.tiles.nth(2).press("s")
    assert user.names()[:4] == closed[:4]
    expect(user.tiles.first).to_be_focused()


def test_months_and_the_timeline(parent):
    user = parent
    expect(user["months"].locator("h3").nth(1)).to_have_text("August 2019")
    assert user.names()[0] == "roof.jpg"
    user.tiles.nth(1).press("ArrowDown")  # into a month that has no second column
    expect(user.tile("IMG-20190812-WA0003.jpg").locator(".opener")).to_be_focused()

    bars = user["timeline-bars"].locator("i")
    expect(bars).to_have_count(10 + 12 + 7)  # 2020 has no picture
    bars.nth(1).drag_to(bars.nth(2))
    expect(user.chips).to_have_text(["Apr 2018 – May 2018"])
    assert user.names() == [f"{seed:03d}.jpg" for seed in range(8, 2, -1)]
    user["timeline-to"].press("ArrowLeft")
    expect(user["months"].locator("h3")).to_have_text(["April 2018"])

    user.draw_scene(4)
    user.sees_first("004.jpg")
    expect(user["count"]).to_have_text("among 3")
    expect(user["timeline"]).to_be_hidden()
    user.press("Timeline")
    expect(user.page.locator("#timeline .chosen")).to_have_count(1)
    user.press("Remove: April 2018")
    expect(user["count"]).to_have_text("among 36")


def test_the_viewer_shows_what_files_say_and_the_shots_around(parent):
    user = parent
    user.tile("roof.jpg").click()
    for fact in "Supper on the roof", "Rome", "Marie", "EOS R6", "★★★★☆":
        expect(user["facts"]).to_contain_text(fact)
    expect(user["facts"]).not_to_contain_text("a guess")
    user["neighbours"].get_by_role("button", name="WA0003").click()
    expect(user["facts"]).to_contain_text("August 12, 2019 a guess")
    user.page.keyboard.press("ArrowLeft")
    expect(user["viewer-title"]).to_have_text("029.jpg")
    user.page.wait_for_function("() => history.state.depth == 2")
    user.page.go_back()
    user.press("Marie")
    expect(user.chips).to_have_text(["Marie"])
    assert user.names() == ["roof.jpg"]


def test_words_become_chips_with_one_key_each(parent):
    user = parent
    user.expected_faults.append("status of 400")  # this library has no model for words
    user["words"].fill("Rome 2021")
    for count in 1, 2:
        expect(user["suggestions"].get_by_role("button").first).to_be_visible()
        user["words"].press("Tab")
        expect(user.chips).to_have_count(count)
    expect(user["words"]).to_have_value("")
    assert user.names() == ["roof.jpg"]
    for _ in range(2):
        user.chips.first.get_by_role("button").click()

    user["words"].fill("york")
    user["suggestions"].get_by_role("button", name="tag York", exact=True).click()
    assert user.names() == ["000.jpg"]
    user.filter("dog")
    user.press("Look for “dog” in the pictures")
    expect(user["words"]).to_have_value("dog")
    expect(user["filter"]).to_have_value("")


def test_examples_add_up_and_one_can_be_ruled_out(user):
    names = user.names()
    user.tile(names[0]).hover()
    expect(user.tile(names[0]).get_by_role("button", name="Not this")).to_be_hidden()
    user.press_on_tile(names[0], "More like this")
    user.press_on_tile(second := user.names()[1], "More like this")
    user.press_on_tile(wrong := user.names()[0], "Not this")
    expect(user.chips).to_have_text([f"Like {names[0]}", f"Like {second}", f"Not {wrong}"])
    assert wrong not in user.names()
    assert [len(user.settled()[role]) for role in ("like", "unlike")] == [2, 1]
    user.press(f"Remove: Not {wrong}")
    user.sees_first(wrong)


def test_several_are_downloaded_and_kept(serve, album):
    user = serve(create_app(album))
    user.filter("date:2018-03..2018-04")
    user.press_on_tile("005.jpg", "Select")
    user.tile("002.jpg").click(modifiers=["Shift"])
    user.tile("004.jpg").click()
    expect(user["selection-size"]).to_have_text("3 selected")
    with user.page.expect_download() as download:
        user.press("Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert sorted(Path(name).name for name in archive.namelist()) == ["002.jpg", "003.jpg", "005.jpg"]

    for name in "001.jpg", "003.jpg":
        user.tile(name).locator(".opener").press("Space")
    user.press("Keep")
    expect(user.page.locator(".kept:visible")).to_have_count(2)
    user = serve(create_app(album))
    user.press("Shortlist: 2")
    assert user.names() == ["003.jpg", "001.jpg"]
    user.tiles.first.press("Space")
    user.press("Select all")
    user.press("Remove from shortlist")
    expect(user.tiles).to_have_count(0)
    expect(user["show-shortlist"]).to_be_hidden()


def test_a_picture_is_copied_and_its_file_shown(visit, album_address, album, monkeypatch):
    shown = []
    monkeypatch.setattr("sketchfind.web.policy.has_screen", lambda: True)
    monkeypatch.setattr("sketchfind.web.desktop.reveal", shown.append)
    user = visit(album_address, permissions=["clipboard-read", "clipboard-write"])
    user.tile("roof.jpg").click()
    user.press("Copy the path")
    expect(user["viewer"].locator("#toast")).to_have_text("Copied the path.")
    path = album.search(filter="roof")[0].path
    assert user.page.evaluate("navigator.clipboard.readText()") == str(path)
    user.press("Show file")
    assert wait_until(lambda: shown) == [path]
    user.press("Copy")
    expect(user["toast"]).to_have_text("Copied the picture.")
    png = user.page.evaluate("""async () => {
        const [item] = await navigator.clipboard.read();
        return new Uint8Array(await (await item.getType("image/png")).arrayBuffer()).join();
    }""")
    copied = Image.open(io.BytesIO(bytes(map(int, png.split(","))))).convert("RGB")
    assert np.abs(np.asarray(copied, int) - np.asarray(Image.open(path))).mean() < 3


def test_the_results_take_the_width_when_nobody_draws(user):
    def share():
        return user["results"].bounding_box()["width"] / user.page.viewport_size["width"]

    assert share() < 0.6
    user.filter("shape:landscape")
    assert share() == pytest.approx(1, abs=0.02)
    user.stroke(SQUARE)
    user.filter("kind:photo")
    assert share() < 0.6
    user.press("Hide the canvas")
    assert share() > 0.9
    assert len(user.strokes()) == 1


def test_a_phone_shows_rows_of_results_under_the_canvas(visit, address):
    user = visit(address, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 760})
    user.stroke(SQUARE, "touch")
    user.settled()
    expect(user.tiles.nth(5)).to_be_in_viewport(ratio=0.9)
    assert user.page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 390]
    user.press("Files and Advanced")
    expect(user["save"]).to_be_visible()
    user.press("Select pictures")
    user.tiles.first.tap()
    expect(user["selection-size"]).to_have_text("1 selected")


def test_results_come_while_the_pen_is_down(user):
    first, *rest = user.on_screen(SQUARE)
    user.point("Pressed", first)
    for point in rest:
        user.point("Moved", point)
    expect(user["heading"]).not_to_have_text("Your pictures")
    while len(user.strokes()[0]["points"]) < len(SQUARE):  # the one that a resting pen starts
        user.page.wait_for_timeout(20)
    sent = len(user.searches)
    user.point("Released", rest[-1])
    user.address_holds("sketch=")
    user.settled()
    assert len(user.searches) == sent
