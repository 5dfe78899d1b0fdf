"""A `Bert` as a graph for ONNX Runtime, with its products in floats or in eight bits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from isthmus._core.arrays import Array
from isthmus._models.encoders.bert import ATTENTION_PARTS, Bert
from isthmus._models.encoders.quantization import Scale, quantized

_FUSED = "com.microsoft"
_ONE, _MIDDLE = np.float32(1), np.uint8(128)
# GELU is never under -0.17, so a byte needs few steps below zero, if they are not too small.
_GELU_ZERO, _LEAST_PEAK = 16, np.float32(2.6)


def bert_graph(bert: Bert, scales: Mapping[str, Scale]) -> bytes:
    """From (texts, tokens, width) embeddings to outputs. With no `scales`, it is all in floats.

    `scales` has that of each dense layer's input. It is folded into the weights on both sides.
    """
    graph = _Graph()
    node = graph.node

    def pair(name: str, reader: str = "") -> tuple[Array, Array]:
        """A layer that takes its input as that is held, and gives what `reader` takes."""
        weight, bias = bert.pair(name)
        if given := scales.get(name):
            weight, bias = weight * given.step, bias + weight @ given.mean.astype(float)
        if wanted := scales.get(reader):
            weight, bias = (weight.T / wanted.step).T, (bias - wanted.mean) / wanted.step
        return weight, bias.astype(np.float32)

    def normalised(value: str, name: str, reader: str) -> str:
        weights = pair(f"{name}.LayerNorm", reader)
        return node("LayerNormalization", value, *weights, epsilon=bert.epsilon)

    def added(value: str, skipped: str, held_for: str, name: str, reader: str) -> str:
        weight, bias = pair(f"{name}.dense")
        if scale := scales.get(held_for):
            skipped, bias = node("Mul", skipped, scale.step), bias + scale.mean
        if not scales:
            value = graph.float_product(value, weight, bias)
        elif f"{name}.dense" in scales:
            value = graph.byte_product(graph.as_bytes(value), weight, bias)
        else:
            value = graph.product_after_gelu(value, weight, bias)
        return normalised(node("Add", value, skipped), name, reader)

    prepared = graph.as_bytes if scales else str
    product = graph.byte_product if scales else graph.float_product
    queries = [f"{layer}.attention.self.query" for layer in bert.layers]
    hidden = normalised("input", "embeddings", queries[0])
    for layer, own, following in zip(bert.layers, queries, [*queries[1:], ""], strict=True):
        mixer, widener = f"{layer}.attention.output", f"{layer}.intermediate.dense"
        inputs = [prepared(hidden)] * 3
        if bert.first_only and not following:
            hidden = node("Gather", hidden, np.zeros(1, np.int64), axis=1)
            inputs[0] = prepared(hidden)
        # Attention gives a weighted mean of the values, so their scale passes through it.
        parts = [
            product(x, *pair(f"{layer}.attention.self.{part}", reader))
            for x, part, reader in zip(
                inputs, ATTENTION_PARTS, ("", "", f"{mixer}.dense"), strict=True
            )
        ]
        heads = bert.config["num_attention_heads"]
        attended = node("MultiHeadAttention", *parts, num_heads=heads, domain=_FUSED)
        hidden = added(attended, hidden, own, mixer, widener)
        wide = product(prepared(hidden), *pair(widener))
        wide = node("FastGelu" if scales else "Gelu", wide, domain=_FUSED)
        hidden = added(wide, hidden, widener, f"{layer}.output", following)
    return graph.serialized(hidden, bert.config["hidden_size"])


def product_graphs(width: int) -> tuple[bytes, bytes]:
    """One product in eight bits, and the same in floats."""
    weights = np.ones((width, width), np.float32), np.ones(width, np.float32)
    bytewise, plain = _Graph(), _Graph()
    return (
        bytewise.serialized(bytewise.byte_product(bytewise.as_bytes("input"), *weights), width),
        plain.serialized(plain.float_product("input", *weights), width),
    )


class _Graph:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self) -> None:
        operators = [helper.make_opsetid("", 21), helper.make_opsetid(_FUSED, 1)]
        empty = helper.make_graph([], "bert", [], [])
        self._model = helper.make_model(empty, opset_imports=operators, ir_version=10)

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        graph, names = self._model.graph, []
        for value in inputs:
            if not isinstance(value, str):
                name = f"constant{len(graph.initializer)}"
                graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
                value = name
            names.append(value)
        output = f"output{len(graph.node)}"
        graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def float_product(self, value: str, weight: Array, bias: Array) -> str:
        return self.node("Add", self.node("MatMul", value, weight.T), bias)

    def as_bytes(self, scaled: str) -> str:
        return self.node("QuantizeLinear", scaled, _ONE, _MIDDLE)

    def byte_product(self, value: str, weight: Array, bias: Array) -> str:
        matrix, steps = quantized(weight)
        inputs = value, matrix.T, _ONE, steps, _MIDDLE, "", bias
        return self.node("MatMulIntegerToFloat", *inputs, domain=_FUSED)

    def product_after_gelu(self, value: str, weight: Array, bias: Array) -> str:
        """Here a few tokens are far larger than the rest, so each token has its own step."""
        node, zero, (matrix, steps) = self.node, np.uint8(_GELU_ZERO), quantized(weight)
        peaks = node("Max", node("ReduceMax", value, np.array([-1], np.int64)), _LEAST_PEAK)
        own = node("Div", peaks, np.float32(255 - _GELU_ZERO))
        zeros = node("Expand", zero, node("Shape", own))
        held = node("QuantizeLinear", value, own, zeros, axis=2, block_size=weight.shape[1])
        found = node("MatMulIntegerToFloat", held, matrix.T, _ONE, steps, zero, domain=_FUSED)
        return node("Add", node("Mul", found, own), bias)

    def serialized(self, output: str, width: int) -> bytes:
        graph = self._model.graph
        for ends, name in ((graph.input, "input"), (graph.output, output)):
            ends.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None, width]))
        return self._model.SerializeToString()
