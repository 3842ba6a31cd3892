"""Solves many small machines in one call, since Python would take longer over each than its solve does."""

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.certificate import NO_LIMIT, SETTLED, assess, settle
from svmplayground.svm.compiled.jit import compiled
from svmplayground.svm.compiled.kernel import KernelCode
from svmplayground.svm.compiled.lanes import LANES
from svmplayground.svm.compiled.state import (
    INDEX_ROWS,
    KERNEL_SUM,
    STEPS,
    TABLE_ROWS,
    TALLIES,
    A,
    State,
    fill_state,
)


@compiled
def solve_each(
    kernel: KernelCode,
    points: Floats,
    starts: Ints,
    sign: Floats,
    bound: Floats,
    linear: Floats,
    ridge: Floats,
    tol: float,
    work: int,
) -> tuple[Floats, Floats, Floats, Ints]:
    """The machines' points and duals lie end to end, and `starts` has one entry more than there are machines.

    Returns the multipliers and f, laid out alike, and each machine's measures and steps. One that needs more than
    `work` is left as it stands, with an infinite violation.
    """
    machines, features = len(starts) - 1, points.shape[1]
    a, f, measures, steps = (
        np.empty(len(sign)),
        np.empty(len(sign)),
        np.zeros((machines, 8)),
        np.empty(machines, np.int64),
    )
    widest = 0
    for m in range(machines):
        widest = max(widest, starts[m + 1] - starts[m] + LANES)
    raw = np.empty((features + TABLE_ROWS + widest) * widest + 8)
    start = (-np.int64(raw.ctypes.data) % 64) // 8
    for m in range(machines):
        first, last = starts[m], starts[m + 1]
        width = (last - first + LANES - 1) // LANES * LANES
        block = raw[start : start + (features + TABLE_ROWS + width) * width].reshape(-1, width)
        state = State(
            kernel,
            block[:features],
            block[features : features + TABLE_ROWS],
            block[features + TABLE_ROWS :],
            np.empty((INDEX_ROWS, width), np.int64),
            np.zeros(TALLIES, np.int64),
            block[:0],
        )
        own = slice(first, last)
        fill_state(state, points[own], sign[own], bound[own], linear[own], ridge[own])
        measures[m, 0] = np.inf
        if settle(state, tol, NO_LIMIT, work, NO_LIMIT) == SETTLED:
            for index, value in enumerate(assess(state.table, True)):
                measures[m, index] = value
        for i in range(last - first):
            a[first + i], f[first + i] = state.table[A, i], state.table[KERNEL_SUM, i] + measures[m, 2]
        steps[m] = state.tally[STEPS]
    return a, f, measures, steps
