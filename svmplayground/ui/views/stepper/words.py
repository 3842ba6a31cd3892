"""What the stepper says about a state and about the step that follows it."""

import math

import numpy as np

from svmplayground.phrases import NOTHING, counted, number
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.insight.stepping import Move
from svmplayground.work.insight.replay import Replay

_DIGITS, _MOST_DIGITS = 4, 7


def _digits_to_tell_apart(primal: float, dual: float) -> int:
    """So that a gap is not shown between two numbers that read the same."""
    if not primal > dual:
        return _DIGITS
    enough = (n for n in range(_DIGITS, _MOST_DIGITS + 1) if number(primal, n) != number(dual, n))
    return next(enough, _DIGITS)


def objectives(replay: Replay, step: int, factor: float) -> dict[str, str]:
    """`factor` is 2 in the notation without the ½."""
    recording = replay.recording
    primal, dual = factor * float(recording.primal[step]), factor * float(recording.dual[step])
    if math.isnan(dual):
        return {}
    digits = _digits_to_tell_apart(primal, dual)
    if replay.fit.model.indefinite:
        shown, gap, digits = NOTHING, NOTHING, _DIGITS
    elif math.isnan(primal):
        shown, gap = "infeasible", NOTHING
    else:  # a hard margin is met only to within the tolerance, which can put its primal a hair too low
        shown, noise = number(primal, digits), 1e-9 * abs(dual)
        gap = "≈ 0" if primal < dual - noise else number(primal - dual, 3, noise)
    violation = number(float(recording.violation[step]), 3, 1e-12 * replay.posed.unit)
    return {"Primal": shown, "Dual": number(dual, digits), "Gap": gap, "KKT violation": violation}


def why_chosen(replay: Replay, move: Move, notation: Notation) -> str:
    first, second = (replay.fit.scene.data.rows_of(replay.ids_of(move.pair)) + 1).tolist()
    error_i, error_j = (number(each, 3, 1e-12 * replay.posed.unit) for each in move.errors.tolist())
    ending = "The box cuts the step short" if move.clipped else "The peak is in the box"
    problem, copies = replay.fit.scene.problem, (move.pair % replay.posed.copies).tolist()
    said = problem.params.formulation.statement(Letters(notation))
    slope_i, slope_j = (said.slopes[copy] for copy in copies)
    own_i, own_j = (f"{notation.alpha}{'*' * copy} of " * (len(said.slopes) > 1) for copy in copies)
    if replay.recording.ridge[0]:
        slope_i = slope_j = (
            f"{slope_i} − y{problem.params.formulation.slack_rule(Letters(notation, problem.own_prices))}"
        )
        ending = f"{notation.alpha} ≥ 0 cuts the step short" if move.clipped else "No wall is in the way"
    return (
        f"i is {own_i}point {first:,}, with {slope_i} = {error_i}: the largest among the points "
        f"whose {notation.alpha} can move to raise f.\n"
        f"j is {own_j}point {second:,}, with {slope_j} = {error_j}: of those that can lower f, "
        "it promises the highest peak with i.\n"
        f"{ending}: the dual rises by {number(notation.factor * float(move.gain(move.taken)))}."
    )


def about_the_set(replay: Replay, step: int, notation: Notation) -> str:
    recording = replay.recording
    numbers = np.unique(replay.fit.scene.data.rows_of(replay.ids_of(recording.pairs[step])) + 1).tolist()
    gain = number(notation.factor * float(recording.dual[step + 1] - recording.dual[step]))
    return (
        f"The working set has {recording.size} multipliers: SMO's pair, and those furthest from the KKT conditions. "
        f"They belong to the ringed points: {', '.join(map(str, numbers))}.\n"
        f"The step solves the dual for them, and holds all the others. The dual rises by {gain}."
    )


def ending(replay: Replay, factor: float) -> str:
    recording, dual = replay.recording, replay.machine.solution.dual
    steps, tol = counted(recording.steps, "step"), number(replay.posed.tol * replay.posed.unit)
    ordinary = "" if dual is None else f" The ordinary fit's dual is {number(factor * dual, 4)}."
    if recording.converged:
        return f"Done after {steps}: no pair violates the KKT conditions by more than {tol}.{ordinary}"
    if recording.swamped:
        return f"After {steps} the numbers are too large for plain SMO: rounding would swamp f.{ordinary}"
    return f"Only the first {steps} are recorded, and plain SMO has not converged by then.{ordinary}"


def about_the_problem(replay: Replay, notation: Notation) -> str:
    """Where the steps are not simply those of the task from α = 0."""
    params = replay.fit.model.params
    if replay.recording.start.any():
        return "The multipliers must add up to νn, so they start out on the likeliest outliers."
    if params.formulation.has_C:
        pairs = f"{'' if replay.by_pairs.converged else 'over '}{counted(replay.by_pairs.steps, 'step')}"
        return f"With q = 2, as in SMO, it takes {pairs}." if replay.recording.size > 2 else ""
    same = notation.price(replay.machine.solution.price_factor)
    return f"ν is met by a search over C. These are the steps at the one it found, {same}."
