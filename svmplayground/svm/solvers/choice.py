"""Picks the solver for a dual, and where it starts."""

from functools import cache
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base import engine
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.plain.solver import PlainSolver

if TYPE_CHECKING:
    from svmplayground.svm.solvers.linear import LinearSolver
    from svmplayground.svm.solvers.solver import CompiledSolver

Stepper: TypeAlias = "CompiledSolver | PlainSolver"
Solver: TypeAlias = "Stepper | LinearSolver"

_FEWEST_FOR_WEIGHTS = 300
_FEW_FEATURES, _MOST_DRAGGED = 8, 20_000


def solver_for(rows: KernelRows, dual: Dual, alpha: Floats | None = None, cache_share: float = 1.0) -> Solver:
    """Return the fastest solver for the problem."""
    if rows.kernel.has_weights and engine.is_compiled() and _weights_pay(rows, dual):
        from svmplayground.svm.solvers.linear import LinearSolver

        return LinearSolver(
            rows, dual, _with_the_total(rows, dual, alpha) if dual.total else alpha, cache_share
        )
    return smo_for(rows, dual, alpha, cache_share)


def _weights_pay(rows: KernelRows, dual: Dual) -> bool:
    """Under the hinge with few features SMO is about as fast, and it follows a drag far faster."""
    count = len(dual.sign)
    if dual.is_hard or count < _FEWEST_FOR_WEIGHTS:
        return not dual.is_hard and is_sparse(rows.all_points)
    return rows.all_points.shape[1] >= _FEW_FEATURES or count > _MOST_DRAGGED or dual.ridge[0] > 0


def smo_for(rows: KernelRows, dual: Dual, alpha: Floats | None = None, cache_share: float = 1.0) -> Stepper:
    """Return a solver that can also take single SMO steps."""
    if dual.total:
        alpha = _with_the_total(rows, dual, alpha)
    if is_sparse(rows.all_points) and rows.gram is None:
        rows = rows.on_demand()
    if not rows.can_be_compiled:
        return PlainSolver(rows, dual, alpha)
    return _compiled_solver()(rows, dual, alpha, cache_share)


def _with_the_total(rows: KernelRows, dual: Dual, alpha: Floats | None) -> Floats:
    """What is lacking goes to the likeliest outliers, each filled to its bound."""
    alpha = np.zeros(len(dual.bound)) if alpha is None else np.minimum(alpha, dual.bound)
    if (lacking := dual.total - alpha.sum()) <= 0:
        return alpha * (dual.total / alpha.sum())
    points = rows.points
    with np.errstate(over="ignore", invalid="ignore"):
        mean = points.mean(axis=0)
        if rows.kernel.is_radial:
            order = np.argsort(
                2 * (points @ mean) - points.squares
                if is_sparse(points)
                else -np.square(points - mean).sum(axis=1)
            )
        else:
            order = np.argsort(points @ mean)
    room = (dual.bound - alpha)[order]
    left = lacking - (room.cumsum() - room)
    alpha[order] = np.where(left >= room * (1 - 1e-12), dual.bound[order], alpha[order] + left.clip(0.0))
    return alpha


@cache
def _compiled_solver() -> "type[CompiledSolver]":
    from svmplayground.svm.solvers.solver import CompiledSolver  # and with it numba

    return CompiledSolver
