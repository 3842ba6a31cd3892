"""Compares a finished model's own f, as predictions work it out in float64, with the f that was certified."""

import math
from dataclasses import replace
from typing import Any, cast

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.base.precision import LARGEST_ROUNDING
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.models.model import Model

_CHECKED_ROWS = 16
_SMALL, _ROUNDING = 50_000, 1e-14  # cells; and a hundred times what one operation loses
_UNCHECKED_ROWS_FACTOR = 4.0  # how much worse than the sample the other rows may be


def errors_in_f(model: Model, points: Floats) -> Floats:
    """Return each machine's largest difference on a sample of rows, in the unit of `tol`."""
    step, errors = len(points) // _CHECKED_ROWS + 1, np.zeros(len(model.machines))
    with np.errstate(over="ignore", invalid="ignore"):
        values = model.terms.values(points[::step])
    subproblems = [cast(Subproblem, machine.subproblem) for machine in model.machines]
    certified = [cast(Floats, machine.solution.f) for machine in model.machines]
    if all(len(own.rows) == len(points) for own in subproblems):
        errors = np.abs(values - [f[::step] for f in certified]).max(axis=1)
    else:
        rows, is_sampled = np.concatenate([own.rows for own in subproblems]), np.zeros(len(points), bool)
        is_sampled[::step] = True
        checked = np.flatnonzero(is_sampled[rows])
        owner = np.searchsorted(np.cumsum([len(f) for f in certified]), checked, side="right")
        np.maximum.at(
            errors, owner, np.abs(values[owner, rows[checked] // step] - np.concatenate(certified)[checked])
        )
    return errors / model.params.formulation.f_unit(subproblems[0])


def held_to_certificate(model: Model, points: Floats) -> Model:
    """Return the model with any machine marked whose own f is not the certified one.

    The solver certifies f on centred points. A model has w or its vectors, in the encoded rows' own coordinates,
    and can lose digits there. Such a loss is about the same at every row, so a sample shows it.
    """
    if model.stop is not Stop.CONVERGED or _has_digits_to_spare(model, points):
        return model
    errors, machines = _UNCHECKED_ROWS_FACTOR * errors_in_f(model, points), list(model.machines)
    doubtful = np.flatnonzero(~(errors <= model.params.tol)).tolist()
    for at in doubtful:
        solution, error = machines[at].solution, float(errors[at])
        if not error <= (solution.violation or 0.0):
            changes: dict[str, Any] = (
                {"violation": error} if error < LARGEST_ROUNDING else {"stop": Stop.PRECISION}
            )
            machines[at] = machines[at]._replace(solution=solution._replace(**changes))
    return replace(model, machines=tuple(machines)) if doubtful else model


def _has_digits_to_spare(model: Model, points: Floats) -> bool:
    """Whether a bound shows that rounding cannot matter. Working f out would add a third to a small fit."""
    params = model.params
    if (
        params.kernel not in ("linear", "rbf")
        or not params.task.has_classes
        or points.size > _SMALL
        or is_sparse(points)
    ):
        return False
    sum_of_alphas = math.sqrt(
        len(points) * max([own.coef.dot(own.coef) for own in model.machines])
    )  # at most
    largest_kernel = 1 + max(float(params.gamma), 1.0) * float(np.vdot(points, points))
    return _ROUNDING * sum_of_alphas * largest_kernel < params.tol
