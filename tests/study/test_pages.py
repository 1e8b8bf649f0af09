"""Both studies from the welcome to the end, in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from study.browsing import HAS_INK, assert_in_view, await_trial, join, press, read_plates, resume, stop, trace
from study.simulated import new_study

from sketchfind.study.design import Kind
from sketchfind.study.records import Attempt, Vote
from sketchfind.study.trials import query_of


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_preference_study_runs_to_its_end(screen, tagged, tmp_path, serve, open_page, stack):
    design = {"trials": 4, "measures": ("cs",), "instructions": "<img src=x> Look closely."}
    study = stack.enter_context(new_study(tmp_path / "study", tagged, **design))
    page = open_page(url := serve(study), screen)
    expect(page.get_by_text("<img src=x> Look closely.")).to_be_visible()
    requested = []
    page.on("request", lambda request: requested.append(Path(request.url).name))
    join(page)
    read_plates(page, [*(plate.digits for plate in study.plates[:5]), ""])

    await_trial(page, 1)
    preloaded, query = set(requested), page.get_by_alt_text("The picture to match").bounding_box()
    tiles = [tile.bounding_box() for tile in page.locator(".tile").all()]
    assert_in_view(page, [query, *tiles])
    for side, start in ("width", "x"), ("height", "y"):
        assert [tile[side] for tile in tiles] == pytest.approx([tiles[0][side]] * 8, abs=0.1)
        assert query[side] > 2 * tiles[0][side] > 2 * 44
        middle = sum(tile[start] + tile[side] / 2 for tile in tiles) / 8
        assert middle == pytest.approx(query[start] + query[side] / 2, abs=1)
    press(page, "No similar image")
    await_trial(page, 2)
    page.keyboard.press("3")
    await_trial(page, 3)
    page.reload()
    await_trial(page, 3)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    await_trial(page, 4)
    press(page, "Stop for now")
    press(page, "Continue")
    await_trial(page, 4)

    code, page = stop(page), open_page(url, screen)
    resume(page, code)
    page.locator(".tile").last.click()
    press(page, "Start as someone else")
    expect(page.get_by_label("I agree")).not_to_be_checked()

    [who], votes = study.participants(), [each.content for each in study.answers(1, Vote)]
    assert (who.profile.nickname, who.plates_read) == ("<b>simulated</b>", 5)
    assert votes[0].chosen.picture is None and [each.place for each in votes[1:]] == [2, 0, 7]
    assert {study.pictures[at].name for at, _ in votes[1].tiles if at is not None} <= preloaded


def test_an_answer_whose_acknowledgement_is_lost_is_sent_again(study, serve, open_page):
    page = open_page(serve(study), may_fail=True)
    join(page)
    read_plates(page, ["1"] * 6)
    page.route("**/answers/1", lambda route: (route.fetch(), route.abort()), times=1)
    page.locator(".tile").first.click()
    await_trial(page, 2)
    expect(page.get_by_role("alert")).to_be_hidden()
    assert len(study.answers(1, Vote)) == 1


@pytest.mark.parametrize(
    ("screen", "design"),
    [("phone", {"live_method": "outline"}), ("desktop", {"hide_after": 1})],
)
def test_a_known_item_study_runs_to_its_end(screen, design, gallery, tmp_path, serve, open_page, stack):
    study = stack.enter_context(
        new_study(tmp_path / "study", gallery, kind=Kind.KNOWN_ITEM, trials=3, **design)
    )
    target = study.pictures[query_of(study, 1, 1)]
    page = open_page(serve(study, library=gallery), screen)

    def await_canvas(number, again=False):
        expect(page.locator("#count")).to_have_text(f"{number} of 3")
        if "hide_after" in design and not again:
            press(page, "Show the picture")
        expect(page.locator(".draw:not([inert]) canvas")).to_be_visible()
        expect(page.get_by_alt_text("The picture to draw")).to_have_count(0 if "hide_after" in design else 1)
        assert_in_view(page, [page.locator(part).bounding_box() for part in ("canvas", ".done")])

    join(page)
    await_canvas(1)
    page.locator("canvas").click()
    assert page.locator("canvas").evaluate(HAS_INK)
    press(page, "Clear")
    assert not page.locator("canvas").evaluate(HAS_INK)
    expect(page.get_by_role("button", name="Done")).to_be_disabled()
    trace(page, int(target.path.stem))
    page.locator("canvas").tap() if screen == "phone" else page.locator("canvas").click()
    press(page, "Undo")
    if "live_method" in design:
        expect(page.get_by_alt_text("Result 1", exact=True)).to_have_attribute(
            "src", f"pictures/{target.name}"
        )
    press(page, "Done")
    await_canvas(2)
    page.reload()
    await_canvas(2, again=True)
    for key in "Tab", "Space", "ArrowRight", "ArrowDown", "Space", "Tab", "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    await_canvas(3)
    press(page, "Skip")
    expect(page.locator("h1")).to_have_text("Thank you")

    traced, typed, skipped = (each.content for each in study.answers(1, Attempt))
    times = [point[3] for stroke in traced.drawing.strokes for point in stroke.points]
    assert len(traced.drawing.strokes) == 4 and times == sorted(times) and times[-1] <= traced.milliseconds
    assert gallery.search(traced.drawing, method="outline")[0].id == target.id
    assert [len(stroke.points) for stroke in typed.drawing.strokes] == [3]
    assert (traced.looks, typed.looks, skipped.drawing) == (1, 1 if "hide_after" in design else 2, None)


def test_a_palm_neither_draws_nor_keeps_the_pen_from_drawing(gallery, tmp_path, serve, open_page, stack):
    study = stack.enter_context(new_study(tmp_path / "study", gallery, kind=Kind.KNOWN_ITEM, trials=1))
    page = open_page(serve(study), "phone")
    join(page)
    box, send = page.locator("canvas").bounding_box(), page.context.new_cdp_session(page).send
    palm = {"x": box["x"] + 100, "y": box["y"] + 100}
    send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [palm]})
    for kind, step in ("Pressed", 10), ("Moved", 30), ("Moved", 50), ("Released", 50):
        pen = {"x": box["x"] + step, "y": box["y"] + 10, "pointerType": "pen", "button": "left"}
        send("Input.dispatchMouseEvent", {"type": f"mouse{kind}", "buttons": int(kind != "Released")} | pen)
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    press(page, "Done")
    expect(page.locator("h1")).to_have_text("Thank you")
    (answer,) = study.answers(1, Attempt)
    assert [len(stroke.points) for stroke in answer.content.drawing.strokes] == [3]
