"""The bounded cache of kernel rows."""

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.jit import inlined, lean
from svmplayground.svm.compiled.kernel import fill_row
from svmplayground.svm.compiled.lanes import LANES, fma, load, store
from svmplayground.svm.compiled.state import HAND, NEWEST, OWNER, RECENT, SLOT, WORK, State, row_cost


@inlined
def row_of(state: State, i: int) -> int:
    """Where in state.cache the row K(xᵢ, ·) is. The row asked for just before stays valid."""
    slot = state.book[SLOT, i]
    if slot < 0:
        slot = _compute(state, i)
    else:
        state.book[RECENT, slot] = 1
    state.tally[NEWEST] = slot
    return slot


@lean
def _compute(state: State, i: int) -> int:
    """A hand goes round the slots and takes the first that was not used again since its last visit."""
    book, slot = state.book, state.tally[HAND]
    while book[RECENT, slot] or slot == state.tally[NEWEST]:
        book[RECENT, slot] = 0
        slot = slot + 1 if slot + 1 < len(state.cache) else 0
    if book[OWNER, slot] >= 0:
        book[SLOT, book[OWNER, slot]] = -1
    book[OWNER, slot], book[SLOT, i] = i, slot
    state.tally[HAND] = slot + 1 if slot + 1 < len(state.cache) else 0
    state.tally[WORK] += row_cost(state)
    fill_row(state.kernel, state.X, state.X, i, state.cache, slot)
    return slot


@lean
def add_row(state: State, i: int, weight: float, out: Floats, row: int) -> None:
    """out[row] += weight · K(xᵢ, ·)"""
    slot, cache = row_of(state, i), state.cache
    for k in range(0, cache.shape[1], LANES):
        store(out, row, k, fma(load(cache, slot, k), weight, load(out, row, k)))
    state.tally[WORK] += cache.shape[1] // 8
