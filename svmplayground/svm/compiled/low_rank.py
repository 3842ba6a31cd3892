"""Explicit features that imitate a kernel, and the way back from a solution on them to multipliers."""

import math

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.interior import ALPHA, SLACK, SPARE, SURPLUS
from svmplayground.svm.compiled.jit import hot_loop
from svmplayground.svm.compiled.kernel import fill_row
from svmplayground.svm.compiled.lanes import (
    LANES,
    count_from,
    fma,
    if_greater,
    larger,
    load,
    repeat,
    spread,
    store,
    total,
)
from svmplayground.svm.compiled.smo import winner
from svmplayground.svm.compiled.state import State


@hot_loop
def add_features(
    state: State, rows: Floats, unexplained: Floats, first: int, last: int, enough: float
) -> tuple[int, float]:
    """Pivoted Cholesky (Fine and Scheinberg 2001): each new feature is what the others miss of one point.

    Fills rows[first:last] as `interior.py` wants them. `unexplained[0]` is what is left of each K(x, x).
    Stops early once its sum is down to `enough`. Returns the rows filled and that sum.
    """
    for r in range(first, last + 1):
        best, where, left = spread(0.0), spread(0.0), spread(0.0)
        for k in range(0, rows.shape[1], LANES):
            own = larger(load(unexplained, 0, k), 0.0)
            best, where, left = larger(own, best), if_greater(own, best, count_from(k), where), left + own
        if r == last or total(left) <= enough:
            break
        pivot = winner(best, where)
        fill_row(state.kernel, state.X, state.X, pivot, rows, r)
        label, scale = rows[0, pivot], 1.0 / math.sqrt(unexplained[0, pivot])
        for k in range(0, rows.shape[1], LANES):
            known = spread(0.0)
            for earlier in range(1, r):
                known = fma(load(rows, earlier, k), repeat(rows, earlier, pivot), known)
            feature = (load(rows, r, k) * load(rows, 0, k) * label - known) * scale
            store(rows, r, k, feature)
            store(unexplained, 0, k, load(unexplained, 0, k) - feature * feature)
        unexplained[0, pivot] = 0.0
    return r, total(left)


@hot_loop
def round_to_bounds(rows: Floats, at: Floats, bound: Floats, alpha: Floats, error: Floats) -> bool:
    """Put the multipliers that an interior solution leaves near a bound on it. False if any is not a number.

    Where the optimum is not unique, as when w = 0, very many are left in between. Each of those goes to the
    bound that keeps the accumulated `error` in (Σ αy, w) smaller.
    """
    biggest, between = 0.0, 0
    for i in range(len(bound)):
        if not at[ALPHA, i] < np.inf:
            return False
        biggest = max(biggest, at[ALPHA, i])
    for i in range(len(bound)):
        at_zero, at_bound = at[ALPHA, i] < biggest * at[SURPLUS, i], at[SPARE, i] < biggest * at[SLACK, i]
        alpha[i] = bound[i] if at_bound else 0.0 if at_zero else at[ALPHA, i]
        between += not (at_zero | at_bound)
    for i in range(len(bound) if between > 4 * len(rows) + 32 else 0):
        if 0 < alpha[i] < bound[i]:
            towards_bound = 0.0
            for r in range(len(rows)):
                towards_bound += rows[r, i] * (error[r] + (alpha[i] - bound[i] / 2) * rows[r, i])
            rounded = bound[i] if towards_bound > 0 else 0.0
            for r in range(len(rows)):
                error[r] += (alpha[i] - rounded) * rows[r, i]
            alpha[i] = rounded
    return True
