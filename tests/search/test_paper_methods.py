"""ARP and IDM, with each of the paper's options."""

from dataclasses import replace

import numpy as np
import pytest
import scenes
from scenes import seeds_of

from sketchfind import Arp, ArpIdm, Idm, InputError
from sketchfind.ink.drawing import Stroke
from sketchfind.measures import idm

SEEDS = range(12)


def found(library, method, **drawn):
    """How many of the scenes come first for their own sketch."""
    return sum(
        seeds_of(library.search(scenes.drawing(seed, **drawn), method=method, limit=1)) == [seed]
        for seed in SEEDS
    )


@pytest.mark.parametrize(
    "method",
    [
        "arp",
        Arp(grid="8x8"),
        Arp(grid="16x8", beta=10),
        "idm",
        Idm(warp=2, context=1, blank="empty"),
        Idm(proportional=True),
        "arp-idm",
    ],
    ids=str,
)
def test_a_careful_sketch_finds_its_photo(gallery, method):
    assert found(gallery, method) == len(SEEDS)


@pytest.mark.parametrize(
    ("invariance", "change"),
    [
        ("translation", lambda points: points + (0.1, -0.1)),
        ("scale", lambda points: (points - 0.5) * 0.6 + 0.5),
        ("aspect", lambda points: (points - 0.5) * (0.55, 1) + 0.5),
        ("rotation", lambda points: np.c_[1 - points[:, 1], points[:, 0]]),
    ],
)
def test_each_invariance_recovers_what_is_missed_without_it(gallery, invariance, change):
    assert found(gallery, Arp(), change=change) <= 6
    assert found(gallery, Arp(**{invariance: True}), change=change) >= 11


def test_sub_regions_find_a_detail_that_the_bounding_box_cannot(gallery):
    enlarged_corner = {"change": lambda points: points * 1.25}
    assert found(gallery, Arp(), **enlarged_corner) <= 6
    assert found(gallery, Arp(translation=True, scale=True), **enlarged_corner) >= 11


def test_invariances_combine(gallery):
    everything = Arp(translation=True, scale=True, aspect=True, rotation=True)
    assert found(gallery, Arp(rotation=True), change=lambda points: (1 - points) * (0.6, 0.75)) <= 2
    assert found(gallery, everything, change=lambda points: (1 - points) * (0.6, 0.75)) >= 8


def test_warp_forgives_a_small_shift(gallery):
    shifted = {"change": lambda points: points + (0.1, 0.09)}
    assert found(gallery, Idm(warp=0), **shifted) <= 3
    assert found(gallery, Idm(warp=5), **shifted) >= 11


@pytest.fixture
def full_and_half(library, tmp_path):
    """Scene 1 whole, and with a blank lower half."""
    folder = scenes.write_photos(tmp_path / "photos", [1])
    half = scenes.photo(1)
    half.paste(half.getpixel((0, 0)), (0, scenes.HEIGHT // 2, scenes.WIDTH, scenes.HEIGHT))
    half.save(folder / "101.png")
    library.add(folder, model=False)
    return library


@pytest.mark.parametrize("method", [Arp(), Idm()], ids=str)
def test_blank_areas_as_empty_unknown_marked_or_weighted(full_and_half, method):
    def lead_of_half(blank, extra=(), weights=None):
        sketch = scenes.drawing(1, parts=slice(2), extra=extra)
        hits = full_and_half.search(sketch, method=replace(method, blank=blank), weights=weights)
        scores = dict(zip(seeds_of(hits), (hit.score for hit in hits), strict=True))
        return scores[101] - scores[1]

    lower, upper = ([[0, y], [scenes.WIDTH, y]] for y in (280, 80))
    as_empty = lead_of_half("empty")
    assert as_empty > 0
    assert abs(lead_of_half("unknown")) < as_empty / 5
    assert lead_of_half("unknown", [Stroke(points=lower, tool="empty", width=150)]) > as_empty / 2
    assert 0 < lead_of_half("empty", [Stroke(points=upper, tool="focus", width=180)]) < as_empty * 0.8
    assert (
        abs(lead_of_half("empty", weights=np.array([[255]] * 4 + [[0]] * 6, np.uint8).repeat(40, 0)))
        < as_empty / 5
    )


@pytest.mark.parametrize("method", [Arp, Idm])
def test_the_best_beta_of_a_range_counts(gallery, method):
    def scores(beta):
        return {
            hit.id: hit.score
            for hit in gallery.search(scenes.drawing(3), method=method(beta=beta), limit=None)
        }

    single = [scores(beta) for beta in (15, 20, 25)]
    assert scores("13..30") == {id: max(each[id] for each in single) for id in single[0]}


@pytest.mark.parametrize("method", [Idm(), Idm(warp=1, context=1, blank="empty", beta=10)], ids=str)
def test_early_termination_keeps_the_top_exact(gallery, monkeypatch, method):
    monkeypatch.setattr(idm, "_EARLY_FROM_WARP", 0)
    monkeypatch.setattr(idm, "_EARLY_FROM_MAPS", 0)
    for seed in range(100, 110):
        assert (
            gallery.search(scenes.drawing(seed), method=method, limit=3)
            == gallery.search(scenes.drawing(seed), method=method, limit=None)[:3]
        )


def test_arp_idm_reranks_only_the_candidates(gallery):
    sketch = scenes.drawing(200)
    by_arp, by_idm, both = (
        seeds_of(gallery.search(sketch, method=each, limit=None))
        for each in ("arp", "idm", ArpIdm(candidates=7))
    )
    assert both[:7] == [seed for seed in by_idm if seed in by_arp[:7]]
    assert both[7:] == by_arp[7:]


@pytest.mark.parametrize(
    ("method", "flag", "addition"),
    [
        (Arp(beta=30), "--add-beta 30", {"betas": [30]}),
        (Arp(grid="12x3"), "--add-grid 12x3", {"grids": ["12x3"]}),
        (Idm(size=20), "--add-size 20", {"sizes": [20]}),
    ],
)
def test_what_is_not_stored_names_the_command_that_adds_it(library, tmp_path, method, flag, addition):
    folder = scenes.write_photos(tmp_path / "photos", range(5))
    library.add(folder, model=False)
    with pytest.raises(InputError, match=f"sketchfind index {flag}"):
        library.search(scenes.drawing(2), method=method)
    folder.rename(tmp_path / "unplugged")  # the thumbnails are enough
    library.add(model=False, **addition)
    library.add(scenes.write_photos(tmp_path / "later", [9]), model=False)
    assert [seeds_of(library.search(scenes.drawing(seed), method=method))[0] for seed in (2, 9)] == [2, 9]


@pytest.mark.parametrize(
    "options", [{"warp": 6}, {"context": -1}, {"beta": 1}, {"beta": (20, 10)}, {"blank": "x"}, {"warp": 2.5}]
)
def test_an_option_out_of_range_is_named(options):
    with pytest.raises(InputError, match=f"^{next(iter(options))} must be"):
        Idm(**options)


def test_the_index_stays_within_its_byte_budget(gallery):
    columns = gallery.info().columns
    assert 5500 < sum(width for name, width in columns.items() if name.startswith("arp")) < 6500
    assert sum(columns.values()) + 3300 < 16_000  # the learned columns add under 3,300
