"""An answer worked through at every point, and each constraint and KKT condition held against it."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.insight.exercise import CLOSE, Exercise

_MOST_NAMED = 5


class Working(NamedTuple):
    """What follows from an answer, in the ½ form. None: not given, and not implied."""

    w: Floats | None
    b: float
    alpha: Floats | None
    agreement: Floats  # y·f
    slack: Floats  # what each point lacks of y·f = 1
    primal: float | None  # None also where a hard margin's constraints are broken
    dual: float | None  # None also where α is not allowed


class Condition(NamedTuple):
    name: str  # feasible, box, balance, margin_slackness, bound_slackness, slack_price or stationary
    statement: str
    fault: str = ""  # what breaks it, and where; empty if it holds
    places: Ints = NO_ROWS  # among the exercise's points

    @property
    def complaint(self) -> str:
        return f"This rule is not met: {self.statement}. {self.fault}"


def spelt(value: float, digits: int = 4) -> str:
    """Write a number as homework has it: a short decimal, or else a simple fraction, or else rounded."""
    text = f"{value + 0.0:.{digits}g}"
    if 1e-3 < abs(value) < 1e3 and abs(float(text) - value) > 1e-7 * abs(value):
        fraction = Fraction(value).limit_denominator(36)
        text = str(fraction) if abs(fraction - value) <= 1e-8 * abs(value) else text
    return text.replace("-", "−")


def spelt_vector(values: Floats) -> str:
    noise = 1e-9 * np.abs(values).max()
    shown = [spelt(value if abs(value) > noise else 0.0) for value in values[:8].tolist()]
    return f"({', '.join(shown + ['…'] * (len(values) > 8))})"


def work_through(exercise: Exercise, w: Floats | None, b: float | None, alpha: Floats | None) -> Working:
    dual, points = exercise.dual, exercise.points
    value = None
    if alpha is not None:
        signed = dual.sign * alpha
        built = signed @ points if exercise.model.kernel.has_weights else None
        sums = exercise.gram @ signed if built is None else points @ built
        norm = float(signed @ sums if built is None else built @ built)
        if not (_out_of_box(exercise, alpha).any() or _imbalance(exercise, alpha)):
            value = dual.gain(signed) - norm / 2
        w = built if w is None else w
    if w is not None:
        sums, norm = points @ w, float(w @ w)
    if b is None:
        assert alpha is not None
        ends = [end for end in exercise.biases_for(alpha, sums) if math.isfinite(end)]
        b = sum(ends) / max(len(ends), 1)
        b = 0.0 if abs(b) < 1e-9 else b
    agreement = dual.sign * (sums + b)
    agreement = np.where(np.abs(agreement - agreement.round()) <= CLOSE, agreement.round(), agreement)
    slack = (1 - agreement).clip(0.0)
    primal = None if dual.is_hard and slack.any() else norm / 2 + dual.penalty(slack)
    return Working(w, b, alpha, agreement, slack, primal, value)


def conditions(exercise: Exercise, working: Working, notation: Notation) -> Iterator[Condition]:
    """All that can be told without knowing the optimum. Without α that is only the constraints."""
    dual, alpha, agreement, slack = exercise.dual, working.alpha, working.agreement, working.slack
    factor, a = notation.factor, notation.alpha

    def at_points(name: str, statement: str, broken: Bools, has: Callable[[int], str]) -> Condition:
        places = np.flatnonzero(broken)
        if not len(places):
            return Condition(name, statement)
        first, *others = exercise.numbers[places].tolist()
        more = f" and {len(others) - _MOST_NAMED:,} more" * (len(others) > _MOST_NAMED)
        named = ", ".join(map(str, others[:_MOST_NAMED])) + more
        also = f" The same is true of point{'s' * (len(others) > 1)} {named}." * bool(others)
        return Condition(name, statement, f"Point {first} has {has(int(places[0]))}.{also}", places)

    def yf(at: int) -> str:
        return f"y·f = {spelt(agreement[at], 7 if abs(agreement[at] - 1) < 1e-3 else 4)}"

    floor = "y·f ≥ 1" if dual.is_hard else "y·f ≥ 1 − ξ, with the least ξ ≥ 0"
    yield at_points("feasible", floor, (slack > 0) & dual.is_hard, yf)
    if alpha is None:
        return

    def own(at: int) -> str:
        return f"{a} = {spelt(alpha[at] * factor)}"

    def capped(at: int) -> str:
        return own(at) + ("" if dual.is_unbounded else f", where C = {spelt(dual.bound[at] * factor)}")

    box = f"{a} ≥ 0" if dual.is_unbounded else f"0 ≤ {a} ≤ C"
    yield at_points("box", box, _out_of_box(exercise, alpha), capped)
    plus, minus = (spelt(factor * alpha[dual.sign == side].sum(), 7) for side in (1, -1))
    uneven = f"The {a} of y = +1 add up to {plus}, and those of y = −1 to {minus}."
    yield Condition("balance", f"Σ {a}y = 0", uneven * bool(_imbalance(exercise, alpha)))
    idle = (alpha > 0) & (agreement > 1)
    yield at_points("margin_slackness", f"{a} = 0 where y·f > 1", idle, lambda i: f"{yf(i)} but {own(i)}")
    if dual.ridge[0]:
        rule = exercise.model.params.formulation.slack_rule(Letters(notation))
        due = dual.ridge * alpha
        off = np.abs(slack - due) > 2 * CLOSE * np.maximum(1.0, slack)
        yield at_points(
            "slack_price", f"ξ = {rule}", off, lambda i: f"ξ = {spelt(slack[i])} but {rule} = {spelt(due[i])}"
        )
    elif not dual.is_unbounded:
        weak = (slack > 0) & (alpha < dual.bound * (1 - CLOSE))
        yield at_points(
            "bound_slackness", f"{a} = C where y·f < 1", weak, lambda i: f"{yf(i)} but {capped(i)}"
        )
    if working.w is not None:
        built = (dual.sign * alpha) @ exercise.points
        noise = CLOSE * np.abs(working.w).max() + 1e-9 * (np.abs(alpha) @ np.abs(exercise.points))
        differs = bool((np.abs(built - working.w) > noise).any())
        fault = f"Your {a} give w = {spelt_vector(built)}." * differs
        yield Condition("stationary", f"w = {'½ ' * (factor > 1)}Σ {a}yx", fault)


def existence(exercise: Exercise, working: Working, notation: Notation, is_optimal: bool) -> Condition:
    """The other KKT conditions, for a line that came without multipliers: some exist just at the optimum."""
    a = notation.alpha
    statement = f"Some {a} ≥ 0 must fit this line"
    if is_optimal:
        return Condition("stationary", statement)
    pulling = working.agreement <= 1
    for side, name in ((1, "+1"), (-1, "−1")):
        if not pulling[exercise.dual.sign == side].any():
            fault = f"Every point of y = {name} has y·f > 1 and so {a} = 0, and then Σ {a}y = 0 leaves no {a} at all."
            return Condition("stationary", statement, fault)
    named = ", ".join(map(str, exercise.numbers[pulling][:8].tolist())) + ", …" * int(pulling.sum() > 8)
    fault = f"Only points {named} may have {a} > 0, and no such {a} both balance and add up to this w."
    return Condition("stationary", statement, fault)


def _out_of_box(exercise: Exercise, alpha: Floats) -> Bools:
    return (alpha < 0) | (alpha > exercise.dual.bound * (1 + CLOSE))


def _imbalance(exercise: Exercise, alpha: Floats) -> float:
    total = float(exercise.dual.sign @ alpha)
    return total if abs(total) > 1e-9 * np.abs(alpha).sum() else 0.0
