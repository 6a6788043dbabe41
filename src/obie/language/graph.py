"""Turns a BERT, RoBERTa or MPNet checkpoint into an int8 ONNX graph, without torch.

Activations are scaled for each token by itself, so one token's outlier costs no other its precision, and
sentences can share a call. Weights use seven bits, since CPUs without VNNI overflow on eight.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from obie.faults import Fault, ObieError

GRAPH_VERSION = 1
LONGEST_INPUT = 256
_DEPTH = 2 / 3  # The top layers serve the pretraining task, and tag words no better.
_FAMILIES = ("bert", "roberta", "mpnet")
# Every family's names for its weights, as BERT has them.
_RENAMES = {
    r"^(bert|roberta|mpnet)\.": "",
    r"attention\.attn\.q\.": "attention.self.query.",
    r"attention\.attn\.k\.": "attention.self.key.",
    r"attention\.attn\.v\.": "attention.self.value.",
    r"attention\.attn\.o\.": "attention.output.dense.",
    r"attention\.LayerNorm": "attention.output.LayerNorm",
    r"\.gamma$": ".weight",
    r"\.beta$": ".bias",
}


@dataclass(frozen=True)
class Checkpoint:
    config: dict[str, Any]
    weights: dict[str, NDArray[np.float32]]  # by BERT's names

    @property
    def output_layers(self) -> range:
        """The middle layers know words and the later ones context, and their mean serves better than any one."""
        depth = max(round(_DEPTH * self.config["num_hidden_layers"]), 1)
        return range(max(depth // 2 - 1, 0), depth)

    @cached_property
    def positions(self) -> NDArray[np.float32]:
        """What is added to a piece's embedding at each place."""
        positions = self.weights["embeddings.position_embeddings.weight"]
        if self.config["model_type"] != "bert":
            positions = positions[self.config["pad_token_id"] + 1 :]
        if (types := self.weights.get("embeddings.token_type_embeddings.weight")) is not None:
            positions = positions + types[0]
        return positions[:LONGEST_INPUT]


def read_checkpoint(config_file: Path, weights_file: Path) -> Checkpoint:
    from safetensors.numpy import load_file

    config = json.loads(config_file.read_bytes())
    if config.get("model_type") not in _FAMILIES:
        message = f"An encoder must be of type {', '.join(_FAMILIES)}; this one is {config.get('model_type')}."
        raise ObieError(Fault("encoder", message))
    return Checkpoint(config, {_bert_name(name): a.astype(np.float32) for name, a in load_file(weights_file).items()})


def write_graph(checkpoint: Checkpoint, target: Path) -> None:
    import onnx

    graph, config, layers = _Graph(checkpoint), checkpoint.config, checkpoint.output_layers
    state, bias = graph.embeddings(), graph.attention_bias()
    states = []
    for layer in range(layers.stop):
        states.append(state := graph.layer(state, bias, f"encoder.layer.{layer}"))
    state = graph.node("Mean", *states[layers.start :])
    tensor, kinds = onnx.helper.make_tensor_value_info, onnx.TensorProto
    inputs = [tensor(name, kinds.INT64, ["pieces"]) for name in ("ids", "positions", "sentences")]
    outputs = [tensor(state, kinds.FLOAT, [1, "pieces", config["hidden_size"]])]
    opsets = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)]
    whole = onnx.helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants)
    onnx.save(onnx.helper.make_model(whole, opset_imports=opsets, ir_version=8), target)


def write_lower_layers(file: Path, layers: int, target: Path) -> None:
    """The same graph, ending after so many layers."""
    import onnx

    graph = (model := onnx.load(file)).graph
    # The embeddings are normalised once, and each layer twice.
    last = [number for number, node in enumerate(graph.node) if "LayerNormalization" in node.op_type][2 * layers]
    del graph.node[last + 1 :]
    graph.output[0].name = graph.node[last].output[0]
    used = {name for node in graph.node for name in node.input}
    for number in reversed([n for n, constant in enumerate(graph.initializer) if constant.name not in used]):
        del graph.initializer[number]
    onnx.save(model, target)


def in_floats(file: Path) -> bytes:
    """The same graph with its integer products done in floats, since CUDA has no kernel for those."""
    import onnx
    from onnx import helper, numpy_helper

    model, nodes = onnx.load(file), []
    constants = {constant.name: constant for constant in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type != "MatMulIntegerToFloat":
            nodes.append(node)
            continue
        given, matrix, scale, scales, zero = node.input
        weights = numpy_helper.to_array(constants[matrix]) * numpy_helper.to_array(constants[scales])
        constants[matrix].CopyFrom(numpy_helper.from_array(weights, matrix))
        model.graph.initializer.remove(constants[scales])
        nodes.append(helper.make_node("DequantizeLinear", [given, scale, zero], [f"{matrix} input"]))
        nodes.append(helper.make_node("MatMul", [f"{matrix} input", matrix], node.output))
    graph = helper.make_graph(nodes, "encoder", model.graph.input, model.graph.output, model.graph.initializer)
    model.graph.CopyFrom(graph)
    return bytes(model.SerializeToString())


def _bert_name(name: str) -> str:
    for pattern, replacement in _RENAMES.items():
        name = re.sub(pattern, replacement, name)
    return name


def relative_buckets(count: int, farthest: int = 128) -> NDArray[np.int64]:
    """MPNet's bucket for each distance from a query to a key: exact when near, logarithmic beyond."""
    distances = np.arange(-LONGEST_INPUT, LONGEST_INPUT + 1)
    half, exact, size = count // 2, count // 4, np.abs(distances)
    far = exact + (np.log2(np.maximum(size, 1) / exact) / np.log2(farthest / exact) * (half - exact)).astype(np.int64)
    buckets: NDArray[np.int64] = np.where(size < exact, size, np.minimum(far, half - 1)) + (distances > 0) * half
    return buckets


class _Graph:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.config, self.weights, self.positions = checkpoint.config, checkpoint.weights, checkpoint.positions
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, operator: str, *inputs: str | NDArray[Any] | np.generic, **attributes: Any) -> str:
        from onnx import helper, numpy_helper

        names = []
        for given in inputs:
            if not isinstance(given, str):
                self.constants.append(numpy_helper.from_array(np.asarray(given), f"constant{len(self.constants)}"))
            names.append(given if isinstance(given, str) else self.constants[-1].name)
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def embeddings(self) -> str:
        words = self.weights["embeddings.word_embeddings.weight"]
        word = self.node("Cast", self.node("Gather", words.astype(np.float16), "ids"), to=1)
        place = self.node("Gather", self.positions, "positions")
        word, place = (self.node("Unsqueeze", part, np.array([0])) for part in (word, place))
        return self.add_and_normalise(word, place, "embeddings")

    def attention_bias(self) -> str:
        """Keeps each sentence of a call from seeing the others, and adds MPNet's relative positions."""

        def as_keys_and_queries(name: str) -> tuple[str, str]:
            keys, queries = (self.node("Reshape", name, np.array(shape)) for shape in ([1, -1], [-1, 1]))
            return keys, queries

        together = self.node("Equal", *as_keys_and_queries("sentences"))
        table = self.weights.get("encoder.relative_attention_bias.weight")
        near: str | NDArray[np.float32] = np.zeros((1, 1, 1, 1), np.float32)
        if table is not None:
            distances = self.node("Add", self.node("Sub", *as_keys_and_queries("positions")), np.int64(LONGEST_INPUT))
            near = self.node("Gather", table[relative_buckets(len(table))].T[None].copy(), distances, axis=2)
        return self.node("Where", together, near, np.float32(-1e4))

    def layer(self, state: str, bias: str, name: str) -> str:
        quantised = self.quantise(state)
        parts = [self.linear(quantised, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self.config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *parts, "", "", bias, num_heads=heads, domain="com.microsoft")
        mixed = self.linear(self.quantise(attended), f"{name}.attention.output.dense")
        state = self.add_and_normalise(mixed, state, f"{name}.attention.output")
        wide = self.node(
            "Gelu", self.linear(self.quantise(state), f"{name}.intermediate.dense"), domain="com.microsoft"
        )
        return self.add_and_normalise(self.linear(self.quantise(wide), f"{name}.output.dense"), state, f"{name}.output")

    def quantise(self, state: str) -> tuple[str, str]:
        largest = self.node("Max", self.node("ReduceMax", self.node("Abs", state), axes=[-1]), np.float32(1e-6))
        return self.node(
            "QuantizeLinear", self.node("Div", state, largest), np.float32(1 / 127), np.uint8(128)
        ), largest

    def linear(self, quantised: tuple[str, str], name: str) -> str:
        matrix = self.weights[f"{name}.weight"].T
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / 63
        integers = np.ascontiguousarray(np.rint(matrix / scales).astype(np.int8))
        operands = quantised[0], integers, np.float32(1 / 127), scales, np.uint8(128)
        product = self.node("MatMulIntegerToFloat", *operands, domain="com.microsoft")
        return self.node("Add", self.node("Mul", product, quantised[1]), self.weights[f"{name}.bias"])

    def add_and_normalise(self, state: str, skipped: str, name: str) -> str:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", self.node("Add", state, skipped), scale, shift, epsilon=epsilon)
