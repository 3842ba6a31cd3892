"""Carries a solution over to a slightly different problem."""

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.precision import EPSILON, LARGEST_KERNEL_VALUE
from svmplayground.svm.compiled.free_set import newton_if_cheap
from svmplayground.svm.compiled.jit import compiled, hot_loop, inlined
from svmplayground.svm.compiled.kernel import fill_row
from svmplayground.svm.compiled.lanes import (
    LANES,
    Lanes,
    fma,
    if_greater,
    load,
    load_run,
    spread,
    store,
    total,
)
from svmplayground.svm.compiled.rows import add_row, row_of, update_gradient
from svmplayground.svm.compiled.state import (
    DIAGONAL,
    HEAVIEST,
    HIGH,
    KERNEL_SUM,
    LINEAR_TERM,
    LOW,
    OWNER,
    RIDGE,
    SIGN,
    SUMMED,
    TERMS,
    A,
    G,
    State,
    set_box,
    set_multiplier,
    update_diagonal,
    within,
)

# What `follow` found.
TOO_DIFFERENT, MULTIPLIERS_MOVED, ONLY_BYSTANDERS = range(3)
_MOST_PATCHES = 8


@compiled
def follow(
    state: State,
    points: Floats,
    origin: Floats,
    sign: Floats,
    bound: Floats,
    linear: Floats,
    ridge: Floats,
    wanted_total: float,
) -> int:
    """Patch the state for a few moved, relabelled or appended points, and for new bounds."""
    table, changed = state.table, np.empty(_MOST_PATCHES, np.int64)
    count, new_bounds = 0, False
    for first in range(0, len(sign), LANES):
        if first + LANES <= len(sign) and _are_unchanged(
            state, first, points, origin, sign, bound, linear, ridge
        ):
            continue
        for i in range(first, min(first + LANES, len(sign))):
            differs = (
                (table[SIGN, i] != sign[i])
                | (table[LINEAR_TERM, i] != linear[i])
                | (table[RIDGE, i] != ridge[i])
            )
            for feature in range(len(origin)):
                differs |= state.X[feature, i] != points[i, feature] - origin[feature]
            if not differs:
                new_bounds |= table[HIGH, i] - table[LOW, i] != bound[i]
            elif count == _MOST_PATCHES or len(state.singles):
                return TOO_DIFFERENT
            else:
                changed[count] = i
                count += 1
    found = ONLY_BYSTANDERS
    for c in range(count):
        i = changed[c]
        if table[A, i] != 0:
            found = MULTIPLIERS_MOVED
        _replace_point(state, i, points, origin, sign[i], bound[i], linear[i], ridge[i])
        if not abs(table[DIAGONAL, i]) < LARGEST_KERNEL_VALUE:
            return TOO_DIFFERENT
    if new_bounds:
        found = MULTIPLIERS_MOVED
        _rescale(state, bound)
    if wanted_total != 0:  # it moves with ν and with each new point
        found = MULTIPLIERS_MOVED
    if found == MULTIPLIERS_MOVED:
        restore_balance(state, wanted_total, True)
        newton_if_cheap(state)  # a small edit mostly leaves the same multipliers free
    return found


@inlined
def _are_unchanged(
    state: State,
    k: int,
    points: Floats,
    origin: Floats,
    sign: Floats,
    bound: Floats,
    linear: Floats,
    ridge: Floats,
) -> bool:
    """The sixteen points that start at k, without a branch for each."""
    table, differs = state.table, False
    changes = _differ(load(table, SIGN, k), load_run(sign, k)) + _differ(
        load(table, RIDGE, k), load_run(ridge, k)
    )
    changes = changes + _differ(load(table, LINEAR_TERM, k), load_run(linear, k))
    changes = changes + _differ(load(table, HIGH, k) - load(table, LOW, k), load_run(bound, k))
    for feature in range(len(origin)):
        for i in range(np.uint64(k), np.uint64(k + LANES)):
            differs |= state.X[feature, i] != points[i, feature] - origin[feature]
    return not differs and total(changes) == 0


@inlined
def _differ(a: Lanes, b: Lanes) -> Lanes:
    return if_greater(a, b, 1.0, if_greater(b, a, 1.0, 0.0))


@inlined
def _replace_point(
    state: State,
    i: int,
    points: Floats,
    origin: Floats,
    sign: float,
    bound: float,
    linear: float,
    ridge: float,
) -> None:
    X, table, cache, cache_index = state.X, state.table, state.cache, state.cache_index
    before = table[A, i]
    if before != 0:
        update_gradient(state, i, -before)
    if table[SUMMED, i] != 0:
        add_row(state, i, -table[SUMMED, i], table, KERNEL_SUM)
        table[SUMMED, i] = 0.0
        state.tally[TERMS] += 1
    slot = row_of(state, i)
    for feature in range(X.shape[0]):
        X[feature, i] = points[i, feature] - origin[feature]
    fill_row(state.kernel, X, X, i, cache, slot)
    table[LINEAR_TERM, i], table[RIDGE, i] = linear, ridge
    update_diagonal(state, i - i % LANES)
    for other in range(len(cache)):
        if cache_index[OWNER, other] >= 0:
            cache[other, i] = cache[slot, cache_index[OWNER, other]]

    if sign != table[SIGN, i]:
        set_box(table, i, sign, bound)
        before = 0.0
    set_multiplier(table, i, before)
    if before != 0:
        update_gradient(state, i, before)
    kernel_sum, summed = spread(0.0), spread(0.0)
    for k in range(0, X.shape[1], LANES):
        kernel_sum = fma(load(cache, slot, k), load(table, A, k), kernel_sum)
        summed = fma(load(cache, slot, k), load(table, SUMMED, k), summed)
    table[G, i], table[KERNEL_SUM, i] = linear - total(kernel_sum) - ridge * before, total(summed)


@inlined
def _rescale(state: State, bound: Floats) -> None:
    """Scale every multiplier as the fullest one's bound changed, so that those at a bound stay there."""
    table = state.table
    ratio, fullest = 1.0, 0.0
    for i in range(len(bound)):
        alpha, old = abs(table[A, i]), table[HIGH, i] - table[LOW, i]
        if alpha == old and bound[i] < np.inf:
            ratio, fullest = bound[i] / old, 0.0
            break
        fullest = max(fullest, alpha / bound[i])
    ratio /= max(fullest, 1.0)
    for k in range(0, table.shape[1], LANES):
        linear = load(table, LINEAR_TERM, k)
        store(table, G, k, fma(load(table, G, k) - linear, ratio, linear))
        store(table, SUMMED, k, load(table, SUMMED, k) * ratio)
        store(table, KERNEL_SUM, k, load(table, KERNEL_SUM, k) * ratio)
    state.tally[TERMS] += 1
    state.tally[HEAVIEST] = int(min(state.tally[HEAVIEST] * ratio + 1, 1e18))
    for i in range(len(bound)):
        set_box(table, i, table[SIGN, i], bound[i])
        scaled = table[A, i] * ratio
        value = within(scaled, table[LOW, i], table[HIGH, i], 1e-14 * abs(scaled))
        set_multiplier(table, i, value)
        if abs(value - scaled) > 1e-13 * abs(scaled):
            update_gradient(state, i, value - scaled)
        elif abs(value - table[SUMMED, i]) <= 2 * EPSILON * abs(value):
            table[SUMMED, i] = value


@hot_loop
def restore_balance(state: State, wanted_total: float, with_gradient: bool) -> None:
    """Bring Σ a to its total: by the free multipliers where they suffice, then by shrinking others, then by any."""
    table = state.table
    net, gross = spread(0.0), spread(0.0)
    for k in range(0, table.shape[1], LANES):
        net, gross = net + load(table, A, k), fma(load(table, A, k), load(table, SIGN, k), gross)
    excess, negligible = total(net) - wanted_total, 1e-15 * total(gross)
    for turn in range(3):
        for i in range(table.shape[1]):
            if abs(excess) <= negligible:
                return
            a = table[A, i]
            if turn == 2 or (a * excess > 0 if turn else table[LOW, i] < a < table[HIGH, i]):
                value = within(a - excess, table[LOW, i], table[HIGH, i], 0.0)
                set_multiplier(table, i, value)
                excess += value - a
                if with_gradient and value != a:
                    update_gradient(state, i, value - a)


@hot_loop
def start_from(state: State, alpha: Floats, wanted_total: float) -> None:
    """Take these multipliers, made feasible. The gradient must be recomputed afterwards."""
    table = state.table
    for i in range(len(alpha)):
        set_multiplier(table, i, within(alpha[i] * table[SIGN, i], table[LOW, i], table[HIGH, i], 0.0))
    restore_balance(state, wanted_total, False)
