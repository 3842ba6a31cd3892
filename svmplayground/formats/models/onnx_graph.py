"""A model as an ONNX graph of plain float64 operators. ONNX's own SVMClassifier computes in float32."""

import json
from typing import TYPE_CHECKING, Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from svmplayground import __version__
from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.formats.models.labels import label_values

if TYPE_CHECKING:
    from svmplayground.svm.model import Model

# Old enough for every onnxruntime in use; the onnx package's defaults are often too new for all of them.
_OPSET, _IR_VERSION = 13, 7
_MOST_NUMBERS = 240_000_000  # a protobuf message holds 2 GB
_HARMLESS = 1e-9  # an error in f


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


def onnx_bytes(model: "Model", labels: np.ndarray) -> bytes:
    graph, labels = _Graph(), _in_one_type(labels, model.classes)
    rows = "X"
    if model.scaling.kind != "none":
        rows = graph.add("Div", graph.add("Sub", rows, model.scaling.shift), model.scaling.spread)
    biases = np.array([machine.bias for machine in model.machines])
    scores = graph.add("Add", _sums(graph, model, rows), biases, output="scores")
    ranks = _votes(graph, model, scores) if model.mode in ("binary", "ovo") else scores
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
    about = {"features": model.feature_names, "classes": model.classes, "params": model.params.in_use()}
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in about.items()})
    return bytes(proto.SerializeToString())


def _in_one_type(labels: np.ndarray, names: tuple[str, ...]) -> np.ndarray:
    values = np.array(label_values(labels))
    if values.dtype.kind in "bif" and values.tolist() == labels.tolist():
        return values
    return np.array([name.encode("utf-8", "backslashreplace") for name in names], dtype=object)


def _sums(graph: _Graph, model: "Model", rows: str) -> str:
    """Each machine's f without its bias."""
    params = model.params
    if params.kernel == "linear":
        return graph.add("MatMul", rows, np.array([machine.w for machine in model.machines]).T)
    if len(model.support) * (len(model.machines) + len(model.feature_names)) > _MOST_NUMBERS:
        raise InputError(
            "This model is too large for an ONNX file, which holds 2 GB. Export it as .json or .py."
        )
    vectors, coef = model.shared_vectors()
    gamma = float(params.gamma)
    if params.kernel == "rbf":
        reach = gamma * np.abs(coef).sum(axis=1).max()
        kernel = graph.add("Exp", graph.add("Mul", _squared_distances(graph, rows, vectors, reach), -gamma))
    else:
        inner = graph.add("Add", graph.add("MatMul", rows, gamma * vectors.T), params.offset)
        is_poly = params.kernel == "poly"
        kernel = graph.add("Pow", inner, float(params.degree)) if is_poly else graph.add("Tanh", inner)
    return graph.add("MatMul", kernel, coef.T)


def _squared_distances(graph: _Graph, rows: str, vectors: Floats, reach: float) -> str:
    """`reach` bounds how far f moves for an error of 1 in every squared distance."""
    centre = vectors.sum(axis=0) / max(len(vectors), 1)  # a huge tol leaves no vectors
    norms = np.square(vectors - centre).sum(axis=1)
    if reach * norms.max(initial=0) * np.finfo(float).eps < _HARMLESS:
        rows = graph.add("Sub", rows, centre)
        own_norms = graph.add("MatMul", graph.add("Mul", rows, rows), np.ones((len(centre), 1)))
        products = graph.add("MatMul", rows, -2 * (vectors - centre).T)
        return graph.add("Add", graph.add("Add", products, norms), own_norms)
    # Expanding the square would cancel too many digits, so take the slower way, a feature at a time.
    total = ""
    for feature, column in enumerate(vectors.T):
        gap = graph.add("Sub", graph.add("Gather", rows, np.array([feature], dtype=np.int64), axis=1), column)
        square = graph.add("Mul", gap, gap)
        total = graph.add("Add", total, square) if total else square
    return total


def _votes(graph: _Graph, model: "Model", scores: str) -> str:
    """Each machine votes for its positive class, unless f < 0 moves the vote to its negative one."""
    one_hot = np.eye(len(model.classes))
    positive = one_hot[[machine.positive for machine in model.machines]]
    negative = one_hot[np.array([machine.negative for machine in model.machines])]
    below = graph.add("Cast", graph.add("Less", scores, 0.0), to=TensorProto.DOUBLE)
    return graph.add("Add", graph.add("MatMul", below, negative - positive), positive.sum(axis=0))
