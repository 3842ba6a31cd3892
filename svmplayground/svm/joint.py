"""All classes in one objective: runs the compiled joint loop in short stretches and certifies the result."""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled import joint
from svmplayground.svm.compiled.certificate import EPSILON
from svmplayground.svm.compiled.state import DIAGONAL, STEPS, new_state
from svmplayground.svm.descent import STRETCH, cache_bytes, kernel_sum_with_pauses
from svmplayground.svm.kernels import LINEAR, Kernel
from svmplayground.svm.outcome import Pause, Solution, Stop, no_solution
from svmplayground.svm.precision import ATTEMPTS, BLUR_LIMIT, failure, overflows
from svmplayground.svm.separability import obstacles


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
        self._state = new_state(
            kernel, self._points, np.ones(count), bound, cache_bytes(points.shape[1], 0.5)
        )
        self._joint = joint.Joint(*np.zeros((3, classes, self._state.X.shape[1])))
        self._a, self._g = self._joint.a[:, :count], self._joint.g[:, :count]
        self._own = labels == np.arange(classes)[:, None]
        self._joint.high[labels, np.arange(count)] = bound
        self._g[:] = self._own
        self._stale, self._failed = start is not None, False
        if start is not None:
            rivals = np.where(self._own, 0.0, np.minimum(start.T, 0.0))
            alpha = -rivals.sum(axis=0)
            allowed = np.where(alpha > bound * (1 - 1e-12), bound, alpha)
            self._a[:] = np.where(self._own, allowed, rivals * allowed / np.maximum(alpha, 1e-300))

    @property
    def coef(self) -> Floats | None:
        return None if self._failed else self._a.T

    def solve(self, tol: float, pause: Pause) -> list[Solution]:
        """One solution a class. `pause` may interrupt."""
        state, hard = self._state, math.isinf(self._bound[0])
        if overflows(state):
            return self._fail(no_solution(Stop.OVERFLOW))
        if hard and len(offenders := obstacles(self.kernel, self._points, self._labels, pause)):
            return self._fail(no_solution(Stop.NOT_SEPARABLE, offenders=offenders))
        if self._stale:
            self._refresh(pause)
        goal = tol
        for attempt in range(ATTEMPTS):
            if not self._descend(goal, BLUR_LIMIT if hard else 100 * BLUR_LIMIT, pause):
                break
            joint.newton_on_free(state, self._joint, STRETCH // 10)
            self._refresh(pause)
            solutions = self.snapshot(Stop.CONVERGED)
            first, lenient = solutions[0], attempt >= ATTEMPTS // 2
            assert first.violation is not None and first.primal is not None and first.dual is not None
            if first.violation <= tol:
                if lenient or first.primal - first.dual <= tol * abs(first.primal):
                    return solutions
                goal /= 30
            elif lenient and first.violation <= min(BLUR_LIMIT, 16 * self._blur()):
                return solutions
        alpha, steps = np.nan_to_num(self._a.max(axis=0)), int(state.tally[STEPS])
        suspects = np.flatnonzero(alpha)
        if hard and len(offenders := obstacles(self.kernel, self._points, self._labels, pause, suspects)):
            return self._fail(no_solution(Stop.NOT_SEPARABLE, steps, offenders))
        return self._fail(failure(self.kernel, hard, alpha, steps))

    def _fail(self, verdict: Solution) -> list[Solution]:
        self._failed = True
        return [verdict] * len(self._a)

    def _descend(self, goal: float, blur_limit: float, pause: Pause) -> bool:
        aim = goal
        while True:
            done = joint.advance(self._state, self._joint, aim, STRETCH // 4)
            blur = self._blur()
            if done or not blur < blur_limit:
                return blur < blur_limit
            aim = max(goal, 4 * blur)
            pause()

    def _blur(self) -> float:
        alpha = self._a.max(axis=0)
        K = np.where(alpha > 0, np.abs(self._state.table[DIAGONAL, : len(alpha)]) + 1, 0.0)
        with np.errstate(over="ignore", invalid="ignore"):
            return EPSILON * (4 + math.sqrt(alpha**2 @ K) * math.sqrt(K.max()))

    def _refresh(self, pause: Pause) -> None:
        self._stale = True
        for m, a in enumerate(self._a):
            self._g[m] = self._own[m] - kernel_sum_with_pauses(
                self._state, self._points, self._points, a, pause
            )
            self._g[m] -= a.sum()
        self._stale = False

    def snapshot(self, stop: Stop = Stop.UNFINISHED) -> list[Solution]:
        f = self._own - self._g
        norm = float((self._a * f).sum())
        slack = (f + ~self._own).max(axis=0) - f[self._labels, np.arange(f.shape[1])]
        primal: float | None = None
        if not math.isinf(self._bound[0]):
            primal = norm / 2 + float(self._bound @ slack)
        elif stop is Stop.CONVERGED:
            primal = norm / 2
        dual = float(self._a[self._own].sum()) - norm / 2
        violation = max(joint.most_promising(self._state, self._joint)[1], self._blur())
        solutions = []
        for a, f_m in zip(self._a, f, strict=True):
            support = np.flatnonzero(a)
            w = a @ self._points if self.kernel.kind == LINEAR else None
            bias = float(a.sum() - (0.0 if w is None else w @ self._centre))
            known = () if self._stale else (f_m, norm, primal, dual, violation)
            solutions.append(
                Solution(stop, support, a[support], bias, int(self._state.tally[STEPS]), w, *known)
            )
        return solutions
