import json
import re
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi import HTTPException
from servers import COMMAND, wait_until
from study.simulated import new_study, timed_drawing

from sketchfind import Library
from sketchfind.ink.drawing import Drawing
from sketchfind.serving.access import Access
from sketchfind.study import drawings, limits
from sketchfind.study.design import PAPER_MEASURES, Kind
from sketchfind.study.records import Attempt, Vote
from sketchfind.study.store import Study


@pytest.fixture
def start_server(stack):
    """Starts `sketchfind study serve`, and returns the process, its address and its secret."""

    def start(folder):
        command = [*COMMAND, "study", "serve", str(folder), "--port", "0"]
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(process.kill)
        return process, *process.stdout.readline().strip().split("?secret=")

    return start


def test_fifty_participants_and_a_kill_lose_no_acknowledged_answer(study, start_server, visit):
    study.close()  # the server alone has the database, so the next to open it must recover it
    process, url, secret = start_server(study.folder)
    assert visit(url).get("api/study").status_code == 401
    visitors, acknowledged, all_ready = [visit(url) for _ in range(50)], {}, threading.Barrier(50)

    def answer_until_killed(visitor):
        visitor.headers["Authorization"] = f"Bearer {secret}"
        visitor.join().screen()
        acknowledged[visitor.code] = 0
        all_ready.wait(120)
        with pytest.raises(httpx.TransportError):
            while True:
                trial = acknowledged[visitor.code] + 1
                if (response := visitor.vote(trial, trial % 8)).status_code != 429:
                    acknowledged[visitor.code] = response.raise_for_status().json()["answered"]

    with ThreadPoolExecutor(50) as pool:
        outcomes = pool.map(answer_until_killed, visitors)
        try:
            wait_until(lambda: len(acknowledged) == 50 and min(acknowledged.values()) >= 5)
        finally:
            process.kill()
        list(outcomes)

    _, url, _ = start_server(study.folder)
    for visitor in visitors:
        visitor.base_url, count = url, acknowledged[visitor.code]
        assert visitor.state()["answered"] in (count, count + 1)  # the last may be stored, unacknowledged
        assert visitor.vote(count + 1, (count + 1) % 8).json()["answered"] == count + 1
    with Study(study.folder) as reopened:
        for code, count in acknowledged.items():
            places = [
                each.content.place for each in reopened.answers(reopened.participant(code).number, Vote)
            ]
            assert places == [trial % 8 for trial in range(1, count + 2)]


def test_answers_come_in_order_and_count_once(study, serve, visit):
    visitor = visit(serve(study)).join()
    assert visitor.vote(1).status_code == 409  # before the screening
    present, following = visitor.screen().json()["upcoming"]
    assert [visitor.vote(trial).status_code for trial in (0, 2, 10**30)] == [409] * 3
    with ThreadPoolExecutor(8) as pool:
        states = list(pool.map(lambda _: visitor.vote(1, 3).json(), range(8)))
    assert states[0] == states[-1]
    assert visitor.vote(1, 5).json()["kind"] == "answered_elsewhere"
    assert states[0]["upcoming"][0] == following
    [stored] = study.answers(1, Vote)
    assert stored.content.place == 3
    shown = [None if at is None else f"pictures/{study.pictures[at].name}" for at, _ in stored.content.tiles]
    assert shown == present["tiles"]


def test_the_browser_learns_no_measure_seed_or_path(study, serve, visit):
    visitor = visit(serve(study)).join()
    about, state = visitor.get("api/study").json(), visitor.screen().json()
    assert not {"seed", "measures", "filter"} & set(about)
    assert not set(re.findall(r"[\w+]+", json.dumps([about, state]))) & set(PAPER_MEASURES)
    assert set(state) == {"needs_screening", "answered", "upcoming", "draft", "keywords"}
    trial = state["upcoming"][0]
    assert set(trial) == {"number", "picture", "tiles"}
    headers = []
    for url in filter(None, trial["tiles"]):
        assert re.fullmatch(r"pictures/[0-9a-f]{24}\.jpg", url)
        headers.append(dict(visitor.get(url).headers) | {"date": "", "content-length": ""})
    assert headers == headers[:1] * 7


def test_the_screening_gives_nothing_away_and_is_taken_once(study, serve, visit):
    url, digits = serve(study), [plate.digits for plate in study.plates]
    right, wrong = visit(url).join(), visit(url).join()
    answers = (
        right.screen([f" {each}" for each in digits]).json(),
        wrong.screen([*digits[:4], "", "1"]).json(),
    )
    assert answers[0] | {"upcoming": []} == answers[1] | {"upcoming": []}
    wrong.screen(digits)
    assert [each.plates_read for each in study.participants()] == [6, 4]
    assert right.get("api/study").json()["plates"] == [f"plates/{number}" for number in range(6)]
    assert b"tEXt" not in right.get("plates/0").content


def test_nothing_else_is_served(study, serve, visit):
    visitor = visit(serve(study)).join()
    for path in (
        *(
            "study.sqlite",
            "pictures.csv",
            "pictures/",
            "pictures/..%2Fstudy.sqlite",
            "..%2Fapp.py",
            "plates/6",
        ),
        *("plates/-1", f"pictures/{study.pictures[0].id}", "api/participants", "api/search", "openapi.json"),
    ):
        assert visitor.get(path).status_code in (404, 405), path
    assert visitor.post("api/results", json={}).status_code in (404, 405)
    assert visitor.get("api/state", headers={"X-Participant": "1"}).status_code == 404


def test_a_failure_names_no_folder(study, serve, visit):
    shutil.rmtree(study.folder / "pictures")
    response = visit(serve(study)).get(f"pictures/{study.pictures[0].name}")
    assert (response.status_code, response.json()["kind"]) == (404, "missing_picture")
    assert study.folder.name + "/" not in response.text
    assert study.missing_pictures() == study.pictures


def test_behind_a_proxy(study, serve, visit):
    visitor = visit(serve(study, access=Access(public_url="https://example.org/study")))
    visitor.headers.update({"Host": "example.org", "Origin": "https://example.org"})
    assert visitor.join().screen().json()["upcoming"][0]["picture"].startswith("pictures/")
    assert visitor.get("api/state", headers={"Origin": "https://example.com"}).status_code == 403


def test_limits_on_joining(tagged, tmp_path, serve, visit, stack):
    study = stack.enter_context(
        new_study(tmp_path / "study", tagged, kind=Kind.KNOWN_ITEM, max_participants=1)
    )
    visitor = visit(serve(study))

    def join(**fields):
        return visitor.post(
            "api/participants", content=json.dumps({"consent": True} | fields), headers=headers
        )

    headers = {"Content-Type": "application/json"}
    for fields in {"consent": False}, {"nickname": "x" * 61}, {"age": 0}, {"gender": "\ud800"}:
        assert join(**fields).status_code == 422
    assert join(nickname="x" * limits.MAX_BODY_BYTES).status_code == 413
    assert join(key="a" * 32).json()["code"] == join(key="a" * 32).json()["code"]
    assert join().json()["detail"] == "this study is full"


def test_a_flood_is_slowed_for_its_sender_alone(study, serve, visit, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_PER_SECOND", 0)
    monkeypatch.setattr(limits, "REQUESTS_AT_ONCE", 2)
    url = serve(study)
    hasty, other = visit(url).join(), visit(url).join()
    assert [hasty.get("api/state").status_code for _ in range(3)] == [200, 200, 429]
    assert other.state()


def test_a_rate_limit_refills():
    limit = limits.RateLimit(per_second=2, at_once=1, clock=iter([0, 0.4, 0.5]).__next__)
    limit.spend()
    with pytest.raises(HTTPException):
        limit.spend()
    limit.spend()


def test_only_timed_pen_drawings_are_taken(tagged, tmp_path, serve, visit, stack):
    study = stack.enter_context(new_study(tmp_path / "study", tagged, kind=Kind.KNOWN_ITEM, trials=1))
    visitor, dot = visit(serve(study)).join(), [1, 1, 0.5, 0]
    for strokes in (
        [],
        [{"points": [[1, 1]]}],
        [{"points": [dot], "tool": "eraser"}],
        [{"points": [dot] * (limits.MAX_DRAWN_POINTS + 1)}],
    ):
        assert visitor.hand_in(1, {"width": 9, "height": 9, "strokes": strokes}).status_code == 422
    assert visitor.hand_in(1, None).json()["upcoming"] == []
    assert visitor.hand_in(2, None).status_code == 409
    assert study.answers(1, Attempt)[0].content.drawing is None


def test_drafts_and_answers_in_any_order_lose_nothing(tagged, tmp_path, serve, visit, stack):
    study = stack.enter_context(new_study(tmp_path / "study", tagged, kind=Kind.KNOWN_ITEM, trials=2))
    visitor = visit(serve(study)).join()

    def draft(seed, milliseconds):
        return {"shown": True, "drawing": timed_drawing(seed), "milliseconds": milliseconds}

    for body in draft(2, 20), draft(1, 10), {"shown": True}:  # the later ones were overtaken
        visitor.put(f"api/sittings/1/{'a' * 32}", json=body).raise_for_status()
    assert visitor.state()["draft"]["drawing"]["strokes"] == timed_drawing(2)["strokes"]
    answers = [draft(seed, 30) | {"sitting": key * 32} for seed, key in ((3, "b"), (4, "c"), (3, "b"))]
    assert [visitor.put("api/answers/1", json=each).status_code for each in answers] == [200, 409, 200]
    [first] = drawings.answered(study)
    assert (first.drawing, first.looks) == (Drawing(**timed_drawing(3)), 2)
    assert [each.drawing for each in drawings.others(study)] == [Drawing(**timed_drawing(n)) for n in (4, 2)]


def test_live_results_hold_only_the_pictures_of_the_study(gallery, tmp_path, serve, visit, stack):
    design = {"kind": Kind.KNOWN_ITEM, "trials": 2, "live_method": "outline", "gallery": 15}
    study = stack.enter_context(new_study(tmp_path / "study", gallery, **design))
    seeds = {f"pictures/{each.name}": int(each.path.stem) for each in study.pictures}
    assert len(seeds) == 15
    visitor = visit(serve(study, library=gallery)).join()
    inside, outside = min(seeds.values()), min(set(range(60)) - set(seeds.values()))
    found = [
        visitor.post("api/results", json={"drawing": timed_drawing(each)}).json()
        for each in (inside, outside)
    ]
    assert seeds[found[0][0]] == inside
    assert len(found[1]) == 12 and set(found[1]) <= set(seeds)

    visitor = visit(serve(study, library=Library(tmp_path / "gone"))).join()
    response = visitor.post("api/results", json={"drawing": timed_drawing(inside)})
    assert response.status_code == 503 and "gone" not in response.text
    assert visitor.hand_in(1, timed_drawing(inside)).status_code == 200
