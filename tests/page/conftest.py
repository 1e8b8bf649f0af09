"""Real servers, and visitors whose every session is checked for console errors and foreign requests."""

import sys
from contextlib import ExitStack

import pytest
import scenes
import servers
from page.visitor import Visitor
from PIL import Image
from playwright.sync_api import expect

from sketchfind import Library
from sketchfind.web.app import create_app

PATIENCE_MS = 60_000  # a first search may compile its kernels


@pytest.fixture
def visit(browser):
    visitors = []
    expect.set_options(timeout=PATIENCE_MS)

    def visit(address, **settings):
        context = browser.new_context(**{"viewport": {"width": 1200, "height": 760}} | settings)
        context.set_default_timeout(PATIENCE_MS)
        visitors.append(visitor := Visitor(context, address))
        visitor.page.goto(address)
        visitor.settled()
        return visitor

    yield visit
    faults = [fault for visitor in visitors for fault in visitor.unexpected_faults()]
    for visitor in visitors:
        visitor.page.context.close()
    assert not faults


@pytest.fixture
def serve(visit):
    """Serves an application and visits it. The page closes first, so it never sees the server go."""
    with ExitStack() as stack:

        def serve(app, path="/", **settings):
            visitor = visit(stack.enter_context(servers.running(app)) + path, **settings)
            stack.callback(visitor.page.close)
            return visitor

        yield serve


@pytest.fixture(scope="session")
def address(gallery):
    with servers.running(create_app(gallery)) as address:
        yield address


@pytest.fixture
def user(visit, address):
    return visit(address)


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """A small library with all that real ones have: tags, dates, copies, pages, odd names and a broken file."""
    if sys.platform == "win32":
        pytest.skip("needs file names with markup, which Windows forbids")
    top = tmp_path_factory.mktemp("archive")
    photos = scenes.write_photos(top / "photos", range(4))
    trip = photos / 'the "big" trip'
    trip.mkdir()
    for seed, day in (10, 14), (11, 15), (12, 25):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"2019:07:{day} 10:30:00"
        scenes.photo(seed).save(trip / f"{seed:03d}.jpg", exif=exif)
    (photos / "copy of 001.jpg").write_bytes((photos / "001.jpg").read_bytes())
    scenes.photo(20).save(photos / "<img src=x onerror=alert(1)>.jpg")
    scenes.photo(30).save(photos / "scan.tif", save_all=True, append_images=[scenes.photo(31)])
    (photos / "<b>broken.jpg").write_bytes(b"not a picture")
    tags = photos / "tags.csv"
    tags.write_text(
        "file,tags\n000.jpg,harbour;new york\n002.jpg,harbour;hare\n"
        "<img src=x onerror=alert(1)>.jpg,<script>alert(2)</script>\n"
    )
    with Library(top / "index") as library:
        library.add(photos, model=False, tags=tags)
        yield library


@pytest.fixture
def archivist(serve, archive):
    return serve(create_app(archive))
