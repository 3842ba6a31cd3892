"""Marks a homework answer: numbers in, and out a verdict whose sentences say what breaks and where.

exercise = Exercise.of(model, X)
verdict = check(exercise, read_answer(exercise, w="1/2, 1/2", b="-2"))
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import NO_ROWS, Stop
from svmplayground.svm.formulations.notation import USUAL, Notation
from svmplayground.svm.insight.answers import Answer, AnswerError, Given, read_numbers
from svmplayground.svm.insight.conditions import (
    Condition,
    Working,
    conditions,
    existence,
    spelt,
    spelt_vector,
    work_through,
)
from svmplayground.svm.insight.exercise import CLOSE, Exercise


@dataclass(frozen=True, eq=False)
class Verdict:
    """The sentences and the three objectives are in the notation that was asked for."""

    is_right: bool
    headline: str
    remarks: tuple[str, ...]
    conditions: tuple[Condition, ...]
    primal: float | None  # None where the answer proves no such bound
    dual: float | None
    optimum: float | None
    bound: str  # what the answer proves by itself
    working: Working
    scale: float  # the given w and b over those that were checked
    is_rounded: bool
    differs: bool  # it is right, with another α or b than the solver's

    @property
    def broken_places(self) -> Ints:
        return np.unique(np.concatenate([NO_ROWS, *(each.places for each in self.conditions)]))

    def sentences(self) -> list[str]:
        faults = [each.complaint for each in self.conditions if each.fault]
        return [self.headline, *self.remarks, *faults, self.bound]


class _Meant(NamedTuple):
    """An answer in the ½ form, with each part that rounds or scales to a right one replaced by that."""

    w: Floats | None
    b: float | None
    alpha: Floats | None
    scale: float
    right: frozenset[str]  # of "w", "b" and "alpha"
    hints: tuple[str, ...]


def read_answer(
    exercise: Exercise, w: str = "", b: str = "", alpha: str = "", notation: Notation = USUAL
) -> Answer:
    """Read an answer from text, of which an empty one is not given. Raises AnswerError, which names the part."""
    features = list(range(1, exercise.points.shape[1] + 1))
    multipliers = read_numbers(alpha, notation.alpha, exercise.numbers.tolist())
    return Answer(read_numbers(w, "w", features), read_numbers(b, "b", [1]), multipliers)


def check(exercise: Exercise, answer: Answer, notation: Notation = USUAL) -> Verdict:
    """Mark an answer. Raises InputError for an answer that is incomplete or of the wrong size."""
    _require_whole(exercise, answer, notation)
    if answer.alpha:
        answer = answer._replace(alpha=Given(*(part / notation.factor for part in answer.alpha)))
    with np.errstate(over="ignore", invalid="ignore"):
        meant = _as_meant(exercise, answer, notation)
        working = work_through(exercise, meant.w, meant.b, meant.alpha)
    if not np.isfinite([*working.agreement, working.primal or 0.0, working.dual or 0.0]).all():
        raise InputError("These numbers are so large that f overflows.")
    found = list(conditions(exercise, working, notation))
    if answer.alpha is None and exercise.is_solved and not found[0].fault:
        found.append(existence(exercise, working, notation, meant.right >= {"w", "b"}))
    broken = sum(bool(each.fault) for each in found)
    is_right = not broken and (exercise.is_solved or answer.alpha is not None)
    is_rounded = _was_rounded(answer, meant)
    differences = _differences(exercise, working, notation) if is_right and exercise.is_solved else []
    primal, dual, optimum = (
        None if value is None or exercise.model.indefinite else value * notation.factor
        for value in (working.primal, working.dual, exercise.optimum)
    )
    remarks = [*meant.hints, *differences]
    if is_rounded:
        remarks.append("Rounded numbers are checked as the exact ones that they stand for.")
    if exercise.machine.solution.stop is Stop.NOT_SEPARABLE:
        remarks.append("No hard margin separates these points, so no answer is right.")
    return Verdict(
        is_right,
        _headline(exercise, is_right, broken, meant.scale, is_rounded),
        tuple(remarks),
        tuple(found),
        primal,
        dual,
        optimum,
        _bound(exercise, primal, dual, is_right),
        working,
        meant.scale,
        is_rounded,
        bool(differences),
    )


def _require_whole(exercise: Exercise, answer: Answer, notation: Notation) -> None:
    has_w = exercise.model.kernel.has_weights
    if answer.w and not has_w:
        raise AnswerError(f"This kernel never forms w. Give {notation.alpha}.")
    if not (answer.alpha or (answer.w and answer.b)):
        missing = "b, or " if answer.w else "w, or " * has_w
        raise AnswerError(f"Give {missing}{notation.alpha}{',' * has_w} too.")
    count, features = exercise.points.shape
    for name, given, size in zip(("w", "b", notation.alpha), answer, (features, 1, count), strict=True):
        if given and given.values.shape != (size,):
            raise AnswerError(f"{name} has {given.values.size:,} numbers, and needs {size:,}.")


def _as_meant(exercise: Exercise, answer: Answer, notation: Notation) -> _Meant:
    w, alpha = (given.values if given else None for given in (answer.w, answer.alpha))
    b = float(answer.b.values[0]) if answer.b else None
    scale, right, hints = 1.0, set(), []
    if not exercise.is_solved:
        return _Meant(w, b, alpha, scale, frozenset(), ())
    if answer.w:
        scales = exercise.scales_of(answer.w, answer.b)
        whole = [k for k in scales if answer.b is None or exercise.bias_near(answer.b, k) is not None]
        if whole and whole[0] > 0:
            w, scale = exercise.machine.w, whole[0]
            right.add("w")
        elif whole:
            hints.append("This line faces the wrong way: f must be positive where y = +1. Change every sign.")
        elif 1.0 in scales:
            w = exercise.machine.w
            hints.append("w is right, and b is not.")
        elif scales and scales[0] > 0:
            hints.append("w points the right way, but the line is not in the right place.")
    if answer.b and (nearest := exercise.bias_near(answer.b, scale)) is not None and (right or not answer.w):
        b = nearest
        right.add("b")
    if scale != 1 and w is not None:
        line = f"w = {spelt_vector(w)}" + ("" if b is None else f" and b = {spelt(b)}")
        hints.append(
            f"Divided by {spelt(scale)}, your numbers are {line}. Only that scale puts the margin at y·f = 1, "
            "so it is checked below."
        )
    if answer.alpha:
        alpha = _multipliers(exercise, answer.alpha, notation, hints)
    return _Meant(w, b, alpha, scale, frozenset(right), tuple(hints))


def _multipliers(exercise: Exercise, given: Given, notation: Notation, hints: list[str]) -> Floats:
    if (nearest := exercise.alpha_near(given)) is not None:
        return nearest
    other = 2.0 if notation.factor > 1 else 0.5
    if exercise.alpha_near(Given(given.values * other, given.leeway * other)) is not None:
        form = "with" if notation.factor > 1 else "without"
        hints.append(
            f"These would be right {form} the ½ in the objective. Without it, every multiplier doubles."
        )
    # An imbalance that is only rounding must not hide the real fault.
    excess, room = float(exercise.dual.sign @ given.values), float(given.leeway.sum())
    if room and abs(excess) <= room:
        return given.values - exercise.dual.sign * given.leeway * excess / room
    return given.values


def _was_rounded(answer: Answer, meant: _Meant) -> bool:
    parts = zip(answer, (meant.w, meant.b, meant.alpha), (meant.scale, meant.scale, 1.0), strict=True)
    return any(
        given.leeway.any()
        and np.abs(given.values - np.multiply(used, scale)).max() > 3 * CLOSE * np.abs(given.values).max()
        for given, used, scale in parts
        if given and used is not None
    )


def _differences(exercise: Exercise, working: Working, notation: Notation) -> list[str]:
    found, best = [], exercise.alpha
    if working.alpha is not None and np.abs(working.alpha - best).max() > 10 * CLOSE * best.max():
        ours = spelt_vector(best * notation.factor)
        found.append(f"{notation.alpha} is not unique here. The solver found {ours}, which is no better.")
    low, high = exercise.biases
    if low < high and abs(working.b - exercise.machine.bias) > CLOSE:
        found.append(f"b is not unique here: any from {spelt(low)} to {spelt(high)} is right.")
    return found


def _headline(exercise: Exercise, is_right: bool, broken: int, scale: float, is_rounded: bool) -> str:
    if broken:
        return (
            f"Not yet: {'one condition is not met' if broken == 1 else f'{broken} conditions are not met'}."
        )
    if not is_right:
        return "The constraints hold, but the solver found no optimum to compare with."
    if exercise.model.indefinite:
        return "Right: every KKT condition holds."
    if scale != 1:
        return "Right: the same line, at another scale."
    return "Right, to the digits that you gave." if is_rounded else "Right: this is the optimum."


def _bound(exercise: Exercise, primal: float | None, dual: float | None, is_right: bool) -> str:
    if exercise.model.indefinite:
        return "This kernel is no inner product here, so the objectives bound nothing."
    if primal is None and dual is None:
        return "An answer that breaks a constraint proves no bound."
    if primal is None or dual is None:
        side, value = ("least", dual) if primal is None else ("most", primal)
        return f"Your answer proves that the optimum is at {side} {spelt(value or 0.0, 5)}."
    if is_right:
        return f"Primal and dual meet, which proves that the optimum is {spelt(dual, 5)}."
    return f"Your answer proves that the optimum lies between {spelt(dual, 5)} and {spelt(primal, 5)}."
