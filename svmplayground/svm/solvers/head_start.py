"""A shortcut for a solve that is slow: guess the multipliers from a few explicit features.

With few columns, a few dozen features reproduce a smooth kernel closely, and Newton's method solves that linear
problem quickly. Where the features are exact, their sizes may differ wildly, which the interior-point method does
not mind. It is only a guess: SMO goes on from it with the true kernel.
"""

import math
from collections.abc import Callable

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import WORK_PER_PAUSE, Pause
from svmplayground.svm.compiled import interior, low_rank
from svmplayground.svm.compiled.certificate import steepest_diagonal
from svmplayground.svm.compiled.interior import whole_blocks
from svmplayground.svm.compiled.state import DIAGONAL, LINEAR_TERM, SIGN, A, State, aligned, row_cost
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.linear_methods import LinearMachine, NewtonSteps

_CLOSE_ENOUGH = 1e-2  # in f
_MOST_ITERATIONS = 150
_USUAL_ITERATIONS = 20
_MOST_CELLS = 20_000_000
_ROUGHNESS = 1.5  # SMO mends a rough guess faster than further features would
_BREAK_EVEN = 25_000  # points × digits², about where an approximate guess begins to beat SMO
_BEYOND_FLOAT64 = 1e15  # α·K


def _binary_cost(rows: int, width: int) -> int:
    return width * (200 + 12 * rows + rows * rows) // 60 + rows * rows * (3 + rows // 60)


class HeadStart:
    """`due` is the work that SMO should have done before a guess is worth its cost; it may be ∞."""

    def __init__(
        self, state: State, rows: KernelRows, dual: Dual, cost: Callable[[int, int], int] = _binary_cost
    ) -> None:
        """`cost` estimates the nanoseconds of one iteration, from the numbers of features and points."""
        kernel, columns, bound = rows.kernel, rows.all_points.shape[1], dual.bound
        self._state, self._bound, self._cost, self.due = state, bound, cost, math.inf
        self._dual, self._points_are_features = dual, kernel.has_weights
        self._complete = kernel.feature_count(columns)
        if not self.serves(kernel, dual):
            return
        # A direction that is left out moves f by about C times its eigenvalue, over √n.
        self._enough = _ROUGHNESS * math.sqrt(len(bound)) / float(bound.max())
        if self._enough:
            digits = min(max(math.log10(len(bound)) - math.log10(self._enough), 1.0), 14.0)
            self._boldness = min(max((len(bound) * digits**2 / _BREAK_EVEN) ** 2, 0.3), 2.0)
            self._expect(int(min(self._complete, 6 * columns * digits)))
        elif self._complete < math.inf:  # a hard margin forgives no error in the kernel
            self._expect(int(self._complete))

    @staticmethod
    def serves(kernel: Kernel, dual: Dual) -> bool:
        return kernel.is_mercer and not dual.ridge[0] and not dual.total

    def _expect(self, features: int) -> None:
        """The likelier the guess is to pay, the less of its cost SMO must have spent first."""
        self._features, width = features, self._state.X.shape[1]
        each = self._cost(features + 1, width)
        if features * width <= _MOST_CELLS and each <= 5 * WORK_PER_PAUSE:
            by_interior = 60_000 + _USUAL_ITERATIONS * each
            rough = 3_000_000 + 2 * each if self._cost is _binary_cost else by_interior
            self.due = by_interior / 3 if features == self._complete else rough / self._boldness

    def guess(self, pause: Pause) -> tuple[Floats, float] | None:
        """α and b of a two-class machine."""
        if (posed := self.pose(pause)) is None:
            return None
        rows, bound, gap = posed
        if gap == math.inf:
            features = np.multiply(rows[1:, : len(bound)].T, self._dual.sign[:, None], order="C")
            del posed, rows  # each copy can take over 100 MB
            machine = LinearMachine(features, self._dual._replace(bound=bound))
            del features
            NewtonSteps(machine).run(_CLOSE_ENOUGH, pause)
            return (np.abs(machine.rows[A]), machine.b) if np.isfinite(machine.rows[A]).all() else None
        problem, table = interior.new_interior(rows, bound), self._state.table[:, : len(bound)]
        problem.at[interior.MARGIN, : len(bound)] = table[SIGN] * table[LINEAR_TERM]
        batch = min(WORK_PER_PAUSE // self._cost(*rows.shape) + 1, _MOST_ITERATIONS)
        for _ in range(_MOST_ITERATIONS // batch):
            if interior.iterate(problem, batch, gap):
                break
            pause()
        alpha = np.empty(len(bound))
        if low_rank.round_to_bounds(rows, problem.at, bound, alpha, np.zeros(len(rows))):
            return alpha, float(problem.v[interior.V, 0])
        return None

    def pose(self, pause: Pause) -> tuple[Floats, Floats, float] | None:
        """Features, finite bounds and the duality gap to aim for. With None, `due` is when to ask again."""
        self.due = math.inf
        exact = self._features == self._complete
        if (rows := self._explicit_features(exact, pause)) is None:
            return None
        # Rounding to the bounds moves the multipliers by about the gap, and f by the gap times K.
        steepest = max(steepest_diagonal(self._state.table), 1e-100)
        bound = np.minimum(self._bound, _BEYOND_FLOAT64 / steepest)
        return rows, bound, 1 / steepest if exact else math.inf

    def _explicit_features(self, exact: bool, pause: Pause) -> Floats | None:
        state, table = self._state, self._state.table
        room = self._features + 1 if exact else 3 * self._features // 2
        rows = aligned(whole_blocks(room), table.shape[1])
        rows[0] = table[SIGN]
        if self._points_are_features:
            np.multiply(state.X, table[SIGN], out=rows[1:room])
            rows[room:] = 0.0
            return rows
        unexplained = table[DIAGONAL : DIAGONAL + 1] * table[SIGN] ** 2
        whole = float(unexplained.sum())
        enough = 1e-15 * whole if exact else min(max(self._enough, 1e-14 * whole), whole / 10)
        batch = WORK_PER_PAUSE // (row_cost(state) + rows.size // 8) + 1
        filled, left = 1, whole
        while left > enough and filled < room:
            last = min(filled + batch, room)
            filled, left = low_rank.add_features(state, rows, unexplained, filled, last, enough)
            pause()
        if left > enough and not exact:
            # At best what is unexplained goes on falling by the same factor with each feature.
            needed = filled * math.log(whole / enough) / math.log(whole / left + 1e-9)
            self._expect(int(min(max(needed, filled), self._complete)))
            return None
        rows[filled : whole_blocks(filled)] = 0.0
        return rows[: whole_blocks(filled)]
