"""Real servers, and visitors whose every session is checked for console errors and foreign requests."""

import sys
from contextlib import ExitStack

import pytest
import scenes
import servers
from media.test_metadata import xmp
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


def _write_dated(path, image, date, **options):
    exif = options.pop("exif", None) or Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = date
    image.save(path, exif=exif, quality=92, **options)


@pytest.fixture(scope="session")
def album(tmp_path_factory):
    """A family's photos: 000 to 029, three a month from March 2018, a burst of four, Rome, and a guessed date."""
    photos = tmp_path_factory.mktemp("album") / "photos"
    photos.mkdir()
    for seed in range(30):
        date = f"2018:{3 + seed // 3:02d}:{1 + seed % 3 * 9:02d} 12:00:00"
        _write_dated(photos / f"{seed:03d}.jpg", scenes.photo(seed), date)
    for shot in range(4):
        image = scenes.photo(40, lambda points, shot=shot: points + 0.002 * shot)
        _write_dated(photos / f"burst{shot}.jpg", image, f"2021:07:04 10:00:0{shot}")
    exif = Image.Exif()
    exif.update({0x010E: "Supper on the roof", 0x010F: "Canon", 0x0110: "Canon EOS R6"})
    exif.get_ifd(0x8825).update({1: "N", 2: (41.0, 53.0, 35.0), 3: "E", 4: (12.0, 28.0, 58.0)})
    packet = xmp('xmp:Rating="4"', '<rs:Regions><rdf:Bag><rdf:li rs:Name="Marie"/></rdf:Bag></rs:Regions>')
    _write_dated(photos / "roof.jpg", scenes.photo(41), "2021:07:04 19:00:00", exif=exif, xmp=packet)
    scenes.photo(42).save(photos / "IMG-20190812-WA0003.jpg")
    (tags := photos / "tags.csv").write_text("file,tags\n000.jpg,York\n001.jpg,New York\n")
    with Library(photos.with_name("index")) as library:
        library.add(photos, model=False, tags=tags)
        yield library


@pytest.fixture(scope="session")
def album_address(album):
    with servers.running(create_app(album)) as address:
        yield address


@pytest.fixture
def parent(visit, album_address):
    return visit(album_address)
