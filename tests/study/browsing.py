"""What a participant does in the browser."""

import scenes
from playwright.sync_api import expect

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True},
    "sideways": {"viewport": {"width": 640, "height": 320}, "is_mobile": True, "has_touch": True},
}
PATIENCE = 60_000
HAS_INK = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"

expect.set_options(timeout=PATIENCE)


def press(page, name):
    page.get_by_role("button", name=name).click()


def join(page):
    page.get_by_label("Nickname").fill("<b>simulated</b>")
    page.get_by_label("I agree").check()
    press(page, "Start")


def read_plates(page, readings):
    for number, reading in enumerate(readings, 1):
        expect(page.locator("h1")).to_have_text(f"Colour check {number} of 6")
        page.keyboard.type(f"{reading}\n") if reading else press(page, "I see no number")


def await_trial(page, number):
    expect(page.locator("#count")).to_contain_text(f"{number} of")
    expect(page.locator(".tile").first).to_be_enabled()


def assert_in_view(page, boxes):
    size = page.viewport_size
    for box in boxes:
        assert (
            0 <= box["x"] <= size["width"] - box["width"] and 0 <= box["y"] <= size["height"] - box["height"]
        )


def trace(page, seed):
    box = page.locator("canvas").bounding_box()
    for shape in scenes.shapes(seed):
        first, *others = (shape * (box["width"], box["height"]) + (box["x"], box["y"])).tolist()
        page.mouse.move(*first)
        page.mouse.down()
        for point in others:
            page.mouse.move(*point)
        page.mouse.up()


def await_canvas(page, number):
    expect(page.locator("#count")).to_contain_text(f"{number} of")
    expect(page.locator(".draw:not([inert]) canvas")).to_be_visible()


def stop(page):
    """Returns the participant's code."""
    press(page, "Stop for now")
    return page.locator("code").inner_text()


def resume(page, code):
    page.get_by_text("another device").click()
    page.get_by_label("Your code").fill(code)
    press(page, "Resume")
