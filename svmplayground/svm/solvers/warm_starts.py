"""Keeps each machine's solver, so that the next problem can start from its answer."""

from collections.abc import Callable

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Solution, Stop
from svmplayground.svm.solvers.choice import Solver, solver_for
from svmplayground.svm.solvers.joint import JointSolver
from svmplayground.svm.solvers.kernel_rows import KernelRows


class WarmStarts:
    """`ids` are increasing, and say which points are the same as last time. `run` takes a solver to its end."""

    def __init__(self) -> None:
        self._solvers: dict[int, tuple[Solver, Ints]] = {}
        self.answers: dict[int, Solution] = {}  # each machine's last, where it converged
        self._joint: tuple[JointSolver, Ints] | None = None

    def solve(
        self,
        machine: int,
        rows: KernelRows,
        dual: Dual,
        ids: Ints,
        share: float,
        tol: float,
        run: Callable[[Solver], Solution],
    ) -> Solution:
        """Solve one machine, from its last answer. `share` is this machine's part of the memory for kernel rows."""
        solver, old_ids = self._solvers.pop(machine, (None, ids))
        warm = solver is not None
        if not (solver and solver.follow(rows, dual)):
            alpha = _carried_over(solver.alpha, old_ids, ids) if solver else None
            solver, warm = solver_for(rows, dual, alpha, share), alpha is not None
        self._solvers[machine] = solver, ids
        solution = run(solver)
        if warm and (_start_may_be_to_blame(solution, tol) or _is_only_dust(solution, dual)):
            del self._solvers[machine]
            return self.solve(machine, rows, dual, ids, share, tol, run)
        return solution

    def solve_jointly(
        self,
        rows: KernelRows,
        y: Ints,
        dual: Dual,
        ids: Ints,
        tol: float,
        run: Callable[[JointSolver], list[Solution]],
    ) -> list[Solution]:
        start = None
        if self._joint and rows.kernel.is_mercer:
            start = _carried_over(self._joint[0].coef, self._joint[1], ids)
        self._joint = JointSolver(rows, y, dual, start), ids
        solutions = run(self._joint[0])
        if start is not None and _start_may_be_to_blame(solutions[0], tol):
            self._joint = None
            return self.solve_jointly(rows, y, dual, ids, tol, run)
        return solutions


def _start_may_be_to_blame(solution: Solution, tol: float) -> bool:
    """Another problem's huge multipliers can swamp float64 where a cold start would not."""
    return solution.stop is Stop.PRECISION or (solution.violation or 0.0) > max(tol, 1e-9)


def _is_only_dust(solution: Solution, dual: Dual) -> bool:
    """What rounding leaves of the old multipliers would pass for support vectors, and fix b."""
    return len(solution.support) > 0 and abs(solution.dual or 0.0) < 1e-9 and dual.is_solved_by_zero


def _carried_over(values: Floats | None, old_ids: Ints, ids: Ints) -> Floats | None:
    """The old points' values laid out for the new ones, with 0 for newcomers."""
    if values is None:
        return None
    places = np.minimum(np.searchsorted(old_ids, ids), len(old_ids) - 1)
    carried = values[places]
    carried[old_ids[places] != ids] = 0.0
    return carried if carried.any() else None
