"""Solves many small machines in one call, since Python would take longer over each than its solve does."""

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.certificate import NO_LIMIT, SETTLED, assess, settle
from svmplayground.svm.compiled.gradient import single_error
from svmplayground.svm.compiled.jit import compiled
from svmplayground.svm.compiled.kernel import KernelCode
from svmplayground.svm.compiled.lanes import LANES, SINGLES
from svmplayground.svm.compiled.singles import scratch
from svmplayground.svm.compiled.state import (
    FEWEST_FEATURES_AHEAD,
    INDEX_ROWS,
    KERNEL_SUM,
    ROWS_AHEAD,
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
    members: Ints,
    starts: Ints,
    sign: Floats,
    bound: Floats,
    linear: Floats,
    ridge: Floats,
    tol: float,
    work: int,
    in_singles: bool,
) -> tuple[Floats, Floats, Floats, Ints]:
    """The machines' members and duals lie end to end, and `starts` has one entry more than there are machines.

    Returns the multipliers and f, laid out alike, each machine's measures with `single_error` last, and its steps.
    One that needs more than `work` is left as it stands, with an infinite violation.
    """
    machines, depth = len(starts) - 1, points.shape[1] + 1
    features = 0 if in_singles else points.shape[1]  # nothing here reads the float64 columns then
    a, f, measures, steps = (
        np.empty(len(sign)),
        np.empty(len(sign)),
        np.zeros((machines, 9)),
        np.empty(machines, np.int64),
    )
    widest, group = 0, 2 * LANES if in_singles else LANES
    for m in range(machines):
        widest = max(widest, starts[m + 1] - starts[m] + group)
    raw = np.empty((features + TABLE_ROWS + (0 if in_singles else widest)) * widest + 8)
    start = (-np.int64(raw.ctypes.data) % 64) // 8
    room = scratch(3, max(widest, depth) * widest // group * group + group if in_singles else 0)
    gathered = np.empty((widest, points.shape[1]))
    for m in range(machines):
        first, last = starts[m], starts[m + 1]
        width = (last - first + group - 1) // group * group
        slots, rows = width * in_singles, features + TABLE_ROWS + (0 if in_singles else width)
        block = raw[start : start + rows * width].reshape(rows, width)
        state = State(
            kernel,
            block[:features],
            block[features : features + TABLE_ROWS],
            block[features + TABLE_ROWS :],
            np.empty((INDEX_ROWS, width), np.int64),
            np.zeros(TALLIES, np.int64),
            np.empty((min(ROWS_AHEAD, slots // 4) * (depth > FEWEST_FEATURES_AHEAD), 0)),
            room[0][: slots * width].reshape(slots, width),
            room[1][: slots * depth].reshape(slots, depth),
            room[2][: slots * depth].reshape(slots // SINGLES * depth, SINGLES),
        )
        own, own_points = slice(first, last), gathered[: last - first]
        for i in range(len(own_points)):
            member = np.uint64(members[first + i])
            for feature in range(points.shape[1]):
                own_points[i, feature] = points[member, feature]
        fill_state(state, own_points, sign[own], bound[own], linear[own], ridge[own])
        measures[m, 0] = np.inf
        if settle(state, tol, NO_LIMIT, work, NO_LIMIT) == SETTLED:
            for index, value in enumerate(assess(state.table, True)):
                measures[m, index] = value
            measures[m, 8] = single_error(state.table)
        for i in range(last - first):
            a[first + i], f[first + i] = state.table[A, i], state.table[KERNEL_SUM, i] + measures[m, 2]
        steps[m] = state.tally[STEPS]
    return a, f, measures, steps
