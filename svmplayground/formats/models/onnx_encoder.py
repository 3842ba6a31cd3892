"""The start of an ONNX graph: from the numeric columns X and the text columns T to what the kernel sees."""

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper

from svmplayground.formats.models.catalogue import onnx_inputs
from svmplayground.formats.models.onnx_kernel import Graph
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.models.model import Model
from svmplayground.tables.cells.reading import positions_in

_TYPES = {"X": TensorProto.DOUBLE, "T": TensorProto.STRING}
_USUAL_GAPS = ("", "?", "NA", "na", "N/A", "n/a", "nan", "NaN", "null", "NULL", "<NA>", "#N/A")


def graph_inputs(encoder: Encoder) -> list[ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, _TYPES[name], ["rows", len(columns)])
        for name, columns in onnx_inputs(encoder).items()
    ]


def encoded_rows(graph: Graph, model: Model) -> str:
    encoder, gaps = model.encoder, np.full(len(model.feature_names), np.nan)
    if not encoder.columns:
        fills = model.filled(gaps)
        rows = "X" if fills is gaps else graph.add("Where", graph.add("Equal", "X", "X"), "X", fills)
        return (
            rows
            if encoder.scale == "none"
            else graph.add("Div", graph.add("Sub", rows, encoder.shift), encoder.spread)
        )
    inputs = onnx_inputs(encoder)
    places = {at: (name, place) for name, columns in inputs.items() for place, at in enumerate(columns)}
    blocks = []
    for at, column in enumerate(encoder.columns):
        if column.width:
            values = graph.add("Gather", places[at][0], np.array([places[at][1]], np.int64), axis=1)
            if column.levels is not None:
                values = _positions(graph, values, column.values)
            blocks += column.onnx_nodes(graph.add, values, encoder.shift[at], encoder.spread[at])
    if not blocks:  # a column of zeros
        rows = graph.add("Gather", graph.add("Shape", next(iter(inputs))), np.zeros(1, np.int64))
        blocks = [graph.add("ConstantOfShape", graph.add("Concat", rows, np.ones(1, np.int64), axis=0))]
    return graph.add("Concat", *(graph.add("Cast", block, to=TensorProto.DOUBLE) for block in blocks), axis=1)


def _positions(graph: Graph, cells: str, values: list[str]) -> str:
    """These operators cannot trim a text, so the usual other spellings of each value are listed."""
    spellings = [
        padded for word in (*values, *_USUAL_GAPS) for padded in (word, f" {word}", f"{word} ", f" {word} ")
    ]
    known = dict(
        zip(spellings, positions_in(np.array(spellings, dtype=object), values).tolist(), strict=True)
    )
    return graph.add(
        "LabelEncoder",
        cells,
        domain="ai.onnx.ml",
        keys_strings=[word.encode("utf-8", "backslashreplace") for word in known],
        values_int64s=list(known.values()),
        default_int64=-1,
    )
