"""Every request here goes to our own server on loopback; only its headers name other hosts."""

import httpx
import pytest
from servers import running

from sketchfind import InputError
from sketchfind.serving.access import Access
from sketchfind.serving.base import guarded_app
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


def test_with_lan_nothing_is_served_without_the_secret(gallery):
    access, id = Access(lan=True), gallery.search(filter="kind:photo")[0].id
    paths = ["/", "/index.html", "/docs", "/openapi.json", "/api/status", f"/api/pictures/{id}/thumbnail"]
    with running(create_app(gallery, access=access)) as url, httpx.Client(base_url=url) as client:
        assert {
            client.get(path, params=secret).status_code for path in paths for secret in ({}, {"secret": "é"})
        } == {401}
        assert client.get(paths[-1], headers={"Authorization": f"Bearer {access.secret}"}).status_code == 200
        page = client.get("/", params={"secret": access.secret}, follow_redirects=True)
        assert (page.status_code, page.url.query) == (200, b"")
        assert {client.get(path).status_code for path in paths} == {200}
        assert client.get("/", headers={"Host": "evil.example"}).status_code == 403


def test_behind_a_proxy(gallery):
    access = Access(public_url="https://archive.example/pictures/")
    with running(create_app(gallery, access=access)) as url:
        for host in ("archive.example", "127.0.0.1"):
            headers = {"Host": host, "Origin": "https://archive.example"}
            assert httpx.post(f"{url}/api/search", json={"filter": "x"}, headers=headers).status_code == 200
        assert httpx.get(url, headers={"Origin": "https://other.example"}).status_code == 403
    with pytest.raises(InputError, match="public URL"):
        Access(public_url="archive.example")


@pytest.mark.parametrize("body", [b"x" * 2000, iter([b"x" * 500] * 4)], ids=["announced", "chunked"])
def test_an_upload_past_the_limit_is_refused(body):
    app = guarded_app(Access(), docs=False, max_body_bytes=1000)

    @app.post("/")
    def accept(values: list[int]):
        return len(values)

    with running(app) as url:
        assert httpx.post(url, json=[1, 2]).json() == 2
        assert httpx.post(url, content=body, headers={"Content-Type": "application/json"}).status_code == 413
