"""The owner's routes, and the indexer behind them."""

import os
import threading
from contextlib import contextmanager

import httpx
import pytest
import scenes
from servers import running, wait_until

from sketchfind.errors import IndexUnavailable
from sketchfind.indexing.progress import Progress, Report
from sketchfind.web import background
from sketchfind.web.app import create_app
from sketchfind.web.background import Indexer


@contextmanager
def served(library, **settings):
    library.warm_up = lambda **_: None  # these tests search by filter alone
    library.add_root()
    app = create_app(library, indexer=Indexer(library, model=False, **settings))
    with running(app) as url, httpx.Client(base_url=f"{url}/api", timeout=120) as api:
        yield api


def names(api, filter="kind:photo"):
    hits = api.post("/search", json={"filter": filter}).json()["results"]
    return sorted(os.path.basename(hit["path"]) for hit in hits)


def settled(api, pictures):
    return wait_until(
        lambda: (now := api.get("/status").json())["pictures"] == pictures and not now["progress"] and now
    )


def test_a_library_is_made_and_kept_through_http(library, tmp_path):
    photos = scenes.write_photos(tmp_path / "photos", range(2))
    scenes.write_photos(photos / "private [old]", [2])
    (photos / "node_modules").mkdir()
    (photos / "tags.csv").write_text("file,tags\n001.jpg,harbour\nnone.jpg,x\n")
    with served(library) as api:

        def change(route, **body):
            return api.post(f"/library/{route}", json=body).raise_for_status().json()

        assert settled(api, 0)["roots"] == 0
        content = api.get("/library/browse", params={"path": str(photos)}).json()
        assert (content["pictures"], content["tables"][0]["name"]) == (2, "tags.csv")
        root = content["here"]["key"]
        change("folders", paths=[root])
        settled(api, 3)
        assert api.get("/library").json()["left_out"]["node_modules folders"] == 1

        (folder,) = change("excludes", path=root, add=[content["folders"][-1]["key"]])["folders"]
        assert names(api) == ["000.jpg", "001.jpg"]
        change("excludes", path=root, remove=folder["excludes"])
        settled(api, 3)

        assert "none.jpg" in change("tags", path=content["tables"][0]["key"])["warnings"][0]
        assert "harbour" in api.get("/library/tags").text

        change("pause", paused=True)
        moved = str(photos.rename(tmp_path / "moved"))
        assert change("folders/move", path=root, to=moved)["folders"][0]["location"]["path"] == moved
        assert (names(api, "harbour"), api.get("/status").json()["paused"]) == (["001.jpg"], True)
        scenes.write_photos(tmp_path / "moved", [3])
        change("pause", paused=False)
        settled(api, 4)
        assert change("folders/remove", path=moved)["folders"] == []
        settled(api, 0)


@pytest.mark.linux("odd names")
def test_a_folder_whose_name_is_not_unicode_can_be_chosen(library, tmp_path):
    scenes.write_photos(tmp_path / "top" / os.fsdecode(b"caf\xe9"), [1])
    with served(library) as api:
        (folder,) = api.get("/library/browse", params={"path": str(tmp_path / "top")}).json()["folders"]
        api.post("/library/folders", json={"paths": [folder["key"]]}).raise_for_status()
        settled(api, 1)


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("folders", {"paths": ["photos"]}, "give the whole path"),
        ("folders", {"paths": ["~/\0"]}, "give the whole path"),
        ("folders", {"paths": ["~/no such folder"]}, "there is no folder"),
        ("folders/remove", {"path": "~"}, "not in the index"),
        ("excludes", {"path": "~", "add": ["x"]}, "not a root"),
        ("tags", {"path": "~/no such table.csv"}, "no such table.csv"),
    ],
)
def test_a_bad_change_gets_one_line(library, route, body, cause):
    with served(library) as api:
        answer = api.post(f"/library/{route}", json=body)
        assert (answer.is_client_error, cause in answer.json()["detail"]) == (True, True), answer.text


def test_a_change_goes_through_while_the_indexer_holds_the_lock(library, tmp_path):
    holding = threading.Semaphore(0)

    def watch_for_hours(stop, **_):
        with library._database.writing():
            holding.release()
            stop.wait()

    library.watch = watch_for_hours
    with served(library) as api:
        holding.acquire()
        assert api.post(
            "/library/folders", json={"paths": [str(scenes.write_photos(tmp_path / "p", []))]}
        ).is_success
        assert holding.acquire(timeout=60)  # and indexing goes on


@pytest.mark.parametrize(
    "error", [IndexUnavailable("the disk is full"), ZeroDivisionError("odd"), SystemExit("odd")]
)
def test_the_indexer_reports_any_failure_and_tries_again(library, tmp_path, monkeypatch, error):
    monkeypatch.setattr(background, "POLL_SECONDS", 0.01)
    library.add_root(scenes.write_photos(tmp_path / "photos", [1]))
    said = []

    def fail(*_, **__):
        raise error

    library.watch = fail
    with served(library, announce=said.append) as api:
        (problem,) = wait_until(lambda: api.get("/status").json()["problems"])
        assert (problem["kind"], str(error) in problem["detail"]) == ("indexing", True)
        del library.watch
        wait_until(lambda: not api.get("/status").json()["problems"])
        settled(api, 1)
    assert len(said) == 1


def test_status_keeps_the_count_between_passes_and_names_a_failed_download(library):
    hooks = {}
    library.watch = lambda stop, **given: hooks.update(given) or stop.wait()
    with served(library) as api:
        wait_until(lambda: hooks)
        hooks["progress"](Progress("refining", 40, 100, 9.0))
        hooks["finished"](Report())
        assert api.get("/status").json()["progress"]["done"] == 40
        hooks["finished"](Report(warnings=["no network; so outlines alone"], model_problem="no network"))
        status = api.get("/status").json()
        assert (status["progress"], status["problems"]) == (None, [{"kind": "model", "detail": "no network"}])
