"""Small parts of pictures: hits that match by one, and searching for one."""

import re

import pytest
import scenes
from PIL import Image
from playwright.sync_api import expect

from sketchfind.web.app import create_app


def test_a_dragged_box_becomes_the_example(user, visit):
    user.tile(name := user.names()[0]).click()
    frame = user["frame"].bounding_box()
    user["frame"].drag_to(
        user["frame"],
        source_position={"x": frame["width"] / 2, "y": frame["height"] / 2},
        target_position={"x": frame["width"] / 10, "y": frame["height"] / 10},
    )
    user["part"].press("ArrowRight")
    user["part"].press("Shift+ArrowDown")
    expect(user["viewer-title"]).to_have_text(name)
    user.press("Find this part")
    expect(user.chips).to_have_text([f"Like part of {name}"])
    (example,) = user.settled()["like"]
    assert example["box"] == pytest.approx([0.12, 0.1, 0.52, 0.52], abs=0.005)
    expect(user["heading"]).not_to_have_text("No results")
    user.address_holds("like=")
    assert visit(user.page.url).settled()["like"] == [example]


def test_a_finger_marks_a_part_only_on_request(visit, address):
    user = visit(address, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 760})
    names = user.names()

    def drag():
        user.touch("Start", {"x": 300, "y": 150})
        for step in 1, 2, 3:
            user.touch("Move", {"x": 300 - 40 * step, "y": 150 + 15 * step})
        user.touch("End")

    user.tiles.first.tap()
    drag()
    expect(user["viewer-title"]).to_have_text(names[1])
    user.press("Search for a part")
    drag()
    assert user["part"].bounding_box() == pytest.approx(
        {"x": 180, "y": 150, "width": 120, "height": 45}, abs=1
    )
    expect(user["viewer-title"]).to_have_text(names[1])


def test_a_hit_shows_its_part_and_the_viewer_zooms_in(serve, library, tmp_path):
    folder = scenes.write_photos(tmp_path / "pages", range(4))
    page = Image.new("RGB", (2400, 3200), (235, 230, 220))
    page.paste(scenes.photo(9, size=(280, 210)), (1500, 2200))
    page.save(folder / "page.png")
    library.add(folder, model=False, detail=True)
    user = serve(create_app(library))
    user.draw_scene(9)
    user.settled()
    expect(user.tile("page.png").locator("img")).to_have_attribute("src", re.compile(r"thumbnail\?box="))
    user.tile("page.png").click()
    expect(user["detail"]).to_be_visible()
    expect(user["part"]).to_be_in_viewport(ratio=1)
    zoomed = user["part"].bounding_box()
    user.press("Why this one?")
    expect(user["overlay"]).to_be_visible()
    assert user["overlay"].bounding_box() == pytest.approx(zoomed, abs=1)
    user.press("Whole picture")
    part, frame = user["part"].bounding_box(), user["frame"].bounding_box()
    assert part["width"] < zoomed["width"] / 2
    assert part["x"] < frame["x"] + frame["width"] * 1640 / 2400 < part["x"] + part["width"]
    assert part["y"] < frame["y"] + frame["height"] * 2305 / 3200 < part["y"] + part["height"]
