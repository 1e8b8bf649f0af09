"""Large, stalled and abandoned requests, sent to a small application behind the real guard."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import pytest
from fastapi import Request
from servers import running, wait_until

from sketchfind.serving import bodies, request_queue
from sketchfind.serving.access import Access
from sketchfind.serving.base import guarded_app

LIMIT = 100_000
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def server(monkeypatch, capfd):
    """Its work waits for `release`."""
    monkeypatch.setattr(bodies, "BUDGET_BYTES", 8 * LIMIT)  # in the same proportion as the real ones
    app = guarded_app(Access(), docs=False, max_body_bytes=LIMIT)
    server = SimpleNamespace(queue=request_queue.RequestQueue(1), release=threading.Event(), done=[])
    server.stalled, server.resume = threading.Event(), threading.Event()

    @app.post("/count")
    def count(values: list[int]):
        return len(values)

    @app.post("/work")
    async def work(request: Request):
        if (body := await request.body()) == b"stall":  # holds up the event loop, so that requests pile up
            server.stalled.set()
            server.resume.wait(60)
        await server.queue.take(lambda: server.release.wait() and server.done.append(body[:5]))

    with running(app) as server.url, httpx.Client(base_url=server.url, timeout=60) as server.client:
        yield server
        server.release.set()
    assert "Traceback" not in capfd.readouterr().err


def begin_upload(server, body, length=None):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(server.url).port))
    head = f"POST /work HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length or len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body)
    return connection


@pytest.mark.parametrize(
    "body",
    [b"x" * (LIMIT + 1), iter([b"x" * LIMIT, b"x"]), b"[" + b"0," * (LIMIT // 8) + b"0]", b'{"a":0}' * 1000],
    ids=["announced", "chunked", "many values", "many keys"],
)
def test_a_request_past_the_limits_is_refused_unparsed(server, body):
    answer = server.client.post("/count", content=body, headers=JSON)
    assert (answer.status_code, answer.json()["kind"]) == (413, "too_large")
    assert server.client.post("/count", json=[1, 2]).json() == 2


def test_large_bodies_share_one_budget_and_leave_room_for_small_ones(server):
    with ThreadPoolExecutor() as pool:
        first = pool.submit(server.client.post, "/work", content=b"x" * LIMIT)
        wait_until(lambda: server.queue._waiting)
        second = server.client.post("/work", content=b"y" * LIMIT)
        assert (second.status_code, second.json()["kind"], second.headers["retry-after"]) == (
            429,
            "busy",
            "1",
        )
        assert server.client.post("/count", json=[1] * 100).json() == 100
        server.release.set()
        assert first.result().is_success
    wait_until(lambda: server.client.post("/work", content=b"y" * LIMIT).is_success)


def test_abandoned_requests_leave_the_queue_and_never_run(server):
    with begin_upload(server, b"first"):
        wait_until(lambda: server.queue._waiting == 1)
        waiting = [begin_upload(server, b"gone") for _ in range(request_queue.MAX_WAITING - 1)]
        wait_until(lambda: server.queue._waiting == request_queue.MAX_WAITING)
    for connection in waiting:
        connection.close()
    wait_until(lambda: server.queue._waiting == 1)  # the first has begun, so it keeps its turn
    server.release.set()
    assert server.client.post("/work", content=b"next").is_success
    assert server.done == [b"first", b"next"]


def test_a_burst_of_abandoned_requests_does_not_shut_out_the_next(server):
    server.release.set()
    with begin_upload(server, b"stall") as stalling:
        wait_until(server.stalled.is_set)
        for _ in range(request_queue.MAX_WAITING + 12):
            begin_upload(server, b"gone").close()
        with begin_upload(server, b"next") as following:
            server.resume.set()
            assert following.recv(100).startswith(b"HTTP/1.1 200")
        stalling.recv(100)


def test_a_dropped_or_stalled_upload_gives_its_memory_back(server, monkeypatch):
    server.release.set()
    begin_upload(server, b"x" * (LIMIT - 1), LIMIT).close()
    wait_until(lambda: server.client.post("/work", content=b"y" * LIMIT).is_success)
    monkeypatch.setattr(bodies, "SILENCE_SECONDS", 0.05)
    with begin_upload(server, b"x", LIMIT) as stalled:
        assert stalled.recv(100).startswith(b"HTTP/1.1 408")
    assert set(server.done) == {b"yyyyy"}
