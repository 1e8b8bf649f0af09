"""Participants choose keywords, and `evaluate` searches with them."""

import json

import scenes
from playwright.sync_api import expect
from study.browsing import await_canvas, join, press, trace
from study.simulated import timed_drawing

from sketchfind import evaluate
from sketchfind.study import known_item_report
from sketchfind.study.creation import create_study
from sketchfind.study.design import Design, Kind
from sketchfind.study.export import export
from sketchfind.study.store import Study

TAGS = "sea", '<b>"old"</b> boat', "canon"


def test_keywords_from_the_page_to_an_evaluation(library, tmp_path, serve, open_page, visit, stack):
    photos = scenes.write_photos(tmp_path / "photos", range(3))
    (tags := tmp_path / "tags.csv").write_text(f"file,tags\n000.jpg,{';'.join(TAGS)}\n001.jpg,sea\n")
    library.add(photos, model=False, tags=tags)
    design = Design(kind=Kind.KNOWN_ITEM, keywords=True)
    create_study(tmp_path / "study", library, design, targets=[photos / "000.jpg"])
    study = stack.enter_context(Study(tmp_path / "study"))
    page = open_page(url := serve(study), "phone")
    join(page)
    await_canvas(page, 1)
    trace(page, 0)
    press(page, "Done")
    expect(page.get_by_label("canon")).to_be_visible()
    page.reload()
    for tag in TAGS[:2]:
        page.get_by_label(tag, exact=True).check()
    page.get_by_label("Your own words").fill("harbour")
    press(page, "Next")
    expect(page.locator("h1")).to_have_text("Thank you")

    second, skipping = visit(url).join(), visit(url).join()
    assert "canon" not in json.dumps(second.state())  # not before the drawing
    assert second.put("api/keywords/1", json={}).status_code == 400
    assert sorted(second.hand_in(1, timed_drawing(0)).json()["keywords"]["tags"]) == sorted(TAGS)
    choices = [["moon"], ["sea"], ["sea"], ["canon"]]
    assert [second.put("api/keywords/1", json={"tags": each}).status_code for each in choices] == [
        400,
        200,
        200,
        409,
    ]
    assert skipping.hand_in(1, None).json()["keywords"] is None

    report = known_item_report.analyse(study)
    assert list(report.targets[0].tags.items()) == list(zip(TAGS, (2, 1, 0), strict=True))
    known_item_report.write_html(report, study, tmp_path / "report.html")
    assert "<b>" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    export(study, tmp_path)
    own, papers = (
        evaluate(library, tmp_path / name, "outline", columns=["filter"], depth=1).sweep
        for name in ("queries.csv", "filters.csv")
    )
    assert own.rows[0]["words"].endswith("harbour")
    assert [each.hits for each in own.text_only.values()] == [1, 2]
    assert [each.hits for each in papers.text_only.values()] == [2, 1, 1, 2] * 2
