"""The gradient computed from the multipliers alone, free of what millions of steps have rounded away.

The table's KERNEL_SUM row is the sum Σⱼ aⱼK(·, xⱼ) for the multipliers in its SUMMED row. Steps touch neither. A
refresh adds one term for each multiplier that has moved since, and starts again from nothing once the sum
has grown long or its rounding could be seen at `tol`.
"""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.precision import EPSILON
from svmplayground.svm.compiled.jit import compiled, hot_loop, inlined, internal
from svmplayground.svm.compiled.kernel import LINEAR, add_kernel_sum
from svmplayground.svm.compiled.lanes import (
    LANES,
    SINGLES,
    Lanes,
    fma,
    if_greater,
    larger,
    largest,
    load,
    spread,
    store,
    total,
)
from svmplayground.svm.compiled.rows import add_row
from svmplayground.svm.compiled.singles import fill_singles, scratch
from svmplayground.svm.compiled.state import (
    DIAGONAL,
    HEAVIEST,
    KERNEL_SUM,
    LINEAR_TERM,
    NOISE,
    RIDGE,
    SLOT,
    SUMMED,
    TERMS,
    A,
    G,
    State,
    row_cost,
)

_TERMS_PER_VECTOR = 4
_INVISIBLE = 1e-6  # of tol
_BLOCK_ROWS, _BLOCK_WIDTH = 24, 160


@compiled
def refresh(state: State, tol: float, work: int, resuming: bool) -> bool:
    """Work the gradient out anew. False where the work ran out first: call again, with `resuming`."""
    table, X = state.table, state.X
    features, width = X.shape
    if state.kernel.kind == LINEAR:
        for k in range(0, width, LANES):
            store(table, SUMMED, k, load(table, A, k))
            store(table, KERNEL_SUM, k, spread(0.0))
        for feature in range(features):
            w = weight(state, feature)
            for k in range(0, width, LANES):
                store(table, KERNEL_SUM, k, fma(load(X, feature, k), w, load(table, KERNEL_SUM, k)))
    else:
        if not resuming:
            _forget_if_worn(state, tol)
        most = min(width, work // row_cost(state) + 4)
        if not _add_terms(state, np.empty(most, np.int64), np.empty(most)):
            return False
    for k in range(0, width, LANES):
        with_ridge = fma(load(table, RIDGE, k), load(table, A, k), load(table, KERNEL_SUM, k))
        store(table, G, k, load(table, LINEAR_TERM, k) - with_ridge)
    return True


@inlined
def _forget_if_worn(state: State, tol: float) -> None:
    table, tally = state.table, state.tally
    vectors, moved = spread(0.0), spread(0.0)
    for k in range(0, table.shape[1], LANES):
        vectors = vectors + if_greater(magnitude(load(table, A, k)), 0.0, 1.0, 0.0)
        moved = moved + if_greater(magnitude(load(table, A, k) - load(table, SUMMED, k)), 0.0, 1.0, 0.0)
    long = total(moved) >= total(vectors) or tally[TERMS] + total(moved) > _TERMS_PER_VECTOR * total(vectors)
    if long or EPSILON * tally[HEAVIEST] > _INVISIBLE * tol:
        tally[TERMS], tally[HEAVIEST] = 0, 0
        for k in range(0, table.shape[1], LANES):
            store(table, SUMMED, k, spread(0.0))
            store(table, KERNEL_SUM, k, spread(0.0))
    tally[HEAVIEST] = max(tally[HEAVIEST], int(min(1e18, rounding_error(table) / EPSILON)))


@internal
def _add_single_terms(state: State, chosen: Ints, moves: Floats) -> None:
    """A few rows of a few panels at a time, which stay in the processor's cache."""
    table, depth = state.table, state.singles.shape[1]
    block, rows = scratch(_BLOCK_ROWS, _BLOCK_WIDTH), np.arange(_BLOCK_ROWS)
    for left in range(0, table.shape[1], _BLOCK_WIDTH):
        width = min(_BLOCK_WIDTH, table.shape[1] - left)
        panels = state.panels[left // SINGLES * depth : (left + width) // SINGLES * depth]
        for first in range(0, len(chosen), _BLOCK_ROWS):
            some = chosen[first : first + _BLOCK_ROWS]
            fill_singles(state.singles, some, panels, block, rows)
            for k in range(0, width, LANES):
                running = spread(0.0)
                for j in range(len(some)):
                    running = fma(load(block, j, k), moves[np.uint64(first + j)], running)
                store(table, KERNEL_SUM, left + k, load(table, KERNEL_SUM, left + k) + running)


@internal
def _add_terms(state: State, chosen: np.ndarray, moves: Floats) -> bool:
    table = state.table
    taken, uncached, i = 0, 0, 0
    while i < table.shape[1] and taken < len(chosen):
        if table[A, i] != table[SUMMED, i]:
            move, table[SUMMED, i] = table[A, i] - table[SUMMED, i], table[A, i]
            taken += 1
            if state.cache_index[SLOT, i] >= 0:
                add_row(state, i, move, table, KERNEL_SUM)
            else:
                chosen[uncached], moves[uncached] = i, move
                uncached += 1
        i += 1
    state.tally[TERMS] += taken
    if uncached and len(state.singles):
        _add_single_terms(state, chosen[:uncached], moves)
    elif uncached:
        add_kernel_sum(state.kernel, state.X, state.X, chosen[:uncached], moves[:uncached], table, KERNEL_SUM)
    return i == table.shape[1]


@inlined
def weight(state: State, feature: int) -> float:
    """One entry of w = Σ aᵢxᵢ."""
    running = spread(0.0)
    for k in range(0, state.X.shape[1], LANES):
        running = fma(load(state.X, feature, k), load(state.table, A, k), running)
    return total(running)


@hot_loop
def rounding_error(table: Floats) -> float:
    """About how far rounding moves the gradient of a support vector, as a sum of terms aⱼK."""
    squares, steepest = spread(0.0), spread(0.0)
    for k in range(0, table.shape[1], LANES):
        a = load(table, A, k)
        K = if_greater(magnitude(a), 0.0, magnitude(load(table, DIAGONAL, k)), 0.0)
        squares, steepest = fma(a * K, a, squares), larger(K, steepest)
    return 2 * EPSILON * math.sqrt(total(squares)) * math.sqrt(largest(steepest))


@hot_loop
def single_error(table: Floats) -> float:
    """About how far float32 kernel values move f; 0 where there are none."""
    squares = spread(0.0)
    for k in range(0, table.shape[1], LANES):
        error = load(table, A, k) * load(table, NOISE, k)
        squares = fma(error, error, squares)
    return math.sqrt(total(squares))


@inlined
def magnitude(x: Lanes) -> Lanes:
    return larger(x, 0.0 - x)
