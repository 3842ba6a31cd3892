"""One two-class machine: runs the compiled loops in short stretches and certifies the result."""

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import NO_ROWS, WORK_PER_PAUSE, Pause, Solution, Stop, no_solution
from svmplayground.svm.base.precision import (
    ATTEMPTS,
    LARGEST_KERNEL_VALUE,
    LARGEST_ROUNDING,
    LEAST_ROUNDING,
    SINGLE_GOAL,
    Measures,
    Verdict,
    failure,
    solution_from,
    verdict_in_singles,
    verdict_on,
    with_error,
)
from svmplayground.svm.compiled import certificate, smo, warm
from svmplayground.svm.compiled.certificate import NO_LIMIT
from svmplayground.svm.compiled.gradient import single_error
from svmplayground.svm.compiled.jit import with_fixed_types
from svmplayground.svm.compiled.state import STEPS, A, centre, new_state
from svmplayground.svm.solvers import primal
from svmplayground.svm.solvers.descent import Descent, cache_bytes, loop_code, loop_points
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.separability import obstacles

_ATTEMPTS_IN_SINGLES = 6

_centre = with_fixed_types(centre)
_read_out, _follow = with_fixed_types(certificate.read_out), with_fixed_types(warm.follow)


class CompiledSolver:
    """Resumable, and warm: `follow` carries the multipliers over to an edited problem."""

    most_steps = NO_LIMIT

    def __init__(
        self, rows: KernelRows, dual: Dual, alpha: Floats | None = None, cache_share: float = 1.0
    ) -> None:
        """`cache_share` is this machine's part of the memory for kernel rows."""
        self._dual, self._cache_share = dual, cache_share
        self._take(rows, alpha)

    def _take(self, rows: KernelRows, alpha: Floats | None) -> None:
        self._rows, dual = rows, self._dual
        code, points = loop_code(rows), loop_points(rows)
        room = cache_bytes(points.shape[1], self._cache_share)
        self.state = new_state(code, points, dual, room, rows.in_singles and rows.gram is None)
        self._origin = np.zeros(points.shape[1])
        if rows.kernel.has_weights and not dual.total:
            # It loses digits far from the origin, and its answer does not depend on the origin.
            _centre(self.state, len(points), self._origin)
        self._descent = Descent(self.state)
        self._failed = self._overflows = (
            not certificate.steepest_diagonal(self.state.table) < LARGEST_KERNEL_VALUE
        )
        self._primal_tried = False
        self._offenders: Ints | None = None
        if alpha is not None:
            self._descent.start_from(alpha, 0.0, dual.total)

    @property
    def coef(self) -> Floats:
        return self.state.table[A, : len(self._dual.sign)]

    @property
    def alpha(self) -> Floats | None:
        """The multipliers, where they are a good start for a similar problem."""
        return None if self._failed else np.abs(self.coef)

    @property
    def steps_per_pause(self) -> int:
        return 1 + 2 * WORK_PER_PAUSE // self.state.X.size

    def follow(self, rows: KernelRows, dual: Dual) -> bool:
        """Take on an edited problem in place. False where it differs too much: build a new solver then."""
        old = self._rows
        same_values = (rows.kernel is old.kernel or rows.kernel == old.kernel) and rows.gram is old.gram
        if (
            self._failed
            or not same_values
            or old.in_singles > rows.in_singles
            or not len(self._dual.sign) <= len(dual.sign) <= self.state.X.shape[1]
        ):
            return False
        found = _follow(self.state, loop_points(rows), self._origin, *dual)
        if found == warm.TOO_DIFFERENT:
            return False
        self._rows, self._dual, self._offenders = rows._replace(in_singles=old.in_singles), dual, None
        self._descent.fresh &= found == warm.ONLY_BYSTANDERS
        return True

    def choose_pair(self) -> tuple[int, int, float]:
        """The two points of the next plain step, and the largest KKT violation."""
        if self._descent.stale:
            self._descent.refresh(0.0, lambda: None)
        i = smo.steepest_riser(self.state)
        return i, *smo.best_partner(self.state, i)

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
        if self._rows.in_singles:
            if solution := self._solve_in_singles(tol, pause):
                return solution
            self._change_to_doubles()
        descent, goal, attempt = self._descent, tol, 0
        descent.begin()
        descent.most_steps = self.most_steps
        self._primal_tried = False
        while attempt < ATTEMPTS:
            certified = descent.fresh and not attempt and not descent.shrunk
            if not (
                certified or descent.run(goal, self._rows, self._dual, pause, lambda: self._hopeless(pause))
            ):
                break
            solution, measures = self._read(Stop.CONVERGED, tol)
            verdict = verdict_on(solution, measures.rounding, measures.span, tol, attempt)
            if verdict is Verdict.ACCEPT:
                return solution
            if verdict is Verdict.HOPELESS:
                break
            if not descent.steps_left:
                return solution._replace(stop=Stop.OUT_OF_STEPS)
            if measures.rounding > max(tol / 16, 1e-7) and (exact := self._by_primal(tol, pause)):
                return exact
            if verdict is Verdict.ROUNDED:
                return solution
            if verdict is Verdict.TIGHTEN:
                goal = max(min(goal, solution.violation or goal) / 30, LEAST_ROUNDING)
            # Points that were wrongly left out say nothing about float64, and fewer are left out each time.
            attempt += not (descent.shrunk and verdict is Verdict.CONTINUE)
        return self._give_up(tol, pause)

    def _solve_in_singles(self, tol: float, pause: Pause) -> Solution | None:
        """The solution, if float32 kernel values can certify one."""
        descent, goal = self._descent, tol * SINGLE_GOAL
        descent.begin()
        descent.most_steps = self.most_steps
        for _ in range(_ATTEMPTS_IN_SINGLES):
            if not descent.run(goal, self._rows, self._dual, pause, lambda: self._hopeless(pause)):
                break
            (solution, measures), error = self._read(Stop.CONVERGED, tol), single_error(self.state.table)
            verdict = verdict_in_singles(solution, error, measures.span, tol)
            if verdict is Verdict.ACCEPT:
                return with_error(solution, error)
            if verdict is Verdict.HOPELESS or not descent.steps_left:
                break
            if verdict is Verdict.TIGHTEN:
                goal = min(goal, solution.violation or goal) / 10
        return None

    def _change_to_doubles(self) -> None:
        steps, is_a_start = self.state.tally[STEPS], single_error(self.state.table) < LARGEST_ROUNDING
        alpha = np.abs(self.coef) if is_a_start else np.zeros(len(self.coef))
        del self.state, self._descent  # their cache, before the next is made
        self._take(self._rows.in_doubles(), alpha)
        self.state.tally[STEPS] = steps

    def _hopeless(self, pause: Pause) -> bool:
        """Whether the hulls meet under a hard margin. Asked only of a solve that is not over at once."""
        if self._offenders is None:
            self._offenders = self._obstacles(pause) if self._dual.is_hard else NO_ROWS
        return len(self._offenders) > 0

    def _give_up(self, tol: float, pause: Pause) -> Solution:
        """float64 cannot resolve the dual. The linear kernel still has its primal."""
        table, steps = self.state.table, int(self.state.tally[STEPS])
        alpha = np.nan_to_num(np.abs(self.coef))
        hard, norm = self._dual.is_hard, certificate.assess(table, False)[3]
        self._failed = True  # these multipliers are no start for anything, even if a pause interrupts
        if self._hopeless(pause):
            assert self._offenders is not None
            return no_solution(Stop.NOT_SEPARABLE, steps, self._offenders)
        if hard and len(offenders := self._obstacles(pause, np.column_stack([alpha, alpha]))):
            return no_solution(Stop.NOT_SEPARABLE, steps, offenders)
        return self._by_primal(tol, pause) or failure(
            self._rows.kernel.keeps_dual_convex, self._dual, alpha, norm, steps
        )

    def _by_primal(self, tol: float, pause: Pause) -> Solution | None:
        if self._primal_tried or not primal.serves(self._rows.kernel, self._dual):
            return None
        self._primal_tried = True
        found = primal.solve_primal(
            self._rows.points - self._origin, self._dual.sign, self._dual.bound, tol, pause
        )
        if found is None or found.w is None:
            return None
        self._failed, steps = True, int(self.state.tally[STEPS])
        return found._replace(bias=found.bias - float(found.w @ self._origin), iterations=steps)

    def _obstacles(self, pause: Pause, runaway: Floats | None = None) -> Ints:
        sides = (self._dual.sign > 0).astype(np.int64)
        return obstacles(self._rows.kernel, self._rows.points, sides, pause, runaway)

    def snapshot(self, stop: Stop = Stop.UNFINISHED, tol: float = 1e-3) -> Solution:
        """The machine as it stands. Multipliers that rounding has swamped are shown as none."""
        solution, measures = self._read(stop, tol)
        if measures.rounding < 1 and not self._overflows:
            return solution
        return no_solution(stop, solution.iterations)._replace(
            w=None if solution.w is None else 0 * self._origin
        )

    def _read(self, stop: Stop, tol: float) -> tuple[Solution, Measures]:
        descent, steps = self._descent, int(self.state.tally[STEPS])
        count = len(self._dual.sign)
        support, coef, f, w = (
            np.empty(count, np.int64),
            np.empty(count),
            np.empty(count),
            np.empty(len(self._origin)),
        )
        found, shift, values = _read_out(self.state, self._origin, descent.fresh, support, coef, f, w)
        support, coef, measures = support[:found], coef[:found], Measures(*values).under(self._dual)
        weights = w if self._rows.kernel.has_weights else None
        if descent.stale:
            return Solution(stop, support, coef, descent.bias - shift, steps, weights), measures
        descent.bias = measures.bias
        return solution_from(stop, support, coef, f, weights, shift, measures, steps, tol), measures
