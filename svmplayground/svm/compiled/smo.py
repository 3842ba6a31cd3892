"""Sequential minimal optimisation (Platt 1998), choosing pairs by second-order gain (Fan, Chen and Lin 2005).

At the optimum no multiplier that may rise has a larger gradient than one that may fall. Until then: take the
riser i with the largest gradient, take the faller j that promises most with it, and move weight from j to i
as far as pays and the bounds allow. `solvers/plain/smo.py` is the same in plain numpy.
"""

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.precision import FLAT
from svmplayground.svm.compiled.free_set import free_count, newton_on_free
from svmplayground.svm.compiled.jit import compiled, hot_loop, inlined
from svmplayground.svm.compiled.lanes import (
    LANES,
    Lanes,
    count_from,
    fma,
    if_greater,
    larger,
    largest,
    load,
    spread,
    store,
)
from svmplayground.svm.compiled.newton import newton_cost
from svmplayground.svm.compiled.rows import row_of
from svmplayground.svm.compiled.state import (
    CURVATURE,
    FALL,
    HIGH,
    LOW,
    RIDGE,
    RISE,
    STEPS,
    WORK,
    WORK_SINCE_NEWTON,
    A,
    G,
    State,
    cached,
    cached_value,
    extremes,
    set_multiplier,
    within,
)

STEPS_BETWEEN_NEWTON = 8


@hot_loop
def advance(state: State, tol: float, steps: int, work: int, with_newton: bool) -> bool:
    """Take steps until the largest violation is within `tol` (True), or the steps or work run out (False)."""
    tally = state.tally
    work_limit = tally[WORK] + work
    i = steepest_riser(state)
    for step in range(steps):
        before = tally[WORK]
        j, violation = best_partner(state, i)
        if not violation > tol:
            return True
        i = move_pair(state, i, j)
        tally[STEPS] += 1
        tally[WORK] += 60 + state.X.shape[1] // 3
        tally[WORK_SINCE_NEWTON] += tally[WORK] - before
        # A Newton step is taken once SMO has spent what it would cost, so it never does much harm.
        if with_newton and step % STEPS_BETWEEN_NEWTON == STEPS_BETWEEN_NEWTON - 1:
            free = free_count(state)
            if free > 2 and tally[WORK_SINCE_NEWTON] >= newton_cost(free, state.X.shape[1]):
                newton_on_free(state)
                i = steepest_riser(state)
        if tally[WORK] > work_limit:
            break
    return False


@hot_loop
def steepest_riser(state: State) -> int:
    table = state.table
    best, where = spread(-np.inf), spread(0.0)
    for k in range(0, table.shape[1], LANES):
        slope = load(table, G, k) + load(table, RISE, k)
        best, where = larger(slope, best), if_greater(slope, best, count_from(k), where)
    return winner(best, where)


@hot_loop
def best_partner(state: State, i: int) -> tuple[int, float]:
    """The faller that gains most with i, slope² / curvature, and the largest KKT violation."""
    table, row_i = state.table, row_of(state, i)
    g_i, K_ii = table[G, i] + table[RISE, i], table[CURVATURE, i]
    least_curvature = _least_curvature(K_ii)
    best, where, violation = spread(0.0), spread(0.0), spread(0.0)
    for k in range(0, table.shape[1], LANES):
        slope = larger(g_i - (load(table, G, k) + load(table, FALL, k)), 0.0)
        curvature = fma(cached(state, row_i, k), -2.0, load(table, CURVATURE, k) + K_ii)
        gain = slope * slope / larger(curvature, least_curvature)
        best, where = larger(gain, best), if_greater(gain, best, count_from(k), where)
        violation = larger(slope, violation)
    return winner(best, where), largest(violation)


@hot_loop
def move_pair(state: State, i: int, j: int) -> int:
    """Optimise aᵢ and aⱼ exactly. The pass that updates the gradient also finds the next riser."""
    table = state.table
    row_i, row_j = row_of(state, i), row_of(state, j)
    a_i, a_j = table[A, i], table[A, j]
    curvature = table[CURVATURE, i] + table[CURVATURE, j] - 2 * cached_value(state, row_i, j)
    unclipped = (table[G, i] - table[G, j]) / max(curvature, _least_curvature(table[CURVATURE, i]))
    step = min(unclipped, table[HIGH, i] - a_i, a_j - table[LOW, j])
    set_multiplier(table, i, within(a_i + step, table[LOW, i], table[HIGH, i], 1e-14 * step))
    set_multiplier(table, j, within(a_j - step, table[LOW, j], table[HIGH, j], 1e-14 * step))
    table[G, i] -= step * table[RIDGE, i]
    table[G, j] += step * table[RIDGE, j]

    best, where = spread(-np.inf), spread(0.0)
    for k in range(0, table.shape[1], LANES):
        gradient = fma(cached(state, row_j, k) - cached(state, row_i, k), step, load(table, G, k))
        store(table, G, k, gradient)
        slope = gradient + load(table, RISE, k)
        best, where = larger(slope, best), if_greater(slope, best, count_from(k), where)
    return winner(best, where)


@inlined
def _least_curvature(K_ii: float) -> float:
    return max(FLAT * abs(K_ii), 1e-100)


@inlined
def winner(best: Lanes, where: Lanes) -> int:
    """The earliest point among the lanes that hold the best score."""
    return int(-largest(if_greater(largest(best), best, -np.inf, 0.0 - where)))


@compiled
def undecided(table: Floats, safety: float) -> Ints:
    """The points that are free, or within `safety` of being in a violating pair."""
    top, bottom = extremes(table)
    rows = np.empty(table.shape[1], np.int64)
    count = 0
    for i in range(len(rows)):
        rows[count] = i
        g = table[G, i]
        count += (g + table[RISE, i] > bottom - safety) | (g + table[FALL, i] < top + safety)
    return rows[:count]


@hot_loop
def copy_back(part: State, rows: Ints, whole: State) -> None:
    for k in range(len(rows)):
        set_multiplier(whole.table, rows[k], part.table[A, k])
    whole.tally[STEPS] += part.tally[STEPS]
    part.tally[STEPS] = 0
