import shutil
from types import SimpleNamespace

import scenes
from fastapi import FastAPI
from playwright.sync_api import expect

from sketchfind.indexing.progress import Progress, Report
from sketchfind.web.app import create_app
from sketchfind.web.status_routes import Collection


def test_an_empty_library_fills_while_the_page_is_open(serve, library, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    library.add(folder, model=False)
    indexer = SimpleNamespace(progress=None, paused=False, failure=None, report=Report(), start=int, stop=int)
    user = serve(create_app(library, indexer=indexer))
    expect(user["nothing"]).to_contain_text("No pictures yet")

    indexer.progress = Progress("reading", 1200, 5000, 290)
    expect(user["indexing"]).to_contain_text("1,200 of 5,000 · about 5 minutes left")
    expect(user["nothing"]).to_contain_text("Looking for your pictures")
    user.draw_scene(2)
    library.add(scenes.write_photos(folder, range(4)), model=False)
    indexer.progress = Progress("downloading", 1300, 5000, 280, 300_000_000, 1_500_000_000)
    expect(user["indexing"]).to_contain_text("300 of 1,500 MB1,300 of 5,000")
    user.sees_first("002.jpg")
    expect(user["notes"]).to_contain_text("not analysed yet")

    user.tiles.first.click()
    library.add(scenes.write_photos(folder, [4]), model=False)
    indexer.progress, indexer.failure = None, "the disk is full"
    expect(user["warnings"]).to_have_text("The disk is full.")
    expect(user["indexing"]).to_be_hidden()
    expect(user.tiles).to_have_count(4)  # nothing moves under the open viewer
    user.press("Close")
    user["refresh"].dispatch_event("click")  # unless the page has refreshed by itself already
    expect(user.tiles).to_have_count(5)


def test_a_list_holds_still_while_it_is_read(serve, library, tmp_path):
    library.add(folder := scenes.write_photos(tmp_path / "photos", range(24)), model=False)
    order = [hit.path.name for hit in library.search(limit=None)]
    user = serve(create_app(library), viewport={"width": 420, "height": 260})
    user.tiles.first.click()
    assert user.searches[-1]["limit"] < 20  # so the rest is fetched after the change
    (folder / order.pop(20)).unlink()
    library.add(scenes.write_photos(folder, range(30, 36)), model=False)
    for name in order[1:]:
        user.page.keyboard.press("ArrowRight")
        expect(user["viewer-title"]).to_have_text(name)
    expect(user["next"]).to_be_hidden()
    user.press("Close")
    expect(user.tile("No longer here")).to_be_attached()
    user.press("Show new results")
    expect(user["count"]).to_have_text("29 pictures")


def test_a_file_that_has_gone_is_reported_as_such(serve, library, tmp_path):
    library.add(folder := scenes.write_photos(tmp_path / "photos", range(3)), model=False)
    user = serve(create_app(library))
    user.expected_faults.append("status of 404")
    user.tile("001.jpg").click()
    (folder / "001.jpg").unlink()
    user.press("Download")
    expect(user["toast"]).to_contain_text("Nothing was downloaded: the original is offline")
    user["more-like"].click()
    user.settled()
    library.add(model=False)
    user.filter("kind:photo")
    expect(user.tiles).to_have_count(2)

    user.page.goto(f"{user.page.url.partition('#')[0]}#like={'0' * 24}")
    expect(user.chips).to_have_text(["Like this (gone)"])
    expect(user.tiles).to_have_count(2)


def test_a_poor_or_empty_answer_is_given_its_reason(user):
    changes = {"nothing_fits": True}

    def answer(route):
        found = route.fetch().json()
        hits = [hit | {"fit": "poor"} for hit in found["results"]]
        route.fulfill(json=found | {"results": hits} | changes)

    user.page.route("**/api/search", answer)
    user.press_on_tile(user.names()[0], "More like this")
    expect(user["heading"]).to_have_text("Nothing fits well")
    user.tiles.first.click()
    expect(user["facts"]).to_contain_text("Poor · 1 of 59")
    user.press("Close")
    changes = {"results": [], "length": 0, "total": 0, "passing": 30, "unanalysed": 30}
    user.filter("kind:photo")
    expect(user["nothing"]).to_contain_text("30 pictures that this filter lets through must be analysed")


def test_offline_pictures(serve, library, tmp_path):
    library.add(folder := scenes.write_photos(tmp_path / "drive", [1]), model=False)
    shutil.rmtree(folder)
    library.add(model=False)
    user = serve(create_app(library))
    expect(user["warnings"]).to_contain_text("1 folder offline")
    user.page.locator(".tile", has_text="offline").click()
    expect(user["viewer-note"]).to_contain_text("offline")
    expect(user["download"]).to_be_hidden()


def test_read_only_under_a_sub_path(serve, archive):
    proxy = FastAPI()
    proxy.mount("/museum", create_app(archive, read_only=True))
    user = serve(proxy, "/museum/")
    user.filter("date:2019")
    user.tiles.first.click()
    expect(user["same-day"]).to_be_visible()
    for hidden in "download", "same-folder", "show-skipped", "keep", "reveal", "copy-path":
        expect(user[hidden]).to_be_hidden()
    user.press("Close")
    user.press("Help with filters and keys")
    expect(user["filter-terms"]).to_contain_text("date:")
    expect(user["filter-terms"]).not_to_contain_text("folder:")
    assert ".jpg" not in user.page.content()


def test_a_published_picture_can_be_cited(serve, visit, library, tmp_path):
    folder = scenes.write_photos(tmp_path / "scans", range(2))
    (table := tmp_path / "catalogue.csv").write_text(
        "file,identifier,url,date\n000.jpg,MS 12/4,https://example.org/ms12,c. 1890\n001.jpg,<b>5,javascript:1,\n"
    )
    library.add(folder, model=False, tags=table)
    app = create_app(library, read_only=True, collection=Collection(title="Town archive", rights="CC BY 4.0"))
    user = serve(app, permissions=["clipboard-read", "clipboard-write"])
    expect(user.page.get_by_role("heading", level=1)).to_have_text("Town archive")
    user.tile("<b>5").click()
    expect(user["facts"].locator("a, b")).to_have_count(0)
    user.press("Close")
    user.tile("MS 12/4").click()
    user.press("Copy link")
    expect(user["toast"]).to_have_text("Copied the link.")
    reader = visit(user.page.evaluate("navigator.clipboard.readText()"))
    expect(reader["facts"]).to_contain_text("c. 1890")
    expect(reader["facts"].get_by_role("link")).to_have_attribute("href", "https://example.org/ms12")
    expect(reader["rights"]).to_have_text("CC BY 4.0")
    reader.page.close()


def test_a_lost_server_and_its_return(user):
    user.expected_faults.append("ERR_INTERNET_DISCONNECTED")
    user.page.context.set_offline(True)
    user.draw_scene(30)
    expect(user["lost"]).to_contain_text("cannot be reached")
    user.page.context.set_offline(False)
    user.sees_first("030.jpg")
    expect(user["lost"]).to_be_hidden()
