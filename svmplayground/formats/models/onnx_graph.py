"""A model as an ONNX graph of plain float64 operators. ONNX's own SVMClassifier computes in float32."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from svmplayground import __version__
from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.formats.models.labels import label_values
from svmplayground.svm.kernels.expression import DOT, L1, SQUARED_DISTANCE, Term
from svmplayground.svm.model import Model

# Old enough for every onnxruntime in use; the onnx package's defaults are often too new for all of them.
_OPSET, _IR_VERSION = 13, 7
_MOST_NUMBERS = 240_000_000  # a protobuf message holds 2 GB
_HARMLESS = 1e-9  # an error in f
_OPERATORS = {"subtract": "Sub", "multiply": "Mul", "divide": "Div", "power": "Pow", "negative": "Neg"}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, output: str | None = None, **attributes: Any) -> str:
        """An input is the name of an earlier result, or a constant. Returns the name of this result."""
        output = output or f"{operator}_{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def onnx_bytes(model: Model, labels: np.ndarray) -> bytes:
    graph, labels = _Graph(), _in_one_type(labels, model.classes)
    rows = "X"
    if model.scaling.kind != "none":
        rows = graph.add("Div", graph.add("Sub", rows, model.scaling.shift), model.scaling.spread)
    biases = np.array([machine.bias for machine in model.machines])
    scores = graph.add("Add", _sums(graph, model, rows), biases, output="scores")
    ranks = _votes(graph, model, scores) if model.scheme.by_duels else scores
    graph.add("Gather", labels, graph.add("ArgMax", ranks, axis=1, keepdims=0), output="label")
    inputs = [helper.make_tensor_value_info("X", TensorProto.DOUBLE, ["rows", len(model.feature_names)])]
    outputs = [
        helper.make_tensor_value_info("label", helper.np_dtype_to_tensor_dtype(labels.dtype), ["rows"]),
        helper.make_tensor_value_info(scores, TensorProto.DOUBLE, ["rows", len(biases)]),
    ]
    proto = helper.make_model(
        helper.make_graph(graph.nodes, "svm", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="svmplayground",
        producer_version=__version__,
    )
    about = {"features": model.feature_names, "classes": model.classes, "params": model.settings()}
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in about.items()})
    return bytes(proto.SerializeToString())


def _in_one_type(labels: np.ndarray, names: tuple[str, ...]) -> np.ndarray:
    values = np.array(label_values(labels))
    if values.dtype.kind in "bif" and values.tolist() == labels.tolist():
        return values
    return np.array([name.encode("utf-8", "backslashreplace") for name in names], dtype=object)


def _sums(graph: _Graph, model: Model, rows: str) -> str:
    """Each machine's f without its bias."""
    if model.kernel.has_weights:
        return graph.add("MatMul", rows, np.array([machine.w for machine in model.machines]).T)
    if len(model.support) * (len(model.machines) + len(model.feature_names)) > _MOST_NUMBERS:
        raise InputError(
            "This model is too large for an ONNX file, which holds 2 GB. Export it as .json or .py."
        )
    coef = np.zeros((len(model.machines), len(model.support)))
    for own, machine in zip(coef, model.machines, strict=True):
        own[model.places_of(machine)] = machine.coef
    return graph.add("MatMul", _kernel(graph, model, rows, float(np.abs(coef).sum(axis=1).max())), coef.T)


def _kernel(graph: _Graph, model: Model, rows: str, heaviest: float) -> str:
    """Rows × vectors. `heaviest` is the largest Σ |coef| of a machine."""
    kernel, vectors = model.kernel, model.vectors

    @cache
    def leaf(term: Term) -> str | float:
        if term == DOT:
            return graph.add("MatMul", rows, vectors.T)
        if term == SQUARED_DISTANCE:
            return _squared_distances(graph, rows, vectors, heaviest * kernel.distance_sensitivity)
        if term == L1:
            return _sum_over_features(graph, rows, vectors, lambda gap: graph.add("Abs", gap))
        return float(kernel.parameters.get(term.name, term.value))

    def operation(name: str, operands: list[str | float]) -> str | float:
        if all(isinstance(operand, float) for operand in operands):
            return float(getattr(np, name)(*operands))
        return graph.add(_OPERATORS.get(name, name.capitalize()), *operands)

    return str(kernel.formula.walk(leaf, operation))


def _squared_distances(graph: _Graph, rows: str, vectors: Floats, reach: float) -> str:
    """`reach` bounds how far f moves for an error of 1 in every squared distance."""
    centre = vectors.sum(axis=0) / max(len(vectors), 1)  # a huge tol leaves no vectors
    norms = np.square(vectors - centre).sum(axis=1)
    if reach * float(norms.max(initial=0)) * np.finfo(float).eps < _HARMLESS:
        rows = graph.add("Sub", rows, centre)
        own_norms = graph.add("MatMul", graph.add("Mul", rows, rows), np.ones((len(centre), 1)))
        products = graph.add("MatMul", rows, -2 * (vectors - centre).T)
        return graph.add("Add", graph.add("Add", products, norms), own_norms)
    # Expanding the square would cancel too many digits, so take the slower way, a feature at a time.
    return _sum_over_features(graph, rows, vectors, lambda gap: graph.add("Mul", gap, gap))


def _sum_over_features(graph: _Graph, rows: str, vectors: Floats, share: Callable[[str], str]) -> str:
    total = ""
    for feature, column in enumerate(vectors.T):
        gap = graph.add("Sub", graph.add("Gather", rows, np.array([feature], dtype=np.int64), axis=1), column)
        total = graph.add("Add", total, share(gap)) if total else share(gap)
    return total


def _votes(graph: _Graph, model: Model, scores: str) -> str:
    """Each machine votes for its positive class, unless f < 0 moves the vote to its negative one."""
    one_hot = np.eye(len(model.classes))
    positive = one_hot[[machine.positive for machine in model.machines]]
    negative = one_hot[np.array([machine.negative for machine in model.machines])]
    below = graph.add("Cast", graph.add("Less", scores, 0.0), to=TensorProto.DOUBLE)
    return graph.add("Add", graph.add("MatMul", below, negative - positive), positive.sum(axis=0))
