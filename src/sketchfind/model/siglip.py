"""Builds SigLIP's two towers (Zhai, Mustafa, Kolesnikov and Beyer, 2023) as ONNX graphs.

A few channels of a transformer's residual stream are far larger than the rest, which ruins int8. So the
stream is kept turned by `rotation()`, which spreads them over all channels. The turn is folded into the
weights and changes no result, except that `tokens` come out turned (after Ashkboos et al., "QuaRot", 2024).
"""

from functools import cache

import numpy as np
from onnx import TensorProto
from scipy.fft import dct
from scipy.linalg import hadamard

from sketchfind.arrays import Array
from sketchfind.model.graph import Graph
from sketchfind.model.merging import Merger
from sketchfind.model.published import Weights
from sketchfind.model.shapes import MERGED_AFTER, PATCH, TAPPED_LAYERS, TEXT_TOKENS, WIDTH

_LAYERS, _HEADS = 12, 12


@cache
def rotation() -> Array:
    """An orthogonal, symmetric matrix that keeps a vector's mean, and so commutes with layer norm."""
    prime = WIDTH + 1
    squares = np.arange(prime) ** 2 % prime  # they have no pattern, yet are the same everywhere
    signs = np.where(np.isin(np.arange(WIDTH), squares), 1, -1)
    cosines = dct(np.eye(WIDTH), norm="ortho")
    return np.asarray(cosines * signs @ cosines.T, np.float32)


def patch_positions(weights: Weights) -> Array:
    """What is added to each embedded patch, in raster order."""
    added = weights("vision_model.embeddings.position_embedding.weight")
    return np.asarray((added + weights("vision_model.embeddings.patch_embedding.bias")) @ rotation())


def vision_graph(weights: Weights, *, int8: bool, merging: bool) -> bytes:
    """From `patches` (rows, then columns, then RGB; -1 to 1) and their `positions` to `tokens` and `embedding`.

    With `merging`, the input `kept` says how many tokens go on after each layer of MERGED_AFTER.
    """
    graph = Graph(int8=int8)
    tower = _Tower(graph, weights, "vision_model.")
    embedding = tower.weight("embeddings.patch_embedding.weight")
    embedding = embedding.transpose(2, 3, 1, 0).reshape(3 * PATCH**2, WIDTH) @ rotation()
    patches = graph.op("MatMul", graph.input("patches", [1, "count", len(embedding)]), embedding)
    stream = graph.op("Add", patches, graph.input("positions", [1, "count", WIDTH]))
    kept = graph.input("kept", [len(MERGED_AFTER)], TensorProto.INT64)
    merger = Merger(graph)
    tapped = []
    for number in range(1, _LAYERS + 1):
        stream = tower.layer(number, stream, merger.attention_bias)
        if number in (*TAPPED_LAYERS, _LAYERS):
            tapped.append(tower.normalised(merger.by_patch(stream)))
        if merging and number in MERGED_AFTER:
            stream = merger.merge(stream, graph.op("Gather", kept, np.array([MERGED_AFTER.index(number)])))
    tokens = graph.op("Concat", *tapped, axis=0)
    return graph.serialised(tokens=tokens, embedding=tower.pooled(merger.repeated(stream)))


def text_graph(weights: Weights, *, int8: bool) -> bytes:
    """From `embedded` tokens to the text's `embedding`."""
    graph = Graph(int8=int8)
    tower = _Tower(graph, weights, "text_model.")
    positions = tower.weight("embeddings.position_embedding.weight")
    placed = graph.op("Add", graph.input("embedded", [1, TEXT_TOKENS, WIDTH]), positions)
    stream = graph.op("MatMul", placed, rotation())
    for number in range(1, _LAYERS + 1):
        stream = tower.layer(number, stream)
    last = graph.op("Gather", stream, np.array(-1), axis=1)
    weight, bias = tower.after_norm("final_layer_norm", *tower.dense("head"))
    return graph.serialised(embedding=graph.op("Gemm", tower.normalised(last), weight, bias))


def _turned_by_head(values: Array) -> Array:
    """Spreads each attention head's large channels over its others. The turn is its own inverse."""
    width = WIDTH // _HEADS
    turn = hadamard(width, np.float32) / width**0.5
    return np.asarray((values.reshape(-1, width) @ turn).reshape(values.shape))


class _Tower:
    def __init__(self, graph: Graph, weights: Weights, prefix: str) -> None:
        self.graph = graph
        self._weights = weights
        self._prefix = prefix

    def weight(self, name: str) -> Array:
        return self._weights(self._prefix + name)

    def dense(self, name: str) -> tuple[Array, Array]:
        return self.weight(f"{name}.weight").T, self.weight(f"{name}.bias")

    def into_stream(self, name: str) -> tuple[Array, Array]:
        weight, bias = self.dense(name)
        return weight @ rotation(), bias @ rotation()

    def after_norm(self, norm: str, weight: Array, bias: Array) -> tuple[Array, Array]:
        """A dense layer that reads the turned stream, with the norm's own gain and offset folded in."""
        gain, offset = self.dense(norm)
        return rotation() @ (gain[:, None] * weight), bias + offset @ weight

    def normalised(self, stream: str) -> str:
        return self.graph.op("LayerNormalization", stream, np.ones(WIDTH), epsilon=1e-6)

    def layer(self, number: int, stream: str, attention_bias: str = "") -> str:
        """The stream after one layer, counted from 1."""
        graph = self.graph
        name = f"encoder.layers.{number - 1}"
        queries, keys, values = (self.dense(f"{name}.self_attn.{part}_proj") for part in "qkv")
        weights, biases = zip(queries, keys, map(_turned_by_head, values), strict=True)
        joint = self.after_norm(f"{name}.layer_norm1", np.hstack(weights), np.hstack(biases))
        parts = graph.ops(3, "Split", graph.linear(self.normalised(stream), *joint), axis=2, num_outputs=3)
        attended = graph.op("MultiHeadAttention", *parts, "", "", attention_bias, num_heads=_HEADS)
        weight, bias = self.into_stream(f"{name}.self_attn.out_proj")
        change = graph.linear(attended, _turned_by_head(weight.T).T, bias)
        return self._with_mlp(graph.op("Add", stream, change), f"{name}.layer_norm2", f"{name}.mlp")

    def pooled(self, stream: str) -> str:
        """Attention pooling. Its one query is a constant, so the tokens are pooled first and projected after."""
        graph = self.graph
        weights = np.split(self.weight("head.attention.in_proj_weight").T, 3, axis=1)
        biases = np.split(self.weight("head.attention.in_proj_bias"), 3)
        query = (self.weight("head.probe").ravel() @ weights[0] + biases[0]).reshape(_HEADS, -1)
        keys, _ = self.after_norm("post_layernorm", weights[1], biases[1])  # softmax ignores the bias
        values, value_bias = self.after_norm("post_layernorm", weights[2], biases[2])
        scoring = (keys.reshape(WIDTH, _HEADS, -1) * query).sum(axis=2) / np.sqrt(query.shape[1])
        tokens = self.normalised(stream)
        shares = graph.op(
            "Softmax", graph.op("Transpose", graph.op("MatMul", tokens, scoring), perm=[0, 2, 1])
        )
        by_head = graph.op("Reshape", graph.op("MatMul", shares, tokens), np.array([_HEADS, 1, WIDTH]))
        attended = graph.op("MatMul", by_head, values.reshape(WIDTH, _HEADS, -1).transpose(1, 0, 2))
        weight, bias = self.into_stream("head.attention.out_proj")
        pooled = graph.op(
            "Gemm", graph.op("Reshape", attended, np.array([1, WIDTH])), weight, bias + value_bias @ weight
        )
        return graph.op("MatMul", self._with_mlp(pooled, "head.layernorm", "head.mlp"), rotation())

    def _with_mlp(self, stream: str, norm: str, mlp: str) -> str:
        graph = self.graph
        hidden = graph.linear(self.normalised(stream), *self.after_norm(norm, *self.dense(f"{mlp}.fc1")))
        change = graph.linear(graph.op("FastGelu", hidden), *self.into_stream(f"{mlp}.fc2"), spiky=True)
        return graph.op("Add", stream, change)
