"""One two-class machine: runs the compiled loops in short stretches and certifies the result."""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled import certificate, smo, warm
from svmplayground.svm.compiled.state import STEPS, WORK, A, new_state
from svmplayground.svm.descent import STRETCH, Descent, cache_bytes, refresh
from svmplayground.svm.kernels import LINEAR, Kernel
from svmplayground.svm.outcome import Pause, Solution, Stop, no_solution
from svmplayground.svm.precision import ATTEMPTS, BLUR_LIMIT, failure, overflows
from svmplayground.svm.primal import solve_primal
from svmplayground.svm.separability import obstacles


class BinarySolver:
    """Resumable, and warm: `follow` carries the multipliers over to an edited problem.

    Points are C-contiguous rows × features, `sign` is ±1 and `bound` is each point's C.
    """

    def __init__(
        self,
        kernel: Kernel,
        points: Floats,
        sign: Floats,
        bound: Floats,
        alpha: Floats | None = None,
        cache_share: float = 0.0,
    ) -> None:
        """`cache_share` is this machine's part of the memory kept for refits; 0 for a single fit."""
        self.kernel = kernel
        # The linear kernel loses digits far from the origin, and its answer does not depend on the origin.
        self._centre = np.ones(len(sign)) @ points / len(sign) if kernel.kind == LINEAR else None
        self._take(points, sign, bound)
        room = cache_bytes(points.shape[1], cache_share)
        self.state = new_state(kernel, self._points, sign, bound, room)
        self._descent = Descent(self.state, len(sign), keep_rows=cache_share > 0)
        self._cold = alpha is None
        self._certified = False  # the gradient is fresh, and no multiplier has moved since
        self._failed = False
        if alpha is not None:
            warm.start_from(self.state, alpha)
            self._descent.stale = True

    def _take(self, points: Floats, sign: Floats, bound: Floats) -> None:
        self._points = points if self._centre is None else points - self._centre
        self._sign, self._bound = sign, bound

    @property
    def alpha(self) -> Floats | None:
        """The multipliers, where they are a good start for a similar problem."""
        return None if self._failed or self._cold else np.abs(self.state.table[A, : len(self._sign)])

    def follow(self, points: Floats, sign: Floats, bound: Floats) -> bool:
        """Take on an edited problem in place. False where it differs too much: build a new solver then."""
        if self._failed or not len(self._sign) <= len(sign) <= self.state.X.shape[1]:
            return False
        before = self._points, self._sign, self._bound
        self._take(points, sign, bound)
        found = warm.follow(self.state, self._points, sign, bound)
        if found == warm.TOO_DIFFERENT:
            self._points, self._sign, self._bound = before
            return False
        self._descent.count = len(sign)
        self._certified &= found == warm.ONLY_BYSTANDERS
        return True

    def advance(self, steps: int, tol: float) -> bool:
        """Take up to so many plain SMO steps. True once no violation is over `tol`."""
        self._cold = self._certified = False
        return smo.advance(self.state, tol, steps, 2**62, False)

    def solve(self, tol: float, pause: Pause) -> Solution:
        """Run to the end. `pause` may interrupt; calling again then resumes."""
        self._failed = False
        solution = self._solve(tol, pause)
        self._failed = solution.stop is not Stop.CONVERGED or self._descent.stale
        return solution

    def _solve(self, tol: float, pause: Pause) -> Solution:
        state, descent = self.state, self._descent
        hard = math.isinf(self._bound[0])
        if overflows(state):
            return no_solution(Stop.OVERFLOW)
        if hard and len(offenders := self._obstacles(pause)):
            return no_solution(Stop.NOT_SEPARABLE, offenders=offenders)
        if self._certified and (solution := self._certify(tol, tol)):
            return solution
        if self._cold:
            self._cold = False
            descent.head_start(self._points, self._sign, self._bound, pause)
        goal = tol
        for attempt in range(ATTEMPTS):
            self._certified = False
            work_before = state.tally[WORK]
            if not descent.run(goal, pause):
                break
            certificate.polish(state, work_before)
            descent.stale = True
            refresh(state, STRETCH, descent.keep_rows, pause)
            descent.stale, self._certified = False, True
            if solution := self._certify(tol, goal, lenient=attempt >= ATTEMPTS // 2):
                return solution
            if certificate.assess(state.table)[0] <= tol:
                goal /= 30  # every condition holds, but a large C magnifies what is left into a duality gap
        return self._give_up(tol, pause)

    def _certify(self, tol: float, goal: float, lenient: bool = False) -> Solution | None:
        solution = self.snapshot(Stop.CONVERGED, tol)
        assert solution.violation is not None
        if solution.violation > tol:
            blur = certificate.rounding_noise(self.state.table)
            limited = solution.violation <= min(BLUR_LIMIT, 16 * blur) and self.kernel.kind != LINEAR
            return solution if lenient and limited else None
        if solution.primal is None or solution.dual is None or lenient or goal < 1e-6 * tol:
            return solution
        return solution if solution.primal - solution.dual <= tol * solution.primal else None

    def _give_up(self, tol: float, pause: Pause) -> Solution:
        """float64 cannot resolve the dual. The linear kernel still has its primal."""
        table, steps = self.state.table, int(self.state.tally[STEPS])
        alpha = np.nan_to_num(np.abs(table[A, : len(self._sign)]))
        hard = math.isinf(self._bound[0])
        if hard and len(offenders := self._obstacles(pause, np.flatnonzero(alpha))):
            return no_solution(Stop.NOT_SEPARABLE, steps, offenders)
        if self._centre is not None and (
            found := solve_primal(self._points, self._sign, self._bound, tol, pause)
        ):
            self._descent.stale = True
            return found._replace(bias=found.bias - float(found.w @ self._centre), iterations=steps)
        return failure(self.kernel, hard, alpha, steps)

    def _obstacles(self, pause: Pause, suspects: Ints | None = None) -> Ints:
        return obstacles(self.kernel, self._points, (self._sign > 0).astype(np.int64), pause, suspects)

    def snapshot(self, stop: Stop = Stop.UNFINISHED, tol: float = 1e-3) -> Solution:
        """The machine as it stands."""
        state, descent = self.state, self._descent
        violation, bias, norm, alpha_sum, penalty = certificate.assess(state.table)
        if descent.stale:
            bias = descent.bias
        support, coef, f = certificate.read_out(state.table, len(self._sign), bias)
        descent.bias, w = bias, None
        if self._centre is not None:
            w = certificate.weights(state)
            bias -= float(w @ self._centre)
            norm = float(w @ w)
        steps = int(state.tally[STEPS])
        if descent.stale:
            return Solution(stop, support, coef, bias, steps, w)
        violation = max(violation, certificate.rounding_noise(state.table))
        feasible = (
            not math.isinf(self._bound[0]) or stop is Stop.CONVERGED or (self._sign * f).min() >= 1 - tol
        )
        primal = norm / 2 + penalty if feasible else None
        return Solution(stop, support, coef, bias, steps, w, f, norm, primal, alpha_sum - norm / 2, violation)
