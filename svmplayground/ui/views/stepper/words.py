"""What the stepper says about a state and about the step that follows it."""

import math

from svmplayground.svm.stepping import Move
from svmplayground.ui.text import NOTHING, counted, number
from svmplayground.work.replay import Replay


def objectives(replay: Replay, step: int, factor: float) -> dict[str, str]:
    """`factor` is 2 in the notation without the ½."""
    recording = replay.recording
    primal, dual = factor * float(recording.primal[step]), factor * float(recording.dual[step])
    if replay.fit.model.indefinite:
        shown, gap = NOTHING, NOTHING
    elif math.isnan(primal):
        shown, gap = "infeasible", NOTHING
    else:  # a hard margin is met only to within the tolerance, which can put its primal a hair too low
        shown, gap = (
            number(primal, 4),
            "≈ 0" if primal < dual * (1 - 1e-9) else number(primal - dual, 3, 1e-9 * dual),
        )
    violation = number(float(recording.violation[step]), 3, 1e-12)
    return {"Primal": shown, "Dual": number(dual, 4), "Gap": gap, "KKT violation": violation}


def why_chosen(replay: Replay, move: Move, with_half: bool) -> str:
    alpha, factor = ("α", 1) if with_half else ("λ", 2)
    first, second = (replay.fit.scene.data.rows_of(replay.ids_of(move.pair)) + 1).tolist()
    error_i, error_j = (number(error, 3, 1e-12) for error in move.errors.tolist())
    ending = "The box cuts the step short" if move.clipped else "The peak is in the box"
    return (
        f"i is point {first:,}: of the points whose {alpha} can move to raise f, "
        f"it has the largest y − f, {error_i}.\n"
        f"j is point {second:,}, with y − f = {error_j}: of those that can lower f, "
        "it promises the highest peak with i.\n"
        f"{ending}: the dual rises by {number(factor * float(move.gain(move.taken)))}."
    )


def ending(replay: Replay, factor: float) -> str:
    recording, dual = replay.recording, replay.machine.solution.dual
    steps, tol = counted(recording.steps, "step"), number(replay.fit.model.params.tol)
    ordinary = "" if dual is None else f" The ordinary fit's dual is {number(factor * dual, 4)}."
    if recording.converged:
        return f"Done after {steps}: no pair violates the KKT conditions by more than {tol}.{ordinary}"
    return f"Only the first {steps} are recorded, and plain SMO has not converged by then.{ordinary}"
