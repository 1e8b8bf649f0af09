import hashlib
import os

import numpy as np
import pytest
import scenes
from skimage import data as samples

from sketchfind import Library
from sketchfind.errors import ModelUnavailable
from sketchfind.features import constants, versions
from sketchfind.features.learned import model_input
from sketchfind.model import download, published, siglip
from sketchfind.model.network import Network
from sketchfind.model.shapes import REPOSITORY, TAPPED_LAYERS, TEXT_TOKENS, WEIGHTS_SHA256


def cosines(a, b):
    return (a * b).sum(axis=-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


def test_the_features_version_names_the_shipped_constants():
    """After a refit, give the version a new name too, or indexes would mix records of two fits."""
    digests = {
        path.stem: hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in constants.FOLDER.iterdir()
    }
    assert (versions.LEARNED.split(", ")[-1], digests["pictures"]) == (
        "constants 892155512006",
        "54388debffdf",
    )
    assert (versions.REGIONS.split(", ")[-1], digests["regions"]) == ("regions 1", "242b351edc72")
    assert sum(path.stat().st_size for path in constants.FOLDER.iterdir()) < 5e6


def test_the_rotation_keeps_lengths_and_means_and_spreads_a_spike():
    turn = siglip.rotation()
    assert np.allclose(turn @ turn.T, np.eye(len(turn)), atol=1e-5)
    assert np.allclose(turn.sum(axis=0), 1, atol=1e-4)
    assert np.median(np.abs(turn).max(axis=1)) < 0.15


def test_a_picture_looks_the_same_whatever_ran_before_and_on_any_number_of_cores(network):
    cat, coffee = model_input(samples.chelsea()), model_input(samples.coffee())
    first, other, again = (
        network.encode_image(cat),
        network.encode_image(coffee),
        network.encode_image(cat, all_cores=True),
    )
    assert cosines(first.embedding, again.embedding) > 0.995
    assert (network.encode_image(cat).tokens == first.tokens).all()
    assert cosines(first.embedding, other.embedding) < 0.8


def test_the_runtime_is_told_to_report_to_nobody(network):
    network.encode_text("a")
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_long_and_odd_text_is_read(network):
    assert all(np.isfinite(network.encode_text(text)).all() for text in ("cat " * 400, "<eos><pad>", "🙂"))


def test_the_checksums_are_those_of_the_published_weights(source):
    with (source / published.WEIGHTS_FILE).open("rb") as stream:
        assert hashlib.file_digest(stream, "sha256").hexdigest() == WEIGHTS_SHA256
    for span in published.HEADER, published.TEXT, published.VISION, published.TOKENIZER:
        assert published.Copy(span, source / span.file, span.start).verified() == span.size


def test_a_named_folder_is_converted_with_no_download(network, source, tmp_path, monkeypatch):
    monkeypatch.setenv("SKETCHFIND_CACHE", str(tmp_path))
    monkeypatch.setattr(download, "download", None)
    exact, cat = Network(source, int8=False), model_input(samples.chelsea())
    in_float, text_in_float = exact.encode_image(cat), exact.encode_text("a cat")
    unmerged = Network(source, int8=False, merging=False).encode_image(cat)
    monkeypatch.undo()
    assert cosines(network.encode_image(cat).embedding, in_float.embedding) > 0.99
    assert np.median(cosines(network.encode_image(cat).tokens, in_float.tokens)) > 0.99
    assert cosines(network.encode_text("a cat"), text_in_float) > 0.98
    assert cosines(network.encode_image(cat).embedding, unmerged.embedding) > 0.98
    assert np.median(cosines(network.encode_image(cat).tokens, unmerged.tokens)) > 0.98


def test_other_weights_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("SKETCHFIND_CACHE", str(tmp_path / "cache"))
    with pytest.raises(ModelUnavailable, match="does not hold"):
        Network(tmp_path).fetch()
    for last in published.VISION, published.TOKENIZER:
        with (tmp_path / last.file).open("wb") as file:
            file.truncate(last.stop)
    with Library(tmp_path / "index", model_folder=tmp_path) as library:
        report = library.add(scenes.write_photos(tmp_path / "photos", [1]))
        assert (report.added, library.info().learned) == (1, 0)
        assert "is not the published" in report.warnings[0]


@pytest.mark.reference
def test_the_graphs_agree_with_transformers(tmp_path, monkeypatch):
    import torch
    from transformers import AutoModel, AutoTokenizer

    monkeypatch.setenv("SKETCHFIND_CACHE", str(tmp_path))
    ours, cat = Network(int8=False, merging=False), model_input(samples.chelsea())
    ours.fetch()
    theirs = AutoModel.from_pretrained(REPOSITORY).requires_grad_(False)
    seen = theirs.vision_model(
        torch.tensor(cat).permute(2, 0, 1)[None] / 127.5 - 1, output_hidden_states=True
    )
    assert cosines(ours.encode_image(cat).embedding, seen.pooler_output[0].numpy()) > 0.9999
    for tokens, layer in zip(ours.encode_image(cat).tokens, TAPPED_LAYERS, strict=True):
        expected = torch.nn.functional.layer_norm(seen.hidden_states[layer][0], (768,), eps=1e-6).numpy()
        assert np.allclose(tokens.reshape(-1, 768) @ siglip.rotation(), expected, atol=0.02)
    ids = AutoTokenizer.from_pretrained(REPOSITORY)(
        ["zwei katzen"], padding="max_length", max_length=TEXT_TOKENS
    ).input_ids
    assert (
        cosines(
            ours.encode_text("Zwei Katzen"), theirs.text_model(torch.tensor(ids)).pooler_output[0].numpy()
        )
        > 0.9999
    )
