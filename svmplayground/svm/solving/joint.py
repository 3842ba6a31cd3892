"""All classes in one objective: runs the compiled joint loop in short stretches and certifies the result."""

import math
from functools import partial

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled import joint
from svmplayground.svm.compiled.gradient import EPSILON
from svmplayground.svm.compiled.state import DIAGONAL, STEPS, WORK, new_state, row_cost
from svmplayground.svm.evaluate import kernel_sum
from svmplayground.svm.kernels import LINEAR, Kernel
from svmplayground.svm.outcome import WORK_PER_PAUSE, Pause, Solution, Stop, no_solution
from svmplayground.svm.solving.descent import cache_bytes
from svmplayground.svm.solving.head_start import HeadStart
from svmplayground.svm.solving.joint_interior import iteration_cost, solve_joint
from svmplayground.svm.solving.precision import (
    ATTEMPTS,
    LARGEST_ROUNDING,
    LEAST_ROUNDING,
    Verdict,
    failure,
    objectives,
    overflows,
    runaway_rounding,
    verdict_on,
    worst_rounding,
)
from svmplayground.svm.solving.separability import obstacles


class JointSolver:
    def __init__(
        self, kernel: Kernel, points: Floats, labels: Ints, bound: Floats, start: Floats | None = None
    ) -> None:
        """`start` is points × classes, the `coef` of a solver of a similar problem."""
        self.kernel, self._labels, self._bound = kernel, labels, bound
        # The bias is regularised here, so the linear answer would otherwise depend on the origin.
        self._centre = points.mean(axis=0) if kernel.kind == LINEAR else np.zeros(points.shape[1])
        self._points = points - self._centre
        count, classes = len(labels), int(labels.max()) + 1
        room = cache_bytes(4 * points.shape[1], 0.5)
        self._state = new_state(kernel, self._points, np.ones(count), bound, room)
        self._joint = joint.Joint(*np.zeros((3, classes, self._state.X.shape[1])))
        self._a, self._g = self._joint.a[:, :count], self._joint.g[:, :count]
        self._own = labels == np.arange(classes)[:, None]
        self._joint.high[labels, np.arange(count)] = bound
        self._g[:] = self._own
        self._stale, self._failed = start is not None, False
        self._head_start = HeadStart(self._state, bound, partial(iteration_cost, classes))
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
        if overflows(self._state):
            self._failed = True
            return [no_solution(Stop.OVERFLOW)] * len(self._a)
        if math.isinf(self._bound[0]):
            offenders = obstacles(self.kernel, self._points, self._labels, pause)
            if len(offenders):
                return [no_solution(Stop.NOT_SEPARABLE, offenders=offenders)] * len(self._a)
        if self._stale:
            self._refresh(pause)
        goal, fallback = tol, None
        for attempt in range(ATTEMPTS):
            if not self._descend(goal, pause):
                break
            joint.newton_on_free(self._state, self._joint, WORK_PER_PAUSE // 10)
            self._refresh(pause)
            solutions = self.snapshot(Stop.CONVERGED, tol)
            # Only multipliers too small to move f make a narrow f worth resolving; else w is 0.
            span = max(float(np.ptp(self._own - self._g, axis=1).max()), min(self._a.max(), 1.0))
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
        aim, tally = goal, self._state.tally
        while True:
            done = joint.advance(self._state, self._joint, aim, WORK_PER_PAUSE // 8)
            rounding = self._rounding_error()
            if done or not rounding < runaway_rounding(self._bound):
                return done and rounding < LARGEST_ROUNDING
            aim = max(goal, 2 * rounding)
            pause()
            if tally[WORK] >= self._head_start.due and (posed := self._head_start.pose(pause)):
                features, bound, gap = posed
                if found := solve_joint(features[:, : len(bound)], self._own, bound, gap * goal, pause):
                    self._a[:], self._stale = found[1], True
                    self._refresh(pause)

    def _by_primal(self, tol: float, pause: Pause) -> list[Solution] | None:
        """As in `primal.py`: the linear kernel's weights, where float64 cannot form them from multipliers."""
        count, columns = self._points.shape
        if self.kernel.kind != LINEAR or iteration_cost(len(self._a), columns, count) > 20 * WORK_PER_PAUSE:
            return None
        features = np.vstack([np.ones(count), self._points.T])
        found = solve_joint(features, self._own, np.minimum(self._bound, 1e20), 0.0, pause)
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
        hard, steps = math.isinf(self._bound[0]), int(self._state.tally[STEPS])
        a = np.nan_to_num(self._a)
        if hard and len(offenders := obstacles(self.kernel, self._points, self._labels, pause, np.abs(a.T))):
            return no_solution(Stop.NOT_SEPARABLE, steps, offenders)
        with np.errstate(over="ignore", invalid="ignore"):
            norm = float((a * (self._own - self._g)).sum())
        return failure(self.kernel, hard, a.max(axis=0), norm, steps)

    def _rounding_error(self) -> float:
        alpha = self._a.max(axis=0)
        K = np.where(alpha > 0, np.abs(self._state.table[DIAGONAL, : len(alpha)]) + 1, 0.0)
        with np.errstate(over="ignore", invalid="ignore"):
            return LEAST_ROUNDING + 4 * EPSILON * math.sqrt(alpha**2 @ K) * math.sqrt(K.max())

    def _violation(self, a: Floats, g: Floats) -> float:
        may_rise = a < self._joint.high[:, : a.shape[1]]
        return float((np.where(may_rise, g, -np.inf).max(axis=0) - g.min(axis=0)).max())

    def _refresh(self, pause: Pause) -> None:
        points, batch = self._points, WORK_PER_PAUSE // row_cost(self._state) + 1
        f = self._a.sum(axis=1, keepdims=True) + np.zeros(len(points))
        for f_m, a in zip(f, self._a, strict=True):
            if self.kernel.kind == LINEAR:
                f_m += points @ (a @ points)
                continue
            support = np.flatnonzero(a)
            for first in range(0, len(support), batch):
                pause()
                chosen = support[first : first + batch]
                f_m += kernel_sum(self.kernel, points, points[chosen], a[chosen])
        self._g[:], self._stale = self._own - f, False

    def snapshot(self, stop: Stop = Stop.UNFINISHED, tol: float = 1e-3) -> list[Solution]:
        """The machines as they stand. Multipliers that rounding has swamped are shown as none."""
        rounding, a, f = self._rounding_error(), self._a, None if self._stale else self._own - self._g
        if not rounding < 1:
            a, f = np.zeros(a.shape), None
        weights = None
        if self.kernel.kind == LINEAR:
            weights = np.column_stack([a.sum(axis=1), [a_m @ self._points for a_m in a]])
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
            penalty = float(self._bound[slack > 0] @ slack[slack > 0])
            both = objectives(norm, float(a[self._own].sum()), penalty, float(slack.max()), allowed)
        solutions, steps = [], int(self._state.tally[STEPS])
        for m, a_m in enumerate(a):
            support = np.flatnonzero(a_m)
            w = None if weights is None else weights[m, 1:]
            bias = float(a_m.sum() if weights is None else weights[m, 0] - weights[m, 1:] @ self._centre)
            known = () if f is None else (f[m], norm, *both, violation)
            solutions.append(Solution(stop, support, a_m[support], bias, steps, w, *known))
        return solutions
