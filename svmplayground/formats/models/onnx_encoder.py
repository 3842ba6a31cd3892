"""The start of an ONNX graph: from the numeric columns X and the text columns T to what the kernel sees."""

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper

from svmplayground.formats.models.catalogue import onnx_inputs
from svmplayground.formats.models.onnx_kernel import Graph
from svmplayground.svm.base.labels import as_number
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.sparse_columns import SparseColumn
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
    numbers = _numbers(graph, model)
    if not encoder.columns:
        fills = model.filled(gaps)
        rows = (
            numbers
            if fills is gaps
            else graph.add("Where", graph.add("Equal", numbers, numbers), numbers, fills)
        )
        return (
            rows
            if encoder.scale == "none"
            else graph.add("Div", graph.add("Sub", rows, encoder.shift), encoder.spread)
        )
    inputs = onnx_inputs(encoder)
    places = {at: (name, place) for name, columns in inputs.items() for place, at in enumerate(columns)}
    blocks = []
    for at, column in enumerate(encoder.columns):
        assert not isinstance(column, SparseColumn)  # see `onnx_objection`
        if column.width:
            values = graph.add(
                "Gather",
                numbers if places[at][0] == "X" else "T",
                np.array([places[at][1]], np.int64),
                axis=1,
            )
            if column.levels is not None:
                values = _positions(graph, values, column.values, model.reading_of(at).gaps)
            blocks += column.onnx_nodes(graph.add, values, encoder.shift[at], encoder.spread[at])
    if not blocks:  # a column of zeros
        rows = graph.add("Gather", graph.add("Shape", next(iter(inputs))), np.zeros(1, np.int64))
        blocks = [graph.add("ConstantOfShape", graph.add("Concat", rows, np.ones(1, np.int64), axis=0))]
    return graph.add("Concat", *(graph.add("Cast", block, to=TensorProto.DOUBLE) for block in blocks), axis=1)


def _numbers(graph: Graph, model: Model) -> str:
    """Return X with NaN for each mark of a gap, and with dates held to the training range."""
    rows, columns = "X", onnx_inputs(model.encoder).get("X", [])
    marks = [{*map(as_number, model.reading_of(at).gaps)} for at in columns]
    for mark in sorted(own for own in set().union(*marks) if own is not None):
        is_mark = graph.add("Equal", rows, np.array([mark if mark in own else np.nan for own in marks]))
        rows = graph.add("Where", is_mark, np.array(np.nan), rows)
    for beyond, limit in zip(("Less", "Greater"), model.limits or (), strict=False):  # NaN stays as it is
        rows = graph.add("Where", graph.add(beyond, rows, limit[columns]), limit[columns], rows)
    return rows


def _positions(graph: Graph, cells: str, values: list[str], gaps: tuple[str, ...]) -> str:
    """These operators cannot trim a text, so the usual other spellings of each value are listed."""
    cased = [change(word) for word in values for change in (str.lower, str.upper, str.capitalize)]
    spellings = [
        padded
        for word in (*values, *cased, *_USUAL_GAPS, *gaps)
        for padded in (word, f" {word}", f"{word} ", f" {word} ")
    ]
    known = dict(
        zip(spellings, positions_in(np.array(spellings, dtype=object), values, gaps).tolist(), strict=True)
    )
    return graph.add(
        "LabelEncoder",
        cells,
        domain="ai.onnx.ml",
        keys_strings=[word.encode("utf-8", "backslashreplace") for word in known],
        values_int64s=list(known.values()),
        default_int64=-1,
    )
