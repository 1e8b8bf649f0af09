"""Back, Forward, reload, bookmarks and two tabs."""

import scenes
from page.visitor import SQUARE
from playwright.sync_api import expect


def test_back_and_forward_go_by_searches_not_by_strokes(user):
    opening = user.names()
    user.draw_scene(5)
    user.press("Clear")
    user.draw_scene(6)
    user.sees_first("006.jpg")
    user.filter("shape:landscape")
    for _ in range(2):  # a look at a picture leaves no step behind
        user.tiles.first.click()
        user.page.keyboard.press("ArrowRight")
        user.press("Close")
    user.address_holds("#filter=")
    user.tiles.first.click()
    user.address_holds("#picture=")

    user.page.go_back()
    expect(user["viewer"]).to_be_hidden()
    expect(user["filter"]).to_have_value("shape:landscape")
    user.page.go_back()
    expect(user["filter"]).to_have_value("")
    user.page.go_back()
    user.sees_first("005.jpg")
    assert len(user.strokes()) == 4
    user.page.go_back()
    expect(user["invitation"]).to_be_visible()
    assert user.names() == opening
    user.page.evaluate("history.go(4)")
    expect(user["viewer-title"]).to_have_text("006.jpg")


def test_a_reload_and_a_bookmark_bring_the_whole_search_back(user, visit, tmp_path):
    user.draw_scene(7)
    user.sees_first("007.jpg")
    user.press_on_tile("007.jpg", "More like this")
    user.open_advanced()
    user["method-options"].locator("[name=turned]").check()
    user["words"].fill("Hafen & 東京")
    user["words"].press("Enter")
    user.filter("shape:landscape")
    asked, name = user.settled(), user.names()[1]
    user.tiles.nth(1).click()
    user.address_holds("#picture=")
    bookmark = user.page.url

    user.page.reload()
    for each in user, visit(bookmark):
        expect(each["viewer-title"]).to_have_text(name)
        first = next(search for search in reversed(each.searches) if not search.get("listing"))
        assert first | {"client": "", "limit": 0} == asked | {"client": "", "limit": 0}
        each.press("Close")
        expect(each["words"]).to_have_value("Hafen & 東京")
        expect(each.chips).to_have_count(2)

    scenes.photo(9).save(path := tmp_path / "mine.png")
    user.pick("Search by an example photo", path)
    user.address_holds("without=")
    user.page.reload()
    expect(user.chips.nth(1)).to_have_text("Like mine.png")
    expect(visit(user.page.url)["toast"]).to_have_text("This link comes without the example mine.png.")


def test_two_tabs_keep_their_own_searches(user, address):
    user.draw_scene(11)
    user.address_holds("sketch=")
    other = type(user)(user.page.context, address)
    other.page.goto(address)
    assert other.strokes() == []
    other.stroke(SQUARE)
    other.address_holds("sketch=")
    other.page.evaluate("() => { Response.prototype.blob = () => new Promise(() => {}) }")
    other.stroke(SQUARE)  # whose address is now never ready, as if the reload came at once
    for each, count in (user, 4), (other, 2):
        each.page.reload()
        assert len(each.strokes()) == count


def test_back_returns_to_the_place_in_the_list(parent):
    user = parent
    user.press("4 similar shots")
    expect(user.page.locator(".in-stack")).to_have_count(4)
    user.tiles.first.press("End")
    user.page.wait_for_function("() => history.state.top > 10")
    month = user["month"].inner_text()
    user.filter("roof")
    user.address_holds("roof")
    user.page.go_back()
    expect(user["month"]).to_have_text(month)
    user.page.evaluate("scrollTo(0, 0)")
    expect(user.page.locator(".in-stack")).to_have_count(4)


def test_a_damaged_link_opens_what_it_can(visit, address):
    user = visit(f"{address}/#filter=007&sketch=eJw-cut&options=%7B")
    expect(user["toast"]).to_have_text("This link comes without its drawing and its options.")
    assert user.names() == ["007.jpg"]
    user.expected_faults.append("status of 404")
    user.page.goto(f"{address}/#picture={'0' * 24}")
    expect(user["toast"]).to_have_text("That picture is no longer in the library.")
