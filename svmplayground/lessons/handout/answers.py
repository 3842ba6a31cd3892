"""What the page marks a question against, and the question's worked solution."""

from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.lessons.marking import Marker
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.insight.conditions import spelt, spelt_vector, work_through

_LARGEST_GRAM = 150  # points. Beyond, a wrong α is still marked wrong, with a vaguer hint
_MOST_ROWS, _MOST_TERMS = 20, 6


class Worked(NamedTuple):
    lines: list[str]
    table: list[list[str]]  # its first row has the titles


def answer_key(marker: Marker, notation: Notation) -> dict[str, Any]:
    """Every right answer, as `marking.js` reads it: the optimum, and the ways in which b and α may differ."""
    exercise, question = marker.exercise, marker.question
    model, machine, dual = exercise.model, exercise.machine, exercise.dual
    assert machine.solution.f is not None
    is_linear, needs_gram = model.kernel.has_weights, "alpha" in question.find
    free, trades = exercise.trades
    return {
        "labels": question.labels(notation),
        "pick": question.pick,
        "symbols": {"factor": notation.factor, "alpha": notation.alpha},
        "numbers": exercise.numbers.tolist(),
        "sign": dual.sign.tolist(),
        "bound": None if dual.is_unbounded else dual.bound.tolist(),
        "ridge": dual.ridge.tolist(),
        "slackRule": model.params.formulation.slack_rule(Letters(notation)) if dual.ridge[0] else None,
        "points": exercise.points.tolist() if is_linear else None,
        "gram": exercise.gram.tolist()
        if needs_gram and not is_linear and len(dual.sign) <= _LARGEST_GRAM
        else None,
        "indefinite": bool(model.indefinite),
        "w": None if machine.w is None else machine.w.tolist(),
        "flat": bool(model.is_flat(machine)),
        "b": machine.bias,
        "biases": exercise.biases,
        "sums": (machine.solution.f - machine.bias).tolist(),
        "alpha": exercise.alpha.tolist(),
        "free": free.tolist(),
        "trades": trades.T.tolist(),
        "margin": model.margin(machine),
        "f": float(marker.solution()["f"][0]) if "f" in question.find else None,
    }


def worked_solution(marker: Marker, notation: Notation) -> Worked:
    """From the multipliers to whatever was asked, with the table that proves them optimal."""
    exercise, question, factor, a = marker.exercise, marker.question, notation.factor, notation.alpha
    machine, sign, alpha = exercise.machine, exercise.dual.sign, marker.alpha
    working = work_through(exercise, None, machine.bias, alpha)
    support, half = np.flatnonzero(alpha), "½ " * (factor > 1)
    b, lines = spelt(round(machine.bias, 9)), []
    if question.pick:
        rule = {"support": f"{a} > 0", "slack": "y·f < 1", "errors": "y·f < 0"}[question.pick]
        lines.append(f"The points with {rule}: {', '.join(map(str, marker.solution_points())) or 'none'}.")
    if "alpha" in question.find:
        total = spelt(factor * alpha[sign > 0].sum())
        lines.append(f"{a} = {spelt_vector(alpha * factor)}. In each class they add up to {total}.")
    if working.w is not None and not question.pick:
        terms = _signed_sum(sign[support] * alpha[support], exercise.points[support])
        lines.append(f"w = {half}Σ {a}yx = {terms}{spelt_vector(working.w)}.")
    if "b" in question.find:
        lines.append(_about_b(marker, working.agreement, b))
    if "margin" in question.find:
        width = float(marker.solution()["margin"][0])
        lines.append(f"‖w‖² = {spelt(4 / width**2)}, so the margin is 2/‖w‖ = {spelt(width)}.")
    if "f" in question.find:
        f, rule = float(marker.solution()["f"][0]), f"{half}Σ {a}yK" if working.w is None else "wᵀx"
        parts = f"{spelt(round(f - machine.bias, 9))} + {b}".replace("+ −", "− ")
        lines.append(f"{question.labels()['f']} = {rule} + b = {parts} = {spelt(f)}.")
    shown = np.arange(len(sign)) if len(sign) <= _MOST_ROWS else support[:_MOST_ROWS]
    table = [["Point", "x", "y", a, "y·f"]] + [
        [
            str(exercise.numbers[at]),
            spelt_vector(exercise.points[at]),
            "+1" if sign[at] > 0 else "−1",
            spelt(alpha[at] * factor),
            spelt(working.agreement[at]),
        ]
        for at in shown
    ]
    return Worked(lines, table)


def _signed_sum(weights: Floats, points: Floats) -> str:
    if len(weights) > _MOST_TERMS:
        return ""
    terms = (f"{spelt(weight)}·{spelt_vector(point)}" for weight, point in zip(weights, points, strict=True))
    return " + ".join(terms).replace("+ −", "− ") + " = "


def _about_b(marker: Marker, agreement: Floats, b: str) -> str:
    exercise = marker.exercise
    low, high = exercise.biases
    if low < high:
        return f"No free support vector fixes b, so any from {spelt(low)} to {spelt(high)} is right."
    at = int(np.where(exercise.alpha > 0, np.abs(agreement - 1), np.inf).argmin())
    f = float(exercise.dual.sign[at] * agreement[at])
    rest = spelt(round(f - exercise.machine.bias, 9))
    return f"At point {exercise.numbers[at]}, f = {rest} + b must be {spelt(f)}, so b = {b}."
