"""One two-class machine by plain SMO, under the same certificate as the compiled solver."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Pause, Solution, Stop, no_solution
from svmplayground.svm.base.precision import (
    ATTEMPTS,
    EPSILON,
    LARGEST_KERNEL_VALUE,
    LEAST_ROUNDING,
    Measures,
    Verdict,
    failure,
    runaway_rounding,
    solution_from,
    verdict_on,
)
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.plain.decomposition import solve_working_set
from svmplayground.svm.solvers.plain.smo import SMO, newton_on_free
from svmplayground.svm.solvers.separability import obstacles

_CACHE_BYTES = 256 * 2**20
_ENDLESS = 1e100
_MOST_STEPS = 1_000_000


def most_steps(points: int) -> int:
    """Return the limit on steps. With no head start, a huge C can take hours."""
    return _MOST_STEPS + 100 * points


def steps_per_pause(points: Floats) -> int:
    return 2_000_000 // (points.size + 20 * len(points) + 10_000) + 1


def cached_rows(rows: KernelRows) -> Callable[[int], Floats]:
    points = rows.points

    @lru_cache(maxsize=max(_CACHE_BYTES // (8 * len(points)), 2))
    def kernel_row(i: int) -> Floats:
        return rows.kernel.training_matrix(points[i : i + 1], points)[0]

    return kernel_row


class PlainSolver:
    def __init__(self, rows: KernelRows, dual: Dual, alpha: Floats | None = None) -> None:
        """`alpha` are the multipliers of a similar problem."""
        self._dual, self._given, self._start = dual, rows.points, alpha
        # The linear kernel loses digits far from the origin, and its answer does not depend on the origin.
        self._origin = self._given.mean(axis=0) if rows.kernel.has_weights and not dual.total else 0.0
        self._rows = KernelRows(
            rows.kernel, self._given if is_sparse(rows.all_points) else self._given - self._origin
        )
        self.steps_per_pause, self.most_steps = steps_per_pause(self._given), most_steps(len(dual.sign))
        self._diagonal = self._rows.diagonal()
        self._overflows = self._failed = not np.abs(self._diagonal).max() < LARGEST_KERNEL_VALUE
        self._smo = SMO(dual, cached_rows(self._rows), self._diagonal)

    @property
    def alpha(self) -> Floats | None:
        return None if self._failed else np.abs(self._smo.a)

    @property
    def coef(self) -> Floats:
        return self._smo.a

    def follow(self, rows: KernelRows, dual: Dual) -> bool:
        return False

    def choose_pair(self) -> tuple[int, int, float]:
        self._take_the_start()
        return self._smo.choose_pair()

    def advance(self, steps: int, tol: float) -> bool:
        self._take_the_start()
        return self._smo.advance(steps, tol)

    def advance_on_set(self, size: int, tol: float) -> Ints:
        """Take one step of decomposition, and return its working set."""
        self._take_the_start()
        return solve_working_set(self._smo, size, tol)

    def solve(self, tol: float, pause: Pause) -> Solution:
        if self._overflows:
            return no_solution(Stop.OVERFLOW)
        dual, smo, sides = self._dual, self._smo, (self._dual.sign > 0).astype(np.int64)
        if dual.is_hard and len(offenders := obstacles(self._rows.kernel, self._given, sides, pause)):
            self._failed = True
            return no_solution(Stop.NOT_SEPARABLE, 0, offenders)
        goal, sums = tol, self._warm_start(pause)
        with np.errstate(over="ignore", invalid="ignore"):
            for attempt in range(ATTEMPTS):
                while not smo.advance(
                    min(self.steps_per_pause, self.most_steps - smo.steps), goal + self._rounding_error()
                ):
                    pause()
                    newton_on_free(smo)
                    if not self._within_float64():
                        break
                    if smo.steps >= self.most_steps:
                        return self.snapshot(Stop.OUT_OF_STEPS, tol)
                sums = self._refreshed(smo.a, pause)
                solution, measures = self._read(Stop.CONVERGED, tol, sums)
                verdict = verdict_on(solution, measures.rounding, measures.span, tol, attempt)
                if verdict is Verdict.HOPELESS or not self._within_float64():
                    break
                if verdict in (Verdict.ACCEPT, Verdict.ROUNDED):
                    return solution
                if verdict is Verdict.TIGHTEN:
                    goal = max(min(goal, measures.violation) / 30, LEAST_ROUNDING)
            self._failed = True
            return failure(
                self._rows.kernel.keeps_dual_convex,
                dual,
                np.nan_to_num(np.abs(smo.a)),
                float(smo.a @ sums),
                smo.steps,
            )

    def snapshot(self, stop: Stop = Stop.UNFINISHED, tol: float = 1e-3) -> Solution:
        """The machine as it stands. Multipliers that rounding has swamped are shown as none."""
        dual, smo = self._dual, self._smo
        with np.errstate(over="ignore", invalid="ignore"):
            solution, measures = self._read(stop, tol, dual.linear - smo.gradient - dual.ridge * smo.a)
        if measures.rounding < 1 and not self._overflows:
            return solution
        return no_solution(stop, smo.steps)._replace(
            w=None if solution.w is None else np.zeros_like(solution.w)
        )

    def _take_the_start(self) -> None:
        if self._start is not None:
            self._warm_start(lambda: None)

    def _warm_start(self, pause: Pause) -> Floats:
        """Clip the old multipliers to the new box, and scale down the heavier side until Σ a = 0."""
        start, self._start, sign = self._start, None, self._dual.sign
        if start is None:
            return self._refreshed(self._smo.a, pause)
        if self._dual.total:  # `solver_for` has made it feasible
            return self._refreshed(start, pause)
        alpha = np.minimum(start, self._dual.bound)
        sides = alpha[sign < 0].sum(), alpha[sign > 0].sum()
        shares = [min(sides) / side if side else 0.0 for side in sides]
        return self._refreshed(sign * alpha * np.where(sign < 0, *shares), pause)

    def _refreshed(self, a: Floats, pause: Pause) -> Floats:
        """Take these multipliers, with a gradient from a sum of their own. Returns that sum."""
        sums = self._rows.weighted_sum(a, pause)
        self._smo.a, self._smo.gradient = a, self._dual.linear - sums - self._dual.ridge * a
        return sums

    def _rounding_error(self) -> float:
        a = self._smo.a
        K = np.where(a != 0, np.abs(self._diagonal), 0.0)
        return 2 * EPSILON * math.sqrt(a * K @ a) * math.sqrt(K.max())

    def _within_float64(self) -> bool:
        return self._rounding_error() < runaway_rounding(self._dual) and np.abs(self._smo.a).sum() < _ENDLESS

    def _read(self, stop: Stop, tol: float, sums: Floats) -> tuple[Solution, Measures]:
        dual, a, bias = self._dual, self._smo.a, self._smo.bias()
        least, most = self._smo.bias_range()
        slack = np.maximum(dual.sign * (dual.linear - sums - bias), 0.0)
        w = a @ self._rows.points if self._rows.kernel.has_weights else None
        measures = Measures(
            max(least - most, 0.0),
            self._rounding_error(),
            bias,
            float(a @ sums if w is None else w @ w),
            dual.gain(a),
            dual.penalty(slack),
            float(slack.max()),
            float(np.ptp(sums)),
        ).under(dual)
        support, shift = np.flatnonzero(a), 0.0 if w is None else float((w * self._origin).sum())
        steps = self._smo.steps
        return solution_from(stop, support, a[support], sums + bias, w, shift, measures, steps, tol), measures
