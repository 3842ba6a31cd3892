"""The numbers that the view shows, as rows of text."""

import math

from svmplayground.arrays import Floats
from svmplayground.phrases import NOTHING, number, vector
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.insight.lines import Hyperplane, LineScore
from svmplayground.ui.text import percent
from svmplayground.ui.views.line.candidates import Contest

_HIDDEN = "?"


def contest_rows(contest: Contest, revealed: bool, notation: Notation) -> list[tuple[str, ...]]:
    hard = contest.scene.params.hard_margin
    names = ["", "w₁", "w₂", "b", "Margin", "Errors", *([] if hard else ["Objective"]), "Share of the best"]

    def cells(title: str, verdict: LineScore) -> list[str]:
        plane, share = verdict.plane, contest.share(verdict)
        weights = [number(value) for value in (*plane.w, plane.b)]
        margin = number(plane.margin) if verdict.feasible else "none"
        objective = [] if hard else [number(verdict.objective * notation.factor, 4)]
        shared = _HIDDEN if not revealed else NOTHING if share is None else percent(round(share, 9))
        return [title, *weights, margin, f"{verdict.errors:,}", *objective, shared]

    columns = [cells(f"Line {index + 1}", verdict) for index, verdict in enumerate(contest.verdicts)]
    if revealed and contest.optimum:
        columns.append(cells("SVM", contest.optimum))
    else:
        columns.append(["SVM", *[NOTHING if revealed else _HIDDEN] * (len(names) - 1)])
    return list(zip(names, *columns, strict=True))


def geometry_rows(plane: Hyperplane, probe: Floats) -> list[tuple[str, str]]:
    distance = float(plane.distance(probe))
    along = distance + plane.offset
    along = 0.0 if abs(along) < 1e-12 * math.hypot(*probe) else along
    return [
        ("The arrow w", vector(plane.w)),
        ("The number b", number(plane.b)),
        ("Margin 2/‖w‖", number(plane.margin)),
        ("From (0, 0) to the line, −b/‖w‖", number(plane.offset)),
        ("The point x", vector(probe)),
        ("Its position along w, wᵀx/‖w‖", number(along)),
        ("f(x) = wᵀx + b", number(distance * plane.norm)),
        ("Its distance |f(x)|/‖w‖", number(abs(distance))),
    ]
