"""The formulas, in either notation; for a small problem, with its own numbers in them."""

from collections.abc import Iterable, Sequence

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.insight.inspection import Inspection
from svmplayground.svm.kernels.typesetting import LATEX, typeset
from svmplayground.svm.tex import SUM, array, combination, numeral
from svmplayground.ui.store import Display
from svmplayground.ui.views.notation import Notation

_LONGEST_KERNEL = 140  # characters of LaTeX; a longer one would be shrunk past reading


def decision_function(found: Inspection, display: Display) -> str:
    notation, formula = Notation.of(display), display.kernel_formula(found.model.params)
    term = typeset(formula, LATEX, "x_i", "x")
    term = f"({term})" if formula.name in ("add", "subtract", "negative") else term
    term = term if len(term) < _LONGEST_KERNEL else "K(x_i, x)"
    plain = r"w^\top x + b = " if found.model.kernel.has_weights else ""
    return rf"f(x) = {plain}{notation.sum_tex}{SUM}{notation.alpha_tex}_i y_i\, {term} + b"


def conditions(found: Inspection, notation: Notation) -> dict[str, str]:
    """By the names of the residuals."""
    alpha, C = f"{notation.alpha_tex}_i", notation.own_C_tex(found.own_prices)
    mapped = r"\varphi(x_i)" if found.w is None else "x_i"
    return {
        "feasible": r"y_i f(x_i) \ge 1" + ("" if found.hard else r" - \xi_i,\quad \xi_i \ge 0"),
        "box": rf"{alpha} \ge 0" + (rf",\quad {C} - {alpha} \ge 0" if found.is_capped else ""),
        "margin_slackness": rf"{alpha}\,(y_i f(x_i) - 1" + ("" if found.hard else r" + \xi_i") + ") = 0",
        "bound_slackness": rf"({C} - {alpha})\,\xi_i = 0",
        "slack_price": r"\xi_i = " + found.model.params.formulation.slack_from_alpha.format(alpha=alpha, C=C),
        "balance": rf"{SUM}{alpha} y_i = 0",
        "stationary": rf"w = {notation.sum_tex}{SUM}{alpha} y_i\, {mapped}",
    }


def general_primal(found: Inspection, notation: Notation) -> str:
    point = r"\varphi(x_i)" if found.w is None else "x_i"
    C, power = notation.own_C_tex(found.own_prices), found.model.params.formulation.exponent_tex
    cost = "" if found.hard else rf" + {SUM}{C}\xi_i{power}"
    floor = "1" if found.hard else r"1 - \xi_i,\quad \xi_i \ge 0"
    return _program(
        "minimise", rf"{notation.half_tex}\|w\|^2{cost}", [rf"y_i(w^\top {point} + b) \ge {floor}"]
    )


def general_dual(found: Inspection, notation: Notation) -> str:
    a, C = notation.alpha_tex, notation.own_C_tex(found.own_prices)
    box = rf"0 \le {a}_i \le {C}" if found.is_capped else rf"{a}_i \ge 0"
    objective = rf"{SUM}{a}_i - {notation.dual_tex}\,{a}^\top Q\,{a}"
    entry, constraint = "Q_{ij} = y_i y_j K(x_i, x_j)", rf"{SUM}{a}_i y_i = 0,\quad {box}"
    if not found.has_ridge:
        return _program("maximise", rf"{objective},\quad {entry}", [constraint])
    ridge = rf"\delta_{{ij}}/{notation.ridge_divisor(found.model.params, C)}"
    return _program("maximise", objective, [constraint, f"{entry} + {ridge}"])


def primal(found: Inspection, numbers: Ints, notation: Notation) -> str:
    """For the linear kernel. `numbers` name the points."""
    assert found.w is not None
    weights = [f"w_{k + 1}" for k in range(len(found.w))]
    slacks = [rf"\xi_{{{number}}}" for number in numbers]
    objective = " + ".join(f"{weight}^2" for weight in weights)
    objective = rf"{notation.half_tex}({objective})" if notation.half_tex else objective
    if not found.hard:
        paid = [slack + found.model.params.formulation.exponent_tex for slack in slacks]
        for price, names in _grouped(found.price, paid, notation):
            objective += rf" + {numeral(price)}\,({' + '.join(names)})"
    constraints = [
        combination(sign * np.r_[point, 1.0], [*weights, "b"])
        + r" \ge 1"
        + ("" if found.hard else f" - {slack}")
        for sign, point, slack in zip(found.sign, found.points, slacks, strict=True)
    ]
    answer = rf"w = {_tuple(found.w)},\quad b = {numeral(found.b)}"
    if found.hard:
        return _program("minimise", objective, constraints, [answer])
    answers = [answer, rf"\xi = {_tuple(found.slack)}"]
    return _program("minimise", objective, [*constraints, r"\xi_i \ge 0"], answers)


def dual(found: Inspection, numbers: Ints, notation: Notation) -> str:
    a = notation.alpha_tex
    names = [f"{a}_{{{number}}}" for number in numbers]
    objective = rf"{' + '.join(names)} - {notation.dual_tex}\,{a}^\top Q\,{a}"
    boxes = [rf"{a}_i \ge 0"]
    if found.is_capped:
        boxes = [
            rf"0 \le {', '.join(own)} \le {numeral(C)}" for C, own in _grouped(found.bound, names, notation)
        ]
    constraints = [combination(found.sign, names) + " = 0", *boxes]
    return _program("maximise", objective, constraints, [f"{a} = {_tuple(found.alpha * notation.factor)}"])


def q_matrix(found: Inspection) -> str:
    Q = found.q_matrix()
    size = np.sqrt(np.abs(np.diag(Q)))
    Q[np.abs(Q) < 1e-14 * np.outer(size, size)] = 0.0
    digits = 4 if len(Q) < 7 else 3  # a wider matrix would have to shrink
    rows = r" \\ ".join(" & ".join(rf"\,{numeral(value, digits)}\," for value in line) for line in Q)
    return rf"Q = \begin{{pmatrix}} {rows} \end{{pmatrix}}"


def weights_built_up(found: Inspection, numbers: Ints, notation: Notation) -> str:
    """A line for each support vector, and the sum."""
    lines: list[str] = []
    half = rf"{notation.sum_tex}\cdot " if notation.sum_tex else ""
    for place in np.flatnonzero(found.alpha).tolist():
        alpha, sign, point = found.alpha[place], found.sign[place], found.points[place]
        vector = rf"\varphi(x_{{{numbers[place]}}})" if found.w is None else _tuple(point)
        factors = rf"{half}{numeral(alpha * notation.factor)} \cdot ({{{'+' if sign > 0 else '-'}}}1) \cdot {vector}"
        source = "" if found.w is None else rf"\text{{point {numbers[place]}}}"
        lines.append(rf"{'{+}' if lines else 'w ='} & {factors} & \quad {source}")
    total = [] if found.w is None else [rf"{{=}} & {_tuple(found.w)} & \quad"]
    return array("rll", lines + total)


def _tuple(values: Iterable[float]) -> str:
    return f"({', '.join(map(numeral, values))})"


def _grouped(values: Floats, names: Sequence[str], notation: Notation) -> list[tuple[float, list[str]]]:
    return [
        (value * notation.factor, [names[place] for place in np.flatnonzero(values == value).tolist()])
        for value in np.unique(values).tolist()
    ]


def _program(aim: str, objective: str, constraints: Sequence[str], answers: Sequence[str] = ()) -> str:
    lines = [
        (rf"\text{{{heading}}}\;" if place == 0 else r"\;") + f" & {line}"
        for heading, block in ((aim, [objective]), ("subject to", constraints), ("solution", answers))
        for place, line in enumerate(block)
    ]
    return array("ll", lines)
