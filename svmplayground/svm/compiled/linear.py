"""The loops of a linear machine that keeps w: coordinate steps, and Newton's method.

Both take the problem of `base/dual.py`. They read its bounds from the table of `state.py`, and write its A row.
"""

import math

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.svm.compiled.cholesky import factorise, solve_for
from svmplayground.svm.compiled.gradient import magnitude
from svmplayground.svm.compiled.jit import hot_loop, inlined
from svmplayground.svm.compiled.lanes import (
    LANES,
    Lanes,
    fma,
    if_greater,
    larger,
    largest,
    load,
    repeat,
    spread,
    store,
    total,
)
from svmplayground.svm.compiled.points import Points, add, dot, fetch_early
from svmplayground.svm.compiled.state import (
    DIAGONAL,
    HIGH,
    KERNEL_SUM,
    LINEAR_TERM,
    LOW,
    RIDGE,
    A,
    G,
    set_multiplier,
)

# Rows of the vectors. SUM is Σ aᵢxᵢ, which is W only at the end of a round of Newton's method.
W, SUM, STEP, SIZES = range(4)
# Rows of Newton's part, with a column for each point in play. A multiplier is WISH, clipped to FLOOR and CEILING,
# and WISH falls by GIVE for each unit that f rises. RISE_IN_F is what the step would do to f.
WISH, FLOOR, CEILING, GIVE, RISE_IN_F = range(5)
BLOCK_ROWS = 64


@hot_loop
def sweep(
    points: Points,
    table: Floats,
    order: Ints,
    vectors: Floats,
    bias: float,
    stiffness: float,
    far: float,
    seed: int,
) -> tuple[int, float, float, float]:
    """Optimise each multiplier in `order` once, in a random order (Hsieh et al. 2008).

    b rises by `stiffness` for each unit of Σ a. A point that is pressed on its bound by more than `far` is dropped.
    Returns how many are left in `order`, the range of their gradients, and the change in Σ a.
    """
    random = np.uint64(seed) * np.uint64(0x9E3779B97F4A7C15)
    for j in range(len(order) - 1, 0, -1):
        random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        other = ((random >> np.uint64(32)) * np.uint64(j + 1)) >> np.uint64(32)
        order[j], order[other] = order[other], order[j]
    kept, top, bottom, moved = 0, 0.0, 0.0, 0.0
    for j in range(len(order)):
        i = np.uint64(order[j])
        if j + 2 < len(order):
            fetch_early(points, order[j + 2])
        a, low, high, ridge = table[A, i], table[LOW, i], table[HIGH, i], table[RIDGE, i]
        g = table[LINEAR_TERM, i] - ridge * a - dot(points, order[j], vectors, W) - (bias + stiffness * moved)
        if (a == low and g < -far) or (a == high and g > far):
            continue
        order[kept], kept = order[j], kept + 1
        after = min(max(a + g / (table[DIAGONAL, i] + ridge + stiffness), low), high)
        if after != a:
            top, bottom, moved = max(top, g), min(bottom, g), moved + (after - a)
            table[A, i] = after
            add(points, order[j], after - a, vectors, W)
    return kept, bottom, top, moved


@hot_loop
def enter(table: Floats, softness: float, reach: float, chosen: Ints, part: Floats) -> int:
    """List the points whose multipliers could move if f moved by `reach`. f is the table's KERNEL_SUM row."""
    count = 0
    for i in range(len(chosen)):
        a, low, high, give = table[A, i], table[LOW, i], table[HIGH, i], 1 / (table[RIDGE, i] + softness)
        wish = (table[LINEAR_TERM, i] - table[KERNEL_SUM, i] + softness * a) * give
        chosen[count], part[WISH, count], part[GIVE, count] = i, wish, give
        part[FLOOR, count], part[CEILING, count] = low, high
        count += ((a > low) | (wish + reach * give > low)) & ((a < high) | (wish - reach * give < high))
    for j in range(count, min(count + LANES, part.shape[1])):
        part[WISH, j] = part[GIVE, j] = part[FLOOR, j] = part[CEILING, j] = part[RISE_IN_F, j] = 0.0
    return count


@hot_loop
def respond(
    points: Points, table: Floats, chosen: Ints, part: Floats, vectors: Floats, is_counted: Bools, flips: Ints
) -> tuple[int, int, float]:
    """Give each multiplier its wish. List in `flips` those that are now free but not counted, or the reverse.

    Returns the number of flips, the number of free multipliers, and the change in Σ a.
    """
    count, free, moved = 0, 0, 0.0
    for j in range(len(chosen)):
        i, wish = np.uint64(chosen[j]), part[WISH, j]
        a = min(max(wish, part[FLOOR, j]), part[CEILING, j])
        flips[count], free = i, free + (a == wish)
        count += is_counted[i] != (a == wish)
        is_counted[i] = a == wish
        if a != table[A, i]:
            add(points, chosen[j], a - table[A, i], vectors, SUM)
            moved += a - table[A, i]
            table[A, i] = a
    return count, free, moved


@hot_loop
def patch(
    points: Points, table: Floats, flips: Ints, is_counted: Bools, block: Floats, matrix: Floats
) -> None:
    """Add (x, 1)(x, 1)ᵀ / ridge to the upper triangle for each point that is counted, and take it off for others."""
    size, width = matrix.shape
    for first in range(0, len(flips), BLOCK_ROWS):
        count = min(BLOCK_ROWS, len(flips) - first)
        for j in range(count):
            i = flips[first + j]
            for k in range(0, width, LANES):
                store(block, j, k, spread(0.0))
            add(points, i, 1.0, block, j)
            block[j, points.width] = 1.0
            weight = (1.0 if is_counted[i] else -1.0) / (table[RIDGE, i] or 1.0)
            for k in range(0, width, LANES):
                store(block, BLOCK_ROWS + j, k, load(block, j, k) * weight)
        for k in range(0, size, LANES):
            for r in range(0, min(k + LANES, size), 2):
                one, other = load(matrix, r, k), load(matrix, r + 1, k)
                for j in range(count):
                    x = load(block, j, k)
                    one = fma(x, repeat(block, BLOCK_ROWS + j, r), one)
                    other = fma(x, repeat(block, BLOCK_ROWS + j, r + 1), other)
                store(matrix, r, k, one)
                store(matrix, r + 1, k, other)


@hot_loop
def find_step(
    matrix: Floats,
    softness: float,
    excess: float,
    width: int,
    vectors: Floats,
    hessian: Floats,
    factor: Floats,
) -> float:
    """Put Newton's step for w in vectors[STEP], and return that for b. `excess` is Σ a − total."""
    size = len(hessian)
    for r in range(size):
        for k in range(r - r % LANES, hessian.shape[1], LANES):
            store(hessian, r, k, load(matrix, r, k))
        if r < width:
            hessian[r, r] += softness
        elif not hessian[r, r]:  # no multiplier is free
            hessian[r, r] = 1.0
        hessian[r, size] = softness * (vectors[SUM, r] - vectors[W, r] if r < width else excess)
        vectors[SIZES, r], vectors[STEP, r] = hessian[r, r], 0.0
    if not factorise(hessian, vectors, SIZES, factor):
        return math.nan
    for r in range(size - 1, -1, -1):
        solve_for(factor, r, factor[r, size], vectors, STEP)
    for_bias, vectors[STEP, width] = vectors[STEP, width], 0.0
    return float(for_bias)


@hot_loop
def take_step(
    part: Floats, count: int, vectors: Floats, excess: float, for_bias: float
) -> tuple[float, float]:
    """Go to the lowest point along the step. Returns the share of it that was taken, and how far f moved at most."""
    square, slope = spread(0.0), spread(0.0)
    for k in range(0, vectors.shape[1], LANES):
        step = load(vectors, STEP, k)
        square, slope = fma(step, step, square), fma(step, load(vectors, W, k) - load(vectors, SUM, k), slope)
    at_first = total(slope) - excess * for_bias
    if not at_first < 0:
        return 0.0, 0.0
    short, long, share = 0.0, math.inf, 1.0
    for _ in range(60):
        change, curvature = _along_step(part, count, share)
        here = at_first + share * total(square) - change
        if abs(here) <= -0.01 * at_first:
            break
        short, long = (share, long) if here < 0 else (short, share)
        share -= here / (total(square) + curvature)
        if not short < share < long:
            share = (short + long) / 2 if long < math.inf else 4 * short
    for k in range(0, vectors.shape[1], LANES):
        store(vectors, W, k, fma(load(vectors, STEP, k), share, load(vectors, W, k)))
    farthest = spread(0.0)
    for k in range(0, count, LANES):
        rise = load(part, RISE_IN_F, k) * share
        store(part, WISH, k, load(part, WISH, k) - rise * load(part, GIVE, k))
        farthest = larger(magnitude(rise), farthest)
    return share, largest(farthest)


@inlined
def _along_step(part: Floats, count: int, share: float) -> tuple[float, float]:
    """Σ Δa·Δf for a share of the step, and how fast that falls there."""
    change, curvature = spread(0.0), spread(0.0)
    for k in range(0, count, LANES):
        low, high, rise = load(part, FLOOR, k), load(part, CEILING, k), load(part, RISE_IN_F, k)
        before, fall = load(part, WISH, k), rise * load(part, GIVE, k)
        wish = before - fall * share
        a = _clipped(wish, low, high)
        change = fma(a - _clipped(before, low, high), rise, change)
        curvature = curvature + if_greater(magnitude(a - wish), 0.0, 0.0, fall * rise)
    return total(change), total(curvature)


@inlined
def _clipped(x: Lanes, low: Lanes, high: Lanes) -> Lanes:
    return if_greater(x, high, high, larger(x, low))


@hot_loop
def grade(table: Floats) -> None:
    """Work out the rows that a certificate reads, from A and KERNEL_SUM."""
    for i in range(table.shape[1]):
        set_multiplier(table, i, table[A, i])
        table[G, i] = table[LINEAR_TERM, i] - table[KERNEL_SUM, i] - table[RIDGE, i] * table[A, i]
