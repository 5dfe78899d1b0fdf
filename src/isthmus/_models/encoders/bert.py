"""BERT and XLM-R as a graph of ONNX Runtime's fused operators, built from the model's tensors."""

from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from isthmus._core.arrays import Array
from isthmus._core.cores import usable_cores
from isthmus._models.encoders.declarations import first_position
from isthmus._models.encoders.weights import WORDS, Tensors, widened

_FUSED = "com.microsoft"


class Bert:
    """With `first_only`, the last layer's feed-forward part reads just the first token."""

    def __init__(self, weights: Tensors, config: dict[str, Any], *, first_only: bool) -> None:
        self._words = weights[WORDS]
        positions = weights["embeddings.position_embeddings.weight"][first_position(config) :]
        self._positions = widened(positions)
        self._kind = widened(weights["embeddings.token_type_embeddings.weight"][0])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = usable_cores()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        graph = _graph(weights, config, first_only)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def outputs(self, ids: Array) -> Array:
        """(texts, tokens, width) for rows of token ids, equally long so that none is masked."""
        summed = widened(self._words[ids]) + self._positions[: ids.shape[1]] + self._kind
        return self._session.run(None, {"embedded": summed})[0]


def _graph(weights: Tensors, config: dict[str, Any], first_only: bool) -> bytes:
    nodes: list[Any] = []
    constants: list[Any] = []
    epsilon = config.get("layer_norm_eps", 1e-12)

    def node(operator: str, *inputs: str | Array, **attributes: Any) -> str:
        output, names = f"output{len(nodes)}", []
        for value in inputs:
            if not isinstance(value, str):
                name = f"constant{len(constants)}"
                constants.append(numpy_helper.from_array(value, name))
                value = name
            names.append(value)
        nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def pair(name: str) -> tuple[Array, Array]:
        return widened(weights[f"{name}.weight"]).T, widened(weights[f"{name}.bias"])

    def add_and_normalise(value: str, skipped: str, name: str) -> str:
        matrix, bias = pair(f"{name}.dense")
        inputs = (node("MatMul", value, matrix), skipped, *pair(f"{name}.LayerNorm"), bias)
        return node("SkipLayerNormalization", *inputs, epsilon=epsilon, domain=_FUSED)

    hidden = node("LayerNormalization", "embedded", *pair("embeddings.LayerNorm"), epsilon=epsilon)
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        parts = [pair(f"{layer}.attention.self.{part}") for part in ("query", "key", "value")]
        packed = map(np.hstack, zip(*parts, strict=True))
        heads = config["num_attention_heads"]
        attended = node("Attention", hidden, *packed, num_heads=heads, domain=_FUSED)
        if first_only and number == config["num_hidden_layers"] - 1:
            first_token = np.zeros(1, np.int64)
            attended, hidden = (node("Gather", x, first_token, axis=1) for x in (attended, hidden))
        hidden = add_and_normalise(attended, hidden, f"{layer}.attention.output")
        matrix, bias = pair(f"{layer}.intermediate.dense")
        wide = node("BiasGelu", node("MatMul", hidden, matrix), bias, domain=_FUSED)
        hidden = add_and_normalise(wide, hidden, f"{layer}.output")

    first, last = (
        helper.make_tensor_value_info(
            name, TensorProto.FLOAT, ["texts", length, config["hidden_size"]]
        )
        for name, length in (("embedded", "tokens"), (hidden, "outputs"))
    )
    graph = helper.make_graph(nodes, "bert", [first], [last], constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()
