import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sketchfind.web.app import create_app


def test_the_keyboard_alone(user):
    keys = user.page.keyboard
    keys.press("/")
    expect(user["words"]).to_be_focused()
    for _ in range(5):
        keys.press("Tab")
    keys.press("ArrowRight")
    expect(user.page.get_by_role("radio", name="Label")).to_be_checked()
    keys.press("c")
    expect(user["palette"]).to_be_visible()
    keys.press("?")
    expect(user["help"]).to_be_visible()
    for key in "Escape", "r", "ArrowRight", "Enter":
        keys.press(key)
    expect(user["viewer-title"]).to_have_text(user.names()[1])
    keys.press("ArrowRight")
    keys.press("Escape")
    expect(user.tiles.nth(2)).to_be_focused()
    name = user.tiles.nth(2).get_attribute("aria-label")
    keys.press("l")
    expect(user.chips).to_have_text([f"Like {name}"])


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 390)])
def test_axe_finds_nothing(serve, album, scheme, width):
    user = serve(create_app(album), color_scheme=scheme, viewport={"width": width, "height": 800})

    def check():
        options = {"preload": False}  # which would inline imported styles, against the page's policy
        found = Axe().run(user.page, options=options).response["violations"]
        assert not [(each["id"], [node["target"] for node in each["nodes"]]) for each in found]

    check()
    user.draw_scene(0)
    user.choose("Colour")
    if width < 600:
        user.press("Files and Advanced")
    user.open_advanced()
    user["method"].select_option("arp-idm")
    user.settled()
    user.tiles.first.press("Space")
    user["words"].fill("2018")
    expect(user["suggestions"].get_by_role("button")).not_to_have_count(0)
    user["filter"].fill("york")
    expect(user["completions"]).to_be_visible()
    check()
    user.press("Stop selecting")
    user.filter("roof")
    user.tiles.first.click()
    user.press("Why this one?")
    expect(user["overlay"]).to_be_visible()
    check()
    user.press("Close")
    user.press("Help with filters and keys")
    check()
