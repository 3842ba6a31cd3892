"""Checks a two-class solution against a gradient computed afresh from the multipliers."""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.free_set import free_count, newton_on_free
from svmplayground.svm.compiled.jit import compiled
from svmplayground.svm.compiled.kernel import add_kernel_sum
from svmplayground.svm.compiled.lanes import (
    LANES,
    fma,
    if_greater,
    larger,
    largest,
    load,
    spread,
    store,
    total,
)
from svmplayground.svm.compiled.newton import newton_cost
from svmplayground.svm.compiled.rows import add_row
from svmplayground.svm.compiled.state import (
    DIAGONAL,
    FALL,
    HIGH,
    LOW,
    RISE,
    SLOT,
    WORK,
    A,
    G,
    State,
    Y,
    row_cost,
    set_multiplier,
)
from svmplayground.svm.kernels import LINEAR

EPSILON = 2.0**-52
_ALWAYS_AFFORDABLE = 20_000


@compiled
def polish(state: State, work_since: int) -> None:
    """Make the free multipliers exact where that is cheap, and sweep up the ones a hair from a bound."""
    table = state.table
    budget = _ALWAYS_AFFORDABLE + (state.tally[WORK] - work_since) // 4
    if newton_cost(free_count(state), table.shape[1]) <= budget:
        newton_on_free(state)
    biggest = spread(0.0)
    for k in range(0, table.shape[1], LANES):
        biggest = larger(larger(load(table, A, k), 0.0 - load(table, A, k)), biggest)
    hair = 1e-11 * largest(biggest)
    for i in range(table.shape[1]):
        if table[FALL, i] == table[RISE, i]:
            a = table[A, i]
            bound = table[LOW, i] if a - table[LOW, i] < table[HIGH, i] - a else table[HIGH, i]
            # A multiplier is judged by its effect on f too: under a steep kernel 1e-52 can matter.
            if abs(a - bound) < hair and abs((a - bound) * table[DIAGONAL, i]) < 1e-9:
                set_multiplier(table, i, bound)


@compiled
def recompute_gradient(state: State, first: int, work: int, keep_rows: bool) -> int:
    """Add up g from nothing, from point `first` on. Returns where to go on, or 0 when it is whole."""
    table, X = state.table, state.X
    features, width = X.shape
    if first == 0:
        for k in range(0, width, LANES):
            store(table, G, k, load(table, Y, k))
    if state.kernel.kind == LINEAR:
        w = weights(state)
        for feature in range(features):
            for k in range(0, width, LANES):
                store(table, G, k, fma(load(X, feature, k), -w[feature], load(table, G, k)))
        return 0
    most = min(width, work // row_cost(state) + 1)
    chosen, coef = np.empty(most, np.int64), np.empty(most)
    taken, uncached, i = 0, 0, first
    while i < width and taken < most:
        if table[A, i] != 0:
            taken += 1
            if keep_rows or state.book[SLOT, i] >= 0:
                add_row(state, i, -table[A, i], table, G)
            else:
                chosen[uncached], coef[uncached] = i, -table[A, i]
                uncached += 1
        i += 1
    add_kernel_sum(state.kernel, X, X, chosen[:uncached], coef[:uncached], table, G)
    return i if i < width else 0


@compiled
def extremes(table: Floats) -> tuple[float, float]:
    """The largest gradient among risers and the smallest among fallers. An optimal b lies between them."""
    top, bottom = spread(-np.inf), spread(-np.inf)
    for k in range(0, table.shape[1], LANES):
        top = larger(load(table, G, k) + load(table, RISE, k), top)
        bottom = larger(0.0 - (load(table, G, k) + load(table, FALL, k)), bottom)
    return largest(top), -largest(bottom)


@compiled
def rounding_noise(table: Floats) -> float:
    """About how far float64 blurs the gradient of a support vector, as a sum of terms aⱼK."""
    squares, steepest = spread(0.0), spread(0.0)
    for k in range(0, table.shape[1], LANES):
        a, K = load(table, A, k), load(table, DIAGONAL, k)
        K = if_greater(a * a, 0.0, larger(K, 0.0 - K), 0.0)
        squares, steepest = fma(a * a, K, squares), larger(K, steepest)
    return EPSILON * (4.0 + math.sqrt(total(squares)) * math.sqrt(largest(steepest)))


@compiled
def assess(table: Floats) -> tuple[float, float, float, float, float]:
    """The largest KKT violation, b, ‖w‖², Σ α and the penalty Σ Cᵢξᵢ (0 for a hard margin)."""
    top, bottom = extremes(table)
    zero = spread(0.0)
    free, free_sum, norm, alpha_sum, penalty = zero, zero, zero, zero, zero
    for k in range(0, table.shape[1], LANES):
        a, g, y = load(table, A, k), load(table, G, k), load(table, Y, k)
        is_free = if_greater(load(table, FALL, k), load(table, RISE, k), 0.0, 1.0)
        free, free_sum = free + is_free, fma(is_free, g, free_sum)
        norm, alpha_sum = fma(a, y - g, norm), fma(a, y, alpha_sum)
    bias = total(free_sum) / total(free) if total(free) > 0 else (top + bottom) / 2
    for k in range(0, table.shape[1], LANES):
        slack = larger(load(table, Y, k) * (load(table, G, k) - bias), 0.0)
        bound = load(table, HIGH, k) - load(table, LOW, k)
        penalty = fma(if_greater(np.inf, bound, bound, 0.0), slack, penalty)
    return max(top - bottom, 0.0), bias, total(norm), total(alpha_sum), total(penalty)


@compiled
def read_out(table: Floats, count: int, bias: float) -> tuple[Ints, Floats, Floats]:
    """The support vectors, their signed multipliers, and f at every point."""
    support, coef, f = np.empty(count, np.int64), np.empty(count), np.empty(count)
    found = 0
    for i in range(count):
        f[i] = table[Y, i] - table[G, i] + bias
        support[found], coef[found] = i, table[A, i]
        found += table[A, i] != 0
    return support[:found], coef[:found], f


@compiled
def weights(state: State) -> Floats:
    """w = Σ aᵢxᵢ"""
    w = np.empty(len(state.X))
    for feature in range(len(w)):
        running = spread(0.0)
        for k in range(0, state.X.shape[1], LANES):
            running = fma(load(state.X, feature, k), load(state.table, A, k), running)
        w[feature] = total(running)
    return w


@compiled
def steepest_diagonal(table: Floats) -> float:
    """The largest |K(x, x)|."""
    steepest = spread(0.0)
    for k in range(0, table.shape[1], LANES):
        K = load(table, DIAGONAL, k)
        steepest = larger(larger(K, 0.0 - K), steepest)
    return largest(steepest)
