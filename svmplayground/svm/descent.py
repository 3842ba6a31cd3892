"""Drives SMO to a goal while working on as few points as it can."""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled import certificate, shrink, smo, warm
from svmplayground.svm.compiled.state import HIGH, LOW, STEPS, A, State, Y, new_state, row_cost
from svmplayground.svm.evaluate import kernel_sum
from svmplayground.svm.kernels import LINEAR
from svmplayground.svm.outcome import Pause
from svmplayground.svm.precision import BLUR_LIMIT

STRETCH = 10_000_000  # estimated nanoseconds of work between two pauses
_MIB = 2**20
_FEWEST_TO_SHRINK = 400
_FEWEST_FOR_HEAD_START = 1000
_SAMPLE_EVERY = 5
_STALLED_LOOKS = 50


def cache_bytes(features: int, share: float = 0.0) -> int:
    """With few features a row is computed nearly as fast as it is fetched, and fresh memory is not free."""
    if share:
        return int(share * 256 * _MIB)
    return min(256, 4 * features) * _MIB


def refresh(state: State, work: int, keep_rows: bool, pause: Pause) -> None:
    """Recompute the gradient from the multipliers."""
    keep_rows = keep_rows and 2 * len(state.cache) > state.X.shape[1]
    position = 0
    while position := certificate.recompute_gradient(state, position, work, keep_rows):
        pause()


class Descent:
    """The multipliers in `state` are always current. Its gradient is not, while `stale` is set."""

    def __init__(self, state: State, count: int, keep_rows: bool = False) -> None:
        self.state, self.count, self.keep_rows = state, count, keep_rows
        self.stale = False
        self.bias = 0.0  # the latest estimate, for a snapshot while the gradient is stale
        self._first_rows: Ints | None = None

    def head_start(self, points: Floats, sign: Floats, bound: Floats, pause: Pause) -> None:
        """Guess from a solve on a sample which points end at their bound, and which cannot matter."""
        state, count = self.state, self.count
        if count < _FEWEST_FOR_HEAD_START or math.isinf(bound[0]):
            return
        # The golden ratio spreads the sample evenly, however the rows are sorted or interleaved.
        sample = np.flatnonzero(np.arange(count) * 0.6180339887498949 % 1 < 1 / _SAMPLE_EVERY)
        problem = points[sample], sign[sample], bound[sample] * _SAMPLE_EVERY
        if abs(problem[1].sum()) == len(sample):
            return
        small = Descent(new_state(state.kernel, *problem, cache_bytes(points.shape[1])), len(sample))
        small.head_start(*problem, pause)
        if not small.run(0.05, pause):
            return
        state.tally[STEPS] += small.state.tally[STEPS]
        a = small.state.table[A, : len(sample)]
        if np.count_nonzero(np.abs(a) == problem[2]) < np.count_nonzero(a) / 2:
            return  # most support vectors are free, and a sample says little about those
        f = kernel_sum_with_pauses(state, points, problem[0], a, pause)
        self.bias = small.current_bias()
        margin = sign * (f + self.bias)
        warm.start_from(state, _balanced_at_bound(margin, sign, bound))
        self.stale = True
        self._first_rows = np.flatnonzero(margin < 1.5)

    def current_bias(self) -> float:
        return self.bias if self.stale else certificate.assess(self.state.table)[1]

    def run(self, goal: float, pause: Pause) -> bool:
        """Step until the running gradient meets the goal. False where float64 gives out first."""
        whole = part = self.state
        rows, self._first_rows = self._first_rows, None
        if rows is not None and len(rows) < 0.8 * self.count:
            part = _restricted(whole, rows)
            refresh(part, STRETCH, False, pause)
        elif self.stale:
            refresh(whole, STRETCH, self.keep_rows, pause)
            rows, self.stale = None, False
        best, stalled, aim = -math.inf, 0, goal
        while True:
            width = part.X.shape[1]
            work = min(STRETCH, 150_000 + 100 * row_cost(part) + 30 * width)
            done = smo.advance(part, aim, 2**62, work, True)
            if rows is not None:
                shrink.copy_back(part, rows, whole)
                self.bias = certificate.assess(part.table)[1]
            blur = certificate.rounding_noise(part.table)
            if not blur < _runaway_blur(part):
                return False
            if done:
                if rows is not None:
                    certificate.polish(part, 0)
                    shrink.copy_back(part, rows, whole)
                return True
            aim = max(goal, blur)
            _, _, norm, alpha_sum, _ = certificate.assess(whole.table if rows is None else part.table)
            progress = alpha_sum - norm / 2
            best, stalled = (progress, 0) if progress != best else (best, stalled + 1)
            if stalled > _STALLED_LOOKS:
                return True
            pause()
            if width > _FEWEST_TO_SHRINK and len(kept := shrink.undecided(part.table)) < 0.6 * width:
                self.bias = certificate.assess(part.table)[1]
                part, rows = _restricted(part, kept), kept if rows is None else rows[kept]
                self.stale = True


def _runaway_blur(state: State) -> float:
    """Multipliers without bounds only grow; bounded ones can overshoot for a while and come back."""
    return BLUR_LIMIT if math.isinf(state.table[HIGH, 0] - state.table[LOW, 0]) else 100 * BLUR_LIMIT


def _restricted(state: State, rows: Ints) -> State:
    """The problem in which only these points may move."""
    table = state.table.take(rows, axis=1)
    points = np.ascontiguousarray(state.X.take(rows, axis=1).T)
    part = new_state(state.kernel, points, table[Y], table[HIGH] - table[LOW], cache_bytes(points.shape[1]))
    part.table[:, : len(rows)] = table
    return part


def kernel_sum_with_pauses(
    state: State, points: Floats, vectors: Floats, coef: Floats, pause: Pause
) -> Floats:
    if state.kernel.kind == LINEAR:
        return points @ (coef @ vectors)
    support = np.flatnonzero(coef)
    vectors, coef = vectors[support], coef[support]
    batch = STRETCH // row_cost(state) + 1
    f = np.zeros(len(points))
    for first in range(0, len(coef), batch):
        f += kernel_sum(state.kernel, points, vectors[first : first + batch], coef[first : first + batch])
        pause()
    return f


def _balanced_at_bound(margin: Floats, sign: Floats, bound: Floats) -> Floats:
    """α = C for the deepest violators of the margin, with about the same weight in both classes."""
    inside = np.flatnonzero(margin < 1)
    inside = inside[np.argsort(margin[inside], kind="stable")]
    sides = inside[sign[inside] > 0], inside[sign[inside] < 0]
    weight = min(bound[side].sum() for side in sides) * (1 + 1e-9)
    alpha = np.zeros(len(sign))
    for side in sides:
        taken = side[np.cumsum(bound[side]) <= weight]
        alpha[taken] = bound[taken]
    return alpha
