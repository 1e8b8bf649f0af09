"""No drawing is lost or counted twice, whatever happens to requests, pages and devices. In Chromium."""

import csv
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from servers import serving, wait_until
from study.browsing import (
    HAS_INK,
    assert_in_view,
    await_canvas,
    join,
    press,
    resume,
    stop,
    trace,
)
from study.simulated import new_study

from sketchfind.study.design import Kind
from sketchfind.study.export import export
from sketchfind.study.records import Attempt
from sketchfind.study.trials import query_of

SAVED = "Your answers are saved"
NGINX = """
daemon off; master_process off; pid {folder}/pid; error_log stderr crit; events {{}}
http {{
    access_log off;
    {temporary}
    server {{
        listen 127.0.0.1:{port};
        location /study/ {{ proxy_pass http://127.0.0.1:{upstream}/; proxy_set_header Host $http_host; }}
    }}
}}"""


@pytest.fixture
def drawing_study(gallery, tmp_path, stack):
    return lambda **design: stack.enter_context(
        new_study(tmp_path / "study", gallery, **{"kind": Kind.KNOWN_ITEM, "trials": 3} | design)
    )


def strokes(study):
    drawings = [each.content.drawing for each in study.answers(1, Attempt)]
    return [each and len(each.strokes) for each in drawings]


def exported(study, name):
    export(study, study.folder / "export")
    with (study.folder / "export" / name).open(encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def lose_reply(page, pattern):
    """The server gets the next such request, but the page never hears back."""
    page.route(pattern, lambda route: (route.fetch(), route.abort()), times=1)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def nginx(folder, port, upstream):
    if not (program := shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        pytest.skip("needs nginx")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    settings = folder / "nginx.conf"
    settings.write_text(NGINX.format(folder=folder, temporary=temporary, port=port, upstream=upstream))
    with subprocess.Popen([program, "-e", "stderr", "-c", settings]) as process:
        try:
            wait_until((folder / "pid").exists)
            yield
        finally:
            process.terminate()


@pytest.mark.parametrize("way", ["lan", "proxy"])
def test_a_study_survives_lost_replies_and_a_dead_server(way, drawing_study, open_page, tmp_path, stack):
    study, port, outside = drawing_study(), free_port(), free_port()
    public_url = f"http://127.0.0.1:{outside}/study/"
    command = "study", "serve", study.folder, "--port", port
    command += ("--lan",) if way == "lan" else ("--public-url", public_url)
    if way == "proxy":
        stack.enter_context(nginx(tmp_path, outside, port))
    with serving(*command) as server:
        page = open_page(server.address if way == "lan" else public_url, "phone", may_fail=True)
        lose_reply(page, "**/participants")
        join(page)
        await_canvas(page, 1)
        trace(page, 1)
        lose_reply(page, "**/answers/1")
        press(page, "Done")
        await_canvas(page, 2)
    trace(page, 2)
    press(page, "Done")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    notice, code = page.get_by_role("alert").inner_text(), stop(page)
    assert code in notice
    expect(page.locator(".saved")).to_contain_text("Still sending")
    address = page.url
    page.goto("about:blank")
    with serving(*command):
        page.goto(address)
        await_canvas(page, 3)
    assert (len(study.participants()), strokes(study)) == (1, [4, 4])
    assert not exported(study, "other-drawings.csv")


def test_stopping_keeps_the_drawing_for_any_device_and_hides_a_timed_target(drawing_study, serve, open_page):
    study = drawing_study(hide_after=1)
    page = open_page(url := serve(study), "sideways")
    page.clock.install()
    join(page)
    expect(page.get_by_text("Ready?")).to_be_visible()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.clock.run_for(500)
    press(page, "Show the picture")
    assert_in_view(page, [page.get_by_alt_text("The picture to draw").bounding_box()])
    code = stop(page)  # in the middle of the look, which is therefore given again
    expect(page.get_by_text(SAVED)).to_be_visible()

    page = open_page(url, "sideways")
    resume(page, code)
    press(page, "Show the picture")
    await_canvas(page, 1)
    assert_in_view(page, [page.locator(part).bounding_box() for part in ("canvas", ".done")])
    trace(page, 1)
    stop(page)
    expect(page.get_by_text(SAVED)).to_be_visible()
    assert [(row["status"], row["strokes"]) for row in exported(study, "other-drawings.csv")] == [
        ("unfinished", "4")
    ]

    page = open_page(url)
    resume(page, code)
    await_canvas(page, 1)
    press(page, "Clear")
    assert not page.locator("canvas").evaluate(HAS_INK)
    press(page, "Undo")
    page.locator("canvas").click()
    press(page, "Done")
    expect(page.locator("#count")).to_have_text("2 of 3")
    [answer] = study.answers(1, Attempt)
    times = [point[3] for stroke in answer.content.drawing.strokes for point in stroke.points]
    assert times == sorted(times)
    assert [(row["looks"], row["strokes"]) for row in exported(study, "queries.csv")] == [("2", "5")]
    assert not exported(study, "other-drawings.csv")


def test_a_device_left_open_learns_what_was_answered_elsewhere(drawing_study, serve, open_page):
    study = drawing_study()
    left = open_page(url := serve(study), may_fail=True)
    join(left)
    await_canvas(left, 1)
    other = open_page(url)
    resume(other, stop(left))
    await_canvas(other, 1)
    press(other, "Skip")
    await_canvas(other, 2)
    press(left, "Continue")
    await_canvas(left, 2)

    trace(other, 2)
    press(other, "Done")
    await_canvas(other, 3)
    left.locator("canvas").click()
    await_canvas(left, 3)
    expect(left.locator("#message")).to_contain_text("Picture 2 was already answered")
    assert strokes(study) == [None, 4]
    [extra] = exported(study, "other-drawings.csv")
    assert (extra["trial"], extra["status"], extra["strokes"]) == ("2", "extra", "1")


def test_a_hung_server_gets_a_notice_and_its_late_requests_change_nothing(drawing_study, serve, open_page):
    study = drawing_study()
    page, held = open_page(serve(study), may_fail=True), []
    page.clock.install()
    page.route("**/participants", lambda route: route.fetch(), times=1)
    join(page)
    page.clock.fast_forward(4000)
    expect(page.get_by_role("alert")).to_contain_text("Still trying")
    wait_until(lambda: page.title() and study.participants())
    page.reload()
    await_canvas(page, 1)

    page.route("**/sittings/1/*", lambda route: held.append(route))
    trace(page, 1)
    page.reload()  # with the drawing unsent
    page.unroute("**/sittings/1/*")
    await_canvas(page, 1)
    page.route("**/sittings/1/*", lambda route: held.append(route))
    page.locator("canvas").click()
    press(page, "Done")
    await_canvas(page, 2)
    held[-1].continue_()
    stop(page)
    expect(page.get_by_text(SAVED)).to_be_visible()
    expect(page.locator("#message")).to_be_hidden()
    assert (len(study.participants()), strokes(study)) == (1, [5])


def test_a_double_click_answers_once(drawing_study, study, serve, open_page):
    def click_again(page, name):
        """As late as the slowest double click, when the next screen takes clicks."""
        page.get_by_role("button", name=name).hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    page = open_page(serve(study))
    join(page)
    page.get_by_role("button", name="I see no number").dblclick()
    click_again(page, "I see no number")
    expect(page.locator("h1")).to_have_text("Colour check 2 of 6")

    study.close(), shutil.rmtree(study.folder)
    page = open_page(serve(drawings := drawing_study()))
    join(page)
    page.get_by_role("button", name="Skip").dblclick()
    await_canvas(page, 2)
    click_again(page, "Skip")
    stop(page)
    expect(page.get_by_text(SAVED)).to_be_visible()
    assert strokes(drawings) == [None]


def test_a_missing_picture_is_named_and_a_code_is_not_forgotten_unasked(drawing_study, serve, open_page):
    study = drawing_study()
    copy = study.folder / "pictures" / study.pictures[query_of(study, 1, 1)].name
    aside = copy.rename(study.folder / "aside")
    page = open_page(serve(study), may_fail=True)
    join(page)
    expect(page.get_by_role("alert")).to_contain_text(f"The picture {copy.name} is missing")
    aside.rename(copy)
    await_canvas(page, 1)
    code = stop(page)
    press(page, "Start as someone else")
    expect(page.locator("h1")).to_have_text("Forget your code?")
    assert page.locator("code").inner_text() == code
    press(page, "Go back")
    press(page, "Start as someone else")
    press(page, "Forget my code")
    expect(page.get_by_label("I agree")).not_to_be_checked()
