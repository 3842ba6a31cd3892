"""The bounded cache of kernel rows."""

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.jit import hot_loop, inlined
from svmplayground.svm.compiled.kernel import fill_row
from svmplayground.svm.compiled.lanes import LANES, fma, load, store
from svmplayground.svm.compiled.state import (
    NEWEST,
    NEXT_SLOT,
    OWNER,
    RECENT,
    RIDGE,
    SLOT,
    WORK,
    G,
    State,
    row_cost,
)


@inlined
def row_of(state: State, i: int) -> int:
    """Where in state.cache the row K(xᵢ, ·) is. The row asked for just before stays valid."""
    slot = state.cache_index[SLOT, i]
    if slot < 0:
        slot = _compute(state, i)
    else:
        state.cache_index[RECENT, slot] = 1
    state.tally[NEWEST] = slot
    return slot


@hot_loop
def _compute(state: State, i: int) -> int:
    """Goes round the slots and takes the first that was not used again since its last visit."""
    cache_index, slot = state.cache_index, state.tally[NEXT_SLOT]
    while cache_index[RECENT, slot] or slot == state.tally[NEWEST]:
        cache_index[RECENT, slot] = 0
        slot = slot + 1 if slot + 1 < len(state.cache) else 0
    if cache_index[OWNER, slot] >= 0:
        cache_index[SLOT, cache_index[OWNER, slot]] = -1
    cache_index[OWNER, slot], cache_index[SLOT, i] = i, slot
    state.tally[NEXT_SLOT] = slot + 1 if slot + 1 < len(state.cache) else 0
    state.tally[WORK] += row_cost(state)
    fill_row(state.kernel, state.X, state.X, i, state.cache, slot)
    return slot


@hot_loop
def add_row(state: State, i: int, weight: float, out: Floats, row: int) -> None:
    """out[row] += weight · K(xᵢ, ·)"""
    slot, cache = row_of(state, i), state.cache
    for k in range(0, cache.shape[1], LANES):
        store(out, row, k, fma(load(cache, slot, k), weight, load(out, row, k)))
    state.tally[WORK] += cache.shape[1] // 8


@inlined
def update_gradient(state: State, i: int, move: float) -> None:
    """For a change of aᵢ by `move`."""
    add_row(state, i, -move, state.table, G)
    state.table[G, i] -= move * state.table[RIDGE, i]
