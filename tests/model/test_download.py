"""The download, against a stand-in hub on loopback."""

import hashlib
import os
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from sketchfind.errors import ModelUnavailable
from sketchfind.model import conversion, download, published
from sketchfind.model.network import Network
from sketchfind.model.published import Span

CHUNK = 1000
SPANS = {
    "HEADER": Span("header", published.WEIGHTS_FILE, 0, 300),
    "TEXT": Span("text", published.WEIGHTS_FILE, 300, 9000),
    "VISION": Span("vision", published.WEIGHTS_FILE, 9000, 13_500),
    "TOKENIZER": Span("tokenizer", published.TOKENIZER_FILE, 0, 700),
}
FILES = {
    published.WEIGHTS_FILE: random.Random(1).randbytes(13_500),
    published.TOKENIZER_FILE: random.Random(2).randbytes(700),
}


def content(span):
    return FILES[span.file][span.start : span.stop]


class Hub(ThreadingHTTPServer):
    """`alter(first byte, body)` gives what is really sent. `sent` counts the bytes."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.sent, self.knows_ranges = [], 0, True
        self.alter = lambda first, body: body


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, body = self.server, FILES.get(self.path.rpartition("/")[2], b"")
        hub.requests.append((self.command, self.path, self.headers))
        if not self.path.startswith("/storage/"):  # as the real hub does
            self.send_response(302)
            self.send_header("Location", f"/storage{self.path}")
            return self.end_headers()
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        body = body[first : last + 1] if hub.knows_ranges else body
        altered = hub.alter(first, body)
        hub.sent += len(altered)
        self.send_response(206 if hub.knows_ranges else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(altered)

    do_POST = do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with Hub() as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        yield hub
        hub.shutdown()


@pytest.fixture
def cache(hub, tmp_path, monkeypatch):
    """A tiny model on the stand-in hub, whose conversion only copies each tower's bytes."""
    for name, span in SPANS.items():
        monkeypatch.setattr(published, name, span)
    sums = {
        span.name: [
            hashlib.sha256(content(span)[at : at + CHUNK]).hexdigest() for at in range(0, span.size, CHUNK)
        ]
        for span in SPANS.values()
    }
    monkeypatch.setattr(published, "_checksums", lambda: sums)
    monkeypatch.setattr(published, "CHUNK", CHUNK)
    monkeypatch.setattr(published, "weights_in", lambda _, tower: lambda _: tower.read())
    for tower in "vision", "text":
        monkeypatch.setattr(
            conversion,
            f"convert_{tower}",
            lambda weights, *rest, **_: (rest[-1] / "weights").write_bytes(weights("")),
        )
    monkeypatch.setattr(download, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda _, name, **__: f"{hub.url}/{name}")
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("SKETCHFIND_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def assert_complete(cache):
    for name in "VISION", "TEXT":
        assert next(cache.glob(f"{name.lower()}-*/weights")).read_bytes() == content(SPANS[name])
    assert not list(cache.glob("*.partial"))


def test_pictures_are_ready_before_any_of_the_words_is_needed(hub, cache):
    may_go_on = threading.Event()
    hub.alter = lambda first, body: body if first != SPANS["TEXT"].start or may_go_on.wait(60) else b""
    with Network().fetching():
        assert next(cache.glob("vision-*/weights")).read_bytes() == content(SPANS["VISION"])
        with pytest.raises(ModelUnavailable, match=r"not downloaded yet|not set up"):
            Network().encode_text("a cat")
        may_go_on.set()
    assert_complete(cache)
    sent = hub.sent
    Network().fetch()
    assert hub.sent == sent


def test_the_real_part_for_pictures_is_under_400_mb():
    assert published.HEADER.size + published.VISION.size < 400e6


def test_a_broken_connection_loses_nothing_even_across_runs(hub, cache):
    hub.alter = lambda _, body: body[: min(1700, max(0, 4000 - hub.sent))]
    with pytest.raises(ModelUnavailable, match="could not be downloaded") as refusal:
        Network().fetch()
    assert "127.0.0.1" not in str(refusal.value)
    hub.alter = lambda _, body: body[:1700]
    Network().fetch()
    assert_complete(cache)
    assert hub.sent == sum(map(len, FILES.values())) + SPANS["HEADER"].size


def test_wrong_bytes_are_fetched_again_and_refused_if_they_stay_wrong(hub, cache):
    def spoiled(first, body):
        at = 11_500 - first
        return body[:at] + b"?" + body[at + 1 :] if 0 <= at < len(body) else body

    hub.alter = spoiled
    with pytest.raises(ModelUnavailable, match="not the published"):
        Network().fetch()
    assert not list(cache.glob("vision-*/weights"))
    next(cache.glob("*.partial/vision")).write_bytes(b"rot on the disk")
    hub.alter = lambda _, body: body
    Network().fetch()
    assert_complete(cache)


def test_a_mirror_may_ignore_ranges(hub, cache):
    hub.knows_ranges = False
    Network().fetch()
    assert_complete(cache)


def test_a_stop_is_obeyed_while_the_hub_is_silent(hub, cache):
    def stop(*_):
        raise KeyboardInterrupt

    answers = threading.Event()
    hub.alter = lambda _, body: answers.wait(60) and body
    with pytest.raises(KeyboardInterrupt):
        Network().fetch(stop)
    assert hub.sent == 0
    answers.set()
    Network().fetch()
    assert_complete(cache)


@pytest.mark.parametrize("how", ["deleted", "cut", "rotten", "manifest"])
def test_a_damaged_file_is_reported_and_replaced(cache, how):
    assert Network().damage() == []
    Network().fetch()
    path = next(cache.glob("text-*/manifest.json" if how == "manifest" else "text-*/weights"))
    before = path.stat()
    path.unlink() if how == "deleted" else path.write_bytes(bytes(before.st_size if how == "rotten" else 10))
    if how == "rotten":
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(ModelUnavailable, match="the model is damaged"):
        Network().encode_text("a cat")
    assert Network().damage() == [f"the model's {path.name} is missing or damaged"]
    Network().fetch()
    assert_complete(cache)
    assert Network().damage() == []


def test_the_hubs_cache_spares_the_download_of_each_tower_that_it_holds_undamaged(hub, cache, tmp_path):
    snapshot = tmp_path / "hub/models--google--siglip2-base-patch16-224/snapshots" / published.REVISION
    snapshot.mkdir(parents=True)
    for name, data in FILES.items():
        (snapshot / name).write_bytes(data[:13_000])
    Network().fetch()
    assert_complete(cache)
    assert hub.sent == SPANS["HEADER"].size + SPANS["VISION"].size


def test_errors_name_no_path(cache, tmp_path):
    cache.write_text("not a folder")
    for network in Network(), Network(tmp_path / "secret"):
        with pytest.raises(ModelUnavailable) as refusal:
            network.encode_text("a") if network._source else network.fetch()
        assert tmp_path.name not in str(refusal.value)


def test_the_hub_gets_no_token_no_telemetry_and_nothing_about_the_system(hub, tmp_path):
    """With the real sizes and checksums, so the stand-in's bytes are refused."""
    environment = {name: os.environ[name] for name in ("PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    environment |= {"HOME": str(tmp_path), "SKETCHFIND_CACHE": str(tmp_path), "HF_HOME": str(tmp_path)}
    environment |= {"HF_ENDPOINT": hub.url, "HF_TOKEN": "hf_secret"}
    (tmp_path / "token").write_text("hf_secret")
    hub.alter = lambda *_: b""
    script = "from sketchfind.model.network import Network; Network().fetch()"
    ended = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert "could not be downloaded" in ended.stderr
    assert hub.requests
    for method, path, headers in hub.requests:
        assert (method, path.rpartition("/")[2], headers["User-Agent"]) == (
            "GET",
            "model.safetensors",
            "sketchfind",
        )
        plain = {"host", "accept", "accept-encoding", "connection", "range", "user-agent", "x-amzn-trace-id"}
        assert set(map(str.lower, headers)) <= plain
