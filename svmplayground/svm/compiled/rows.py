"""The bounded cache of kernel rows."""

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.blocks import fill_block
from svmplayground.svm.compiled.jit import hot_loop, inlined
from svmplayground.svm.compiled.kernel import fill_row
from svmplayground.svm.compiled.lanes import LANES, fma, load, store
from svmplayground.svm.compiled.state import (
    FALL,
    FILLING,
    NEWEST,
    NEXT_SLOT,
    OWNER,
    RECENT,
    RIDGE,
    RISE,
    ROWS_IDLE,
    ROWS_USED,
    SLOT,
    WORK,
    G,
    State,
    extremes,
    row_cost,
)

_NOT_YET_USED = 2  # in RECENT: a row that was worked out ahead of need


@inlined
def row_of(state: State, i: int) -> int:
    """Where in state.cache the row K(xᵢ, ·) is. The row asked for just before stays valid."""
    slot = state.cache_index[SLOT, i]
    if slot < 0:
        slot = _compute(state, i)
    else:
        if state.cache_index[RECENT, slot] == _NOT_YET_USED:
            state.tally[ROWS_USED] += 1
            state.tally[ROWS_IDLE] -= 1
        state.cache_index[RECENT, slot] = 1
    state.tally[NEWEST] = slot
    return slot


@hot_loop
def _compute(state: State, i: int) -> int:
    slot = _take_slot(state, i)
    # Rows that prove idle are held to a share of those used, so that an easy problem pays little for guessing.
    most = min(len(state.ahead), state.tally[ROWS_USED] // 5 - state.tally[ROWS_IDLE])
    count = _choose_ahead(state, i, slot, most) if most >= 6 else 1
    state.tally[ROWS_USED] += 1
    state.tally[ROWS_IDLE] += count - 1
    if count == 1:
        fill_row(state.kernel, state.X, state.X, i, state.cache, slot)
    else:
        fill_block(state.kernel, state.X, state.ahead, count, state.cache, state.cache_index[FILLING])
    state.tally[WORK] += row_cost(state) * (3 + count) // 4
    return slot


@inlined
def _take_slot(state: State, i: int) -> int:
    """Goes round the slots and takes the first that was not used again since its last visit."""
    cache_index, slot = state.cache_index, state.tally[NEXT_SLOT]
    while cache_index[RECENT, slot] or slot == state.tally[NEWEST]:
        cache_index[RECENT, slot] = 0
        slot = slot + 1 if slot + 1 < len(state.cache) else 0
    if cache_index[OWNER, slot] >= 0:
        cache_index[SLOT, cache_index[OWNER, slot]] = -1
    cache_index[OWNER, slot], cache_index[SLOT, i] = i, slot
    state.tally[NEXT_SLOT] = slot + 1 if slot + 1 < len(state.cache) else 0
    return slot


@hot_loop
def _choose_ahead(state: State, i: int, slot: int, most: int) -> int:
    """With many features a row costs far less in company, so add the points that SMO is likely to want next.

    Those are the worst violators that have no row yet, one from each stretch. Returns how many there are, with i.
    """
    table, width, count = state.table, state.X.shape[1], 1
    top, bottom = extremes(table)
    middle, stretch = (top + bottom) / 2, width // (most - 1) + 1
    _line_up(state, 0, i, slot)
    for first in range(0, width if top > bottom else 0, stretch):
        worst, largest = -1, 0.0
        for j in range(first, min(first + stretch, width)):
            violation = max(table[G, j] + table[RISE, j] - middle, middle - table[G, j] - table[FALL, j])
            if (violation > largest) & (state.cache_index[SLOT, j] < 0):
                worst, largest = j, violation
        if worst >= 0:
            _line_up(state, count, worst, _take_slot(state, worst))
            count += 1
    return count


@inlined
def _line_up(state: State, place: int, i: int, slot: int) -> None:
    state.cache_index[FILLING, place], state.cache_index[RECENT, slot] = slot, _NOT_YET_USED if place else 1
    for feature in range(len(state.X)):
        state.ahead[place, feature] = state.X[feature, i]


@hot_loop
def add_row(state: State, i: int, weight: float, out: Floats, row: int) -> None:
    """out[row] += weight · K(xᵢ, ·)"""
    slot, cache = row_of(state, i), state.cache
    for k in range(0, cache.shape[1], LANES):
        store(out, row, k, fma(load(cache, slot, k), weight, load(out, row, k)))
    state.tally[WORK] += cache.shape[1] // 8


@inlined
def update_gradient(state: State, i: int, move: float) -> None:
    """Correct the gradient for a change of aᵢ by `move`."""
    add_row(state, i, -move, state.table, G)
    state.table[G, i] -= move * state.table[RIDGE, i]
