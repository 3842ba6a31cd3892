"""The formulas, in either notation; for a small problem, with its own numbers in them."""

from collections.abc import Iterable, Sequence

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.svm.formulations.lagrangian import Sample
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.formulations.statement import Letters, Statement, array, numeral
from svmplayground.svm.insight.inspection import Inspection
from svmplayground.svm.kernels.typesetting import LATEX
from svmplayground.ui.store import Display

_LONGEST_KERNEL = 140  # characters of LaTeX; a longer one would be shrunk past reading


def decision_function(found: Inspection, said: Statement, display: Display) -> str:
    letters, formula = Letters(display.notation), display.kernel_formula(found.model.params)
    term = display.typeset_kernel(found.model.params, LATEX, "x_i", "x")
    term = f"({term})" if formula.name in ("add", "subtract", "negative") else term
    term = term if len(term) < _LONGEST_KERNEL else "K(x_i, x)"
    plain = rf"w^\top x {said.plus_bias} = " if found.model.kernel.has_weights else ""
    return rf"f(x) = {plain}{letters.sum}{said.weight}\, {term} {said.plus_bias}"


def general_primal(said: Statement) -> str:
    return _program("minimise", *said.primal)


def general_dual(said: Statement) -> str:
    return _program("minimise" if said.is_minimised else "maximise", *said.dual)


def primal(found: Inspection, said: Statement, sample: Sample) -> str:
    """For the linear kernel, and a sample of all the points."""
    assert found.w is not None
    formulation = found.model.params.formulation
    own = formulation.numbers(sample)
    objective = " + ".join(f"{weight}^2" for weight in sample.weights)
    objective = (sample.norm if sample.with_half else objective) + own.reward
    slacks = [rf"\xi{each.mark}" for each in own.constraints]
    if not found.hard:
        paid = [slack + formulation.exponent_tex for slack in slacks]
        for price, names in _grouped([each.price for each in own.constraints], paid):
            objective += rf" + {numeral(price)}\,({' + '.join(names)})"
    constraints = [
        rf"{each.side} \ge {each.floor}" + f" - {slack}" * (not found.hard)
        for each, slack in zip(own.constraints, slacks, strict=True)
    ]
    _, bias, sign = said.bias
    answer = rf"w = {_tuple(found.w)},\quad {bias} = {numeral(sign * found.b)}"
    if found.hard:
        return _program("minimise", objective, constraints, [answer])
    if said.level[1] and own.reward:
        answer += rf",\quad {said.level[1]} = {numeral(found.level)}"
    slack = r"\xi" if len(slacks) == len(found.slack) else r"\xi + \xi^*"
    answers = [answer, f"{slack} = {_tuple(found.slack)}"]
    return _program("minimise", objective, [*constraints, r"\xi_i \ge 0"], answers)


def dual(found: Inspection, said: Statement, sample: Sample, notation: Notation) -> str:
    a, own = said.letter, found.model.params.formulation.numbers(sample)
    names, square = sample.each(a), rf"{sample.letters.quadratic}\,{a}^\top {said.matrix}\,{a}"
    *first, last = own.gain or [""]
    objective = r" \\ \; & ".join([*first, f"{last} - {square}" if last else f"{{-}}{square}"])
    if said.is_minimised:
        objective = rf"{a}^\top Q\,{a} - ({last})"
    boxes = [rf"{a}_i \ge 0"]
    if found.is_capped:
        boxes = [
            rf"{numeral(-C if sample.target else 0)} \le {', '.join(alike)} \le {numeral(C)}"
            for C, alike in _grouped(sample.price, names)
        ]
    answer = f"{a} = {_tuple(found.alpha * notation.factor)}"
    return _program(
        "minimise" if said.is_minimised else "maximise", objective, [*own.equalities, *boxes], [answer]
    )


def q_matrix(found: Inspection, said: Statement, notation: Notation) -> str:
    Q = found.q_matrix() / (2 * notation.factor if said.is_minimised else 1)
    size = np.sqrt(np.abs(np.diag(Q)))
    Q[np.abs(Q) < 1e-14 * np.outer(size, size)] = 0.0
    digits = 4 if len(Q) < 7 else 3  # a wider matrix would have to shrink

    def entry(value: float) -> str:
        whole = 10**digits <= round(abs(value)) < 1e5  # 1235 is narrower than 1.24×10³
        return rf"\,{numeral(round(value), 5) if whole else numeral(value, digits)}\,"

    rows = r" \\ ".join(" & ".join(map(entry, line)) for line in Q)
    return rf"{said.matrix} = \begin{{pmatrix}} {rows} \end{{pmatrix}}"


def weights_built_up(found: Inspection, numbers: Ints, notation: Notation) -> str:
    """A line for each support vector, and the sum."""
    lines: list[str] = []
    half = "" if notation.with_half else r"\tfrac{1}{2}\cdot "
    for place in np.flatnonzero(found.alpha).tolist():
        alpha, sign, point = found.alpha[place], found.sign[place], found.points[place]
        vector = rf"\varphi(x_{{{numbers[place]}}})" if found.w is None else _tuple(point)
        y = rf"({{{'+' if sign > 0 else '-'}}}1) \cdot " * found.model.params.task.has_classes
        size = numeral(alpha * notation.factor)
        factors = rf"{half}{size if alpha > 0 else f'({size})'} \cdot {y}{vector}"
        source = "" if found.w is None else rf"\text{{point {numbers[place]}}}"
        lines.append(rf"{'{+}' if lines else 'w ='} & {factors} & \quad {source}")
    total = [] if found.w is None else [rf"{{=}} & {_tuple(found.w)} & \quad"]
    return array("rll", lines + total) if lines else "w = 0"


def _tuple(values: Iterable[float]) -> str:
    return f"({', '.join(map(numeral, values))})"


def _grouped(values: Sequence[float], names: Sequence[str]) -> list[tuple[float, list[str]]]:
    return [
        (value, [name for own, name in zip(values, names, strict=True) if own == value])
        for value in sorted(set(values))
    ]


def _program(aim: str, objective: str, constraints: Sequence[str], answers: Sequence[str] = ()) -> str:
    lines = [
        (rf"\text{{{heading}}}\;" if place == 0 else r"\;") + f" & {line}"
        for heading, block in ((aim, [objective]), ("subject to", constraints), ("solution", answers))
        for place, line in enumerate(block)
    ]
    return array("ll", lines)
