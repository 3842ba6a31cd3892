"""The bounded cache of kernel rows."""

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.blocks import fill_block
from svmplayground.svm.compiled.jit import hot_loop, inlined
from svmplayground.svm.compiled.kernel import fill_row
from svmplayground.svm.compiled.lanes import LANES, count_from, fma, if_greater, larger, load, spread, store
from svmplayground.svm.compiled.singles import fill_singles
from svmplayground.svm.compiled.state import (
    FALL,
    FILLING,
    LINED_UP,
    NEWEST,
    NEXT_SLOT,
    OWNER,
    RECENT,
    RIDGE,
    RISE,
    ROWS_IDLE,
    ROWS_USED,
    SLOT,
    SPARE,
    WORK,
    G,
    State,
    cached,
    extremes,
    row_cost,
    slot_count,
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
    most = min(len(state.ahead), 6 + state.tally[ROWS_USED] // 2 - state.tally[ROWS_IDLE])
    _line_up(state, 0, i, slot)
    count = _choose_ahead(state, most - most % 6) if most >= 6 else 1
    state.tally[ROWS_USED] += 1
    state.tally[ROWS_IDLE] += count - 1
    chosen, slots = state.cache_index[LINED_UP][:count], state.cache_index[FILLING]
    if len(state.singles):
        fill_singles(state.singles, chosen, state.panels, state.single_cache, slots)
    elif count == 1:
        fill_row(state.kernel, state.X, state.X, i, state.cache, slot)
    else:
        for place in range(count):
            for feature in range(len(state.X)):
                state.ahead[place, feature] = state.X[feature, chosen[place]]
        fill_block(state.kernel, state.X, state.ahead, count, state.cache, slots)
    state.tally[WORK] += row_cost(state) * (3 + count) // 4
    return slot


@inlined
def _take_slot(state: State, i: int) -> int:
    """Goes round the slots and takes the first that was not used again since its last visit."""
    cache_index, slot = state.cache_index, state.tally[NEXT_SLOT]
    while cache_index[RECENT, slot] or slot == state.tally[NEWEST]:
        cache_index[RECENT, slot] = 0
        slot = slot + 1 if slot + 1 < slot_count(state) else 0
    if cache_index[OWNER, slot] >= 0:
        cache_index[SLOT, cache_index[OWNER, slot]] = -1
    cache_index[OWNER, slot], cache_index[SLOT, i] = i, slot
    state.tally[NEXT_SLOT] = slot + 1 if slot + 1 < slot_count(state) else 0
    return slot


@hot_loop
def _choose_ahead(state: State, most: int) -> int:
    """With many features a row costs far less in company, so add the points that SMO is likely to want next.

    Those are the worst violators that have no row yet, one from each lane of a stretch. Returns how many are lined up.
    """
    table, width, count = state.table, state.X.shape[1], 1
    top, bottom = extremes(table)
    middle, stretch = (top + bottom) / 2, (width // (LANES * -(-most // LANES)) + 1) * LANES
    for first in range(0, width if top > bottom else 0, stretch):
        worst, where = spread((top - bottom) / 8), spread(-1.0)
        for k in range(first, min(first + stretch, width), LANES):
            g = load(table, G, k) - middle
            violation = larger(g + load(table, RISE, k), 0.0 - g - load(table, FALL, k))
            violation = if_greater(0.0, load(state.cache_index, SLOT, k), violation, 0.0)
            worst, where = larger(violation, worst), if_greater(violation, worst, count_from(k), where)
        store(table, SPARE, 0, where)
        for lane in range(LANES):
            j = int(table[SPARE, lane])
            if j >= 0 and count < most:
                _line_up(state, count, j, _take_slot(state, j))
                count += 1
    return count


@inlined
def _line_up(state: State, place: int, i: int, slot: int) -> None:
    state.cache_index[FILLING, place], state.cache_index[RECENT, slot] = slot, _NOT_YET_USED if place else 1
    state.cache_index[LINED_UP, place] = i


@hot_loop
def add_row(state: State, i: int, weight: float, out: Floats, row: int) -> None:
    """out[row] += weight · K(xᵢ, ·)"""
    slot, width = row_of(state, i), state.X.shape[1]
    for k in range(0, width, LANES):
        store(out, row, k, fma(cached(state, slot, k), weight, load(out, row, k)))
    state.tally[WORK] += width // 8


@inlined
def update_gradient(state: State, i: int, move: float) -> None:
    """Correct the gradient for a change of aᵢ by `move`."""
    add_row(state, i, -move, state.table, G)
    state.table[G, i] -= move * state.table[RIDGE, i]
