"""Every request here goes to our own server on loopback; only its headers name other hosts."""

import os

import httpx
import pytest
from servers import running

from sketchfind import InputError
from sketchfind.serving import tickets
from sketchfind.serving.access import Access
from sketchfind.web.app import create_app


def test_only_loopback_by_default():
    assert Access().interface == "127.0.0.1"
    assert Access().shared_urls(80) == []


def test_foreign_hosts_and_origins_are_refused(gallery):
    with running(create_app(gallery)) as url:

        def status(**headers):
            return httpx.get(f"{url}/api/status", headers=headers).status_code

        assert [status(), status(Host="localhost:9"), status(Origin=url)] == [200] * 3
        foreign = [
            {"Host": "evil.example"},
            {"Host": "127.0.0.1.evil.example"},
            {"Host": "["},
            {"Origin": "null"},
        ]
        foreign += [{"Origin": "http://evil.example"}, {"Origin": "http://127.0.0.1:1"}]
        assert [status(**headers) for headers in foreign] == [403] * 6
        headers = httpx.get(url).headers
        assert "default-src 'self'" in headers["content-security-policy"]
        assert headers["cross-origin-resource-policy"] == "same-origin"


def test_nothing_is_served_without_the_secret(gallery):
    id = gallery.search(filter="kind:photo")[0].id
    paths = ["/", "/index.html", "/docs", "/openapi.json", "/api/status", f"/api/pictures/{id}/thumbnail"]
    with (
        running(create_app(gallery, access=Access(secret="own"))) as url,
        httpx.Client(base_url=url) as client,
    ):
        guesses = [{}, {"secret": "é"}, {"secret": ""}, {"ticket": "own"}]
        assert {client.get(path, params=guess).status_code for path in paths for guess in guesses} == {401}
        assert "<h1" in client.get("/").text
        assert client.get("/api/status").json()["kind"] == "secret_needed"
        assert client.get(paths[-1], headers={"Authorization": "Bearer own"}).status_code == 200
        assert client.get(paths[-1], params={"secret": "own"}).status_code == 200
        page = client.get("/", params={"secret": "own", "other": "kept"}, follow_redirects=True)
        assert (page.status_code, page.url.query) == (200, b"other=kept")
        assert "Max-Age" in page.history[0].headers["set-cookie"]  # or a bookmark would end with the browser
        assert {client.get(path).status_code for path in paths} == {200}
        assert client.get("/", headers={"Host": "evil.example"}).status_code == 403


def test_a_ticket_opens_the_page_once(gallery):
    access = Access(secret="own")
    with running(create_app(gallery, access=access)) as url:
        ticket = {"ticket": access.tickets.issue()}
        assert httpx.get(url, params=ticket, headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 401
        assert httpx.get(url, params=ticket, follow_redirects=True).status_code == 200
        assert httpx.get(url, params=ticket, follow_redirects=True).status_code == 401


@pytest.mark.linux("its table of sockets")
def test_a_ticket_is_of_no_use_to_another_user(tmp_path, monkeypatch):
    row = "0: 0100007F:{:04X} 0100007F:20E4 01 00000000:00000000 00:00000000 00000000 {} 0 155\n"
    heading = "sl local_address rem_address st tx_queue rx_queue tr tm->when retrnsmt uid timeout inode\n"
    (tmp_path / "tcp").write_text(
        heading + row.format(50000, os.getuid() + 1) + row.format(50001, os.getuid())
    )
    monkeypatch.setattr(tickets, "_SOCKET_TABLES", tmp_path)
    issued = tickets.Tickets()
    ticket = issued.issue()
    assert [issued.redeem(ticket, port, 8420) for port in (50000, 50001, 50001)] == [False, True, False]


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": "Bearer guest"},
        {"Host": "192.168.1.5"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"X-Forwarded-Proto": "https"},
        {"Forwarded": "for=unknown"},
        {"Via": "1.1 proxy"},
        {"Referer": "https://archive.example/"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_only_the_owner_at_the_machine_may_manage(gallery, headers):
    access = Access(lan=True, secret="guest").with_kept("own")
    own = {"Authorization": "Bearer own"}
    with (
        running(create_app(gallery, access=access)) as url,
        httpx.Client(base_url=url, headers=own) as client,
    ):
        assert client.get("/api/status").json()["may"]["manage"]
        assert not client.get("/api/status", headers=headers).json()["may"]["manage"]
        assert client.post("/api/quit", headers=headers).status_code == 403


@pytest.mark.parametrize(
    "settings",
    [{"read_only": True}, {"has_owner": False}, {"access": Access(public_url="https://a.example")}],
)
def test_some_servers_have_no_owner(gallery, settings):
    app = create_app(gallery, **settings)
    routes = [
        (method, path.replace("{id}", "0" * 24))
        for path, operations in app.openapi()["paths"].items()
        for method, operation in operations.items()
        if "owner" in operation["tags"] or path.startswith("/api/library")
    ]
    with running(app) as url, httpx.Client(base_url=url) as client:
        assert {client.request(*route).status_code for route in routes} == {403}


def test_one_named_site_may_embed_an_open_page(gallery):
    for embedder, allowed in (None, "'none'"), ("https://museum.example", "https://museum.example"):
        with running(create_app(gallery, read_only=True, access=Access(embedder=embedder))) as url:
            assert httpx.get(url).headers["content-security-policy"].endswith(f"frame-ancestors {allowed}")
    for embedder in ("*", "museum.example", "https://a.example; script-src *", "https://a.example/page"):
        with pytest.raises(InputError, match="must be like"):
            Access(embedder=embedder)


def test_behind_a_proxy(gallery):
    access = Access(public_url="https://archive.example/pictures/")
    with running(create_app(gallery, access=access)) as url:
        for host in ("archive.example", "127.0.0.1"):
            headers = {"Host": host, "Origin": "https://archive.example"}
            assert httpx.post(f"{url}/api/search", json={"filter": "x"}, headers=headers).status_code == 200
        assert httpx.get(url, headers={"Origin": "https://other.example"}).status_code == 403
    with pytest.raises(InputError, match="public URL"):
        Access(public_url="archive.example")
