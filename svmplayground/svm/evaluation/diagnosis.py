"""One plain sentence for each failure and each surprising but correct result, with a remedy if there is one."""

import math
from operator import itemgetter

import numpy as np

from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.notes import CONTRADICTION, Note, Remedy
from svmplayground.svm.base import engine
from svmplayground.svm.base.outcome import NO_ROWS, Pause, Stop
from svmplayground.svm.encoding.scaling import moments, spread_ratio
from svmplayground.svm.evaluation.one_sided import one_sided
from svmplayground.svm.evaluation.remedies import STANDARDISE, USE_RBF, within_float64
from svmplayground.svm.formulations.nu import largest_nu
from svmplayground.svm.models.model import Model
from svmplayground.svm.solvers.separability import contradictions

_LOPSIDED_RATIO = 30.0
_UNFINISHED = {
    Stop.UNFINISHED: "The solve was stopped",
    Stop.OUT_OF_TIME: "The time limit ended the solve",
    Stop.OUT_OF_STEPS: "The solver reached its limit of steps",
}


def diagnose(
    model: Model, X: Floats, y: Ints, predicted: Ints | None = None, pause: Pause = lambda: None
) -> list[Note]:
    """What there is to say about a model trained on X and y, the most pressing first."""
    if not model.stop.has_boundary:
        return [_why_no_solution(model, X, y)]
    if model.stop is not Stop.CONVERGED:
        cause = _UNFINISHED[model.stop]
        return [Note("unfinished", f"{cause} before it converged, so this is not the optimum.")]
    findings: list[Note | None] = [*evident_findings(model, X)]
    if not model.params.task.has_classes:
        findings += [_level_f(model, y), _all_on_the_boundary(model, len(X)), _lopsided_columns(model, X)]
        return [finding for finding in findings if finding]
    findings.append(one_sided(model, X, y, predicted, pause))
    pause()
    findings += [_lopsided_columns(model, X), _contradiction(model, X, y, pause)]
    return [finding for finding in findings if finding]


def evident_findings(model: Model, X: Floats) -> list[Note]:
    """What the solve itself showed about a converged model, and must be said even where `diagnose` is stopped."""
    return [
        finding for finding in (_indefinite(model), _rounded(model, X), engine.compiler.failure) if finding
    ]


def _why_no_solution(model: Model, X: Floats, y: Ints) -> Note:
    params, kernel, scheme, rows = model.params, model.kernel, model.scheme, model.offenders()
    if model.stop in (Stop.NU_TOO_LARGE, Stop.NO_MARGIN):
        return _unfit_nu(model)
    remedy = within_float64(model, X)
    if model.stop is Stop.NOT_SEPARABLE:
        machine = next(m for m in model.machines if m.solution.stop is Stop.NOT_SEPARABLE)
        where = "" if scheme.is_single or scheme.is_joint else f" ({model.title_of(machine)})"
        if len(contradictions(X[rows], y[rows])):
            cause = "the same point is in two classes, and no kernel can tell it from itself"
        elif scheme.is_joint:
            cause = f"no scores of the {kernel.name} kernel put every point's own class first"
        elif kernel.has_weights:
            cause = "the classes' convex hulls overlap, so no hyperplane separates them"
        else:
            cause = f"the classes' convex hulls overlap in the feature space of the {kernel.name} kernel"
        return Note("not_separable", f"No hard margin exists{where}: {cause}.", remedy, rows)
    if model.stop is Stop.UNBOUNDED:
        whose = "hard margin's" if params.hard_margin else f"{params.formulation.loss_name}'s"
        sentence = f"The {kernel.name} kernel is indefinite here, so the {whose} dual is unbounded."
        remedy = remedy if params.hard_margin else Remedy("Use the hinge loss", {"loss": "hinge"})
        return Note("unbounded", sentence, remedy)
    if model.stop is Stop.OVERFLOW:
        sentence = f"The {kernel.name} kernel's values overflow float64: scale the columns"
        sentence += ", or lower γ or the degree." if "degree" in kernel.parameters else "."
        return Note("overflow", sentence, remedy)
    if params.hard_margin:
        sentence = (
            f"With the {kernel.name} kernel any gap between the classes is too thin to resolve in float64, "
            "so no hard margin was found."
        )
        return Note("too_thin", sentence, remedy, rows)
    if not params.formulation.has_C:
        sentence = (
            f"With the {kernel.name} kernel float64 cannot resolve this ν: scale the columns, or use RBF."
        )
        return Note("precision", sentence, remedy)
    sentence = (
        "C times the kernel's values is too large for float64 to resolve: scale the columns or lower C."
    )
    return Note("precision", sentence, remedy)


def _unfit_nu(model: Model) -> Note:
    nu = model.params.nu or 0.0
    largest, tightest = min(
        ((largest_nu(m.subproblem), m) for m in model.machines if m.subproblem), key=itemgetter(0)
    )
    digits = 2 - math.floor(math.log10(max(largest, 1e-300)))
    most = math.floor(largest * (1 + 1e-13) * 10.0**digits) / 10.0**digits
    too_large = nu > largest * (1 + 1e-12)
    machine = tightest if too_large else next(m for m in model.machines if m.solution.stop is Stop.NO_MARGIN)
    where = "" if model.scheme.is_single else f" ({model.title_of(machine)})"
    if too_large:
        sentence = f"ν = {nu:g} is infeasible{where}. The largest possible is {most:g}, twice the smaller side's share."
        return Note("nu_too_large", sentence, Remedy(f"Use ν = {most:g}", {"nu": most}))
    sentence = (
        f"At ν = {nu:g} the margin ρ is 0{where}, or too thin for float64, so there is no boundary: with this "
        "kernel the classes overlap by more than ν allows."
    )
    raised = min(float(f"{max(2 * nu, (2 * nu + most) / 3):.2g}"), most)
    return Note("no_margin", sentence, Remedy("Raise ν", {"nu": raised}) if raised > nu else USE_RBF)


def _level_f(model: Model, y: Truth) -> Note | None:
    """Of regression and outliers."""
    solution = model.machines[0].solution
    if model.classes:
        if model.kernel.is_radial or solution.f is None or np.abs(solution.f).max() > 10 * model.params.tol:
            return None
        sentence = (
            f"f is about 0 at every point: the {model.kernel.name} kernel can only cut the points off from the "
            "origin, and that lies among them."
        )
        return Note("flat", sentence, USE_RBF)
    if not (deviation := float(moments(y[:, None])[1][0])):
        return Note("flat", f"The target is {y[0]:g} in every row, so f is that everywhere.")
    if len(solution.support):
        return None
    sentence = "The tube is wide enough to hold every point, so there is no support vector and f is level."
    return Note("flat", sentence, Remedy("Narrow the tube", {"epsilon": deviation / 10}))


def _all_on_the_boundary(model: Model, rows: int) -> Note | None:
    """Left out of training, a support vector would be an outlier, and texts are so unlike that most are one."""
    share = len(model.support) / rows
    if (
        model.params.task.has_truth
        or not model.encoder.is_sparse
        or share < 2 * (model.params.nu or 0.0) + 0.1
    ):
        return None
    sentence = (
        f"{share:.0%} of the rows lie on the boundary or outside it, so about that share of new rows will be called "
        "outliers. Rank new rows by f, and do not rely on the labels."
    )
    return Note("wrapped", sentence)


def _indefinite(model: Model) -> Note | None:
    if not model.indefinite:
        return None
    sentence = (
        f"The {model.kernel.name} kernel is indefinite on these points, so this is only a stationary point, "
        "and ‖w‖, the margin and the duality gap have no meaning."
    )
    return Note("indefinite", sentence, USE_RBF)


def _rounded(model: Model, X: Floats) -> Note | None:
    violation = max(machine.solution.violation or 0.0 for machine in model.machines)
    if violation <= model.params.tol:
        return None
    sentence = (
        f"float64 resolves this problem only so far: the KKT conditions hold to about {violation:.1g}, "
        f"not to tol = {model.params.tol:g}."
    )
    remedy = Remedy("Loosen tol", {"tol": 1e-3}) if violation <= 1e-3 else within_float64(model, X)
    return Note("rounded", sentence, remedy)


def _lopsided_columns(model: Model, X: Floats) -> Note | None:
    if model.params.scale != "none" or len(X) < 10:
        return None
    deviation = moments(model.encoder.filled(X))[1]
    deviation[[model.encoder.is_text(column) for column in range(X.shape[1])]] = 0.0
    if (ratio := spread_ratio(deviation)) < _LOPSIDED_RATIO:
        return None
    wide, narrow = deviation.argmax(), np.where(deviation > 0, deviation, np.inf).argmin()
    times = f"{ratio:,.0f}" if ratio < 1e9 else "over a billion"
    sentence = (
        f"Column {model.feature_names[wide]} is {times} times as spread out as "
        f"column {model.feature_names[narrow]}, so it dominates the kernel."
    )
    return Note("lopsided_columns", sentence, STANDARDISE)


def _contradiction(model: Model, X: Floats, y: Ints, pause: Pause) -> Note | None:
    rows = contradictions(X, y, pause)
    if (
        len(rows) and model.weight_name is not None
    ):  # rows of weight 0 are in no subproblem, and contradict nothing
        trained = np.zeros(len(y), dtype=bool)
        for machine in model.machines:
            trained[machine.subproblem.rows if machine.subproblem else NO_ROWS] = True
        rows = rows[trained[rows]]
        rows = rows[contradictions(X[rows], y[rows], pause)]
    if not len(rows):
        return None
    sentence = f"{len(rows):,} rows have the same values as a row of another class, so no model can get them all right."
    return Note(CONTRADICTION, sentence, None, rows)
