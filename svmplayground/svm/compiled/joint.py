"""The joint multiclass machine of Crammer and Singer (2001), with the bias folded in through K + 1.

Point i has a multiplier aᵢₘ for each class m. They sum to 0; the own class's is at most Cᵢ and the others' at
most 0. The gradient is gᵢₘ = [m is i's class] − fₘ(xᵢ) − ridgeᵢₘ·aᵢₘ. A step moves weight between two classes of
one point. The `State` serves only as the cache of kernel rows.
"""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.cholesky import square_for
from svmplayground.svm.compiled.jit import compiled, hot_loop
from svmplayground.svm.compiled.lanes import (
    LANES,
    count_from,
    fma,
    if_greater,
    larger,
    largest,
    load,
    spread,
    store,
)
from svmplayground.svm.compiled.newton import (
    BUDGET,
    DOWN,
    MAGNITUDE,
    MOVE,
    SLOPE,
    UP,
    most_variables,
    newton_cost,
    walk,
)
from svmplayground.svm.compiled.rows import row_of
from svmplayground.svm.compiled.smo import STEPS_BETWEEN_NEWTON, winner
from svmplayground.svm.compiled.state import (
    CURVATURE,
    DIAGONAL,
    STEPS,
    WORK,
    WORK_SINCE_NEWTON,
    State,
    within,
)


class Joint(NamedTuple):
    """Each classes × points."""

    a: Floats
    g: Floats
    high: Floats
    ridge: Floats  # 0 but for the own class


@hot_loop
def advance(state: State, joint: Joint, tol: float, work: int) -> bool:
    """Take steps until the largest violation is within `tol` (True) or the work runs out (False)."""
    a, g, high, ridge = joint
    tally = state.tally
    classes, width = a.shape
    work_limit = tally[WORK] + work
    while tally[WORK] <= work_limit:
        before = tally[WORK]
        i, violation = most_promising(state, joint)
        if not violation > tol:
            return True
        rising, falling = -1, 0
        for m in range(classes):
            if a[m, i] < high[m, i] and (rising < 0 or g[m, i] > g[rising, i]):
                rising = m
            if g[m, i] < g[falling, i]:
                falling = m
        curvature = max(2 * (state.table[DIAGONAL, i] + 1) + ridge[rising, i] + ridge[falling, i], 1e-12)
        step = min((g[rising, i] - g[falling, i]) / curvature, high[rising, i] - a[rising, i])
        _shift(state, joint, i, falling, -_shift(state, joint, i, rising, step))
        tally[STEPS] += 1
        tally[WORK] += 60 + width * classes // 8
        tally[WORK_SINCE_NEWTON] += tally[WORK] - before
        if tally[STEPS] % STEPS_BETWEEN_NEWTON == 0:
            newton_on_free(state, joint, tally[WORK_SINCE_NEWTON])
    return False


@hot_loop
def most_promising(state: State, joint: Joint) -> tuple[int, float]:
    """The point whose step gains most, and the largest KKT violation."""
    a, g, high, _ = joint
    best, where, violation = spread(0.0), spread(0.0), spread(0.0)
    for k in range(0, a.shape[1], LANES):
        top, minus_bottom = spread(-np.inf), spread(-np.inf)
        for m in range(len(a)):
            slope = load(g, m, k)
            top = larger(if_greater(load(high, m, k), load(a, m, k), slope, -np.inf), top)
            minus_bottom = larger(0.0 - slope, minus_bottom)
        slope = larger(top + minus_bottom, 0.0)
        gain = slope * slope / larger(load(state.table, CURVATURE, k) + 1.0, 1e-12)
        best, where = larger(gain, best), if_greater(gain, best, count_from(k), where)
        violation = larger(slope, violation)
    return winner(best, where), largest(violation)


@hot_loop
def _shift(state: State, joint: Joint, i: int, m: int, move: float) -> float:
    before, cache, row = joint.a[m, i], state.cache, row_of(state, i)
    joint.a[m, i] = within(before + move, -np.inf, joint.high[m, i], 1e-13 * abs(move))
    if abs(joint.a[m, i]) <= 1e-13 * abs(move):
        joint.a[m, i] = 0.0
    moved = joint.a[m, i] - before
    for k in range(0, cache.shape[1], LANES):
        store(joint.g, m, k, fma(load(cache, row, k) + 1.0, -moved, load(joint.g, m, k)))
    joint.g[m, i] -= moved * joint.ridge[m, i]
    state.tally[WORK] += cache.shape[1] // 8
    return moved


@compiled
def newton_on_free(state: State, joint: Joint, budget: int) -> None:
    """Each point with two or more multipliers under their bounds is a group; the roomiest is its anchor."""
    a, g, high, ridge = joint
    classes, width = a.shape
    most = most_variables(state)
    point, free_class = np.empty(most, np.int64), np.empty(most, np.int64)
    anchor_class, group = np.empty(most, np.int64), np.empty(most, np.int64)
    count, groups = 0, 0
    start = state.tally[STEPS] % width
    for turn in range(start, start + width):
        i = turn - width if turn >= width else turn
        anchor, first = 0, count
        for m in range(1, classes):
            if high[m, i] - a[m, i] > high[anchor, i] - a[anchor, i]:
                anchor = m
        for m in range(classes):
            if m != anchor and a[m, i] < high[m, i] and count < most:
                point[count], free_class[count], anchor_class[count], group[count] = i, m, anchor, groups
                count += 1
        groups += count > first
    if count == 0 or newton_cost(count, 2 * width) > budget:
        return

    hessian, variables, anchors = square_for(count), np.zeros((5, count)), np.zeros((3, groups))
    for v in range(count):
        i, m, r = point[v], free_class[v], anchor_class[v]
        row = row_of(state, i)
        for other in range(v, count):
            n, s = free_class[other], anchor_class[other]
            overlap = int(m == n) - int(m == s) - int(r == n) + int(r == s)
            hessian[v, other] = (state.cache[row, point[other]] + 1) * overlap
            if point[other] == i:
                hessian[v, other] += ridge[r, i] + (ridge[m, i] if other == v else 0.0)
        variables[DOWN, v], variables[UP, v] = -np.inf, high[m, i] - a[m, i]
        anchors[DOWN, group[v]], anchors[UP, group[v]] = -np.inf, high[r, i] - a[r, i]
        variables[SLOPE, v] = g[m, i] - g[r, i]
        variables[MAGNITUDE, v] = 2 * (abs(state.table[CURVATURE, i]) + 1)
    walked = walk(hessian, variables, group, anchors)
    state.tally[WORK] += walked + newton_cost(count, 0)
    if walked < BUDGET:
        state.tally[WORK_SINCE_NEWTON] = 0
    moved = 0.0
    for v in range(count):
        moved += _shift(state, joint, point[v], free_class[v], variables[MOVE, v])
        if v == count - 1 or group[v + 1] != group[v]:
            _shift(state, joint, point[v], anchor_class[v], -moved)
            moved = 0.0
