"""Everything a solve knows, in a few plain arrays.

`base/dual.py` states the problem. Its gradient is gᵢ = linearᵢ − Σⱼ aⱼK(xᵢ, xⱼ) − ridgeᵢ·aᵢ. Arrays are padded to
whole groups of lanes with points whose bounds are both 0, which no step can choose.
"""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints, Singles
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.compiled.jit import compiled, hot_loop, inlined, with_fixed_types
from svmplayground.svm.compiled.kernel import RBF, SIGMOID, KernelCode, fill_diagonal
from svmplayground.svm.compiled.lanes import (
    LANES,
    SINGLES,
    Lanes,
    larger,
    largest,
    load,
    spread,
    store,
    total,
)
from svmplayground.svm.compiled.singles import mean_of, noise_of, to_panels, to_singles

# Rows of State.table. RISE is 0 where a multiplier may rise and −∞ elsewhere, FALL is 0 or +∞:
# added to the gradient they hide the points at a bound from a search, without a branch.
# KERNEL_SUM is Σⱼ SUMMEDⱼ·K(xᵢ, xⱼ), which no step touches: see `gradient.py`.
# DIAGONAL is K(x, x), and CURVATURE is that with the ridge. NOISE is how far float32 moves a point's kernel values.
(
    A,
    G,
    SIGN,
    LINEAR_TERM,
    RIDGE,
    LOW,
    HIGH,
    DIAGONAL,
    CURVATURE,
    RISE,
    FALL,
    SUMMED,
    KERNEL_SUM,
    NOISE,
    SPARE,
) = range(15)
TABLE_ROWS = SPARE + 1
# Rows of State.cache_index: each point's cache slot, each slot's point (−1 for none), its recent use, and the
# slots that are being filled, and their points.
SLOT, OWNER, RECENT, FILLING, LINED_UP = range(5)
INDEX_ROWS = LINED_UP + 1
# Entries of State.tally. Work is in estimated nanoseconds, so that no choice depends on a clock.
STEPS, WORK, WORK_SINCE_NEWTON, NEXT_SLOT, NEWEST, TERMS, HEAVIEST, ROWS_USED, ROWS_IDLE = range(9)
TALLIES = ROWS_IDLE + 1

ROWS_AHEAD, FEWEST_FEATURES_AHEAD = 48, 12
_NO_SINGLES = np.empty((0, 0), np.float32)


class State(NamedTuple):
    kernel: KernelCode
    X: Floats  # features × points
    table: Floats
    cache: Floats  # kernel rows
    cache_index: Ints
    tally: Ints
    ahead: Floats  # room for the points whose rows are worked out together; none with few features
    # In float32, `cache` has no rows and these have some. See `singles.py`.
    single_cache: Singles = _NO_SINGLES
    singles: Singles = _NO_SINGLES
    panels: Singles = _NO_SINGLES


def padded(count: int, group: int = LANES) -> int:
    return -(-count // group) * group


def aligned(rows: int, width: int) -> Floats:
    """An unfilled matrix that starts on a cache line; a load across two lines costs double."""
    raw = np.empty(rows * width + 8)
    start = _steps_to_cache_line(raw)
    return raw[start : start + rows * width].reshape(rows, width)


def aligned_singles(rows: int, width: int) -> Singles:
    return aligned(1, (rows * width + 1) // 2).view(np.float32)[0, : rows * width].reshape(rows, width)


def in_columns(points: Floats) -> Floats:
    """Rows × features turned into the padded features × points that the loops read."""
    count, features = points.shape
    columns = aligned(features, padded(count))
    columns[:, :count] = points.T
    columns[:, count:] = 0.0
    return columns


def new_state(
    kernel: KernelCode,
    points: Floats,
    dual: Dual,
    cache_bytes: int,
    in_singles: bool = False,
    look_ahead: bool = True,
) -> State:
    """The problem at α = 0, with room for a few more points. Only RBF values can be worked out `in_singles`."""
    count, features = points.shape
    group = 2 * LANES if in_singles else LANES
    width = padded(count + LANES // 2, group)
    look_ahead &= features >= FEWEST_FEATURES_AHEAD
    width |= group * look_ahead  # features 4 KiB apart would evict each other
    slots = max(3, min(width, cache_bytes // ((4 if in_singles else 8) * width)))
    block = aligned(features + TABLE_ROWS + (0 if in_singles else slots), width)
    shapes = (slots, width), (count, features + 1), (width // SINGLES * (features + 1), SINGLES)
    state = State(
        kernel,
        block[:features],
        block[features : features + TABLE_ROWS],
        block[features + TABLE_ROWS :],
        np.empty((INDEX_ROWS, width), dtype=np.int64),
        np.zeros(TALLIES, dtype=np.int64),
        np.empty((min(ROWS_AHEAD, slots // 4), features)) if look_ahead else block[:0],
        *([aligned_singles(*shape) for shape in shapes] if in_singles else ()),
    )
    _fill_state(state, points, *dual[:4])
    return state


@hot_loop
def _steps_to_cache_line(raw: Floats) -> int:
    return (-np.int64(raw.ctypes.data) % 64) // 8  # type: ignore[return-value]


@compiled
def fill_state(
    state: State, points: Floats, sign: Floats, bound: Floats, linear: Floats, ridge: Floats
) -> None:
    X, table, cache_index = state.X, state.table, state.cache_index
    for k in range(0, X.shape[1], LANES):
        for feature in range(X.shape[0]):
            for i in range(k, k + LANES):
                X[feature, i] = points[i, feature] if i < len(sign) else 0.0
    for i in range(X.shape[1]):
        real = i < len(sign)
        set_box(table, i, sign[i] if real else 0.0, bound[i] if real else 0.0)
        set_multiplier(table, i, 0.0)
        table[LINEAR_TERM, i], table[RIDGE, i] = (linear[i], ridge[i]) if real else (0.0, 0.0)
        table[G, i], table[SUMMED, i], table[KERNEL_SUM, i] = table[LINEAR_TERM, i], 0.0, 0.0
        table[NOISE, i] = table[SPARE, i] = 0.0
        cache_index[SLOT, i], cache_index[OWNER, i], cache_index[RECENT, i] = -1, -1, 0
    for k in range(0, X.shape[1], LANES):
        update_diagonal(state, k)
    if len(state.singles):
        to_singles(points, mean_of(points), state.kernel.gamma, state.singles)
        to_panels(state.singles, len(points), state.panels)
    gram = state.kernel.single_gram
    for i in range(len(sign) if len(gram) or len(state.singles) else 0):
        table[NOISE, i] = gram[len(gram) - 1, int(X[0, i])] if len(gram) else noise_of(state.singles, i)


@inlined
def slot_count(state: State) -> int:
    return len(state.cache) + len(state.single_cache)


@inlined
def cached(state: State, slot: int, k: int) -> Lanes:
    """Sixteen values of a kernel row in the cache."""
    return load(state.cache, slot, k) if len(state.cache) else load(state.single_cache, slot, k)


@inlined
def cached_value(state: State, slot: int, i: int) -> float:
    return float(state.cache[slot, i] if len(state.cache) else state.single_cache[slot, i])


@inlined
def update_diagonal(state: State, k: int) -> None:
    """Work out K(x, x) for the sixteen points that start at k."""
    fill_diagonal(state.kernel, state.X, k, state.table, DIAGONAL)
    store(state.table, CURVATURE, k, load(state.table, DIAGONAL, k) + load(state.table, RIDGE, k))


_fill_state = with_fixed_types(fill_state)


@hot_loop
def centre(state: State, count: int, origin: Floats) -> None:
    """Move the points' mean, which is left in `origin`, to 0."""
    X = state.X
    for feature in range(len(X)):
        running = spread(0.0)
        for k in range(0, X.shape[1], LANES):
            running = running + load(X, feature, k)
        origin[feature] = total(running) / count
        for i in range(count):
            X[feature, i] -= origin[feature]
    for k in range(0, X.shape[1], LANES):
        update_diagonal(state, k)


@inlined
def set_box(table: Floats, i: int, sign: float, bound: float) -> None:
    table[SIGN, i] = sign
    table[LOW, i] = -bound if sign < 0 else 0.0
    table[HIGH, i] = bound if sign > 0 else 0.0


@inlined
def set_multiplier(table: Floats, i: int, value: float) -> None:
    table[A, i] = value
    table[RISE, i] = 0.0 if value < table[HIGH, i] else -np.inf
    table[FALL, i] = 0.0 if value > table[LOW, i] else np.inf


@inlined
def extremes(table: Floats) -> tuple[float, float]:
    """The largest gradient among risers and the smallest among fallers. An optimal b lies between them."""
    top, bottom = spread(-np.inf), spread(-np.inf)
    for k in range(0, table.shape[1], LANES):
        top = larger(load(table, G, k) + load(table, RISE, k), top)
        bottom = larger(0.0 - (load(table, G, k) + load(table, FALL, k)), bottom)
    return largest(top), -largest(bottom)


@inlined
def within(value: float, low: float, high: float, rounding: float) -> float:
    """The value clipped to its box, and put exactly on a bound that it misses only by rounding."""
    if value - low <= rounding and value - low <= high - value:
        return low
    return high if high - value <= rounding else value


@hot_loop
def row_cost(state: State) -> int:
    """Estimated nanoseconds for one kernel row."""
    features, width = state.X.shape
    curved = state.kernel.kind == RBF or state.kernel.kind == SIGMOID
    if len(state.singles):
        return width * (state.singles.shape[1] + 10) // (4 * LANES)
    return width * (features + (6 if curved else 1)) // LANES + state.kernel.supply_cost
