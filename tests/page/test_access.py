import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sketchfind.web.app import create_app


def test_the_keyboard_alone(user):
    keys = user.page.keyboard
    keys.press("/")
    expect(user["words"]).to_be_focused()
    for _ in range(4):
        keys.press("Tab")
    keys.press("ArrowRight")
    expect(user.page.get_by_role("radio", name="Eraser")).to_be_checked()
    keys.press("c")
    expect(user["palette"]).to_be_visible()
    keys.press("?")
    expect(user["help"]).to_be_visible()
    for key in "Escape", "r", "ArrowRight", "Enter":
        keys.press(key)
    expect(user["facts"]).to_contain_text("2 of 60")
    keys.press("ArrowRight")
    keys.press("Escape")
    expect(user.tiles.nth(2)).to_be_focused()
    name = user.tiles.nth(2).get_attribute("aria-label")
    keys.press("l")
    expect(user["example"]).to_have_text(f"Like {name}")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 390)])
def test_axe_finds_nothing_serious(serve, archive, scheme, width):
    user = serve(create_app(archive), color_scheme=scheme, viewport={"width": width, "height": 800})

    def check():
        found = Axe().run(user.page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], [node["target"] for node in each["nodes"]]) for each in serious]

    check()
    user.draw_scene(0)
    user.choose("Colour")
    user["advanced"].locator("summary").click()
    user["method"].select_option("arp-idm")
    user.page.locator(".tile .like").last.click()
    user.filter("har*")
    user["filter"].fill("harbour")
    expect(user["completions"]).to_be_visible()
    check()
    user.filter("harbour")
    user.tiles.first.click()
    user.press("Why this one?")
    expect(user["overlay"]).to_be_visible()
    check()
    user.press("Close")
    user.press("Help with filters and keys")
    check()
