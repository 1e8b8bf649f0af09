import numpy as np
import scenes
from page.visitor import SQUARE
from PIL import Image
from playwright.sync_api import expect

from benchmarks.sheet_photos import photograph
from sketchfind.web.app import create_app
from sketchfind.web.inbox import Inbox


def test_a_sketch_can_be_dropped_or_pasted(user, tmp_path):
    for give, seed in (user.drop, 12), (user.paste, 13):
        scenes.sketch_image(seed).save(path := tmp_path / "sketch.png")
        give(path)
        user.sees_first(f"{seed:03d}.jpg")
    expect(user["drop"]).to_be_hidden()
    user.press("Undo")
    user.sees_first("012.jpg")

    user.expected_faults.append("status of 400")
    (path := tmp_path / "notes.txt").write_text("no drawing")
    user.drop(path)
    expect(user["toast"]).to_contain_text("notes.txt cannot be read as a sketch")
    user.sees_first("012.jpg")


def test_a_file_can_be_the_example(user, tmp_path):
    scenes.photo(17).save(path := tmp_path / "mine.png")
    user.drop(path, across=0.75)
    expect(user.chips).to_have_text(["Like mine.png"])
    user.sees_first("017.jpg")
    user.press("Remove: Like mine.png")

    scenes.photo(18).save(path)
    user.paste(path)
    user.press("Use as an example photo instead")
    expect(user["undo"]).to_be_disabled()
    user.sees_first("018.jpg")
    user.press("Remove: Like mine.png")

    pixels = np.asarray(scenes.photo(19, size=(1600, 1200)))
    Image.fromarray(pixels).save(large := tmp_path / "large.bmp")
    user.pick("Search by an example photo", large)
    user.sees_first("019.jpg")
    assert "sketch" not in user.settled()
    assert len(user.settled()["like_file"][0]) < large.stat().st_size / 10


def test_a_photo_of_the_sheet_sets_its_ticked_options(visit, address, tmp_path):
    user = visit(address, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 844})
    assert user.page.evaluate("document.documentElement.scrollWidth") == 390
    scenes.sketch_image(9).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(sketch := tmp_path / "sketch.png")
    (path := tmp_path / "photo.jpg").write_bytes(photograph(sketch, 1, {"mirrored", "blank_is_empty"}))
    user.pick("Scan paper", path)
    user.sees_first("009.jpg")
    assert user.settled()["method"] == {"name": "auto", "mirrored": True, "blank": "empty"}
    for button, is_ticked in ("Undo", False), ("Redo", True), ("Clear", False), ("Undo", True):
        user.press(button)
        assert (user.settled()["method"] != "auto") == is_ticked
    user.press("Files and Advanced")
    user.pick("Open", sketch)
    expect(user["toast"]).to_contain_text("Opened sketch.png")
    assert user.settled()["method"] == "auto"


def test_the_inbox_reaches_the_canvas(serve, gallery, tmp_path):
    user = serve(create_app(gallery, inbox=Inbox(tmp_path)))
    user.stroke(SQUARE)
    scenes.sketch_image(33).save(tmp_path / "scan.png")
    user.sees_first("033.jpg")
    user["toast-action"].click()
    assert len(user.strokes()) == 1
    (tmp_path / "junk.png").write_text("junk")
    expect(user["toast"]).to_contain_text("junk.png in the inbox cannot be read")


def test_a_drawing_that_came_while_the_page_was_closed_is_shown_once(serve, gallery, tmp_path):
    inbox = Inbox(tmp_path)
    scenes.sketch_image(34).save(tmp_path / "scan.png")
    for now in 0, 1:
        inbox.look(now)
    user = serve(create_app(gallery, inbox=inbox))
    user.sees_first("034.jpg")
    user.address_holds("sketch=")
    user.press("Clear")
    user.address_holds("^(?!.*sketch=)")
    with user.page.expect_response("**/api/inbox"):
        user.page.reload()
    assert not user.strokes()


def test_of_two_files_the_later_one_wins(user, tmp_path):
    held = []
    user.page.route("**/api/drawings", lambda route: held.append(route), times=1)
    for seed in 12, 13:
        scenes.sketch_image(seed).save(path := tmp_path / f"{seed}.png")
        user.drop(path)
    user.sees_first("013.jpg")
    with user.page.expect_request_finished():
        held[0].continue_()
    user.stroke(SQUARE[:1])
    expect(user["toast"]).to_contain_text("Opened 13.png")


def test_a_file_is_not_blamed_for_the_server_nor_a_blank_one_opened(user, tmp_path):
    user.expected_faults += ["ERR_FAILED", "status of 400"]
    user.stroke(SQUARE)
    user.settled()  # a request that is under way when routing starts goes unseen
    user.page.route("**/api/drawings", lambda route: route.abort(), times=1)
    (path := tmp_path / "pen.inkml").write_text("<ink/>")
    user.drop(path)
    expect(user["toast"]).to_contain_text("pen.inkml was not opened: the server cannot be reached")
    user.press("Try again")
    expect(user["toast"]).to_contain_text("blank")
    assert len(user.strokes()) == 1
