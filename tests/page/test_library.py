"""The welcome and the Library panel, against a real server with a real indexer."""

import pytest
import scenes
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from sketchfind.web import locations
from sketchfind.web.app import create_app
from sketchfind.web.background import Indexer


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    scenes.write_photos(home / "Pictures", range(3))
    scenes.write_photos(home / "Pictures" / "private", [3])
    scenes.write_photos(home / "Trips & more", [4])
    (home / "Pictures" / "broken.jpg").write_bytes(b"not a picture")
    (home / "Pictures" / "tags.csv").write_text("file,tags\n001.jpg,harbour\n")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setattr(locations.platformdirs, "user_pictures_path", lambda: home / "Pictures")
    return home


def owner_of(serve, library, **settings):
    library.warm_up = lambda **_: None  # nothing is drawn here
    library.add_root()
    return serve(create_app(library, indexer=Indexer(library, model=False), **settings))


def assert_accessible(user):
    user.expected_faults.append("Applying inline style")  # axe's own, which the page's policy blocks
    found = Axe().run(user.page).response["violations"]
    assert not [(each["id"], [node["target"] for node in each["nodes"]]) for each in found]


def test_from_the_welcome_to_a_library_of_two_folders(serve, library, home):
    user = owner_of(serve, library)
    user.expected_faults.append("status of 404")
    expect(user["welcome"]).to_be_visible()
    user.press("Use my Pictures folder")
    expect(user["welcome"]).to_be_hidden()
    expect(user.tiles).to_have_count(4)

    user.press("Library")
    user.press("Add a folder…")
    user["chooser"].get_by_role("textbox").fill(str(home / "nowhere"))
    user.press("Add this folder")
    expect(user["chooser"].get_by_role("alert")).to_contain_text("There is no folder")
    user.press("Trips & more")
    expect(user["chooser"]).to_contain_text("1 picture and 0 folders here")
    assert_accessible(user)
    user.press("Add this folder")
    expect(user["library"].locator("summary")).to_contain_text(["4 files", "1 file"])

    user.press("1 file skipped: see why")
    expect(user["skipped"].get_by_role("listitem")).to_have_text(str(home / "Pictures" / "broken.jpg"))


def test_the_panel_changes_a_folder_and_quits(serve, library, home):
    library.add(home / "Pictures", model=False)
    quits = []
    user = owner_of(serve, library, quit=lambda: quits.append(True))
    user.expected_faults.append("status of 404")  # the thumbnail of a picture that has just been left out
    user.press("Library")
    (folder := user["library"].locator("summary")).click()

    user.press("Leave out a folder…")
    user.press("private")
    expect(user["chooser"]).to_contain_text("1 picture and")
    user.press("Leave this folder out")
    expect(folder).to_contain_text("3 files")
    user["library"].get_by_role("textbox").fill("000.*")
    user.press("Leave out")
    expect(folder).to_contain_text("2 files")
    with user.page.expect_response("**/library/detail"):
        user["library"].get_by_role("checkbox").check()
    assert library.info().detail == [home / "Pictures"]
    assert_accessible(user)
    user.press("Include private again")
    expect(folder).to_contain_text("3 files")

    user.press("Import…")
    user.press("tags.csv")
    expect(user["library"]).to_contain_text("Imported tags.csv.")
    with user.page.expect_download() as download:
        user["library"].get_by_role("link", name="Export").click()
    assert "harbour" in download.value.path().read_text("utf-8")

    user.press("Pause")
    expect(user["library"]).to_contain_text("Paused.")
    (home / "Pictures").rename(home / "Photos")
    user.press("It has moved…")
    user["chooser"].get_by_role("textbox").fill("~/Photos")
    user.press("It is this folder")
    expect(folder).to_contain_text(str(home / "Photos"))
    assert library.search(filter="harbour")[0].path == home / "Photos" / "001.jpg"

    folder.click()
    user.press("Remove…")
    user.press("Remove")
    expect(folder).to_have_count(0)
    user.press("Quit sketchfind")
    expect(user["stopped"]).to_be_visible()
    assert quits


@pytest.mark.parametrize("settings", [{"read_only": True}, {"has_owner": False}])
def test_a_visitor_is_offered_neither_the_welcome_nor_the_panel(serve, library, settings):
    user = owner_of(serve, library, **settings)
    expect(user["nothing"]).to_be_visible()
    expect(user["show-library"]).to_be_hidden()
    expect(user["welcome"]).to_be_hidden()
