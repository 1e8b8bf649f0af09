"""Lets tokens that are nearly alike, such as those of sky or blank paper, go through later layers as one.

After Bolya et al., "Token Merging: Your ViT But Faster", 2023. The rule that picks the tokens is ours.
"""

import numpy as np
from onnx import TensorProto

from sketchfind.model.graph import Graph

_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Merger:
    """Adds merges to a graph, and keeps track of which patches each token stands for."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._sizes: str | None = None  # for each token, how many patches it stands for
        self._owners: str | None = None  # for each patch, its token
        self._remainders: str | None = None  # for each patch, what set it apart from that token
        self.attention_bias = ""
        """Makes a token count in attention as often as it has patches."""

    def merge(self, stream: str, keep: str) -> str:
        """The `keep` tokens that would be missed most stay, and each of the others joins the nearest of those."""
        op, sizes = self._graph.op, self._sizes or np.ones(1)
        distances = self._squared_distances(op("Squeeze", stream, np.array([0])))
        _, kept = self._graph.ops(2, "TopK", op("Mul", self._gaps(distances), op("Sqrt", sizes)), keep)
        nearest = op("ArgMin", op("Gather", distances, kept, axis=1), axis=1, keepdims=0)
        members = op("Mul", op("OneHot", nearest, keep, np.array([0.0, 1.0]), axis=0), sizes)
        # Of two equal tokens that both stay, one gets no members.
        totals = op("Max", op("ReduceSum", members, np.array([1])), np.array(1e-6))
        merged, before = self._means(op("Div", members, totals), stream), self.by_patch(stream)

        self._sizes = op("Squeeze", totals, np.array([1]))
        self._owners = op("Gather", nearest, self._owners) if self._owners else nearest
        self._remainders = op("Sub", before, self.repeated(merged))
        square = op("Concat", np.array([1, 1]), keep, keep, axis=0)
        self.attention_bias = op("Expand", op("Log", self._sizes), square)
        return merged

    def repeated(self, stream: str) -> str:
        """The stream with each token once for each of its patches."""
        return self._graph.op("Gather", stream, self._owners, axis=1) if self._owners else stream

    def by_patch(self, stream: str) -> str:
        """The same, with what was each patch's own put back."""
        return self._graph.op("Add", self.repeated(stream), self._remainders) if self._remainders else stream

    def _means(self, shares: str, stream: str) -> str:
        """As long as their members are on average: a plain mean is shorter, so later layers would outweigh it."""
        op, last = self._graph.op, np.array([-1])
        means = op("MatMul", shares, stream)
        lengths = op("MatMul", shares, op("ReduceL2", stream, last))
        return op("Mul", means, op("Div", lengths, op("Max", op("ReduceL2", means, last), np.array(1e-6))))

    def _squared_distances(self, tokens: str) -> str:
        op = self._graph.op
        squares = op("ReduceSumSquare", tokens, np.array([1]))
        return op("Add", op("Gemm", tokens, tokens, squares, alpha=-2.0, transB=1), op("Transpose", squares))

    def _gaps(self, distances: str) -> str:
        """Each token's distance from the nearest earlier one.

        The order is scattered: row by row, every token of a smooth sky would follow one like it, and none stay.
        """
        op = self._graph.op
        numbers = op("Range", np.array(0), op("Gather", op("Shape", distances), np.array(0)), np.array(1))
        turns = op("Mul", op("Cast", numbers, to=TensorProto.FLOAT), np.array(_GOLDEN_RATIO))
        order = op("Mod", turns, np.array(1.0), fmod=1)
        is_earlier = op("Less", order, op("Unsqueeze", order, np.array([1])))
        return op("ReduceMin", op("Where", is_earlier, distances, np.array(1e30)), np.array([1]), keepdims=0)
