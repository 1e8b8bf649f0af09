"""Bursts, copies, edits and the parts of one file make one hit."""

import numpy as np
import pytest
import scenes
from family import save, stems
from PIL import Image, ImageOps

from sketchfind import Idm
from sketchfind.measures import likeness
from sketchfind.search import listing, stacks


def shaken(seed, shot, by=0.012):
    return scenes.photo(seed, lambda points: points + np.random.default_rng(shot).normal(0, by, 2))


def write_clip(path, seeds, frames_each):
    av = pytest.importorskip("av")
    with av.open(path, "w") as container:
        stream = container.add_stream(
            "mpeg4", rate=10, width=scenes.WIDTH, height=scenes.HEIGHT, bit_rate=2_000_000
        )
        for seed in np.repeat(seeds, frames_each):
            container.mux(stream.encode(av.VideoFrame.from_image(scenes.photo(seed))))
        container.mux(stream.encode())


def groups(hits):
    return sorted(sorted(each.path.name for each in (hit, *hit.stack)) for hit in hits if hit.stack)


@pytest.fixture
def folder(tmp_path):
    """Distinct photos 0 to 11. Photo 1 has a burst, 2 a messenger's copy, and 3 an edit."""
    folder = scenes.write_photos(tmp_path / "photos", range(12))
    for shot in range(3):
        save(shaken(1, shot), folder / f"burst{shot}.jpg", f"2021-07-03 10:00:0{shot}")
    ImageOps.scale(scenes.photo(2), 0.5).save(folder / "IMG-20190812-WA0003.jpg", quality=50)
    ImageOps.crop(scenes.photo(3), 12).convert("L").save(folder / "edit.png")
    return folder


EXPECTED = [
    ["001.jpg", "burst0.jpg", "burst1.jpg", "burst2.jpg"],
    ["002.jpg", "IMG-20190812-WA0003.jpg"],
    ["003.jpg", "edit.png"],
]


def test_nearly_identical_pictures_stack(library, folder):
    library.add(folder, model=False)
    hits = library.search(stack=True)
    assert (groups(hits), hits.length, hits.total) == (EXPECTED, 12, 17)
    assert hits[-2].path.name == "burst0.jpg"  # a real date beats a guess
    assert not any(hit.stack for hit in library.search())


def test_a_long_stack_can_be_cut_short(library, folder):
    library.add(folder, model=False)
    whole, cut = (library.search(scenes.drawing(1), stack=True, stack_limit=most) for most in (None, 2))
    assert [(hit.stack_size, hit.stack) for hit in cut] == [
        (1 + len(hit.stack), hit.stack[:2]) for hit in whole
    ]
    assert cut[0].stack_size == 4


def test_an_unwanted_picture_takes_its_stack_along(library, folder):
    library.add(folder, model=False)
    for query in ({}, {"sketch": scenes.drawing(1), "method": "outline"}):
        hits = library.search(**query, unlike=folder / "burst1.jpg", stack=True)
        assert (groups(hits), hits.length) == (EXPECTED[1:], 11)


def test_they_stack_with_the_model_too(library, folder, network):
    with type(library)(library.path, network=network) as analysed:
        analysed.add(folder)
        assert groups(analysed.search(stack=True)) == EXPECTED


def test_the_best_matching_member_that_passes_the_filter_leads(library, folder):
    library.add(folder, model=False)
    for filter in ("", "-name:001 -burst1"):
        plain = [
            hit for hit in library.search(scenes.drawing(1), filter=filter) if hit.path.name in EXPECTED[0]
        ]
        first, second, *_ = library.search(scenes.drawing(1), filter=filter, stack=True)
        assert [(hit.id, hit.score) for hit in (first, *first.stack)] == [
            (hit.id, hit.score) for hit in plain
        ]
        assert second.rank == 2


def test_a_method_that_stops_early_is_asked_again_for_what_stacks_use_up(library, folder, monkeypatch):
    library.add(folder, model=False)
    query = {"sketch": scenes.drawing(1), "method": Idm(), "stack": True}
    monkeypatch.setattr(listing, "_ROWS_PER_STACK", 1)
    assert library.search(**query, limit=3) == library.search(**query, limit=None)[:3]


def test_stacks_follow_the_library(library, folder):
    library.add(folder, model=False)
    library.search(stack=True)
    save(shaken(7, 0), folder / "late.jpg")
    library.add(model=False)
    assert groups(library.search(stack=True)) == [*EXPECTED, ["007.jpg", "late.jpg"]]
    for name in ("000.jpg", "edit.png", "burst1.jpg", "burst2.jpg"):  # enough to renumber the rows
        (folder / name).unlink()
    library.add(model=False)
    assert groups(library.search(stack=True)) == [EXPECTED[0][:2], EXPECTED[1], ["007.jpg", "late.jpg"]]


def test_shots_of_one_moment_need_be_less_alike(library, tmp_path, monkeypatch):
    monkeypatch.setattr(stacks, "_ALIKE", 1.05)
    for name, seed, second in ("a", 1, 0), ("b", 1, 2), ("other", 2, 3), ("later", 1, 30):
        save(
            shaken(seed, second, 0.002), tmp_path / "photos" / f"{name}.jpg", f"2021-07-03 10:00:{second:02}"
        )
    for shot in range(2):
        save(shaken(3, shot, 0.002), tmp_path / "photos" / f"only the day {shot}.jpg", "1990-05-01")
    library.add(tmp_path / "photos", model=False)
    assert groups(library.search(stack=True)) == [["a.jpg", "b.jpg"]]


def test_clips_documents_and_live_photos_stack(library, tmp_path):
    folder = scenes.write_photos(tmp_path / "photos", [1, 2, 10])
    write_clip(folder / "001.mov", [1], 25)
    write_clip(folder / "002.mp4", range(10, 15), 20)
    scenes.photo(20).save(folder / "scan.tif", save_all=True, append_images=[scenes.photo(21)])
    library.add(folder, model=False)
    hits = library.search(stack=True)
    assert groups(hits) == [["001.jpg", "001.mov"], ["002.mp4"] * 5, ["scan.tif"] * 2]
    assert "001.jpg" in [hit.path.name for hit in hits]
    assert library.search(scenes.drawing(13), stack=True)[0].time // 2 == 3
    assert "at most 3 of its moments" in library.search(scenes.drawing(13)).notes[-1]


def test_blank_pictures_do_not_stack(library, tmp_path):
    for colour in ("black", "white", "red"):
        save(Image.new("RGB", (200, 200), colour), tmp_path / "photos" / f"{colour}.jpg")
    library.add(tmp_path / "photos", model=False)
    assert sorted(stems(library.search(stack=True)).split()) == ["black", "red", "white"]


def test_likeness_agrees_with_its_plain_twin():
    random = np.random.default_rng(0)
    outlines = random.integers(-127, 128, (6, 4, 14, 14)).astype(np.int8)
    colours = random.integers(0, 256, (6, 4, 8, 8)).astype(np.uint8)
    outlines[1] = np.roll(outlines[0], (1, -1), axis=(1, 2))

    def twin(this, that):
        a, b = outlines[[this, that]].reshape(2, -1).astype(float)
        shifted = max(a[15:-15] @ np.roll(b, 14 * y + x)[15:-15] for y in (-1, 0, 1) for x in (-1, 0, 1))
        edges = shifted / np.linalg.norm(a[15:-15]) / np.linalg.norm(b[15:-15])
        pair = colours[[this, that]].astype(float)
        a, b = (np.r_[np.diff(each, axis=0).ravel(), np.diff(each, axis=1).ravel()] for each in pair[:, 0])
        slopes = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
        a, b = (pair[:, 1:3] - pair[:, 1:3].mean(axis=(2, 3), keepdims=True)).reshape(2, -1)
        most = np.linalg.norm(a) * np.linalg.norm(b)
        return (2 * edges + slopes) / 3 - (most - a @ b) / (most + 500) / 4

    these, those = np.triu_indices(6)
    assert np.allclose(
        likeness.likeness(outlines, colours, these, those), list(map(twin, these, those)), atol=1e-4
    )


def test_hashing_finds_the_nearest_earlier_signatures():
    random = np.random.default_rng(0)
    bits = random.random((3000, 512)) < 0.5
    bits[2000:] = bits[:1000] ^ (random.random((1000, 512)) < 0.15)
    nearest = likeness.nearest_earlier(np.packbits(bits, axis=1).view(np.uint64), 1500)
    assert (nearest[:500] == -1).all()
    assert nearest[500:].tolist() == [[row, -1] for row in range(1000)]
