import shutil
from types import SimpleNamespace

import scenes
from fastapi import FastAPI
from playwright.sync_api import expect

from sketchfind.indexing.progress import Progress
from sketchfind.web.app import create_app


def test_an_empty_library_fills_while_the_page_is_open(serve, library, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    library.add(folder, model=False)
    indexer = SimpleNamespace(progress=None, warnings=[], start=lambda: None, stop=lambda: None)
    user = serve(create_app(library, indexer=indexer))
    expect(user["nothing"]).to_contain_text("No pictures yet")

    indexer.progress = Progress("reading", 1200, 5000, 290)
    expect(user["indexing"]).to_contain_text("1,200 of 5,000 · about 5 minutes left")
    expect(user["nothing"]).to_contain_text("Looking for your pictures")
    user.draw_scene(2)
    library.add(scenes.write_photos(folder, range(4)), model=False)
    indexer.progress = Progress("downloading", 300_000_000, 1_500_000_000, 20)
    expect(user["indexing"]).to_contain_text("300 of 1,500 MB")
    user.sees_first("002.jpg")
    expect(user["notes"]).to_contain_text("matched by outline alone")

    user.tiles.first.click()
    library.add(scenes.write_photos(folder, [4]), model=False)
    indexer.progress, indexer.warnings = None, ["the disk is full"]
    expect(user["warnings"]).to_have_text("The disk is full.")
    expect(user["indexing"]).to_be_hidden()
    expect(user.tiles).to_have_count(4)  # nothing moves under the open viewer
    user.press("Close")
    expect(user.tiles).to_have_count(5)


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
    expect(user["around-then"]).to_be_visible()
    for hidden in "download", "same-folder", "show-skipped":
        expect(user[hidden]).to_be_hidden()
    assert ".jpg" not in user.page.content()


def test_a_lost_server_and_its_return(user):
    user.expected_faults.append("ERR_INTERNET_DISCONNECTED")
    user.page.context.set_offline(True)
    user.draw_scene(30)
    expect(user["lost"]).to_contain_text("cannot be reached")
    user.page.context.set_offline(False)
    user.sees_first("030.jpg")
    expect(user["lost"]).to_be_hidden()
