"""Two ways to bring a linear machine near its optimum. Each keeps w, and works out no kernel value."""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.compiled import linear
from svmplayground.svm.compiled.certificate import NO_LIMIT, assess
from svmplayground.svm.compiled.cholesky import square_for
from svmplayground.svm.compiled.lanes import LANES
from svmplayground.svm.compiled.linear import BLOCK_ROWS, RISE_IN_F, STEP, SUM, W
from svmplayground.svm.compiled.points import Points, add_each, copy_shifted, fill_products, fill_squares
from svmplayground.svm.compiled.singles import mean_of
from svmplayground.svm.compiled.state import (
    DIAGONAL,
    HIGH,
    KERNEL_SUM,
    LINEAR_TERM,
    LOW,
    RIDGE,
    SIGN,
    TABLE_ROWS,
    A,
    aligned,
    padded,
)

_ROUNDS, _STEPS_A_ROUND = 40, 60
_FIRMER = 3.0  # each round than the last
_PRODUCTS_AT_ONCE = 300_000_000


class LinearMachine:
    """The multipliers, w and b of a solve in progress."""

    def __init__(self, X: Floats, dual: Dual, alpha: Floats | None = None) -> None:
        self.origin, points = _as_points(X, may_centre=not dual.total)
        self.points, self.dual, self.everyone = points, dual, np.arange(len(dual.sign))
        self.table = aligned(TABLE_ROWS, padded(len(dual.sign)))
        self.table[:, len(dual.sign) :] = 0.0
        self.rows = rows = self.table[:, : len(dual.sign)]
        rows[SIGN], rows[LINEAR_TERM], rows[RIDGE] = dual.sign, dual.linear, dual.ridge
        rows[HIGH], rows[LOW] = (
            np.where(dual.sign > 0, dual.bound, 0.0),
            np.where(dual.sign < 0, -dual.bound, 0.0),
        )
        rows[A] = 0.0 if alpha is None else dual.sign * np.minimum(alpha, dual.bound)
        fill_squares(points, rows[DIAGONAL])
        self.usual_square = float(rows[DIAGONAL].mean()) or 1.0
        self.vectors = np.zeros((4, padded(points.width + 3)))
        self.bias, self.steps, self.most_steps = 0.0, 0, NO_LIMIT
        self.sum_up(W)

    @property
    def w(self) -> Floats:
        return self.vectors[W, : self.points.width].copy()

    @property
    def b(self) -> float:
        """The bias for rows as they were given."""
        return self.bias - inner(self.w, self.origin)

    @property
    def excess(self) -> float:
        return float(self.rows[A].sum()) - self.dual.total

    def sum_up(self, row: int) -> None:
        self.vectors[row] = 0.0
        add_each(self.points, self.rows[A], self.vectors, row)

    def work_out_f(self, row: int, bias: float) -> Floats:
        fill_products(self.points, self.everyone, self.vectors, row, bias, self.rows[KERNEL_SUM])
        return self.rows[KERNEL_SUM]


class CoordinateSteps:
    """Moves one multiplier at a time, at the cost of its row's non-zeros. That suits wide and sparse data.

    Σ a = total is met by the method of multipliers: a penalty within each sweep, and b moves after it.
    """

    def __init__(self, machine: LinearMachine, most_visits: float) -> None:
        self._machine, self._visits_left = machine, most_visits

    def run(self, goal: float, pause: Pause) -> bool:
        """True once no gradient is past `goal`. False where the visits or the steps ran out first."""
        machine, count = self._machine, len(self._machine.everyone)
        order, far, excess = machine.everyone.copy(), math.inf, machine.excess
        machine.sum_up(W)
        checked_at = math.inf
        while self._visits_left > 0 and machine.steps < machine.most_steps:
            pause()
            machine.steps, self._visits_left = machine.steps + 1, self._visits_left - len(order) - 50
            stiffness = machine.usual_square / math.sqrt(len(order) + 1)
            kept, bottom, top, moved = linear.sweep(
                machine.points,
                machine.table,
                order,
                machine.vectors,
                machine.bias + stiffness * excess,
                stiffness,
                far,
                machine.steps,
            )
            excess += moved
            machine.bias += stiffness * excess
            worst = max(top - bottom, 10 * stiffness * abs(excess))
            if worst <= goal and len(order) == count:
                return True
            checked_at = worst if len(order) == count else checked_at
            may_be_missed = worst <= max(goal, checked_at / 30)  # the points that were dropped
            order = machine.everyone.copy() if may_be_missed else order[:kept]
            far = max(top, -bottom, goal)
        return False


class NewtonSteps:
    """Newton's method on w and b. Its matrix is patched for the points that enter or leave the margin.

    Under a ridge the primal is smooth, and one round ends exactly. The hinge is made smooth by charging
    softness/2 · (a − a₀)² for leaving the last round's multipliers, and each round is firmer than the last:
    the augmented Lagrangian method (Yan and Li 2020). Points far from the margin sit a round out.
    """

    def __init__(self, machine: LinearMachine) -> None:
        self._machine, count, size = machine, len(machine.everyone), machine.points.width + 1
        self._hessian, self._factor = square_for(size), square_for(size)
        self._matrix = np.zeros((size + size % 2, self._hessian.shape[1]))
        self._block = aligned(2 * BLOCK_ROWS, self._hessian.shape[1])
        self._part = aligned(RISE_IN_F + 1, padded(count))
        self._chosen, self._flips = np.empty(count, np.int64), np.empty(count, np.int64)
        self._is_counted = np.zeros(count, bool)
        self._softness = math.inf

    @staticmethod
    def cost(count: int, width: int, is_smooth: bool) -> float:
        """Estimated nanoseconds for a whole solve."""
        return width * (count * (width / 12 + 20) + width * width) / (4 if is_smooth else 1)

    def run(self, goal: float, pause: Pause) -> bool:
        """True once no free point is farther than `goal` from its place."""
        machine, dual = self._machine, self._machine.dual
        machine.sum_up(SUM)
        self._is_counted[:], self._matrix[:] = False, 0.0  # a pause may have cut a patch short
        f, reach = machine.work_out_f(W, machine.bias), math.inf
        if dual.ridge[0]:
            return self._round(0.0, reach, goal, pause) is not None
        if math.isinf(self._softness):
            band = float(np.abs(dual.linear - f - (dual.linear - f).mean()).mean())
            self._softness = max(band / float(dual.bound.mean()), machine.usual_square / 100)
        for _ in range(_ROUNDS):
            before = f.copy()
            is_exact = self._round(self._softness, reach, goal, pause)
            if is_exact is None:
                return False
            f = machine.work_out_f(W, machine.bias)
            linear.grade(machine.table)
            if is_exact and assess(machine.table, False)[0] <= goal:
                return True
            reach = float(np.abs(f - before).max()) / 2
            self._softness = max(self._softness / _FIRMER, 1e-11 * machine.usual_square)
        return False

    def _round(self, softness: float, reach: float, goal: float, pause: Pause) -> bool | None:
        """Return whether the round ended exactly, or None where it failed."""
        machine, part = self._machine, self._part
        points, table, vectors = machine.points, machine.table, machine.vectors
        chosen = self._chosen[: linear.enter(table, softness, reach, self._chosen, part)]
        excess, share = machine.excess, math.nan
        for _ in range(_STEPS_A_ROUND):
            flips, free, change = linear.respond(
                points, table, chosen, part, vectors, self._is_counted, self._flips
            )
            excess += change
            if (not flips and share == 1) or not share:
                return True
            if machine.steps >= machine.most_steps:
                return None
            machine.steps += 1
            self._patch(self._flips[:flips], free, pause)
            for_bias = linear.find_step(
                self._matrix, softness or 1.0, excess, points.width, vectors, self._hessian, self._factor
            )
            fill_products(points, chosen, vectors, STEP, for_bias, part[RISE_IN_F])
            share, moved = linear.take_step(part, len(chosen), vectors, excess, for_bias)
            if not math.isfinite(moved + for_bias):
                return None
            machine.bias += share * for_bias
            share *= moved >= 1e-6 * goal  # rounding could keep a point flipping for ever
        return False

    def _patch(self, flips: Ints, free: int, pause: Pause) -> None:
        if len(flips) > free:
            self._matrix[:], flips = 0.0, np.flatnonzero(self._is_counted)
        pause()
        step = _PRODUCTS_AT_ONCE // self._matrix.size + 1
        for first in range(0, len(flips), step):
            linear.patch(
                self._machine.points,
                self._machine.table,
                flips[first : first + step],
                self._is_counted,
                self._block,
                self._matrix,
            )
            pause()


def inner(one: Floats, other: Floats) -> float:
    """BLAS would split a long sum among its threads, and its last bits would depend on their number."""
    return float((one * other).sum())


def _as_points(rows: Floats, may_centre: bool) -> tuple[Floats, Points]:
    """Return an origin, and the rows as seen from it. Far from the origin, sums lose digits."""
    if is_sparse(rows):
        values, starts, columns = rows.matrix.data, rows.matrix.indptr, rows.matrix.indices
        given = (
            np.require(own, kind, ("C", "A", "W"))
            for own, kind in ((values, float), (starts, np.int64), (columns, np.int32))
        )
        return np.zeros(rows.shape[1]), Points(rows.shape[1], *given)
    origin = mean_of(rows) if may_centre else np.zeros(rows.shape[1])
    values = np.empty(rows.size + LANES)
    values[rows.size :] = 0.0
    copy_shifted(rows, origin, values)
    return origin, Points(rows.shape[1], values)
