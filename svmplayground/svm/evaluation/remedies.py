"""The changes to the settings that cure a failed or a poor fit."""

import math
from dataclasses import replace

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.notes import Remedy
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.problem import resolve

_SAFE_PRODUCT = 1e10  # of C, √n and the largest kernel value: rounding then moves f by a few millionths


BALANCE = Remedy("Balance the class weights", {"class_weight": "balanced"})
STANDARDISE = Remedy("Standardise the columns", {"scale": "standard", "gamma": "variance"})
USE_RBF = Remedy("Use the RBF kernel", {"kernel": "rbf", "gamma": "variance"})


def within_float64(model: Model, X: Floats) -> Remedy:
    """The mildest change that gives a soft margin whose multipliers float64 can resolve."""
    params = model.params
    if not params.formulation.has_C:
        return STANDARDISE if params.scale == "none" else USE_RBF
    steps = [Remedy("Use a soft margin" if params.hard_margin else "Lower C", {}), STANDARDISE, USE_RBF]
    for step in steps:
        safe = _largest_safe_c(replace(params, **step.changes), X, model.encoder)
        C = 1.0 if params.hard_margin else min(params.C, safe)
        if min(params.C, 1.0) <= safe and (step.changes or params.C != C):
            break
    if params.C == C:
        return step
    also = f" and {steps[0].label[0].lower()}{steps[0].label[1:]}" if step.changes else ""
    return Remedy(step.label + also, step.changes | {"C": C})


def _largest_safe_c(params: Params, X: Floats, encoder: Encoder) -> float:
    params, encoder = resolve(params, X, encoder.levels, encoder.fills_gaps)
    with np.errstate(over="ignore", invalid="ignore"):
        points = encoder.apply(X)
        kernel = params.make_kernel()
        if is_sparse(points):
            points = np.sqrt(np.append(points.squares, 0.0))[:, None]  # only their lengths matter here
        centred = points - points.mean(axis=0) if kernel.has_weights else points
        farthest = centred[None, np.nan_to_num((centred * centred).sum(axis=1), nan=np.inf).argmax()]
        if kernel.polynomial_degree:  # its terms round on their own scale, even where they cancel
            kernel = replace(kernel, coef0=abs(kernel.coef0))
        steepest = abs(kernel.matrix(farthest, farthest).item())
        steepest = steepest if kernel.polynomial_degree else max(steepest, 1.0)
    if not steepest < 1e100:
        return 0.0
    return 10.0 ** math.floor(math.log10(_SAFE_PRODUCT / math.sqrt(len(X)) / max(steepest, 1e-100)))


def raised_c(model: Model) -> Remedy:
    """While one class takes everything, f's excursion towards the other grows in proportion to C."""
    excursion = 1.0
    for machine in model.machines:
        if norm := machine.solution.norm_squared:
            excursion = min(excursion, max(norm / float(np.abs(machine.coef).sum() + 1e-300), 1e-300))
    wanted = min(max(model.params.C * max(100.0, 1 / excursion), 1.0), 1e300)
    return Remedy("Raise C", {"C": 10.0 ** math.ceil(math.log10(wanted) - 1e-9)})
