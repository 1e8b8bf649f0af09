"""Search by example, rank fusion, and how hits are listed."""

import dataclasses
import pickle
import shutil

import numpy as np
import pytest
import scenes
from scenes import seeds_of
from scipy.stats import rankdata

from sketchfind import Fusion, InputError, Mpeg7

DESCRIPTORS = ["cs", "sc", "cl", "eh", "dc"]


def scores(library, method, **options):
    hits = library.search(like=scenes.photo(100), method=method, limit=None, **options)
    return np.array([hit.score for hit in sorted(hits, key=lambda hit: hit.path)])


@pytest.mark.parametrize(
    "method", [*DESCRIPTORS, "picturefinder", "mpeg7", "eh+cs", "EH+DC", Mpeg7(prefilter=5)], ids=str
)
def test_an_outside_copy_finds_the_original(gallery, tmp_path, method):
    scenes.photo(9).save(tmp_path / "copy.jpg", quality=92)
    assert seeds_of(gallery.search(like=tmp_path / "copy.jpg", method=method))[0] == 9


def test_an_indexed_example_is_left_out_however_it_is_named(gallery):
    (hit,) = gallery.search(filter="name:009")
    by_path, *others = (
        gallery.search(like=each, method="mpeg7", limit=None)
        for each in (hit.path, str(hit.path), hit.id, hit)
    )
    assert sorted(seeds_of(by_path)) == [seed for seed in range(60) if seed != 9]
    assert all(each == by_path for each in others)


def test_fusion_adds_mean_ranks(gallery):
    ranks = {name: rankdata(-scores(gallery, name)) for name in DESCRIPTORS}
    assert np.allclose(scores(gallery, "eh+cl"), -ranks["eh"] - ranks["cl"])
    assert np.allclose(scores(gallery, "mpeg7"), -np.log(list(ranks.values())).sum(axis=0))
    assert np.allclose(
        scores(gallery, Fusion(measures="sc+dc", ranks="log")), -np.log(ranks["sc"] * ranks["dc"])
    )


def test_fusion_joins_a_sketch_and_an_example(gallery):
    assert seeds_of(gallery.search(scenes.drawing(4), like=scenes.photo(4), method="outline+cs"))[0] == 4
    with pytest.raises(InputError, match="cs needs like"):
        gallery.search(scenes.drawing(4), method="outline+cs")


def test_the_prefilter_only_reorders_colour_structures_best(gallery):
    by_cs, cascade = (
        seeds_of(gallery.search(like=scenes.photo(100), method=each)) for each in ("cs", Mpeg7(prefilter=8))
    )
    assert (set(cascade[:8]), cascade[8:]) == (set(by_cs[:8]), by_cs[8:])


def test_tags_give_the_papers_jaccard_example(library, tmp_path):
    folder = scenes.write_photos(tmp_path / "photos", range(5))
    (tmp_path / "tags.csv").write_text(
        "file,tags\n000.jpg,Tree\n001.jpg,tree;b;c;d;e;f;g;h;i;j\n002.jpg,tree;b;c\n003.jpg,b\n"
    )
    library.add(folder, tags=tmp_path / "tags.csv", model=False)
    hits = library.search(like=folder / "000.jpg", method="tags")
    assert [(hit.path.stem, hit.score) for hit in hits] == [("002", 1 / 3), ("001", 1 / 10)]
    untagged = library.search(like=folder / "004.jpg", method="tags")
    assert (untagged, untagged.notes) == ([], ["the example has no tags"])
    assert len(library.search(like=folder / "004.jpg", method="tags+cs")) == 4


def test_random_is_fixed_for_a_query_and_differs_between_queries(gallery):
    first, again, other = (
        seeds_of(gallery.search(scenes.drawing(seed), method="random")) for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"text": "x", "method": "arp"}, "cannot use words"),
        ({"like": "missing.jpg", "method": "cs"}, "missing.jpg"),
        ({"like": "0" * 24, "method": "cs"}, "no picture in the library is that example"),
        ({"filter": "x", "method": "nope"}, "no method 'nope'"),
        ({"filter": "x", "limit": 0}, "limit"),
        ({"sketch": np.full((9, 9), 255, np.uint8)}, "blank"),
    ],
)
def test_bad_queries(gallery, query, message):
    with pytest.raises(InputError, match=message):
        gallery.search(**query)


def test_pages_of_results_join_up(gallery):
    pages = [
        hit for offset in (0, 25, 50) for hit in gallery.search(scenes.drawing(1), limit=25, offset=offset)
    ]
    assert pages == gallery.search(scenes.drawing(1), limit=None)
    assert [hit.rank for hit in pages] == list(range(1, 61))


def test_copies_tie_by_path_fold_and_are_found_from_each_other(library, tmp_path):
    folder = scenes.write_photos(tmp_path / "photos", range(3))
    shutil.copy(folder / "001.jpg", folder / "101.jpg")
    library.add(folder, model=False)
    first, second, *_ = library.search(scenes.drawing(1))
    assert (first.path.stem, second.path.stem, first.id, first.score) == (
        "001",
        "101",
        second.id,
        second.score,
    )
    assert [hit.copies for hit in library.search(scenes.drawing(1), fold=True)] == [
        (folder / "101.jpg",),
        (),
        (),
    ]
    assert seeds_of(library.search(scenes.drawing(1), filter="name:101")) == [101]
    assert seeds_of(library.search(like=folder / "001.jpg", method="cs"))[0] == 101


def test_a_raw_file_folds_under_its_jpeg(library, tmp_path, data):
    folder = scenes.write_photos(tmp_path / "photos", range(2))
    shutil.copy(data / "formats/raw/canon_eos_6d.dng", folder / "001.dng")
    library.add(folder, model=False)
    hits = library.search(like=data / "formats/raw/canon_eos_6d.dng", method="cs", fold=True)
    assert [(hit.path.name, hit.copies) for hit in hits] == [
        ("001.jpg", (folder / "001.dng",)),
        ("000.jpg", ()),
    ]


def test_a_notebook_shows_thumbnails_and_names_as_text(library, tmp_path):
    folder = scenes.write_photos(tmp_path / "photos", [1])
    (folder / "001.jpg").rename(folder / "a&b'.jpg")
    library.add(folder, model=False)
    shown = library.search(scenes.sketch_image(1))._repr_html_()
    assert "data:image/jpeg;base64,/9j/" in shown
    assert "a&amp;b&#x27;.jpg" in shown


@pytest.fixture
def with_clip(library, tmp_path):
    """Photos 0 to 2, and a clip that shows scenes 10 to 15 for two seconds each."""
    av = pytest.importorskip("av")
    folder = scenes.write_photos(tmp_path / "photos", range(3))
    with av.open(folder / "999.mp4", "w") as container:
        stream = container.add_stream(
            "mpeg4", rate=10, width=scenes.WIDTH, height=scenes.HEIGHT, bit_rate=2_000_000
        )
        for frame in range(120):
            container.mux(stream.encode(av.VideoFrame.from_image(scenes.photo(10 + frame // 20))))
        container.mux(stream.encode())
    library.add(folder, model=False)
    return library


def test_a_sketch_finds_a_moment_and_a_clip_does_not_flood(with_clip):
    for shot in range(6):
        hits = with_clip.search(scenes.drawing(10 + shot))
        assert hits[0].time // 2 == shot
        assert seeds_of(hits).count(999) == 3
    assert seeds_of(with_clip.search(scenes.drawing(10), per_clip=0)).count(999) == 6


def test_a_clip_can_be_the_example(with_clip, tmp_path):
    with_clip.add(scenes.write_photos(tmp_path / "stills", [13]), model=False)
    assert seeds_of(with_clip.search(like=tmp_path / "photos/999.mp4", method="mpeg7"))[0] == 13
    outside = shutil.copy(tmp_path / "photos/999.mp4", tmp_path / "outside.mp4")
    assert seeds_of(with_clip.search(like=outside, method="cs"))[:4] == [999, 999, 999, 13]


def test_hits_are_plain_data(gallery):
    (hit,) = gallery.search(filter="name:009")
    assert pickle.loads(pickle.dumps(hit)).thumbnail() == gallery.thumbnail(hit.id)
    assert dataclasses.asdict(hit)["rank"] == 1
