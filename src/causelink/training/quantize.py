"""Rewrite an ONNX graph to compute its large products in int8.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so a text's scores would
depend on the texts beside it. Here every token has its own scale.

Weights keep their PyTorch names, so that an exported model can be restored and trained further.
"""

from collections.abc import Iterator

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from causelink.spans.encode import Array

MIN_WEIGHTS = 50_000  # smaller matrices gain nothing
WEIGHT_LEVELS = 63  # seven bits: without VNNI, x86 kernels add pairs of products in 16 bits


def quantize(model: ModelProto, *, stochastic: bool = False) -> None:
    """Quantise large matrix products and embedding tables, in place.

    Fine-tuning moves restored weights by less than half a step, so rounding to the nearest step
    would undo it. `stochastic` rounding keeps such changes on average.
    """
    graph = model.graph
    matrices = {
        tensor.name: numpy_helper.to_array(tensor)
        for tensor in graph.initializer
        if len(tensor.dims) == 2
        and tensor.data_type == TensorProto.FLOAT
        and np.prod(tensor.dims) >= MIN_WEIGHTS
    }
    # A linear layer is traced as a product with its transposed weights.
    transposed = {
        node.output[0]: node.input[0]
        for node in graph.node
        if node.op_type == "Transpose" and node.input[0] in matrices
    }
    rewriter = _Rewriter(matrices, transposed, stochastic)
    nodes = [new for node in graph.node for new in rewriter.rewrite(node)]
    unread = transposed.keys() - {name for node in nodes for name in node.input}
    nodes = [node for node in nodes if node.output[0] not in unread]
    used = {name for node in nodes for name in node.input}
    tensors = [t for t in (*graph.initializer, *rewriter.constants.values()) if t.name in used]
    del graph.node[:], graph.initializer[:]
    graph.node.extend(nodes)
    graph.initializer.extend(tensors)
    if all(opset.domain != "com.microsoft" for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def dequantize(model: ModelProto) -> dict[str, Array]:
    """A quantised graph's weights, by their PyTorch names and in their PyTorch shapes."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    # The exporter adds ".1" to a weight that is named like an input.
    weights = {name.removesuffix(".1"): array for name, array in stored.items() if "/" not in name}
    for name in (name.removesuffix("/int8") for name in stored if name.endswith("/int8")):
        scales = stored[f"{name}/scales"]
        matrix = stored[f"{name}/int8"] * scales
        weights[name] = matrix.T if scales.ndim == 1 else matrix
    for node in model.graph.node:  # the exporter stores equal weights once
        if node.op_type == "Identity" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]]
    return weights


class _Rewriter:
    def __init__(
        self, matrices: dict[str, Array], transposed: dict[str, str], stochastic: bool
    ) -> None:
        self._rng = np.random.default_rng(0) if stochastic else None
        self._matrices, self._transposed = matrices, transposed
        self._quantized: set[str] = set()
        self.constants: dict[str, TensorProto] = {}

    def rewrite(self, node: NodeProto) -> Iterator[NodeProto]:
        if node.op_type == "MatMul" and node.input[1] in self._transposed:
            yield from self._product(node.input[0], self._transposed[node.input[1]], node.output[0])
        elif node.op_type == "Gather" and node.input[0] in self._matrices:
            yield from self._lookup(node.input[0], node.input[1], node.output[0])
        else:
            yield node

    def _product(self, x: str, matrix: str, out: str) -> Iterator[NodeProto]:
        step = self._constant("int8/step", np.array(1 / 127, np.float32))
        zero = self._constant("int8/zero", np.array(128, np.uint8))
        if x not in self._quantized:  # queries, keys and values share their input
            self._quantized.add(x)
            tiny = self._constant("int8/tiny", np.array(1e-12, np.float32))
            yield _node("Abs", [x], f"{x}/abs")
            yield helper.make_node("ReduceMax", [f"{x}/abs"], [f"{x}/max"], axes=[-1])
            yield _node("Add", [f"{x}/max", tiny], f"{x}/scale")
            yield _node("Reciprocal", [f"{x}/scale"], f"{x}/inverse")
            yield _node("Mul", [x, f"{x}/inverse"], f"{x}/unit")
            yield _node("QuantizeLinear", [f"{x}/unit", step, zero], f"{x}/uint8")
        values, scales = self._weights(
            matrix, self._matrices[matrix].T, axis=0, levels=WEIGHT_LEVELS
        )
        yield helper.make_node(
            "MatMulIntegerToFloat",
            [f"{x}/uint8", values, step, scales, zero],
            [f"{out}/unscaled"],
            domain="com.microsoft",
        )
        yield _node("Mul", [f"{out}/unscaled", f"{x}/scale"], out)

    def _lookup(self, table: str, ids: str, out: str) -> Iterator[NodeProto]:
        values, scales = self._weights(table, self._matrices[table], axis=1, levels=127)
        yield _node("Gather", [values, ids], f"{out}/int8")
        yield _node("Gather", [scales, ids], f"{out}/row_scale")
        yield helper.make_node("Cast", [f"{out}/int8"], [f"{out}/float"], to=TensorProto.FLOAT)
        yield _node("Mul", [f"{out}/float", f"{out}/row_scale"], out)

    def _weights(self, name: str, matrix: Array, *, axis: int, levels: int) -> tuple[str, str]:
        """Store a matrix as int8, with a scale for each column (axis 0) or row (axis 1)."""
        scales = np.abs(matrix).max(axis=axis, keepdims=True).clip(min=1e-12) / levels
        dither = self._rng.uniform(-0.5, 0.5, matrix.shape) if self._rng else 0
        values = np.round(matrix / scales + dither).clip(-levels, levels).astype(np.int8)
        return (
            self._constant(f"{name}/int8", values),
            self._constant(f"{name}/scales", scales[0] if axis == 0 else scales),
        )

    def _constant(self, name: str, value: Array) -> str:
        self.constants[name] = numpy_helper.from_array(value, name)
        return name


def _node(operator: str, inputs: list[str], output: str) -> NodeProto:
    return helper.make_node(operator, inputs, [output])
