"""One linear two-class machine, solved for w and certified as any other. SMO finishes what it cannot."""

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Pause, Solution, Stop
from svmplayground.svm.base.precision import (
    LARGEST_KERNEL_VALUE,
    Measures,
    Verdict,
    solution_from,
    verdict_on,
)
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.compiled.certificate import NO_LIMIT, assess
from svmplayground.svm.compiled.gradient import rounding_error
from svmplayground.svm.compiled.linear import SUM, grade
from svmplayground.svm.compiled.state import HIGH, LOW, A
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.linear_methods import CoordinateSteps, LinearMachine, NewtonSteps, inner
from svmplayground.svm.solvers.solver import CompiledSolver

_WIDEST_FOR_NEWTON = 2500
_ATTEMPTS = 4


class LinearSolver:
    most_steps = NO_LIMIT

    def __init__(
        self, rows: KernelRows, dual: Dual, alpha: Floats | None = None, cache_share: float = 1.0
    ) -> None:
        self._rows, self._dual, self._cache_share = rows, dual, cache_share
        self._machine = LinearMachine(rows.points, dual, alpha)
        self._finisher: CompiledSolver | None = None

    @property
    def alpha(self) -> Floats | None:
        return self._finisher.alpha if self._finisher else np.abs(self._machine.rows[A])

    def follow(self, rows: KernelRows, dual: Dual) -> bool:
        """It keeps nothing that would serve an edited problem better than its multipliers do."""
        return False

    def solve(self, tol: float, pause: Pause) -> Solution:
        """Run to the end. `pause` may interrupt; calling again then resumes."""
        if self._finisher is None:
            self._machine.most_steps = self.most_steps
            with np.errstate(over="ignore", invalid="ignore"):
                if solution := self._by_weights(tol, pause):
                    return solution
            if self._machine.steps >= self.most_steps:
                return self.snapshot(Stop.OUT_OF_STEPS)
            rows, alpha = (
                self._rows.on_demand() if is_sparse(self._rows.all_points) else self._rows,
                np.nan_to_num(np.abs(self._machine.rows[A])),
            )
            # Multipliers that rounding has swamped are no start, unless a total calls for some.
            is_a_start = self._dual.total or rounding_error(self._machine.table) < tol / 16
            del self._machine
            self._finisher = CompiledSolver(
                rows, self._dual, alpha if is_a_start else None, self._cache_share
            )
        self._finisher.most_steps = self.most_steps
        return self._finisher.solve(tol, pause)

    def _by_weights(self, tol: float, pause: Pause) -> Solution | None:
        machine = self._machine
        count, width = len(machine.everyone), machine.points.width
        if not machine.usual_square * count < LARGEST_KERNEL_VALUE:
            return None
        visit_cost = 30 + len(machine.points.values) / count * (2 if len(machine.points.starts) else 0.7)
        by_newton = width <= min(_WIDEST_FOR_NEWTON, max(count / 2, 200))
        # Coordinate steps end in a few sweeps or in thousands, so they get a share of what the sure way costs.
        visits = (
            0.3 * NewtonSteps.cost(count, width, self._dual.ridge[0] > 0) / visit_cost
            if by_newton
            else count * (200 + count / 4)
        )
        if visits > 8 * count and (
            found := self._certified(CoordinateSteps(machine, visits), tol / 2, tol, pause)
        ):
            return found
        return self._certified(NewtonSteps(machine), tol / 10, tol, pause) if by_newton else None

    def _certified(
        self, method: CoordinateSteps | NewtonSteps, goal: float, tol: float, pause: Pause
    ) -> Solution | None:
        accepted = None
        for _ in range(_ATTEMPTS):
            if not (method.run(goal, pause) and self._balance()):
                break
            solution, measures = self._read(tol)
            verdict = verdict_on(solution, measures.rounding, measures.span, tol, 0)
            if verdict is Verdict.ACCEPT:
                # The certificate may stretch f to clear its slack. Here a little more work clears it in w itself.
                accepted, primal = solution, measures.norm_squared / 2 + measures.penalty
                if primal - (solution.dual or 0.0) <= tol * abs(primal):
                    break
            if not measures.rounding < tol / 16:
                break
            goal /= 4 if verdict is Verdict.CONTINUE else 10
        return accepted

    def _balance(self) -> bool:
        """Make Σ a = total by a small change in the free multipliers. False where they lack the room."""
        rows, excess = self._machine.rows, self._machine.excess
        room = np.minimum(rows[A] - rows[LOW], rows[HIGH] - rows[A])
        if room.sum() > abs(excess):
            rows[A] -= room * (excess / room.sum())
            return True
        return bool(abs(excess) <= 1e-13 * np.abs(rows[A]).sum())

    def _read(self, tol: float) -> tuple[Solution, Measures]:
        machine = self._machine
        machine.sum_up(SUM)
        sums, w = machine.work_out_f(SUM, 0.0), machine.vectors[SUM, : machine.points.width].copy()
        grade(machine.table)
        measures = Measures(*assess(machine.table, True)).under(self._dual)
        measures, support = measures._replace(norm_squared=inner(w, w)), np.flatnonzero(machine.rows[A])
        coef, f, shift = machine.rows[A][support], sums + measures.bias, inner(w, machine.origin)
        return solution_from(
            Stop.CONVERGED, support, coef, f, w, shift, measures, machine.steps, tol
        ), measures

    def snapshot(self, stop: Stop = Stop.UNFINISHED, tol: float = 1e-3) -> Solution:
        """The machine as it stands."""
        if self._finisher:
            return self._finisher.snapshot(stop, tol)
        machine, support = self._machine, np.flatnonzero(self._machine.rows[A])
        return Solution(stop, support, machine.rows[A][support], machine.b, machine.steps, machine.w)
