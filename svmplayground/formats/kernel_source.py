"""A kernel as generated Python that needs only numpy. It is written from the tree, never from typed text."""

from collections.abc import Sequence
from typing import NamedTuple

from svmplayground.svm.kernels import Kernel
from svmplayground.svm.kernels.expression import COORDINATES, DOT, L1, PARAMETERS, PI, SQUARED_DISTANCE, Term

_BY_FEATURE = "for a, b in zip(A.T, B.T))"
_MEASURES = {
    DOT: ["dot = A @ B.T"],
    SQUARED_DISTANCE: [
        "# Differences are taken first, since expanding the square would lose digits.",
        f"squared_distance = sum(np.subtract.outer(a, b) ** 2 {_BY_FEATURE}",
    ],
    L1: [f"l1 = sum(np.abs(np.subtract.outer(a, b)) {_BY_FEATURE}"],
}
_EXPANDED = [
    "# About this centre, expanding the square loses no digit that matters.",
    "centre = A.mean(axis=0)",
    "a, b = A - centre, B - centre",
    "squared_distance = np.maximum((a * a).sum(axis=1)[:, None] - 2 * (a @ b.T) + (b * b).sum(axis=1), 0)",
]
_OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "**"}
_QUIETLY = '@np.errstate(all="ignore")  # a step may be infinite where the result is not\n'
_LONGEST_PIECE = 70  # longer ones get a variable, since Python limits how deep brackets go


class _Piece(NamedTuple):
    source: str
    is_array: bool

    @property
    def bare(self) -> str:
        return self.source[1:-1] if self.source.startswith("(") else self.source


def kernel_source(kernel: Kernel, name: str, expand_squares: bool = False) -> str:
    """A function of two sets of rows, and the constants that it uses. Squares expand about the first's mean."""
    if kernel.map_terms:
        return f"{map_source(kernel, 'phi')}\n\n\n" + _function(f"{name}(A, B)", ["return phi(A) @ phi(B).T"])
    used = kernel.formula.leaves()
    measures = _MEASURES | ({SQUARED_DISTANCE: _EXPANDED} if expand_squares else {})
    body = [line for measure, lines in measures.items() if measure in used for line in lines]
    body += _coordinates([kernel.formula], {"x": "A[:, {}, None]", "z": "B[:, {}]"})
    value = _expression(kernel.formula, body)
    if not kernel.formula.depends_on_both_points:
        value = f"np.zeros((len(A), len(B))) + ({value})"
    constants = "".join(f"\n{key.upper()} = {float(own)!r}" for key, own in kernel.parameters.items())
    function = _QUIETLY * (kernel.libsvm_name is None) + _function(
        f"{name}(A, B)", [*body, f"return {value}"]
    )
    return function + ("\n\n" + constants if constants else "")


def map_source(kernel: Kernel, name: str) -> str:
    """A function from rows to rows × terms."""
    body = _coordinates(kernel.map_terms, {"x": "A[:, {}]"})
    body.append(f"terms = np.empty((len(A), {len(kernel.map_terms)}))")
    for at, term in enumerate(kernel.map_terms):
        body.append(f"terms[:, {at}] = {_expression(term, body)}")
    return _QUIETLY + _function(f"{name}(A)", [*body, "return terms"])


def _function(signature: str, body: list[str]) -> str:
    return "\n    ".join([f"def {signature}:", *body])


def _coordinates(terms: Sequence[Term], columns: dict[str, str]) -> list[str]:
    used = {(leaf.name, leaf.index) for term in terms for leaf in term.leaves() if leaf.name in columns}
    return [f"{point}{at + 1} = {columns[point].format(at)}" for point, at in sorted(used)]


def _expression(formula: Term, body: list[str]) -> str:
    """Adds to `body` the lines that must come before it."""

    def operation(name: str, operands: list[_Piece]) -> _Piece:
        is_array = any(own.is_array for own in operands)
        # Between plain numbers, / and ** can raise or go complex where numpy gives inf or NaN.
        if name in _OPERATORS and (is_array or name not in ("divide", "power")):
            source = f"({operands[0].source} {_OPERATORS[name]} {operands[1].source})"
        elif name == "negative":
            source = f"(-{operands[0].source})"
        else:
            source = f"np.{name}({', '.join(own.bare for own in operands)})"
        piece = _Piece(source, is_array)
        if len(source) <= _LONGEST_PIECE:
            return piece
        body.append(f"{(variable := f'part{len(body)}')} = {piece.bare}")
        return _Piece(variable, is_array)

    return formula.walk(lambda leaf: _Piece(_leaf(leaf), leaf.is_of_points), operation).bare


def _leaf(term: Term) -> str:
    if term.name == "number":
        return f"({term.value!r})" if term.value < 0 else repr(term.value)
    if term.name in COORDINATES:
        return f"{term.name}{term.index + 1}"
    return "np.pi" if term == PI else term.name.upper() if term in PARAMETERS else term.name
