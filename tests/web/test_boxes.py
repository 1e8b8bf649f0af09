"""A part of a picture, in as many pixels as its visitor may have."""

import io

import httpx
import numpy as np
import pytest
from PIL import Image
from servers import running

from sketchfind import Library
from sketchfind.web.app import create_app
from sketchfind.web.policy import Publication

SIZE = 4000, 3000


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    """One picture, whose top right quarter is red."""
    (folder := tmp_path_factory.mktemp("scans") / "pages").mkdir()
    page = Image.linear_gradient("L").resize(SIZE).convert("RGB")
    page.paste("red", (2000, 0, 4000, 1500))
    page.save(folder / "page.jpg")
    with Library(folder.parent / "index") as library:
        library.add(folder, model=False, detail=True)
        yield library


def ask(url, library, form, box):
    return httpx.get(f"{url}/api/pictures/{library.search()[0].id}/{form}", params={"box": box}, timeout=120)


@pytest.mark.parametrize(
    ("read_only", "width"), [(False, 1000), (Publication(large=True), 500), (True, None)], ids=str
)
def test_a_box_has_no_more_pixels_than_the_visitor_may_have_of_the_whole(scans, read_only, width):
    thumbnail = Image.open(io.BytesIO(scans.search()[0].thumbnail()))
    with running(create_app(scans, read_only=read_only)) as url:
        small, large = (
            Image.open(io.BytesIO(ask(url, scans, form, "0.625,0.125,0.875,0.375").content))
            for form in ("thumbnail", "large")
        )
    assert large.width == pytest.approx(width or thumbnail.width / 4, abs=2)
    assert small.width <= large.width
    for part in (small, large):
        assert np.abs(np.asarray(part, int) - (255, 0, 0)).max() < 8


def test_a_stored_part_is_as_private_as_a_large_view(scans):
    with scans._database.reading() as connection:
        *box, jpeg = connection.execute(
            "SELECT x0, y0, x1, y1, jpeg FROM part JOIN part_thumbnail ON part = id"
        ).fetchone()
    for large in (True, False):
        with running(create_app(scans, read_only=Publication(large=large))) as url:
            assert (ask(url, scans, "thumbnail", ",".join(map(str, box))).content == jpeg) == large


def test_a_bad_box_is_refused_and_a_tiny_one_is_a_pixel(scans):
    with running(create_app(scans)) as url:
        for box in ("0,0,1", "0,0,2,1", "0.5,0,0.5,1", "nan,0,1,1", "a,b,c,d"):
            assert "a box is" in ask(url, scans, "large", box).json()["detail"]
        for form in ("thumbnail", "large"):
            assert Image.open(io.BytesIO(ask(url, scans, form, "0,0.9999999,1e-300,1").content)).size == (
                1,
                1,
            )
