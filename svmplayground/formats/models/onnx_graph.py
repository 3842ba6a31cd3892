"""A model as an ONNX graph of plain float64 operators. ONNX's own SVMClassifier computes in float32."""

import json

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from svmplayground import __version__
from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.formats.models.labels import about_columns, label_values
from svmplayground.formats.models.onnx_encoder import encoded_rows, graph_inputs
from svmplayground.formats.models.onnx_kernel import Graph, kernel_values, map_values
from svmplayground.svm.models.model import Model

# Old enough for every onnxruntime in use; the onnx package's defaults are often too new for all of them.
_OPSETS, _IR_VERSION = {"": 13, "ai.onnx.ml": 2}, 7
_MOST_NUMBERS = 240_000_000  # a protobuf message holds 2 GB


def onnx_bytes(model: Model, labels: np.ndarray) -> bytes:
    graph, labels = Graph(), _in_one_type(labels, model.classes)
    rows = encoded_rows(graph, model)
    biases = np.array([machine.bias for machine in model.machines])
    scores = graph.add("Add", _sums(graph, model, rows), biases, output="scores")
    graph.add("Identity", model.output.onnx_answers(graph.add, scores, labels), output="label")
    outputs = [
        helper.make_tensor_value_info("label", helper.np_dtype_to_tensor_dtype(labels.dtype), ["rows"]),
        helper.make_tensor_value_info(scores, TensorProto.DOUBLE, ["rows", len(biases)]),
    ]
    if model.sigmoids is not None:
        shares = model.output.onnx_probabilities(graph.add, model.sigmoids.onnx_nodes(graph.add, scores))
        shares = graph.add("Identity", shares, output="probabilities")
        outputs.append(helper.make_tensor_value_info(shares, TensorProto.DOUBLE, ["rows", len(labels)]))
    domains = sorted({node.domain for node in graph.nodes})
    proto = helper.make_model(
        helper.make_graph(graph.nodes, "svm", graph_inputs(model.encoder), outputs, graph.constants),
        opset_imports=[helper.make_opsetid(domain, _OPSETS[domain]) for domain in domains],
        ir_version=_IR_VERSION,
        producer_name="svmplayground",
        producer_version=__version__,
    )
    about = {"features": model.feature_names, "classes": model.classes, "params": model.settings()}
    if texts := [name for at, name in enumerate(model.feature_names) if model.encoder.is_text(at)]:
        about["text_features"] = tuple(texts)
    if sentences := about_columns(model):
        about["about_columns"] = tuple(sentences)
    helper.set_model_props(proto, {key: json.dumps(value) for key, value in about.items()})
    return bytes(proto.SerializeToString())


def _in_one_type(labels: np.ndarray, names: tuple[str, ...]) -> np.ndarray:
    values = np.array(label_values(labels))  # float64 where there are none, as a regression's answers are
    if values.dtype.kind in "bif" and values.tolist() == labels.tolist():
        return values
    return np.array([name.encode("utf-8", "backslashreplace") for name in names], dtype=object)


def _sums(graph: Graph, model: Model, rows: str) -> str:
    """Each machine's f without its bias."""
    if model.kernel.has_weights:
        return graph.add("MatMul", rows, np.array([*map(model.weights_of, model.machines)]).T)
    if model.kernel.map_terms:
        weights = np.array([*map(model.weights_of, model.machines)])
        return graph.add("MatMul", map_values(graph, model.kernel, rows), weights.T)
    if not len(model.vectors):
        return graph.add("MatMul", rows, np.zeros((model.encoder.width, len(model.machines))))
    terms, by_class = model.terms, model.scheme.by_votes
    width = len(model.classes) if by_class else len(model.machines)
    coefficients = min(len(terms.vectors) * width, 1.5 * len(terms.coef))
    if terms.vectors.size + coefficients > _MOST_NUMBERS:
        raise InputError(
            "This model is too large for an ONNX file, which holds 2 GB. Export it as .json or .py."
        )
    machines = np.repeat(np.arange(len(model.machines)), np.diff(terms.starts))
    if by_class:
        return _duel_sums(graph, model, rows, machines)
    coef = _matrix(graph, (len(terms.vectors), width), terms.places, machines, terms.coef)
    return graph.add("MatMul", kernel_values(graph, model, rows, terms.vectors), coef)


def _duel_sums(graph: Graph, model: Model, rows: str, machines: Ints) -> str:
    """LIBSVM's layout: a class's vectors have a coefficient against each class, and a duel adds two sums.

    `machines` has the machine of each term.
    """
    terms, count = model.terms, len(model.classes)
    positive, negative = sides = _sides(model)
    own, rival = np.where(terms.coef > 0, sides[:, machines], sides[::-1, machines])
    present = np.unique(own)
    groups, blocks = [], []
    for mine in (np.flatnonzero(own == index) for index in present):
        group, places = np.unique(terms.places[mine], return_inverse=True)
        groups.append(group)
        blocks.append(_matrix(graph, (len(group), count), places, rival[mine], terms.coef[mine]))
    values = kernel_values(graph, model, rows, terms.vectors[np.concatenate(groups)])
    parts = graph.split(values, [len(group) for group in groups])
    sums = graph.add(
        "Concat", *(graph.add("MatMul", *pair) for pair in zip(parts, blocks, strict=True)), axis=1
    )
    # A class without vectors reads the first class's sum against itself, which is 0.
    column = np.full((count, count), present[0], dtype=np.int32)
    column[present] = np.arange(len(present) * count).reshape(-1, count)
    halves = column[positive, negative], column[negative, positive]
    return graph.add("Add", *(graph.add("Gather", sums, half, axis=1) for half in halves))


def _sides(model: Model) -> Ints:
    """Two rows: each duel's positive class, and its negative one."""
    return np.array([(machine.positive, machine.negative) for machine in model.machines]).T


def _matrix(graph: Graph, shape: tuple[int, int], rows: Ints, columns: Ints, values: Floats) -> str | Floats:
    """Zero but for these entries. One that is mostly zeros is stored as its entries, and built on loading."""
    size = shape[0] * shape[1]
    if size <= 2 * len(values) + 100:
        dense = np.zeros(shape)
        dense[rows, columns] = values
        return dense
    zeros = graph.add(
        "ConstantOfShape", np.array([size], np.int64), value=numpy_helper.from_array(np.zeros(1))
    )
    places = (rows * shape[1] + columns).astype(np.int32 if size < 2**31 else np.int64)
    return graph.add(
        "Reshape", graph.add("ScatterElements", zeros, places, values), np.array(shape, np.int64)
    )
