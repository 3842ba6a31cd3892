"""What the stepper says about a state and about the step that follows it."""

import math

from svmplayground.formats.tables.phrases import counted
from svmplayground.svm.insight.stepping import Move
from svmplayground.ui.text import NOTHING, number
from svmplayground.ui.views.notation import Notation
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
    digits = _digits_to_tell_apart(primal, dual)
    if replay.fit.model.indefinite:
        shown, gap, digits = NOTHING, NOTHING, _DIGITS
    elif math.isnan(primal):
        shown, gap = "infeasible", NOTHING
    else:  # a hard margin is met only to within the tolerance, which can put its primal a hair too low
        shown = number(primal, digits)
        gap = "≈ 0" if primal < dual * (1 - 1e-9) else number(primal - dual, 3, 1e-9 * dual)
    violation = number(float(recording.violation[step]), 3, 1e-12)
    return {"Primal": shown, "Dual": number(dual, digits), "Gap": gap, "KKT violation": violation}


def why_chosen(replay: Replay, move: Move, notation: Notation) -> str:
    first, second = (replay.fit.scene.data.rows_of(replay.ids_of(move.pair)) + 1).tolist()
    error_i, error_j = (number(each, 3, 1e-12) for each in move.errors.tolist())
    ending = "The box cuts the step short" if move.clipped else "The peak is in the box"
    error, problem = "y − f", replay.fit.scene.problem
    if replay.recording.ridge[0]:
        error += f" − y{notation.slack_from_alpha(problem.params, problem.own_prices)}"
        ending = f"{notation.alpha} ≥ 0 cuts the step short" if move.clipped else "No wall is in the way"
    return (
        f"i is point {first:,}, with {error} = {error_i}: the largest among the points "
        f"whose {notation.alpha} can move to raise f.\n"
        f"j is point {second:,}, with {error} = {error_j}: of those that can lower f, "
        "it promises the highest peak with i.\n"
        f"{ending}: the dual rises by {number(notation.factor * float(move.gain(move.taken)))}."
    )


def ending(replay: Replay, factor: float) -> str:
    recording, dual = replay.recording, replay.machine.solution.dual
    steps, tol = counted(recording.steps, "step"), number(replay.fit.model.params.tol)
    ordinary = "" if dual is None else f" The ordinary fit's dual is {number(factor * dual, 4)}."
    if recording.converged:
        return f"Done after {steps}: no pair violates the KKT conditions by more than {tol}.{ordinary}"
    return f"Only the first {steps} are recorded, and plain SMO has not converged by then.{ordinary}"
