import re

import numpy as np
import pytest
import scenes
from playwright.sync_api import expect

from sketchfind.web.app import create_app

COVERED_SHARE = """async (layer) => {
    const image = Object.assign(new Image(), {src: layer.style.maskImage.slice(5, -2)});
    await image.decode();
    const context = new OffscreenCanvas(100, 100).getContext("2d");
    context.drawImage(image, 0, 0, 100, 100);
    return context.getImageData(0, 0, 100, 100).data.filter((value, at) => at % 4 == 3 && value).length / 1e4;
}"""


def test_the_viewer_tells_the_facts_and_leads_on(archivist):
    user = archivist
    user.draw_scene(10)
    user.sees_first("010.jpg")
    user.settled()
    second = user.tiles.nth(1).get_attribute("aria-label")
    user.tiles.first.click()
    expect(user["large"]).to_have_attribute("src", re.compile("/large$"))
    for fact in "1 of 9", "July 14, 2019, 10:30", 'the "big" trip/010.jpg', "480 × 360":
        expect(user["facts"]).to_contain_text(fact)
    with user.page.expect_download() as download:
        user["download"].click()
    assert download.value.suggested_filename == "010.jpg"
    for key, name in ("ArrowRight", second), ("ArrowLeft", "010.jpg"), ("ArrowLeft", "010.jpg"):
        user.page.keyboard.press(key)
        expect(user["viewer-title"]).to_have_text(name)

    user.press("Same folder")
    expect(user.tiles).to_have_count(3)
    user.tiles.first.click()
    user.press("Same day")
    expect(user.tiles).to_have_count(1)
    user.chips.get_by_role("button").click()
    expect(user["count"]).to_have_text("among 10")
    user.tiles.first.click()
    user["more-like"].click()
    expect(user.chips.first).to_have_text("Like 010.jpg")
    assert "010.jpg" not in user.names()


def test_copies_fold_and_pages_stack(archivist):
    archivist.press("2 pages")
    expect(archivist.page.locator(".tile .badge:visible")).to_have_count(3)
    archivist.page.locator(".tile", has_text="2 files").click()
    expect(archivist["facts"]).to_contain_text("copy of 001.jpg")
    archivist.press("Close")
    archivist.page.locator(".tile", has_text="page 2").click()
    expect(archivist["facts"]).to_contain_text("Page2")


def test_names_and_tags_are_only_text(archivist):
    user, tag = archivist, "<script>alert(2)</script>"
    user.press("1 file skipped")
    expect(user["skipped"]).to_contain_text("<b>broken.jpg")
    user.page.keyboard.press("Escape")
    user["filter"].fill("<scr")
    expect(user["completions"]).to_contain_text(tag)
    user.filter("onerror")
    user.tiles.first.click()
    expect(user["viewer-title"]).to_have_text("<img src=x onerror=alert(1)>.jpg")
    user.press(tag)
    expect(user.chips).to_have_text([tag])
    expect(user.page.locator("body :is(script, b, [onerror])")).to_have_count(0)


def test_why_this_one(user):
    user.draw_scene(21)
    user.open_advanced()
    for method, layers, maps in ("auto", 2, 0), ("arp", 4, 0), ("idm", 3, 2):
        user["method"].select_option(method)
        user.settled()
        user.tiles.first.click()
        user.press("Why this one?")
        expect(user["why-lines"]).to_be_visible()
        assert 0 < user["why-lines"].evaluate(COVERED_SHARE) < 0.2
        expect(user["why-layers"].get_by_role("checkbox")).to_have_count(layers)
        expect(user["small-maps"].locator("img")).to_have_count(maps)
        if method != "auto":
            user.page.get_by_label(re.compile(r"Edges at β = \d+")).click()
            expect(user["why-edges"]).to_be_visible(visible=method == "idm")
        user.press("Close")


def test_the_grid_is_endless_and_holds_few_tiles(user):
    real = user.page.request.post(user.page.url.partition("#")[0] + "api/search", data={}).json()

    def answer(route):
        start, count = (route.request.post_data_json[name] for name in ("offset", "limit"))
        ranks = range(start + 1, min(start + count, 9990) + 1)
        hits = [real["results"][0] | {"rank": rank, "path": f"/{rank}.jpg"} for rank in ranks]
        route.fulfill(json=real | {"results": hits, "length": 9990, "months": []})

    user.page.route("**/api/search", answer)
    user.filter("many")
    user.tiles.first.press("End")
    expect(user.tiles.last).to_have_accessible_name("9990.jpg")
    expect(user.tiles.last).to_be_focused()
    assert user.tiles.count() < 60
    assert len(user.searches) < 8
    wide = user.tiles.last.bounding_box()["width"]
    user["zoom"].fill("80")
    assert user.tiles.last.bounding_box()["width"] < wide / 2
    user.filter("more")
    expect(user.tiles.first).to_be_in_viewport()
    user.sees_first("1.jpg")


@pytest.mark.parametrize(("name", "codec"), [("plays.webm", "libvpx"), ("odd.avi", "mpeg4")])
def test_a_clip_plays_from_its_moment_or_shows_the_frame(serve, library, tmp_path, name, codec):
    av = pytest.importorskip("av")
    (folder := tmp_path / "clips").mkdir()
    with av.open(str(folder / name), "w") as container:
        stream = container.add_stream(codec, 5, width=240, height=180, bit_rate=400_000)
        for seed in np.repeat([1, 2], 15):
            container.mux(stream.encode(av.VideoFrame.from_image(scenes.photo(seed, size=(240, 180)))))
        container.mux(stream.encode())
    library.add(folder, model=False)
    moment = library.search(scenes.drawing(2))[0].time
    assert moment >= 3
    user = serve(create_app(library))
    user.draw_scene(2)
    user.settled()
    expect(user.page.locator(".tile .stack")).to_have_accessible_name("2 moments")
    user.tiles.first.click()
    if codec == "libvpx":
        expect(user["clip"]).to_be_visible()
        user.page.wait_for_function("() => document.getElementById('clip').played.length")
        assert user["clip"].evaluate("(clip) => clip.played.start(0)") == pytest.approx(moment, abs=0.3)
    else:
        expect(user["viewer-note"]).to_contain_text(
            f"cannot play the clip. This is its frame at 0:0{int(moment)}"
        )
        expect(user["large"]).to_have_attribute("src", re.compile("/large$"))
