"""The model that version 0.1 converted is taken over without a download."""

import shutil

import huggingface_hub
import numpy as np
import pytest
from skimage import data as samples

from sketchfind.errors import ModelUnavailable
from sketchfind.features.learned import model_input
from sketchfind.model import download, published, siglip
from sketchfind.model.graph import Graph
from sketchfind.model.network import Network


def released_vision_graph(weights):
    """Only its constants, in their order: each dense layer as int8 codes, their steps and its bias."""
    graph, tower, turn = Graph(int8=True), siglip._Tower(None, weights, "vision_model."), siglip.rotation()

    def dense(weight, bias):
        steps = np.abs(weight).max(axis=0) / 127
        graph.op("Sum", np.ones(768), np.rint(weight / steps).astype(np.int8), steps, bias)

    def mlp(norm, name):
        dense(*tower.after_norm(norm, *tower.dense(f"{name}.fc1")))
        dense(*tower.into_stream(f"{name}.fc2"))

    graph.op(
        "Sum", tower.weight("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, 768) @ turn
    )
    for layer in (f"encoder.layers.{number}" for number in range(12)):
        parts = zip(*(tower.dense(f"{layer}.self_attn.{part}_proj") for part in "qkv"), strict=True)
        dense(*tower.after_norm(f"{layer}.layer_norm1", *map(np.hstack, parts)))
        dense(*tower.into_stream(f"{layer}.self_attn.out_proj"))
        mlp(f"{layer}.layer_norm2", f"{layer}.mlp")
    joint, biases = (
        tower.weight("head.attention.in_proj_weight").T,
        tower.weight("head.attention.in_proj_bias"),
    )
    query = tower.weight("head.probe").ravel() @ joint[:, :768] + biases[:768]
    folded, folded_biases = tower.after_norm("post_layernorm", joint[:, 768:], biases[768:])
    scoring = (folded[:, :768] * query).reshape(768, 12, 64).sum(axis=2) / 8
    weight, bias = tower.into_stream("head.attention.out_proj")
    values = folded[:, 768:].reshape(768, 12, 64).transpose(1, 0, 2)
    graph.op("Sum", scoring, values, weight, bias + folded_biases[768:] @ weight)
    mlp("head.layernorm", "head.mlp")
    return graph.serialised(whole=graph.op("Sum", turn))


def test_it_is_taken_over_by_the_first_search_unless_it_is_damaged(network, source, tmp_path, monkeypatch):
    cat = model_input(samples.chelsea())
    expected, words, text_folder = (
        network.encode_image(cat),
        network.encode_text("a cat"),
        network._text.folder,
    )
    monkeypatch.setenv("SKETCHFIND_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(download, "download", None)
    old = tmp_path / "model-612923381c76-2-int8"
    shutil.copytree(text_folder, old, ignore=shutil.ignore_patterns("manifest.json"))
    probe = Graph(int8=True)
    (old / "probe.onnx").write_bytes(
        probe.serialised(sums=probe.linear(probe.input("ones", [16, 768]), np.ones((768, 16)), np.zeros(16)))
    )
    spans = published.HEADER, published.VISION
    weights = published.weights_in(*(published.Copy(span, source / span.file, span.start) for span in spans))
    np.save(old / "positions.npy", siglip.patch_positions(weights))
    graph = released_vision_graph(weights)

    (old / "vision.onnx").write_bytes(graph[: len(graph) // 2])
    with pytest.raises(ModelUnavailable, match="sketchfind index"):
        Network(int8=True).encode_image(cat)

    (old / "vision.onnx").write_bytes(graph)
    upgraded = Network(int8=True)
    assert upgraded.encode_image(cat).embedding @ expected.embedding > 0.99
    assert np.corrcoef(upgraded.encode_image(cat).tokens.ravel(), expected.tokens.ravel())[0, 1] > 0.97
    assert upgraded.encode_text("a cat") @ words > 0.99
