"""A picture that is indexed in detail is one hit, found by its best part, and a box can be an example."""

import base64

import httpx
import numpy as np
import pytest
import scenes
from family import stems
from PIL import Image, ImageOps
from servers import running, sketchfind
from skimage import data as samples

from sketchfind import InputError, Library
from sketchfind.features import colour
from sketchfind.features.feature import Inputs
from sketchfind.query.crops import Crop
from sketchfind.search.parts import fold_parts
from sketchfind.store import lookup
from sketchfind.web.app import create_app

CORNER = (0.0, 0.0, 0.6, 0.6)


def page(seed):
    """Scene `seed`, in the top left corner of a large empty page."""
    sheet = Image.new("RGB", (1600, 1200), (235, 230, 220))
    sheet.paste(scenes.photo(seed, size=(960, 720)))
    return sheet


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Pages 0 to 3 in detail, and the photos 0 and 10 to 19 without."""
    top = tmp_path_factory.mktemp("archive")
    (top / "pages").mkdir()
    for seed in range(4):
        page(seed).save(top / "pages" / f"page{seed}.jpg", quality=92)
    with Library(top / "index") as library:
        library.add(top / "pages", model=False, detail=True)
        library.add(scenes.write_photos(top / "photos", [0, *range(10, 20)]), model=False)
        yield library


@pytest.fixture(scope="module")
def part(archive):
    """A stored part of page 2 that shows something: its page, its box and its pixels."""
    (hit,) = archive.search(filter="page2")
    with archive.engine() as engine:
        boxes = lookup.parts_of(engine.connection, engine.row_of(hit.id)).values()
    box = min(boxes, key=lambda box: np.abs(np.subtract(box, CORNER)).sum())
    return hit, box, archive.thumbnail(hit.id, box)


@pytest.mark.parametrize("layout", [{}, {"stack": True}, {"fold": True, "sort": "oldest"}])
def test_a_picture_is_one_hit_with_the_box_of_its_best_part(archive, part, layout):
    picture, box, pixels = part
    hits = archive.search(like=pixels, method="cl", **layout)
    best = max(hits, key=lambda hit: hit.score)
    assert (best.id, best.box, best.thumbnail(part=True)) == (picture.id, box, pixels)
    assert hits.total == hits.passing == sum(hit.stack_size for hit in hits) == 15
    assert not any(hit.box for hit in hits if hit.path.parent.name == "photos")


def test_parts_follow_their_pictures_filter_and_view(archive, part):
    picture, _, pixels = part
    assert picture.id not in [hit.id for hit in archive.search(like=pixels, method="cl", filter="-page2")]
    visitor = archive.restricted([picture.path.parents[1] / "photos"])
    assert visitor.search(like=pixels, method="cl").total == 11
    assert not any(hit.box for hit in archive.search())


def test_parts_are_not_counted_as_pictures(archive):
    with archive.engine() as engine:
        search = engine.search(engine.query(), engine.rows_meeting(None))
        parts = engine.snapshot.parts
        assert (search.count_pictures(parts), search.count_pictures(np.r_[search.rows, parts])) == (4, 15)


def test_a_box_is_an_example_however_its_picture_is_named(archive):
    (hit,) = archive.search(filter="page0")
    box = (0.001, 0.003, 0.597, 0.602)
    for picture in (hit, hit.id, hit.path):
        hits = archive.search(like=Crop(picture, box), method="cl")
        assert (stems(hits[:1]), hits.total) == ("000", 14)
    assert stems(archive.restricted().search(like=Crop(hit.id, box), method="cl", limit=1)) == "000"
    for picture in (page(0), hit.path.read_bytes()):
        assert stems(archive.search(like=Crop(picture, box), method="cl", filter="photos", limit=1)) == "000"
    printed = sketchfind(
        "search", "--index", archive.path, "--like", f"{hit.path}@0,0,.6,.6", "--method", "cl"
    )
    assert "000.jpg" in printed.stdout.splitlines()[1]


@pytest.mark.parametrize(
    "box", [(0, 0, 1), (0.5, 0, 0.5, 1), (0, 0, 1, 1.1), (0, 0, 1, float("nan")), "a,b", 7]
)
def test_a_bad_box_is_refused(box):
    with pytest.raises(InputError, match="a box is"):
        Crop("photo.jpg", box)


def test_boxes_over_http(archive, part):
    picture, box, pixels = part
    with running(create_app(archive)) as url, httpx.Client(base_url=f"{url}/api", timeout=120) as api:
        (photo,) = archive.search(filter="name:000")
        request = {"like": [{"id": photo.id, "box": [0, 0, 1, 0.99]}], "method": "cl"}
        hits = api.post("/search", json=request).json()["results"]
        expected = archive.search(like=Crop(photo, (0, 0, 1, 0.99)), method="cl")
        assert [hit["box"] for hit in hits] == [hit.box and list(hit.box) for hit in expected]
        request = {"like_file": base64.b64encode(pixels).decode(), "method": "cl", "filter": "page2"}
        assert api.post("/search", json=request).json()["results"][0]["box"] == list(box)

        def explained(box):
            request = {"sketch": scenes.drawing(2).model_dump(), "method": "arp", "box": box}
            return api.post(f"/pictures/{picture.id}/explanation", json=request)

        assert explained(box).json()["edges"] != explained(None).json()["edges"]
        assert explained([0.01, 0.02, 0.03, 0.04]).status_code == 404
        assert explained([1, 1, 0, 0]).status_code == 422


@pytest.mark.parametrize("unit", [1, 1000])
def test_more_parts_do_not_win_by_their_number(unit):
    """A third of the pictures have no parts, a third two and a third ten. All scores are chance."""
    owners = np.r_[np.arange(900), np.repeat(np.arange(300, 600), 2), np.repeat(np.arange(600, 900), 10)]
    rows = np.arange(len(owners))
    random = np.random.default_rng(0)
    winners = []
    for _ in range(100):
        scores, _ = fold_parts(rows, owners, unit * random.normal(size=len(rows)), rows.astype(np.uint64))
        winners += list(np.argsort(-scores)[:10] // 300)
    assert np.bincount(winners) / len(winners) == pytest.approx([1 / 3] * 3, abs=0.07)


def test_a_drawing_on_any_paper_is_told_from_a_photo():
    drawing = scenes.sketch_image(3).convert("L")
    papers = [
        ImageOps.colorize(drawing, ink, paper) for ink, paper in [("black", "white"), ("red", "#e0d0a8")]
    ]
    pictures = [*papers, Image.fromarray(samples.coffee()), Image.fromarray(samples.astronaut())]
    records = np.array([colour.FEATURE.record(Inputs(np.asarray(each))) for each in pictures])
    assert colour.on_paper(records).tolist() == [True, True, False, False]
