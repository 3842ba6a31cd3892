"""Drives SMO to a goal while working on as few points as it can."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import WORK_PER_PAUSE, Pause
from svmplayground.svm.base.precision import LEAST_ROUNDING, runaway_rounding
from svmplayground.svm.compiled import certificate, free_set, gradient, smo, warm
from svmplayground.svm.compiled.certificate import NO_LIMIT, REFRESH_TO_RESUME, SETTLED, STEPS_TO_GO, settle
from svmplayground.svm.compiled.jit import with_fixed_types
from svmplayground.svm.compiled.kernel import STORED, KernelCode, code_of
from svmplayground.svm.compiled.state import (
    HIGH,
    LINEAR_TERM,
    LOW,
    RIDGE,
    SIGN,
    STEPS,
    WORK,
    WORK_SINCE_NEWTON,
    State,
    new_state,
)
from svmplayground.svm.solvers.head_start import HeadStart
from svmplayground.svm.solvers.kernel_rows import KernelRows

_FEWEST_TO_SHRINK = 400
_FIRST_SAFETY = 0.1  # a point this near the margin is not left out
_PATIENCE = 3
_ENDLESS = 1e100  # for Σ α: where K is 0, multipliers grow without any rounding noise to show it
_STALLED_LOOKS = 50
_MOST_SINGLE_ERROR = 3e-3  # up to here, float32 still gives float64 a good start

_advance, _polish = with_fixed_types(smo.advance), with_fixed_types(certificate.polish)
_refresh, _settle = with_fixed_types(gradient.refresh), with_fixed_types(settle)


class Descent:
    """The multipliers in `state` are always current. Its gradient is not, while `stale` is set."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.stale = False
        self.fresh = False  # the gradient was computed from the multipliers, and none has moved since
        self.shrunk = False  # the last run left points out
        self._safety = _FIRST_SAFETY
        self._may_guess = True
        self.most_steps = NO_LIMIT
        self.bias = 0.0  # the latest estimate, for a snapshot while the gradient is stale

    def start_from(self, alpha: Floats, bias: float, total: float = 0.0) -> None:
        warm.start_from(self.state, alpha, total)
        self.stale, self.fresh, self.bias = True, False, bias

    @property
    def steps_left(self) -> int:
        return max(self.most_steps - int(self.state.tally[STEPS]), 0)

    def begin(self) -> None:
        """Call before the first run on each problem."""
        self._safety, self._may_guess, self.shrunk = _FIRST_SAFETY, True, False

    def refresh(self, tol: float, pause: Pause, resuming: bool = False) -> None:
        while not _refresh(self.state, tol, WORK_PER_PAUSE, resuming):
            resuming = True
            pause()
        self.stale, self.fresh = False, True

    def run(
        self, goal: float, source: KernelRows, dual: Dual, pause: Pause, hopeless: Callable[[], bool]
    ) -> bool:
        """Step until the running gradient meets the goal, then refresh it.

        False where float64 gives out first, or where the solve is not over at once and is `hopeless()`.
        """
        if self.stale:
            self.refresh(goal, pause)
        if self.shrunk:
            self._safety *= 2  # the last run left out too many
        self.fresh = self.shrunk = False
        state = self.state
        first_stretch = 20_000 + 8 * state.X.size
        reached = _settle(state, goal, self.steps_left, min(first_stretch, WORK_PER_PAUSE), WORK_PER_PAUSE)
        if reached == STEPS_TO_GO and (
            hopeless() or not self._persist(goal, source, dual, first_stretch, pause)
        ):
            return False
        if reached != SETTLED:
            self.refresh(goal, pause, resuming=reached == REFRESH_TO_RESUME)
        self.fresh = True
        return True

    def _persist(self, goal: float, source: KernelRows, dual: Dual, spent: int, pause: Pause) -> bool:
        whole = part = self.state
        rows: Ints | None = None  # of the whole, once the part is smaller
        head_start = HeadStart(whole, source, dual)
        last_dual, stalled = -math.inf, 0
        while stalled < _STALLED_LOOKS and self.steps_left:
            _, rounding, self.bias, norm, gain, penalty, _, _ = certificate.assess(part.table, False)
            if not (rounding < runaway_rounding(dual) and abs(gain) < _ENDLESS):
                return False
            if source.in_singles and not gradient.single_error(part.table) < _MOST_SINGLE_ERROR:
                return False
            stalled, last_dual = (stalled + 1) * (gain - norm / 2 == last_dual), gain - norm / 2
            pause()
            # Once little slack is left, SMO tends to be nearly done.
            patience = 1 if penalty >= 0.2 * len(dual.bound) * float(dual.bound[0]) else _PATIENCE
            due = head_start.due * patience if self._may_guess else math.inf
            if spent >= due and (guess := head_start.guess(pause)):
                self.start_from(*guess)
                self.refresh(goal, pause)
                self.fresh, self._may_guess, part, rows = False, False, whole, None
                free_set.newton_on_free(whole)
                continue
            width = part.X.shape[1]
            if (
                width > _FEWEST_TO_SHRINK
                and len(kept := smo.undecided(part.table, self._safety))
                < _share_worth_shrinking(part) * width
            ):
                part, rows = _restricted(part, kept), kept if rows is None else rows[kept]
                self.stale = self.shrunk = True
            work = min(WORK_PER_PAUSE, 100_000 + 40 * part.X.size, 20_000 + abs(due - spent))
            before = int(part.tally[WORK])
            done = _advance(part, max(goal, rounding + LEAST_ROUNDING), self.steps_left, int(work), True)
            spent += int(part.tally[WORK]) - before
            if done:
                part.tally[WORK] = min(spent, 4 * WORK_PER_PAUSE)
                _polish(part)
            if rows is not None:
                smo.copy_back(part, rows, whole)
            if done:
                break
        return True


def _share_worth_shrinking(state: State) -> float:
    """A part works out its kernel rows afresh, which costs more with more features."""
    return 1 / (2 + len(state.X) / 25)


def _restricted(state: State, rows: Ints) -> State:
    """The problem in which only these points may move."""
    table = state.table.take(rows, axis=1)
    points = np.ascontiguousarray(state.X.take(rows, axis=1).T)
    dual = Dual(table[SIGN], table[HIGH] - table[LOW], table[LINEAR_TERM], table[RIDGE])
    part = new_state(state.kernel, points, dual, cache_bytes(points.shape[1]), len(state.singles) > 0)
    part.table[:, : len(rows)] = table
    part.tally[WORK_SINCE_NEWTON] = state.tally[WORK_SINCE_NEWTON]
    return part


_MIB = 2**20


def cache_bytes(features: int, share: float = 1.0) -> int:
    """With few features a row is computed nearly as fast as it is fetched, and fresh memory is not free."""
    return int(min(256 * share, 4 * features) * _MIB)


def loop_code(rows: KernelRows) -> KernelCode:
    if rows.gram is None:
        return code_of(rows.kernel)
    values: Any = rows.gram.values
    if supplier := rows.gram.supplier:
        return KernelCode(STORED, gram=values, supplier=id(supplier), supply_cost=supplier.cost)
    return KernelCode(STORED, single_gram=values) if rows.in_singles else KernelCode(STORED, gram=values)


def loop_points(rows: KernelRows) -> Floats:
    if rows.gram is None:
        return np.ascontiguousarray(rows.points, np.float64)
    return rows.gram.places[rows.numbers].astype(np.float64).reshape(-1, 1)
