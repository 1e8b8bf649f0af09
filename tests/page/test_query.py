import json
import re

import pytest
from page.visitor import SQUARE
from playwright.sync_api import expect

from sketchfind.methods.registry import PAPER_PAIRS, all_methods


def test_tags_complete_and_errors_are_marked(archivist):
    user = archivist
    user["filter"].press_sequentially("kind:photo har")
    expect(user["completions"].get_by_role("option")).to_have_text(["harbour2", "hare1"])
    user["filter"].press("ArrowDown")
    user["filter"].press("Enter")
    expect(user["filter"]).to_have_value("kind:photo tag:harbour ")
    expect(user.tiles).to_have_count(2)
    user["filter"].fill("tag:new")
    user.page.get_by_role("option", name="new york").click()
    expect(user["filter"]).to_have_value('tag:"new york" ')
    expect(user.tiles).to_have_count(1)

    user.expected_faults.append("status of 400")
    user.filter("𠮷 (hare")
    expect(user["filter-error"]).to_contain_text("This bracket is never closed.")
    expect(user["filter-error"].locator("mark")).to_have_text("(")
    expect(user.tiles).to_have_count(1)

    user.filter("zebra")
    expect(user["filter-error"]).to_be_hidden()
    expect(user["nothing"]).to_contain_text("No picture matches")
    user.press("Clear the filter")
    expect(user.tiles).to_have_count(10)


def test_more_like_this_combines_with_the_rest(user):
    name = user.tiles.nth(2).get_attribute("aria-label")
    user.tiles.nth(2).hover()
    user.page.locator(".tile .like").nth(2).click()
    expect(user["example"]).to_have_text(f"Like {name}")
    expect(user["count"]).to_have_text("among 59")
    user.stroke(SQUARE)
    user["words"].fill("Hafen 東京")
    user.filter("shape:landscape")
    expect(user["notes"]).to_contain_text("Only the sketch was used")
    assert {"like", "sketch", "text", "filter"} <= {part for part, value in user.settled().items() if value}
    user.press("Remove the example")
    assert "like" not in user.settled()
    assert user.settled()["text"] == "Hafen 東京"

    user.expected_faults.append("status of 400")
    user.press("Clear")
    expect(user["nothing"]).to_contain_text("Words need the model")


def test_a_plain_option(user):
    user.draw_scene(14, change=lambda points: points * (-1, 1) + (1, 0))
    user.page.get_by_label("Mirrored").check()
    assert user.settled()["method"] == {"name": "auto", "mirrored": True}
    user.sees_first("014.jpg")


def test_advanced_offers_every_method_and_sends_only_what_it_takes(user):
    expect(user["method"]).to_be_hidden()
    user["advanced"].locator("summary").click()
    assert set(user["method"].locator("option").all_text_contents()) == {*all_methods(), *PAPER_PAIRS}
    user.draw_scene(3)
    user.page.get_by_label("Mirrored").check()
    user["method"].select_option("arp-idm")
    expect(user.page.get_by_label("Mirrored")).to_be_disabled()
    for label, value in ("Warp", "99"), ("Edge threshold β, to", "20"), ("Candidates", "30"):
        user.page.get_by_label(re.compile(f"^{label}")).fill(value)
        user.page.keyboard.press("Enter")
    user["method-options"].locator("[name=translation]").check()
    user["method-options"].locator("[name=blank]").select_option("empty")
    options = {"warp": 5, "beta": [2, 20], "candidates": 30, "translation": True, "blank": "empty"}
    assert user.settled()["method"] == {"name": "arp-idm"} | options
    expect(user["method-badge"]).to_have_text("arp-idm, adjusted")

    user.page.locator(".tile .like").first.click()
    expect(user["notes"]).to_contain_text("leaves out the example")
    for name in "eh+cs", "fusion":
        user["method"].select_option(name)
        assert "sketch" not in user.settled()
        expect(user["notes"]).to_contain_text(f"{name} searches by an example, so it leaves out the sketch")
    user.press("Back to the defaults")
    assert user.settled()["method"] == {"name": "auto", "mirrored": True}


@pytest.mark.parametrize("status", [200, 409])
def test_a_late_answer_never_replaces_a_newer_one(user, status):
    held = []
    user.page.route("**/api/search", lambda route: route.continue_() if held else held.append(route))
    user.draw_scene(8)
    user.sees_first("008.jpg")
    stale = {"results": [], "total": 0, "coverage": 1, "notes": [], "detail": "superseded"}
    held[0].fulfill(status=status, body=json.dumps(stale))
    user.settled()
    user.sees_first("008.jpg")
    expect(user["nothing"]).to_be_hidden()
    assert len({request["client"] for request in user.searches}) == 1
