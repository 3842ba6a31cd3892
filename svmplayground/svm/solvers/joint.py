"""All classes in one objective: runs a loop of steps in short stretches and certifies the result."""

import math
from typing import Protocol

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import WORK_PER_PAUSE, Pause, Solution, Stop, no_solution
from svmplayground.svm.base.precision import (
    ATTEMPTS,
    EPSILON,
    LARGEST_KERNEL_VALUE,
    LARGEST_ROUNDING,
    LEAST_ROUNDING,
    Verdict,
    failure,
    objectives,
    runaway_rounding,
    verdict_on,
    worst_rounding,
)
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.solvers.joint_interior import iteration_cost, solve_joint
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.plain.joint import PlainJointLoop
from svmplayground.svm.solvers.separability import obstacles


class JointLoop(Protocol):
    """Takes the steps that `compiled/joint.py` describes. Its arrays are classes × points."""

    a: Floats
    g: Floats
    diagonal: Floats

    @property
    def steps(self) -> int: ...

    @property
    def exhausted(self) -> bool: ...

    def advance(self, tol: float) -> bool:
        """Take steps for a short while. True once no violation is over `tol`."""

    def polish(self) -> None: ...

    def guess(self, goal: float, pause: Pause) -> Floats | None:
        """Multipliers nearer the optimum, when a shortcut is due."""


def _loop_for(rows: KernelRows, own: Bools, dual: Dual) -> JointLoop:
    if not rows.can_be_compiled:
        return PlainJointLoop(rows, own, dual)
    from svmplayground.svm.solvers.compiled_joint import CompiledJointLoop

    return CompiledJointLoop(rows, own, dual)


class JointSolver:
    def __init__(self, rows: KernelRows, labels: Ints, dual: Dual, start: Floats | None = None) -> None:
        """`dual` has the bound and ridge of each point's own multiplier, and signs of +1.

        `start` is points × classes, the `coef` of a solver of a similar problem.
        """
        self._kernel, self._labels, self._dual, points = rows.kernel, labels, dual, rows.points
        self._centre = np.zeros(points.shape[1])
        if rows.kernel.has_weights:  # the bias is regularised, so the answer would depend on the origin
            self._centre = points.mean(axis=0)
            rows = (
                rows.on_demand(self._centre)
                if is_sparse(points)
                else KernelRows(rows.kernel, points := points - self._centre)
            )
        self._rows, self._points, bound = rows, points, dual.bound
        self._own = labels == np.arange(labels.max() + 1)[:, None]
        self._loop = _loop_for(rows, self._own, dual)
        self._a, self._g = self._loop.a, self._loop.g
        self._stale, self._failed = start is not None, False
        if start is not None:
            rivals = np.where(self._own, 0.0, np.minimum(start.T, 0.0))
            alpha = -rivals.sum(axis=0)
            allowed = np.where(alpha > bound * (1 - 1e-12), bound, alpha)
            self._a[:] = np.where(self._own, allowed, rivals * (allowed / np.maximum(alpha, 1e-300)))

    @property
    def coef(self) -> Floats | None:
        return None if self._failed else self._a.T

    def solve(self, tol: float, pause: Pause) -> list[Solution]:
        """One solution a class. `pause` may interrupt."""
        if not np.abs(self._loop.diagonal).max() < LARGEST_KERNEL_VALUE:
            self._failed = True
            return [no_solution(Stop.OVERFLOW)] * len(self._a)
        if self._dual.is_hard:
            offenders = obstacles(self._kernel, self._points, self._labels, pause)
            if len(offenders):
                return [no_solution(Stop.NOT_SEPARABLE, offenders=offenders)] * len(self._a)
        if self._stale:
            self._refresh(pause)
        goal, fallback = tol, None
        for attempt in range(ATTEMPTS):
            if not self._descend(goal, pause):
                break
            if self._loop.exhausted:
                return self.snapshot(Stop.OUT_OF_STEPS, tol)
            self._loop.polish()
            self._refresh(pause)
            solutions = self.snapshot(Stop.CONVERGED, tol)
            # Only multipliers too small to move f make a narrow f worth resolving; else w is 0.
            span = max(float(np.ptp(self._f(), axis=1).max()), min(self._a.max(), 1.0))
            verdict = verdict_on(solutions[0], self._rounding_error(), span, tol, attempt)
            if verdict is Verdict.ACCEPT:
                return solutions
            if verdict in (Verdict.ROUNDED, Verdict.HOPELESS):
                fallback = solutions if verdict is Verdict.ROUNDED else None
                break
            if verdict is Verdict.TIGHTEN:
                goal = max(goal / 30, LEAST_ROUNDING)
        self._failed = fallback is None
        return self._by_primal(tol, pause) or fallback or [self._give_up(pause)] * len(self._a)

    def _descend(self, goal: float, pause: Pause) -> bool:
        aim = goal
        while True:
            done = self._loop.advance(aim) or self._loop.exhausted
            rounding = self._rounding_error()
            if done or not rounding < runaway_rounding(self._dual):
                return done and rounding < LARGEST_ROUNDING
            aim = max(goal, 2 * rounding)
            pause()
            if (guess := self._loop.guess(goal, pause)) is not None:
                self._a[:], self._stale = guess, True
                self._refresh(pause)

    def _ridge_terms(self) -> Floats | float:
        return self._own * self._a * self._dual.ridge if self._dual.ridge[0] else 0.0

    def _f(self) -> Floats:
        return self._own - self._g - self._ridge_terms()

    def _by_primal(self, tol: float, pause: Pause) -> list[Solution] | None:
        """As in `primal.py`: the linear kernel's weights, where float64 cannot form them from multipliers."""
        count, columns = self._points.shape
        served = self._kernel.has_weights and self._dual.is_hinge and not is_sparse(self._points)
        if not served or iteration_cost(len(self._a), columns, count) > 20 * WORK_PER_PAUSE:
            return None
        features = np.vstack([np.ones(count), self._points.T])
        found = solve_joint(features, self._own, np.minimum(self._dual.bound, 1e20), 0.0, pause)
        if found is None:
            return None
        weights, a = found
        f = weights @ features
        violation = self._violation(a, self._own - f)
        sizes = np.abs(a).sum(axis=0) @ np.abs(features.T)
        if not (violation <= tol and (np.abs(a @ features.T - weights) <= 1e-8 * sizes).all()):
            return None
        solutions = self._solutions(Stop.CONVERGED, a, f, weights, violation, tol)
        primal, dual = solutions[0].primal, solutions[0].dual
        return solutions if primal and dual and abs(primal - dual) <= tol * primal else None

    def _give_up(self, pause: Pause) -> Solution:
        hard, steps = self._dual.is_hard, self._loop.steps
        a = np.nan_to_num(self._a)
        if hard and len(offenders := obstacles(self._kernel, self._points, self._labels, pause, np.abs(a.T))):
            return no_solution(Stop.NOT_SEPARABLE, steps, offenders)
        with np.errstate(over="ignore", invalid="ignore"):
            norm = float((a * self._f()).sum())
        return failure(self._kernel.keeps_dual_convex, self._dual, a.max(axis=0), norm, steps)

    def _rounding_error(self) -> float:
        alpha = self._a.max(axis=0)
        K = np.where(alpha > 0, np.abs(self._loop.diagonal) + 1, 0.0)
        with np.errstate(over="ignore", invalid="ignore"):
            return LEAST_ROUNDING + 4 * EPSILON * math.sqrt(alpha**2 @ K) * math.sqrt(K.max())

    def _violation(self, a: Floats, g: Floats) -> float:
        may_rise = a < np.where(self._own, self._dual.bound, 0.0)
        return float((np.where(may_rise, g, -np.inf).max(axis=0) - g.min(axis=0)).max())

    def _refresh(self, pause: Pause) -> None:
        f = self._a.sum(axis=1, keepdims=True) + np.zeros(len(self._points))
        for f_m, a in zip(f, self._a, strict=True):
            f_m += self._rows.weighted_sum(a, pause)
        self._g[:], self._stale = self._own - f - self._ridge_terms(), False

    def snapshot(self, stop: Stop = Stop.UNFINISHED, tol: float = 1e-3) -> list[Solution]:
        """The machines as they stand. Multipliers that rounding has swamped are shown as none."""
        rounding, a, f = self._rounding_error(), self._a, None if self._stale else self._f()
        if not rounding < 1:
            a, f = np.zeros(a.shape), None
        weights = None
        if self._kernel.has_weights:
            weights = np.column_stack([a.sum(axis=1), [a_m @ self._points for a_m in a]])
            if is_sparse(self._points):
                weights[:, 1:] -= weights[:, :1] * self._centre
        violation = 0.0 if f is None else max(self._violation(a, self._g), worst_rounding(rounding))
        return self._solutions(stop, a, f, weights, violation, tol + 16 * rounding)

    def _solutions(
        self,
        stop: Stop,
        a: Floats,
        f: Floats | None,
        weights: Floats | None,
        violation: float,
        allowed: float,
    ) -> list[Solution]:
        """`weights` is classes × (b, w) for the linear kernel; `allowed` is the slack that counts as none."""
        if f is not None:
            norm = float((a * f).sum() if weights is None else (weights * weights).sum())
            slack = (f + ~self._own).max(axis=0) - f[self._labels, np.arange(f.shape[1])]
            both = objectives(
                norm, self._dual.gain(a.max(axis=0)), self._dual.penalty(slack), float(slack.max()), allowed
            )
        solutions, steps = [], self._loop.steps
        for m, a_m in enumerate(a):
            support = np.flatnonzero(a_m)
            w = None if weights is None else weights[m, 1:]
            bias = float(a_m.sum() if weights is None else weights[m, 0] - weights[m, 1:] @ self._centre)
            known = () if f is None else (f[m], norm, *both, violation)
            solutions.append(Solution(stop, support, a_m[support], bias, steps, w, *known))
        return solutions
