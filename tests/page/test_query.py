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
    expect(user["filter"]).to_have_value("kind:photo tag:=harbour ")
    expect(user.tiles).to_have_count(2)
    user["filter"].fill("tag:new")
    user.page.get_by_role("option", name="new york").click()
    expect(user["filter"]).to_have_value('tag:="new york" ')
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
    expect(user.tiles).to_have_count(9)


def test_more_like_this_combines_with_the_rest(user):
    user.press_on_tile(name := user.names()[2], "More like this")
    expect(user["count"]).to_have_text("among 59")
    user.stroke(SQUARE)
    user["words"].fill("Hafen 東京")
    user.filter("shape:landscape")
    expect(user["notes"]).to_contain_text("The words were not used")
    assert {"like", "sketch", "text", "filter"} <= {part for part, value in user.settled().items() if value}
    user.press(f"Remove: Like {name}")
    assert user.settled()["like"] == []
    assert user.settled()["text"] == "Hafen 東京"

    user.expected_faults.append("status of 400")
    user.press("Clear")
    expect(user["nothing"]).to_contain_text("Words need the model")


def test_advanced_offers_what_the_index_stores(user):
    user.draw_scene(3)
    expect(user.page.get_by_role("checkbox")).to_have_count(0)
    user.open_advanced()
    stored = {name for name, method in all_methods().items() if not method.optional}
    assert set(user["method"].locator("option").all_text_contents()) >= {*stored, *PAPER_PAIRS}
    user["method-options"].locator("[name=turned]").check()
    assert user.settled()["method"] == {"name": "auto", "turned": True}
    user["method"].select_option("arp-idm")
    for label, value in ("Warp", "99"), ("Candidates", "30"):
        user.page.get_by_label(re.compile(f"^{label}")).fill(value)
        user.page.keyboard.press("Enter")
    user["method-options"].locator("[name=beta]").last.select_option("12")
    user["method-options"].locator("[name=translation]").check()
    user["method-options"].locator("[name=blank]").select_option("empty")
    options = {"warp": 5, "beta": [2, 12], "candidates": 30, "translation": True, "blank": "empty"}
    assert user.settled()["method"] == {"name": "arp-idm"} | options
    expect(user["nothing"]).to_be_hidden()
    expect(user.chips).to_contain_text(["Method arp-idm, Warp: 5"])

    user.press_on_tile(user.names()[0], "More like this")
    expect(user["notes"]).to_contain_text("example")
    user["method"].select_option("eh+cs")
    expect(user["notes"]).to_contain_text("sketch")
    user.press("Remove: Method eh+cs")
    assert user.settled()["method"] == "auto"


@pytest.mark.parametrize("status", [200, 409])
def test_a_late_answer_never_replaces_a_newer_one(user, status):
    held = []
    user.page.route("**/api/search", lambda route: route.continue_() if held else held.append(route))
    user.draw_scene(8)
    user.sees_first("008.jpg")
    held[0].fulfill(status=status, response=held[0].fetch(post_data={"filter": "zebra"}))
    user.settled()
    user.sees_first("008.jpg")
    expect(user["nothing"]).to_be_hidden()
    assert len({request["client"] for request in user.searches}) == 1
