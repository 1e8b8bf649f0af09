import base64
import io
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import scenes
from PIL import Image
from servers import running, wait_until

from sketchfind import Idm, Library
from sketchfind.serving import request_queue
from sketchfind.web.app import create_app
from sketchfind.web.background import Indexer
from sketchfind.web.inbox import Inbox


@pytest.fixture(scope="module")
def api(gallery):
    with running(create_app(gallery)) as url, httpx.Client(base_url=f"{url}/api", timeout=120) as client:
        yield client


def sketch(seed):
    return scenes.drawing(seed).model_dump()


def encoded(image, kind="PNG"):
    image.save(stream := io.BytesIO(), kind)
    return stream.getvalue()


def first(api, **request):
    return api.post("/search", json=request).raise_for_status().json()["results"][0]


def test_http_gives_the_librarys_own_results(api, gallery):
    answer = api.post(
        "/search",
        json={"sketch": sketch(3), "method": {"name": "idm", "warp": 1, "beta": [5, 12]}, "limit": 5},
    ).json()
    hits = gallery.search(scenes.drawing(3), method=Idm(warp=1, beta=(5, 12)), limit=5)
    assert [(each["id"], each["score"], each["path"]) for each in answer["results"]] == [
        (hit.id, hit.score, str(hit.path)) for hit in hits
    ]
    assert (answer["total"], answer["coverage"]) == (60, 1)


def test_files_as_sketch_and_example(api):
    as_text = [
        base64.b64encode(encoded(image)).decode() for image in (scenes.sketch_image(8), scenes.photo(8))
    ]
    assert first(api, sketch_file=as_text[0])["path"].endswith("008.jpg")
    assert first(api, like_file=as_text[1], method="eh+cs")["path"].endswith("008.jpg")
    traced = api.post("/drawings", content=encoded(scenes.sketch_image(8))).json()["drawing"]
    assert first(api, sketch=traced)["path"].endswith("008.jpg")


def test_a_picture_is_served_by_its_id_alone(api, gallery):
    hit = gallery.search(filter="name:005")[0]
    assert api.get(f"/pictures/{hit.id}/original").content == hit.path.read_bytes()
    assert (
        api.get(f"/pictures/{hit.id}/original", headers={"Range": "bytes=2-5"}).content
        == hit.path.read_bytes()[2:6]
    )
    for kind in ("thumbnail", "large"):
        assert Image.open(io.BytesIO(api.get(f"/pictures/{hit.id}/{kind}").content)).size == (480, 360)
    for other in ("0" * 24, "1", "..%2F..%2Fcatalogue.sqlite", "%ff"):
        assert api.get(f"/pictures/{other}/original").status_code == 404


@pytest.mark.parametrize("method", ["auto", "arp", "idm"])
def test_an_explanation(api, method):
    id = first(api, sketch=sketch(2))["id"]
    answer = api.post(f"/pictures/{id}/explanation", json={"sketch": sketch(2), "method": method}).json()
    assert answer["lines"].startswith("data:image/png")
    assert max(value for row in answer["match"] for value in row if value) > 0.8


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ([], 422, "the request must be a JSON object"),
        ({"sketch": {"height": 9}}, 422, "sketch.width is missing"),
        (
            {"sketch": {"width": 9, "height": 9, "strokes": [{"points": [0]}]}},
            422,
            "points[0] must be a list",
        ),
        ({"sketch": {"width": 9, "height": 9, "strokes": []}}, 400, "blank"),
        ({"sketch_file": "AAAA"}, 400, "not a picture"),
        ({"sketch": sketch(1), "method": {"name": "idm", "warp": 9}}, 422, "warp"),
        ({"sketch": sketch(1), "method": {"name": "arp", "beta": 33}}, 400, "--add-beta 33"),
        ({"sketch": sketch(1), "method": "nope"}, 400, "no method"),
        ({"like": "/etc/hostname"}, 422, "like"),
        ({"like": ["0" * 24, "x"]}, 422, "like[1] is not written in the expected form"),
        ({"like": ["0" * 24] * 17}, 422, "like has too many items (at most 16)"),
        ({"like": "0" * 24}, 404, "no picture"),
        ({"filter": "(a"}, 400, "never closed"),
        ({"filter": "a", "limit": 0}, 422, "limit must be at least 1"),
        ({"filtre": "a"}, 422, "filtre is not a known field"),
        ({"text": "a cat"}, 400, "need the model"),
    ],
)
def test_a_bad_request_gets_one_line(api, body, status, cause):
    answer = api.post("/search", json=body)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text


def test_the_api_documents_itself_without_another_host(api):
    root = api.base_url.join("/")
    assert (
        httpx.get(root.join("openapi.json")).json()["components"]["schemas"]["Idm"]["properties"]["warp"][
            "maximum"
        ]
        == 5
    )
    page = httpx.get(root.join("docs"))
    assert (page.status_code, "https://" in page.text) == (200, False)


def test_stale_and_surplus_requests_are_dropped(gallery, monkeypatch):
    entered, release, search = threading.Semaphore(0), threading.Event(), gallery.search
    take = request_queue.RequestQueue.take
    monkeypatch.setattr(request_queue, "MAX_WAITING", 3)
    monkeypatch.setattr(
        request_queue.RequestQueue, "take", lambda *arguments: entered.release() or take(*arguments)
    )
    monkeypatch.setattr(
        gallery, "search", lambda *args, **options: release.wait() and search(*args, **options)
    )
    with running(create_app(gallery)) as url, ThreadPoolExecutor() as pool:
        answers = []
        for _ in range(4):
            answers.append(
                pool.submit(httpx.post, f"{url}/api/search", json={"filter": "x", "client": "me"}, timeout=60)
            )
            entered.acquire()
        answers[-1].result()
        release.set()
        assert [answer.result().status_code for answer in answers] == [200, 409, 200, 429]


@pytest.mark.linux("odd names")
def test_odd_names_pages_and_offline_originals(library, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    name = os.fsdecode(b'caf\xe9\r\n"x".tif')
    scenes.photo(1).save(folder / name, save_all=True, append_images=[scenes.photo(2, size=(900, 700))])
    library.add(folder, model=False)
    with running(create_app(library)) as url, httpx.Client(base_url=f"{url}/api", timeout=120) as api:
        id = first(api, sketch=sketch(2))["id"]
        assert "%0D%0A%22x%22.tif" in api.get(f"/pictures/{id}/original").headers["content-disposition"]
        assert Image.open(io.BytesIO(api.get(f"/pictures/{id}/large").content)).size == (900, 700)
        folder.rename(tmp_path / "away")
        assert api.get(f"/pictures/{id}/original").status_code == 404
        assert api.get(f"/pictures/{id}/large").content == library.thumbnail(id)


def test_the_inbox_reads_new_files_and_leaves_the_folder_alone(gallery, tmp_path):
    scenes.sketch_image(1).save(tmp_path / "old.png")
    with (
        running(create_app(gallery, inbox=Inbox(tmp_path))) as url,
        httpx.Client(base_url=f"{url}/api", timeout=120) as api,
    ):
        assert api.get("/inbox").status_code == 404
        scenes.sketch_image(6).save(tmp_path / "new.png")
        wait_until(lambda: api.get("/status").json()["inbox"] == 1)
        assert first(api, sketch=api.get("/inbox").json()["content"]["drawing"])["path"].endswith("006.jpg")
        (tmp_path / "notes.png").write_text("hello")
        wait_until(lambda: api.get("/status").json()["inbox"] == 2)
        assert api.get("/inbox").json()["error"].startswith("not a picture")
    assert sorted(os.listdir(tmp_path)) == ["new.png", "notes.png", "old.png"]


def test_eight_clients_get_no_error_during_indexing(tmp_path):
    """Until indexing ends. The benchmarks do the same for a minute."""
    folder = scenes.write_photos(tmp_path / "photos", range(250))
    with Library(tmp_path / "index") as library:
        library.add_root(folder)
        with running(create_app(library, indexer=Indexer(library, model=False))) as url:

            def search(number):
                body = {
                    "sketch": sketch(number),
                    "method": ["auto", "arp", "idm", "outline"][number % 4],
                    "limit": 3,
                }
                with httpx.Client(base_url=f"{url}/api", timeout=120) as api:
                    deadline = time.monotonic() + 120
                    while (answer := api.post("/search", json=body).raise_for_status().json())["total"] < 250:
                        for hit in answer["results"]:
                            api.get(f"/pictures/{hit['id']}/thumbnail").raise_for_status()
                        assert time.monotonic() < deadline
                        time.sleep(0.1)
                    return answer["results"][0]["path"][-7:]

            with ThreadPoolExecutor(8) as pool:
                assert list(pool.map(search, range(8))) == [f"{number:03d}.jpg" for number in range(8)]
