"""Collects the nodes of an ONNX graph, and writes a kernel as such nodes."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from svmplayground.arrays import Floats
from svmplayground.formats.models.numpy_module import may_expand_squares
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.kernels.expression import DOT, L1, SQUARED_DISTANCE, Term
from svmplayground.svm.models.model import Model

_OPERATORS = {"subtract": "Sub", "multiply": "Mul", "divide": "Div", "power": "Pow", "negative": "Neg"}
_OPERATORS |= {"minimum": "Min", "maximum": "Max"}


class Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, output: str | None = None, **attributes: Any) -> str:
        """An input is the name of an earlier result, or a constant. Returns the name of this result."""
        output = output or f"{operator}_{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def split(self, matrix: str, widths: list[int]) -> list[str]:
        """Into runs of columns."""
        outputs = [f"Split_{len(self.nodes)}_{part}" for part in range(len(widths))]
        inputs = [matrix, self._constant(np.array(widths, np.int64))]
        self.nodes.append(helper.make_node("Split", inputs, outputs, axis=1))
        return outputs

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def kernel_values(graph: Graph, model: Model, rows: str, vectors: Floats) -> str:
    """Rows × vectors. As in the model's own sums, x is the vector and z the row."""
    kernel = model.kernel

    @cache
    def leaf(term: Term) -> Any:
        if term == DOT:
            return graph.add("MatMul", rows, vectors.T)
        if term == SQUARED_DISTANCE:
            return _squared_distances(graph, rows, vectors, may_expand_squares(model))
        if term == L1:
            return _sum_over_features(graph, rows, vectors, lambda gap: graph.add("Abs", gap))
        if term.is_of_points:
            return vectors[:, term.index] if term.name == "x" else _column(graph, rows, term.index)
        return float(kernel.parameters.get(term.name, term.value))

    values = _value(graph, kernel.formula, leaf)
    if kernel.formula.depends_on_both_points:
        return str(values)
    return graph.add("Expand", values, graph.add("Shape", leaf(DOT)))


def map_values(graph: Graph, kernel: Kernel, rows: str) -> str:
    """Rows × terms."""
    column = cache(lambda at: _column(graph, rows, at))
    terms = []
    for term in kernel.map_terms:
        values = _value(graph, term, lambda leaf: column(leaf.index) if leaf.is_of_points else leaf.value)
        terms.append(
            values if term.depends_on_points else graph.add("Expand", values, graph.add("Shape", column(0)))
        )
    return graph.add("Concat", *terms, axis=1)


def _value(graph: Graph, formula: Term, leaf: Callable[[Term], Any]) -> Any:
    """The name of a result; or where it does not depend on the rows, its numbers."""

    def operation(name: str, operands: list[Any]) -> Any:
        if not any(isinstance(operand, str) for operand in operands):
            return getattr(np, name)(*operands)
        if name == "cos":  # older runtimes have Sin in float64, but not Cos
            sine = graph.add("Sin", graph.add("Mul", *operands, 0.5))
            return graph.add("Sub", 1.0, graph.add("Mul", graph.add("Add", sine, sine), sine))
        return graph.add(_OPERATORS.get(name, name.capitalize()), *operands)

    with np.errstate(all="ignore"):
        return formula.walk(leaf, operation)


def _column(graph: Graph, rows: str, at: int) -> str:
    return graph.add("Gather", rows, np.array([at], dtype=np.int64), axis=1)


def _squared_distances(graph: Graph, rows: str, vectors: Floats, expand: bool) -> str:
    if expand:
        centre = vectors.mean(axis=0)
        norms = np.square(vectors - centre).sum(axis=1)
        rows = graph.add("Sub", rows, centre)
        own_norms = graph.add("MatMul", graph.add("Mul", rows, rows), np.ones((len(centre), 1)))
        products = graph.add("MatMul", rows, -2 * (vectors - centre).T)
        return graph.add("Add", graph.add("Add", products, norms), own_norms)
    # Expanding the square would cancel too many digits, so take the slower way, a feature at a time.
    return _sum_over_features(graph, rows, vectors, lambda gap: graph.add("Mul", gap, gap))


def _sum_over_features(graph: Graph, rows: str, vectors: Floats, share: Callable[[str], str]) -> str:
    total = ""
    for feature, column in enumerate(vectors.T):
        gap = graph.add("Sub", _column(graph, rows, feature), column)
        total = graph.add("Add", total, share(gap)) if total else share(gap)
    return total
