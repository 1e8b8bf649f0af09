"""A read-only server shows what was named, and nothing else."""

import io
import shutil
from contextlib import contextmanager

import httpx
import pytest
import scenes
from PIL import Image
from servers import running, serving

from sketchfind import Library
from sketchfind.web.app import create_app
from sketchfind.web.policy import Publication

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:e="http://iptc.org/std/Iptc4xmpExt/2008-02-29/">
<dc:subject><rdf:Bag><rdf:li>{0}</rdf:li><rdf:li>{1}</rdf:li></rdf:Bag></dc:subject>
<e:PersonInImage><rdf:Bag><rdf:li>{1}</rdf:li></rdf:Bag></e:PersonInImage></rdf:Description></rdf:RDF></x:xmpmeta>"""


def write_photo(path, seed, tag):
    """Taken in Rome, an hour after the one with the seed before, and with a named face."""
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = f"2019:07:14 {seed:02d}:30:00"
    exif.get_ifd(0x8825).update({1: "N", 2: (41.0, 53.0, 30.0), 3: "E", 4: (12.0, 30.0, 40.0)})
    path.parent.mkdir(exist_ok=True)
    scenes.photo(seed, size=(900, 700)).save(path, exif=exif, xmp=XMP.format(tag, "Grandmother").encode())


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    """`public.index` holds one folder, and `both.index` also its neighbour, whose name begins alike."""
    top = tmp_path_factory.mktemp("machine")
    for seed in range(6):
        folder, tag = ("album", "harbour") if seed % 2 else ("album-private", "hideout")
        write_photo(top / folder / f"snap{seed}.jpg", seed, tag)
    shutil.copy(top / "album" / "snap1.jpg", top / "album-private" / "copy.jpg")
    for folder in ("album", "album-private"):
        (top / folder / "broken.jpg").write_bytes(b"x")
    (top / "album-private" / "copy.jpg.xmp").write_text(XMP.format("hideout", "Grandmother"))
    with Library(top / "public.index") as public, Library(top / "both.index") as both:
        public.add(top / "album", model=False)
        both.add(top / "album", top / "album-private", model=False)
        both.shortlist.add(top / "album" / "snap3.jpg")
    return top


@contextmanager
def published(index, **settings):
    with (
        Library(index, model_folder=index.parent / "no-model") as library,
        running(create_app(library, read_only=Publication(**settings))) as url,
        httpx.Client(base_url=url, timeout=120) as client,
    ):
        yield client


def ids_in(index):
    with Library(index) as library:
        return {hit.path.name: hit.id for hit in library.search(filter="kind:photo")}


def everything(client, ids):
    """Asks every route that there is, about every picture, and searches in every way."""
    words = dict.fromkeys(["text", "start"], "hideout harbour album Rome Grandmother 2019")
    asked = [words, {"filter": "h", "start": "h"}, {"filter": "Gr", "start": "Gr"}, {"filter": "Ro"}, {}]
    sketch = {"sketch": scenes.drawing(2).model_dump()}
    requests = [
        (
            method,
            path.replace("{id}", id),
            {"params": parameters, "json": sketch if method == "post" else None},
        )
        for path, operations in client.get("/openapi.json").json()["paths"].items()
        for method, operation in operations.items()
        for id in (ids if "{id}" in path else [""])
        for parameters in (asked if "{id}" not in path and "parameters" in operation else [{}])
    ]
    filters = [
        "",
        "hideout",
        "album",
        "snap1",
        "Rome",
        "Grandmother",
        "place:rome",
        "is:shortlisted",
        "-harbour",
    ]
    searches = [{"filter": each, "stack": stack} for each in filters for stack in (False, True)]
    searches += [
        {part: id, "method": method} for id in ids for part, method in [("like", "tags"), ("like", "auto")]
    ]
    searches += [
        {"text": "a cat"},
        sketch | {"text": "a cat"},
        sketch | {"method": {"name": "arp", "beta": 33}},
    ]
    requests += [("post", "/api/search", {"json": body}) for body in searches]
    return {
        f"{method} {path} {options}": client.request(method, path, **options)
        for method, path, options in requests
    }


def content_of(answer):
    """Without the index's history, and without scores, which are scaled by a sample of the whole index."""
    if answer.url.path.endswith("/explanation"):  # it shows the best-scoring placement
        return answer.status_code
    if answer.headers["content-type"] != "application/json" or not isinstance(content := answer.json(), dict):
        return answer.status_code, answer.content
    hits = {hit["id"]: hit | {"rank": None, "score": None, "fit": None} for hit in content.get("results", [])}
    return answer.status_code, content | {
        "revision": None,
        "listing": None,
        "nothing_fits": None,
        "results": hits,
    }


def test_every_answer_is_as_if_the_index_held_nothing_else(top):
    ids = sorted(set(ids_in(top / "both.index").values()))
    with published(top / "both.index", folders=[top / "album"]) as client:
        answers = everything(client, ids)
    with published(top / "public.index") as client:
        expected = everything(client, ids)
    for request, answer in answers.items():
        assert content_of(answer) == content_of(expected[request]), request
        assert answer.status_code < 500, request
        for hidden in (
            top.name,
            "album",
            "snap",
            "hideout",
            "Lazio",
            "Grandmother",
            "no-model",
            "`sketchfind",
        ):
            assert hidden not in answer.text or hidden in request, (request, answer.text)
    assert sum("harbour" in answer.text for answer in answers.values()) > 10


@pytest.mark.parametrize("asked", [None, "places", "people", "large"])
def test_more_is_shown_only_when_asked_for(top, asked):
    id = ids_in(top / "public.index")["snap1.jpg"]
    with published(top / "public.index", **({asked: True} if asked else {})) as client:
        (picture,) = client.get(f"/api/pictures/{id}").json()
        large = Image.open(io.BytesIO(client.get(f"/api/pictures/{id}/large").content))
        shown = {
            "places": "Lazio" in picture["place"],
            "people": bool(picture["people"]),
            "large": large.width == 900,
        }
        allowed = client.get("/api/status").json()["may"]
        assert (
            [each for each in shown if shown[each]]
            == [each for each in allowed if allowed[each]]
            == [asked] * bool(asked)
        )
        assert (client.get(f"/api/pictures/{id}/original").status_code, dict(large.getexif())) == (403, {})


def test_a_failure_names_no_folder_to_a_visitor(top, tmp_path, caplog):
    index = shutil.copytree(top / "public.index", tmp_path / "index")
    with published(index) as client:
        (index / "catalogue.sqlite").write_bytes(b"damaged" * 1000)
        assert client.get("/api/status").json()["detail"] == "the index is not available"
    assert str(index) in caplog.text


@pytest.mark.linux("a link")
def test_serve_publishes_the_named_folder_to_all_and_says_so(top, tmp_path):
    index = shutil.copytree(top / "both.index", tmp_path / "index")
    (link := tmp_path / "link").symlink_to(top / "album")
    flags = [
        "--read-only",
        "--public-url",
        "https://archive.example/p",
        "--title",
        "Harbour <b>",
        "--no-model",
    ]
    with serving("serve", link, "--index", index, "--port", "0", *flags) as server:
        status = httpx.get(f"{server.address}api/status").json()
    assert (status["pictures"], status["collection"]) == (3, {"title": "Harbour <b>", "rights": None})
    assert f"in these folders only:\n  {top / 'album'} (3 files)\nCtrl-C" in server.said
