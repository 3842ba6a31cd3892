"""One plain sentence for each failure and each surprising but correct result, with a remedy if there is one."""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.model import Machine, Model
from svmplayground.svm.outcome import NO_ROWS, Stop
from svmplayground.svm.remedies import STANDARDISE, USE_RBF, Remedy, raised_c, within_float64
from svmplayground.svm.scaling import moments, spread_ratio
from svmplayground.svm.solving.separability import contradictions

_LOPSIDED_RATIO = 30.0


class Finding(NamedTuple):
    kind: str
    sentence: str
    remedy: Remedy | None = None
    rows: Ints = NO_ROWS  # the training rows that it is about


def machine_title(model: Model, machine: Machine) -> str:
    positive = model.classes[machine.positive]
    if machine.negative is not None:
        return f"{model.classes[machine.negative]} vs {positive}"
    return f"Score of {positive}" if model.mode == "joint" else f"{positive} vs the rest"


def diagnose(model: Model, X: Floats, y: Ints, predicted: Ints | None = None) -> list[Finding]:
    """What there is to say about a model trained on X and y, the most pressing first."""
    if not model.stop.has_boundary:
        return [_why_no_solution(model, X, y)]
    if model.stop is not Stop.CONVERGED:
        cause = (
            "The time limit ended the solve" if model.stop is Stop.OUT_OF_TIME else "The solve was stopped"
        )
        return [Finding("unfinished", f"{cause} before it converged, so this is not the optimum.")]
    findings = [
        _indefinite(model),
        _rounded(model, X),
        _flat(model, X, y) or _one_class_takes_all(model, X, y, predicted),
        _lopsided_columns(model, X),
        _contradiction(X, y),
    ]
    return [finding for finding in findings if finding]


def _why_no_solution(model: Model, X: Floats, y: Ints) -> Finding:
    params, rows = model.params, model.offenders()
    remedy = within_float64(params, X)
    if model.stop is Stop.NOT_SEPARABLE:
        machine = next(m for m in model.machines if m.solution.stop is Stop.NOT_SEPARABLE)
        where = f" ({machine_title(model, machine)})" if model.mode in ("ovo", "ovr") else ""
        if len(contradictions(X[rows], y[rows])):
            cause = "the same point is in two classes, and no kernel can tell it from itself"
        elif model.mode == "joint":
            cause = f"no scores of the {params.kernel} kernel put every point's own class first"
        elif params.kernel == "linear":
            cause = "the classes' convex hulls overlap, so no hyperplane separates them"
        else:
            cause = f"the classes' convex hulls overlap in the feature space of the {params.kernel} kernel"
        return Finding("not_separable", f"No hard margin exists{where}: {cause}.", remedy, rows)
    if model.stop is Stop.UNBOUNDED:
        sentence = f"The {params.kernel} kernel is indefinite here, so the hard margin's dual is unbounded."
        return Finding("unbounded", sentence, remedy)
    if model.stop is Stop.OVERFLOW:
        sentence = f"The {params.kernel} kernel's values overflow float64: scale the columns"
        sentence += ", or lower γ or the degree." if params.kernel == "poly" else "."
        return Finding("overflow", sentence, remedy)
    if params.hard_margin:
        sentence = (
            f"With the {params.kernel} kernel any gap between the classes is too thin to resolve in float64, "
            "so no hard margin was found."
        )
        return Finding("too_thin", sentence, remedy, rows)
    sentence = (
        "C times the kernel's values is too large for float64 to resolve: scale the columns or lower C."
    )
    return Finding("precision", sentence, remedy)


def _indefinite(model: Model) -> Finding | None:
    if not model.indefinite:
        return None
    sentence = (
        f"The {model.params.kernel} kernel is indefinite on these points, so this is only a stationary point, "
        "and ‖w‖, the margin and the duality gap have no meaning."
    )
    return Finding("indefinite", sentence, USE_RBF)


def _rounded(model: Model, X: Floats) -> Finding | None:
    violation = max(machine.solution.violation or 0.0 for machine in model.machines)
    if violation <= model.params.tol:
        return None
    sentence = (
        f"float64 resolves this problem only so far: the KKT conditions hold to about {violation:.1g}, "
        f"not to tol = {model.params.tol:g}."
    )
    remedy = Remedy("Loosen tol", {"tol": 1e-3}) if violation <= 1e-3 else within_float64(model.params, X)
    return Finding("rounded", sentence, remedy)


def _flat(model: Model, X: Floats, y: Ints) -> Finding | None:
    machine = next((machine for machine in model.machines if model.is_flat(machine)), None)
    if machine is None or model.mode == "joint":
        return None
    where = "" if model.mode == "binary" else f" for {machine_title(model, machine)}"
    sentence = (
        f"w = 0{where}: with this kernel no boundary does better than none, so f is the same everywhere."
    )
    beyond_rbf = model.params.kernel == "rbf" or len(contradictions(X, y)) == len(X)
    return Finding("flat", sentence, None if beyond_rbf else USE_RBF)


def _one_class_takes_all(model: Model, X: Floats, y: Ints, predicted: Ints | None) -> Finding | None:
    if predicted is None:
        first = model.predict(X[:: len(X) // 64 + 1])
        predicted = model.predict(X) if (first == first[0]).all() else first
    if (
        (predicted != predicted[0]).any()
        or model.params.hard_margin
        or not model.params.as_kernel().is_mercer
    ):
        return None
    sentence = (
        f"C = {model.params.C:.3g} makes errors so cheap that the widest margin wins, "
        f"and every point is predicted as {model.classes[predicted[0]]}."
    )
    return Finding("one_class_takes_all", sentence, raised_c(model))


def _lopsided_columns(model: Model, X: Floats) -> Finding | None:
    if model.params.scale != "none" or len(X) < 10:
        return None
    deviation = moments(X)[1]
    if (ratio := spread_ratio(deviation)) < _LOPSIDED_RATIO:
        return None
    wide, narrow = deviation.argmax(), np.where(deviation > 0, deviation, np.inf).argmin()
    times = f"{ratio:,.0f}" if ratio < 1e9 else "over a billion"
    sentence = (
        f"Column {model.feature_names[wide]} is {times} times as spread out as "
        f"column {model.feature_names[narrow]}, so it dominates the kernel."
    )
    return Finding("lopsided_columns", sentence, STANDARDISE)


def _contradiction(X: Floats, y: Ints) -> Finding | None:
    if not len(rows := contradictions(X, y)):
        return None
    sentence = f"{len(rows):,} points share their place with a point of another class, so some must be wrong."
    return Finding("contradiction", sentence, None, rows)
