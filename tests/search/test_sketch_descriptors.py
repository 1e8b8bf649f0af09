"""The descriptors that the sketch paper compares itself with, raw ARP counts, and what methods leave out."""

import numpy as np
import pytest
import scenes
from PIL import Image
from scenes import seeds_of
from skimage.feature import hog as reference_hog

from sketchfind import Arp, Fusion, InputError, Library
from sketchfind.features import gradients
from sketchfind.features.arp import Grid, line_lengths
from sketchfind.features.edges import EdgePoints, edge_points
from sketchfind.ink.drawing import Label, Stroke
from sketchfind.measures.gradients import hog_distances, tensor_distances
from sketchfind.media.thumbnails import working_pixels
from sketchfind.methods.registry import method_named

RED_DAB = Stroke(points=[[100, 100]], tool="paint", colour="#cc2020", width=60)


@pytest.fixture(scope="module")
def with_grids(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grids")
    with Library(folder / "index") as library:
        library.add(scenes.write_photos(folder / "photos", range(12)), model=False, methods=["hog", "tensor"])
        yield library


@pytest.mark.parametrize("name", ["hog", "tensor"])
def test_a_grid_is_stored_on_request_and_finds_by_a_part_or_an_example(name, with_grids, gallery):
    for seed in range(6):
        assert seeds_of(with_grids.search(scenes.drawing(seed, parts=slice(2)), method=name))[0] == seed
        assert seeds_of(with_grids.search(like=scenes.photo(seed), method=name))[0] == seed
    half = scenes.drawing(0, parts=slice(2))
    unknown, empty = (
        with_grids.search(half, method=method_named(name, blank=each)) for each in ("unknown", "empty")
    )
    assert unknown[0].score != empty[0].score
    with pytest.raises(InputError, match=f"--method {name}"):
        gallery.search(half, method=name)


def test_hog_agrees_with_scikit_image_which_does_not_interpolate():
    pixels = np.asarray(scenes.photo(3).resize((96, 96), Image.Resampling.BOX))
    theirs = reference_hog(pixels, 9, (8, 8), (2, 2), channel_axis=-1)
    assert np.corrcoef(gradients.hog(pixels).ravel(), theirs)[0, 1] > 0.7


@pytest.mark.parametrize(
    ("across", "down", "expected"), [(1, 0, (1, 0, 0)), (1, -1, (0.5, -(0.5**0.5), 0.5))]
)
def test_the_tensor_of_stripes_is_the_outer_product_of_their_normal(across, down, expected):
    y, x = np.mgrid[:96, :96]
    stripes = np.dstack([128 + 100 * np.sin((across * x + down * y) / 2)] * 3).astype(np.uint8)
    assert gradients.tensor(stripes)[5, 5] / 127 == pytest.approx(expected, abs=0.01)
    assert not gradients.tensor(stripes // 50).any()  # as faint as noise


@pytest.mark.parametrize(
    ("feature", "distances", "order", "unit"),
    [(gradients.HOG, hog_distances, 1, 255), (gradients.TENSOR, tensor_distances, 2, 127)],
)
def test_the_distances_against_their_formulas(feature, distances, order, unit):
    random = np.random.default_rng(0)
    column = random.integers(256, size=(9, *feature.shape)).astype(feature.dtype)
    weights, rows = random.integers(3, size=feature.shape[:2]) / 2, np.array([0, 3, 8])
    by_cell = np.linalg.norm(column[rows].astype(float) - column[0], order, axis=-1) / unit
    expected = (by_cell * weights).sum(axis=(1, 2)) / weights.sum()
    np.testing.assert_allclose(distances(column[0], column, rows, weights), expected, rtol=1e-3)


@pytest.mark.parametrize("name", ["cl", "picturefinder"])
def test_dabs_of_paint_find_a_photo_by_its_colours(name, library, tmp_path):
    (photos := tmp_path / "photos").mkdir()
    for number, (top, bottom) in enumerate([("red", "blue"), ("blue", "red"), ("white", "white")]):
        photo = Image.new("RGB", (200, 200), bottom)
        photo.paste(top, (0, 0, 200, 100))
        photo.save(photos / f"{number}.png")
    library.add(photos, model=False)
    dabs = [
        Stroke(points=[[240, y]], tool="paint", colour=colour, width=40)
        for y, colour in ((90, "#1010ee"), (270, "#ee1010"))
    ]
    assert seeds_of(library.search(scenes.drawing(0, parts=slice(0), extra=dabs), method=name))[0] == 1


def test_edge_histogram_takes_a_sketch_but_prefers_an_example(gallery):
    ranks = [seeds_of(gallery.search(scenes.drawing(n), method="eh", limit=None)).index(n) for n in range(12)]
    assert np.median(ranks) < 6  # of 60
    both = gallery.search(scenes.drawing(0), like=scenes.photo(1), method="eh")
    assert both == gallery.search(like=scenes.photo(1), method="eh")
    assert both.notes == ["eh compares the example, not the sketch"]


@pytest.mark.parametrize("rotation", [False, True])
def test_arp_on_raw_counts_is_the_papers_manhattan_distance(gallery, rotation):
    def vector(edges):
        counts = line_lengths(edges, [10], Grid(8, 4), (0, 0, 400, 400)).reshape(4, 8)
        return np.abs(np.fft.rfft(counts)) / 8 if rotation else counts

    sketch = scenes.drawing(200).to_sketch()
    hits = gallery.search(sketch, method=Arp(counts="raw", beta=10, rotation=rotation))
    ours = vector(EdgePoints.of_lines(sketch.lines))
    exact = [np.abs(ours - vector(edge_points(working_pixels(hit.thumbnail())))).mean() for hit in hits]
    assert [-hit.score for hit in hits] == pytest.approx(exact, rel=0.06)


@pytest.mark.parametrize(
    ("degrees", "mirrored"), [(0, False), (90, False), (45, False), (225, False), (90, True)]
)
def test_arp_explains_with_the_turn_that_matched(gallery, degrees, mirrored):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned = scenes.drawing(
        4, lambda p: ((p - 0.5) * (-1 if mirrored else 1, 1)) @ [[cos, sin], [-sin, cos]] + 0.5
    )
    [hit] = gallery.search(scenes.drawing(4), method="arp", limit=1)
    explanation = gallery.explain(hit.id, turned, method=Arp(rotation=True))
    gaps = np.linalg.norm(np.argwhere(explanation.lines)[::7, None] - np.argwhere(explanation.edges), axis=2)
    assert gaps.min(axis=1).mean() < 3
    assert np.nanmean(explanation.match) > 0.8


@pytest.mark.parametrize(
    ("method", "unused"),
    [
        *((name, ["colour", "labels"]) for name in ("arp", "idm", "arp-idm", "eh", "arp+idm")),
        ("cl+arp", ["labels"]),
    ],
)
def test_a_method_names_the_layers_that_it_ignores(gallery, method, unused):
    labels = [Label(text="boat", box=(0, 0, 99, 99))]
    drawing = scenes.drawing(0, extra=[RED_DAB]).model_copy(update={"labels": labels})
    assert [note.split()[-1] for note in gallery.search(drawing, method=method).notes] == unused
    assert not gallery.search(scenes.drawing(0), method=method).notes


def test_what_no_member_of_a_fusion_finds_is_no_hit(library, tmp_path):
    (tmp_path / "tags.csv").write_text("file,tags\n000.jpg,sea\n001.jpg,sea\n002.jpg,hill\n")
    photos = scenes.write_photos(tmp_path / "photos", range(4))
    library.add(photos, model=False, tags=tmp_path / "tags.csv")
    for method in "tags", "tags+tags", Fusion(measures="tags+tags", ranks="log"):
        assert seeds_of(library.search(like=photos / "000.jpg", method=method)) == [1]
        untagged = library.search(like=photos / "003.jpg", method=method)
        assert (untagged, untagged.notes) == ([], ["the example has no tags"])
    assert len(library.search(like=photos / "000.jpg", method="tags+cl")) == 3
