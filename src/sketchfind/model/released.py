"""Takes over the model that version 0.1 converted, so that its users need no second download."""

import os
import shutil
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from sketchfind.arrays import Array
from sketchfind.model import manifest, published
from sketchfind.model.published import TOKENIZER_FILE, Copy, Weights
from sketchfind.model.shapes import PATCH, WIDTH
from sketchfind.model.siglip import rotation

_VOCABULARY_SHA256 = "7d8b8e8dadfbce6eb1a11b75e8be7d554d6867b45b1f547f16f7e92d35cca43b"
_LAYERS, _HEADS = 12, 12
_DAMAGE = (OSError, ValueError, DecodeError, EOFError, StopIteration)


def link_text(released: Path, folder: Path) -> bool:
    """The text tower's files serve as they are. False if they are damaged."""
    try:
        whole = (
            Copy(published.TOKENIZER, released / TOKENIZER_FILE).verified() == published.TOKENIZER.size
            and manifest.checksum(released / "vocabulary.npy") == _VOCABULARY_SHA256
            and all(onnx.load(released / name).graph.output for name in ("text.onnx", "probe.onnx"))
        )
    except _DAMAGE:
        return False
    for name in ("text.onnx", "probe.onnx", "vocabulary.npy", TOKENIZER_FILE) if whole else ():
        try:
            os.link(released / name, folder / name)
        except OSError:  # a file system without hard links
            shutil.copyfile(released / name, folder / name)
    return whole


def vision_weights(released: Path) -> Weights | None:
    """Weights under the published names that give the released graph's results. None if that is damaged."""
    try:
        tensors = _unfolded(_constants(released / "vision.onnx"), np.load(released / "positions.npy"))
    except _DAMAGE:
        return None
    return lambda name: tensors[name.removeprefix("vision_model.")].astype(np.float32)


def _constants(path: Path) -> list[Array]:
    """The graph's weights and biases in the order of their use, with int8 codes multiplied out."""
    stored = map(onnx.numpy_helper.to_array, onnx.load(path).graph.initializer)
    large = (each for each in stored if each.size >= WIDTH and not (each == 1).all())  # norms' gains are ones
    return [each * next(large) if each.dtype == np.int8 else each for each in large]


def _unfolded(constants: list[Array], positions: Array) -> dict[str, Array]:
    """The graph has the norms' gains and the rotation folded in. The norms stay plain; the rotation is undone."""
    turn, remaining = rotation(), iter(constants)
    tensors: dict[str, Array] = {}

    def plain_norm(name: str) -> None:
        tensors.update({f"{name}.weight": np.ones(WIDTH), f"{name}.bias": np.zeros(WIDTH)})

    def into_stream(name: str) -> None:
        tensors.update({f"{name}.weight": (next(remaining) @ turn).T, f"{name}.bias": next(remaining) @ turn})

    def after_norm(norm: str, *names: str) -> None:
        plain_norm(norm)
        weights, biases = (
            np.split((turn @ next(remaining)).T, len(names)),
            np.split(next(remaining), len(names)),
        )
        for name, weight, bias in zip(names, weights, biases, strict=True):
            tensors.update({f"{name}.weight": weight, f"{name}.bias": bias})

    embedding = (next(remaining) @ turn).reshape(PATCH, PATCH, 3, WIDTH)
    tensors["embeddings.patch_embedding.weight"] = embedding.transpose(3, 2, 0, 1)
    tensors["embeddings.patch_embedding.bias"] = np.zeros(WIDTH)
    tensors["embeddings.position_embedding.weight"] = positions @ turn
    for layer in (f"encoder.layers.{number}" for number in range(_LAYERS)):
        after_norm(f"{layer}.layer_norm1", *(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
        into_stream(f"{layer}.self_attn.out_proj")
        after_norm(f"{layer}.layer_norm2", f"{layer}.mlp.fc1")
        into_stream(f"{layer}.mlp.fc2")

    # The pooling head keeps only each head's product of query and keys. A constant query gives that back.
    head_width = WIDTH // _HEADS
    keys = (turn @ next(remaining)).repeat(head_width, axis=1) / np.sqrt(head_width)
    values = turn @ next(remaining).transpose(1, 0, 2).reshape(WIDTH, WIDTH)
    tensors["head.probe"] = np.zeros(WIDTH)
    tensors["head.attention.in_proj_weight"] = np.hstack([np.zeros_like(keys), keys, values]).T
    tensors["head.attention.in_proj_bias"] = np.r_[np.ones(WIDTH), np.zeros(2 * WIDTH)]
    plain_norm("post_layernorm")
    into_stream("head.attention.out_proj")
    after_norm("head.layernorm", "head.mlp.fc1")
    into_stream("head.mlp.fc2")
    return tensors
