"""The `embedding` baseline, and the examples of docs/evaluation.md, which compare a method with it."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
import scenes
from PIL import Image

from sketchfind import InputError, Library

PAGE = Path(__file__).parents[2] / "docs" / "evaluation.md"
OWN_METHOD, SWEEP = re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture
def published(network):
    """Only CI downloads it."""
    if os.environ.get("CI"):
        network.published.fetch()
    if not network.published.is_fetched():
        pytest.skip("needs the float32 model (run `sketchfind index --method embedding` once)")
    return network.published


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenes.write_photos("photos", range(6))
    for seed in range(6):
        scenes.sketch_image(seed).save(f"{seed}.png")
    Path("queries.csv").write_text("sketch,photo\n" + "".join(f"{n}.png,00{n}.jpg\n" for n in range(6)))


def test_from_a_folder_to_a_table_and_a_report(workplace, published, capsys):
    exec(OWN_METHOD, names := {})
    own, embedding, auto = names["result"].settings
    assert (own["recall@1"], auto["recall@1"], embedding["misses"]) == (1, 1, 0)
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("median ms", "embedding less layout", "auto less layout"))

    exec(SWEEP, {})
    assert Path("results/report.html").is_file()


def test_scores_are_plain_cosines_of_the_published_model(network, published, tmp_path):
    def vector(image):
        return published.encode_image(
            np.asarray(image.resize((224, 224), Image.Resampling.BILINEAR))
        ).embedding

    (photos := tmp_path / "photos").mkdir()
    for colour in "red", "blue":
        Image.new("RGB", (200, 150), colour).save(photos / f"{colour}.png")
    with Library(tmp_path / "index", network=network) as library:
        library.add(photos, model=False, methods=["embedding"])
        example, words = Image.new("RGB", (200, 150), "navy"), "a plain red picture"
        both = vector(example) + published.encode_text(words)
        for parts, wanted in (
            ({"text": words}, published.encode_text(words)),
            ({"like": example}, vector(example)),
            ({"like": example, "text": words}, both / np.linalg.norm(both)),
        ):
            hits = library.search(**parts, method="embedding")
            expected = [vector(Image.open(hit.path)) @ wanted for hit in hits]
            assert [hit.score for hit in hits] == pytest.approx(expected, abs=0.01)
        assert library.search(text=words, method="embedding")[0].path.stem == "red"


def test_it_is_stored_on_request_from_the_librarys_own_model_folder(gallery, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="--method embedding"):
        gallery.search(text="a boat", method="embedding")
    monkeypatch.setenv("SKETCHFIND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with Library(tmp_path / "index", model_folder=tmp_path / "no-model") as library:
        report = library.add(
            scenes.write_photos(tmp_path / "photos", [1]), model=False, methods=["embedding"]
        )
    assert "the folder named for the model" in report.warnings[0]
