"""Picks the solver for a two-class problem."""

from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from svmplayground.arrays import Floats
from svmplayground.svm.dual import Dual
from svmplayground.svm.kernel_rows import KernelRows
from svmplayground.svm.plain.solver import PlainSolver

if TYPE_CHECKING:
    from svmplayground.svm.solving.solver import CompiledSolver

Solver: TypeAlias = "CompiledSolver | PlainSolver"


def solver_for(rows: KernelRows, dual: Dual, alpha: Floats | None = None, cache_share: float = 1.0) -> Solver:
    if not rows.can_be_compiled:
        return PlainSolver(rows, dual, alpha)
    return _compiled_solver()(rows, dual, alpha, cache_share)


@cache
def _compiled_solver() -> "type[CompiledSolver]":
    from svmplayground.svm.solving.solver import CompiledSolver  # and with it numba

    return CompiledSolver
