"""A small builder of ONNX graphs, whose linear layers are float32 or int8."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from sketchfind.arrays import Array

_RUNTIME_OPS = {"DynamicQuantizeMatMul", "FastGelu", "MultiHeadAttention"}
_RUNTIME_DOMAIN = "com.microsoft"


def quantised(weight: Array) -> tuple[Array, Array]:
    """int8 codes, and the step of each column.

    x86 without VNNI multiplies rows 2i and 2i + 1 by bytes and adds the two in 16 bits. That cannot saturate if
    their codes add up to at most 128, which costs a third more error than the full range, where ±64 doubles it.
    """
    largest = np.maximum(np.abs(weight).max(axis=0), np.abs(weight[::2] + weight[1::2]).max(axis=0))
    steps = largest.clip(1e-12) / 127  # rounding may add 1 to a pair
    return np.rint(weight / steps).astype(np.int8), steps


class Graph:
    """Values are the names of earlier results, or arrays, which become constants."""

    def __init__(self, *, int8: bool) -> None:
        self.int8 = int8
        self._graph = helper.make_graph([], "sketchfind", [], [])

    def input(self, name: str, shape: list[int | str], kind: int = TensorProto.FLOAT) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, kind: str, *values: str | Array, **attributes: object) -> str:
        return self.ops(1, kind, *values, **attributes)[0]

    def ops(self, results: int, kind: str, *values: str | Array, **attributes: object) -> list[str]:
        inputs = [value if isinstance(value, str) else self._constant(value) for value in values]
        outputs = [f"{kind}{len(self._graph.node)}.{index}" for index in range(results)]
        domain = _RUNTIME_DOMAIN if kind in _RUNTIME_OPS else ""
        self._graph.node.append(
            helper.make_node(kind, inputs, outputs, None, None, domain, None, **attributes)
        )
        return outputs

    def linear(self, value: str, weight: Array, bias: Array, *, spiky: bool = False) -> str:
        """`value @ weight + bias`. Where single tokens of `value` are `spiky`, each token gets its own scale."""
        if not self.int8:
            return self.op("Add", self.op("MatMul", value, weight), bias)
        codes, steps = quantised(weight)
        if not spiky:
            return self.op("DynamicQuantizeMatMul", value, codes, steps, "", bias)
        # A spiky value is a GELU's output, which is never under -0.17, so the sum is positive.
        peaks = self.op("Add", self.op("ReduceMax", value, np.array([-1])), np.array(0.2))
        product = self.op("DynamicQuantizeMatMul", self.op("Div", value, peaks), codes, steps)
        return self.op("Add", self.op("Mul", product, peaks), bias)

    def serialised(self, **outputs: str) -> bytes:
        for name, value in outputs.items():
            self._graph.node.append(helper.make_node("Identity", [value], [name]))
            self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        return bytes(helper.make_model(self._graph, opset_imports=versions, ir_version=9).SerializeToString())

    def _constant(self, value: Array) -> str:
        name = f"constant{len(self._graph.initializer)}"
        stored = value.astype(np.float32) if value.dtype.kind == "f" else value
        self._graph.initializer.append(numpy_helper.from_array(stored, name))
        return name
