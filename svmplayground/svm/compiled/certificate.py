"""Measures a two-class solution: the KKT conditions, b and both objectives."""

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.free_set import newton_if_cheap
from svmplayground.svm.compiled.gradient import magnitude, refresh, rounding_error, weight
from svmplayground.svm.compiled.jit import hot_loop
from svmplayground.svm.compiled.kernel import LINEAR
from svmplayground.svm.compiled.lanes import LANES, fma, if_greater, larger, largest, load, spread, total
from svmplayground.svm.compiled.smo import advance
from svmplayground.svm.compiled.state import (
    CURVATURE,
    DIAGONAL,
    FALL,
    HIGH,
    KERNEL_SUM,
    LINEAR_TERM,
    LOW,
    RIDGE,
    RISE,
    SIGN,
    WORK,
    WORK_SINCE_NEWTON,
    A,
    G,
    State,
    extremes,
    set_multiplier,
)

MeasureValues = tuple[float, float, float, float, float, float, float, float]  # see `precision.Measures`


@hot_loop
def polish(state: State) -> None:
    """Make the free multipliers exact where that is cheap, and sweep up the ones a hair from a bound."""
    table = state.table
    is_exact = not (len(state.singles) or len(state.kernel.single_gram))
    if (
        is_exact and state.tally[WORK_SINCE_NEWTON]
    ):  # or no SMO step has been taken since the last Newton step
        newton_if_cheap(state)
    state.tally[WORK] = 0
    biggest, nearest = spread(0.0), spread(-np.inf)
    for k in range(0, table.shape[1], LANES):
        a = load(table, A, k)
        minus_room = larger(load(table, LOW, k) - a, a - load(table, HIGH, k))
        biggest = larger(magnitude(a), biggest)
        nearest = larger(if_greater(0.0, minus_room, minus_room, -np.inf), nearest)
    hair = 1e-11 * largest(biggest)
    for i in range(table.shape[1] if -largest(nearest) < hair else 0):
        a = table[A, i]
        bound = table[LOW, i] if a - table[LOW, i] < table[HIGH, i] - a else table[HIGH, i]
        # A multiplier is judged by its effect on f too: under a steep kernel 1e-52 can matter.
        if abs(a - bound) < hair and abs((a - bound) * table[CURVATURE, i]) < 1e-13:
            set_multiplier(table, i, bound)


@hot_loop
def assess(table: Floats, fresh: bool) -> MeasureValues:
    """`fresh` says that the KERNEL_SUM row is up to date. It keeps the digits of a tiny f, which the gradient loses."""
    top, bottom = extremes(table)
    free = free_sum = norm = gain = penalty = worst = spread(0.0)
    highest = minus_lowest = spread(-np.inf)
    for k in range(0, table.shape[1], LANES):
        a, g, y = load(table, A, k), load(table, G, k), load(table, SIGN, k)
        linear, give = load(table, LINEAR_TERM, k), load(table, RIDGE, k) * a
        kernel_sum = load(table, KERNEL_SUM, k) if fresh else linear - g - give
        is_free = if_greater(load(table, FALL, k), load(table, RISE, k), 0.0, 1.0)
        free, free_sum = free + is_free, fma(is_free, g, free_sum)
        norm, gain = fma(a, kernel_sum, norm), fma(a, fma(give, -0.5, linear), gain)
        highest = larger(if_greater(y * y, 0.0, kernel_sum, -np.inf), highest)
        minus_lowest = larger(if_greater(y * y, 0.0, 0.0 - kernel_sum, -np.inf), minus_lowest)
    top = top if top > -np.inf else bottom  # at ν = 1 no multiplier may rise
    bias = total(free_sum) / total(free) if total(free) > 0 else (top + bottom) / 2
    for k in range(0, table.shape[1], LANES):
        ridge, bound = load(table, RIDGE, k), load(table, HIGH, k) - load(table, LOW, k)
        slack = larger(load(table, SIGN, k) * fma(ridge, load(table, A, k), load(table, G, k) - bias), 0.0)
        force = if_greater(slack, 0.0, bound, 0.0)  # the α that makes most of this slack
        if table[RIDGE, 0] > 0:
            force = if_greater(force * ridge, slack, slack / ridge, force)
            penalty = fma(force * ridge, force * -0.5, penalty)
        penalty, worst = fma(force, slack, penalty), larger(slack, worst)
    return (
        max(top - bottom, 0.0),
        rounding_error(table),
        bias,
        total(norm),
        total(gain),
        total(penalty),
        largest(worst),
        largest(highest) + largest(minus_lowest),
    )


@hot_loop
def read_out(
    state: State, origin: Floats, fresh: bool, support: Ints, coef: Floats, f: Floats, w: Floats
) -> tuple[int, float, MeasureValues]:
    """Fills in the support vectors, their signed multipliers, f and w.

    Returns their count, wᵀ·origin and the measures.
    """
    table = state.table
    violation, noise, bias, norm, gain, penalty, worst, span = assess(table, fresh)
    count, found, shift = len(f), 0, 0.0
    for i in range(count):
        support[found], coef[found] = i, table[A, i]
        found += table[A, i] != 0
    for i in range(count):
        running = table[LINEAR_TERM, i] - table[G, i] - table[RIDGE, i] * table[A, i]
        f[i] = (table[KERNEL_SUM, i] if fresh else running) + bias
    if state.kernel.kind == LINEAR:
        norm = 0.0
        for feature in range(len(w)):
            w[feature] = weight(state, feature)
            norm, shift = norm + w[feature] * w[feature], shift + w[feature] * origin[feature]
    measures = violation, noise, bias, norm, gain, penalty, worst, span
    return found, shift, measures


@hot_loop
def steepest_diagonal(table: Floats) -> float:
    """The largest |K(x, x)|, which is ∞ where one is not a number."""
    steepest = spread(0.0)
    for k in range(0, table.shape[1], LANES):
        K = magnitude(load(table, DIAGONAL, k))
        steepest = larger(if_greater(np.inf, K, K, np.inf), steepest)
    return largest(steepest)


STEPS_TO_GO, REFRESH_TO_RESUME, SETTLED = range(3)
NO_LIMIT = 2**62


@hot_loop
def settle(state: State, tol: float, steps: int, work: int, refresh_work: int) -> int:
    """Step to `tol`, polish, and refresh the gradient. Returns how far the work sufficed."""
    if not advance(state, tol, steps, work, True):
        return STEPS_TO_GO
    polish(state)
    return SETTLED if refresh(state, tol, refresh_work, False) else REFRESH_TO_RESUME
