"""One two-class machine: runs the compiled loops in short stretches and certifies the result."""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled import certificate, smo, warm
from svmplayground.svm.compiled.jit import with_fixed_types
from svmplayground.svm.compiled.state import STEPS, A, centre, new_state
from svmplayground.svm.kernels import LINEAR, Kernel
from svmplayground.svm.outcome import NO_ROWS, Pause, Solution, Stop, no_solution
from svmplayground.svm.solving.descent import Descent, cache_bytes
from svmplayground.svm.solving.precision import (
    ATTEMPTS,
    LEAST_ROUNDING,
    Verdict,
    failure,
    is_flat,
    objectives,
    overflows,
    verdict_on,
    worst_rounding,
)
from svmplayground.svm.solving.primal import solve_primal
from svmplayground.svm.solving.separability import obstacles

_read_out, _follow = with_fixed_types(certificate.read_out), with_fixed_types(warm.follow)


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
        cache_share: float = 1.0,
    ) -> None:
        """`cache_share` is this machine's part of the memory for kernel rows."""
        self.kernel, self._points, self._sign, self._bound = kernel, points, sign, bound
        self.state = new_state(kernel, points, sign, bound, cache_bytes(points.shape[1], cache_share))
        self._origin = np.zeros(points.shape[1])
        if kernel.kind == LINEAR:
            # It loses digits far from the origin, and its answer does not depend on the origin.
            centre(self.state, len(sign), self._origin)
        self._descent = Descent(self.state)
        self._failed = self._overflows = overflows(self.state)
        self._primal_tried = False
        self._offenders: Ints | None = None
        if alpha is not None:
            self._descent.start_from(alpha, 0.0)

    @property
    def alpha(self) -> Floats | None:
        """The multipliers, where they are a good start for a similar problem."""
        return None if self._failed else np.abs(self.state.table[A, : len(self._sign)])

    def follow(self, points: Floats, sign: Floats, bound: Floats) -> bool:
        """Take on an edited problem in place. False where it differs too much: build a new solver then."""
        if self._failed or not len(self._sign) <= len(sign) <= self.state.X.shape[1]:
            return False
        found = _follow(self.state, _plain(points), self._origin, _plain(sign), _plain(bound))
        if found == warm.TOO_DIFFERENT:
            return False
        self._points, self._sign, self._bound, self._offenders = points, sign, bound, None
        self._descent.fresh &= found == warm.ONLY_BYSTANDERS
        return True

    def advance(self, steps: int, tol: float) -> bool:
        """Take up to so many plain SMO steps. True once no violation is over `tol`."""
        if self._descent.stale:
            self._descent.refresh(tol, lambda: None)
        self._descent.fresh = False
        return smo.advance(self.state, tol, steps, 2**62, False)

    def solve(self, tol: float, pause: Pause) -> Solution:
        """Run to the end. `pause` may interrupt; calling again then resumes."""
        if self._overflows:
            return no_solution(Stop.OVERFLOW)
        descent, goal, attempt = self._descent, tol, 0
        descent.begin()
        self._primal_tried = False
        while attempt < ATTEMPTS:
            certified = descent.fresh and not attempt and not descent.shrunk
            if not (certified or descent.run(goal, self._bound, pause, lambda: self._hopeless(pause))):
                break
            solution, rounding, span = self._read(Stop.CONVERGED, tol)
            verdict = verdict_on(solution, rounding, span, tol, attempt)
            if verdict is Verdict.ACCEPT:
                return solution
            if verdict is Verdict.HOPELESS:
                break
            if rounding > max(tol / 16, 1e-7) and (exact := self._by_primal(tol, pause)):
                return exact
            if verdict is Verdict.ROUNDED:
                return solution
            if verdict is Verdict.TIGHTEN:
                goal = max(min(goal, solution.violation or goal) / 30, LEAST_ROUNDING)
            # Points that were wrongly left out say nothing about float64, and fewer are left out each time.
            attempt += not (descent.shrunk and verdict is Verdict.CONTINUE)
        return self._give_up(tol, pause)

    def _hopeless(self, pause: Pause) -> bool:
        """Whether the hulls meet under a hard margin. Asked only of a solve that is not over at once."""
        if self._offenders is None:
            self._offenders = self._obstacles(pause) if math.isinf(self._bound[0]) else NO_ROWS
        return len(self._offenders) > 0

    def _give_up(self, tol: float, pause: Pause) -> Solution:
        """float64 cannot resolve the dual. The linear kernel still has its primal."""
        table, steps = self.state.table, int(self.state.tally[STEPS])
        alpha = np.nan_to_num(np.abs(table[A, : len(self._sign)]))
        hard, norm = math.isinf(self._bound[0]), certificate.assess(table, False)[3]
        self._failed = True  # these multipliers are no start for anything, even if a pause interrupts
        if self._hopeless(pause):
            assert self._offenders is not None
            return no_solution(Stop.NOT_SEPARABLE, steps, self._offenders)
        if hard and len(offenders := self._obstacles(pause, np.column_stack([alpha, alpha]))):
            return no_solution(Stop.NOT_SEPARABLE, steps, offenders)
        return self._by_primal(tol, pause) or failure(self.kernel, hard, alpha, norm, steps)

    def _by_primal(self, tol: float, pause: Pause) -> Solution | None:
        if self.kernel.kind != LINEAR or self._primal_tried:
            return None
        self._primal_tried = True
        found = solve_primal(self._points - self._origin, self._sign, self._bound, tol, pause)
        if found is None or found.w is None:
            return None
        self._failed, steps = True, int(self.state.tally[STEPS])
        return found._replace(bias=found.bias - float(found.w @ self._origin), iterations=steps)

    def _obstacles(self, pause: Pause, runaway: Floats | None = None) -> Ints:
        return obstacles(self.kernel, self._points, (self._sign > 0).astype(np.int64), pause, runaway)

    def snapshot(self, stop: Stop = Stop.UNFINISHED, tol: float = 1e-3) -> Solution:
        """The machine as it stands. Multipliers that rounding has swamped are shown as none."""
        solution, rounding, _ = self._read(stop, tol)
        if rounding < 1 and not self._overflows:
            return solution
        return no_solution(stop, solution.iterations)._replace(
            w=None if solution.w is None else 0 * self._origin
        )

    def _read(self, stop: Stop, tol: float) -> tuple[Solution, float, float]:
        """The solution, its rounding noise and the range of f."""
        descent, linear = self._descent, self.kernel.kind == LINEAR
        support, coef, f, w, shift, measures = _read_out(
            self.state, len(self._sign), self._origin, descent.fresh
        )
        violation, rounding, bias, norm, alpha_sum, penalty, worst_slack, span = measures
        steps = int(self.state.tally[STEPS])
        if descent.stale:
            return (
                Solution(stop, support, coef, descent.bias - shift, steps, w if linear else None),
                rounding,
                span,
            )
        descent.bias = bias
        if is_flat(span, rounding, tol):
            bias = float(f[0]) if linear else bias
            norm, shift, w, f = 0.0, 0.0, np.zeros(len(w)), np.full(len(f), f[0])
        primal, dual = objectives(norm, alpha_sum, penalty, worst_slack, tol + 16 * rounding)
        solution = Solution(
            stop,
            support,
            coef,
            bias - shift,
            steps,
            w if linear else None,
            f,
            norm,
            primal,
            dual,
            max(violation, worst_rounding(rounding)),
        )
        return solution, rounding, span


def _plain(values: Floats) -> Floats:
    return np.ascontiguousarray(values, np.float64)
