"""Newton's method inside a box, for the multipliers that are strictly between their bounds.

SMO moves two multipliers at a time, and crawls when the dual is a long narrow ridge: high C, badly scaled
columns. A Newton step moves all the free ones to the top of the ridge at once. Where it meets a bound it stops,
fixes that multiplier, updates the Cholesky factor and goes on with the rest.

Multipliers come in groups whose sum is fixed. Each group has an anchor, which is no variable here and takes
up minus the sum of the others' moves.
"""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.jit import compiled, inlined, internal
from svmplayground.svm.compiled.lanes import LANES, fma, load, spread, store, total

MOST_VARIABLES = 1024  # one factorisation then takes tens of milliseconds, so a solve can still be stopped
_WALK_BUDGET = 100_000_000

# Rows of the `variables` and `anchors` tables: how far each may move, and the answer.
DOWN, UP, MOVE, SLOPE, MAGNITUDE = range(5)
_DIRECTION, _SPARE = range(2)


@compiled
def newton_cost(count: int, width: int) -> int:
    count = min(count, MOST_VARIABLES)
    return 600 + count * (width // 8 + count * (6 + count // 40))


@internal
def square_for(count: int) -> Floats:
    """Room for a Hessian. Its last column carries the slope through the factorisation."""
    return np.zeros((count, (count // LANES + 1) * LANES))


@internal
def walk(hessian: Floats, variables: Floats, group: Ints, anchors: Floats) -> int:
    """Maximise slopeᵀd − ½ dᵀHd within the bounds, into the MOVE rows. Returns the work done."""
    count = len(hessian)
    factor = square_for(count)
    # The ridge outweighs rounding in H, so the dual cannot fall. An indefinite kernel needs a larger one.
    ridge = 2e-16 * (count + 8)
    while not _factorise(hessian, variables, ridge, factor):
        ridge *= 100.0
        if ridge > 1e3:
            return 0
    scratch = np.zeros((2, factor.shape[1]))
    anchor_direction = np.zeros(anchors.shape[1])
    fixed = np.zeros(count, np.bool_)
    work = 0
    while work < _WALK_BUDGET:
        work += count * (30 + count // 8)
        _back_substitute(factor, fixed, scratch)
        for g in range(len(anchor_direction)):
            anchor_direction[g] = 0.0
        length, blocked, blocked_group = 1.0, -1, -1
        for v in range(count):
            anchor_direction[group[v]] -= scratch[_DIRECTION, v]
            reach = _reach(variables, v, scratch[_DIRECTION, v])
            if reach < length:
                length, blocked = reach, v
        for g in range(len(anchor_direction)):
            reach = _reach(anchors, g, anchor_direction[g])
            if reach < length:
                length, blocked, blocked_group = reach, -1, g
        for v in range(count):
            variables[MOVE, v] += length * scratch[_DIRECTION, v]
            factor[v, count] *= 1.0 - length
        for g in range(len(anchor_direction)):
            anchors[MOVE, g] += length * anchor_direction[g]
        if length == 1.0 or (blocked_group >= 0 and len(anchor_direction) == 1):
            break
        for v in range(count - 1, -1, -1):
            if not fixed[v] and (v == blocked or group[v] == blocked_group):
                fixed[v] = True
                _remove(factor, fixed, v, scratch)
    return work


@inlined
def _reach(limits: Floats, v: int, direction: float) -> float:
    room = limits[UP if direction > 0 else DOWN, v] - limits[MOVE, v]
    return max(room / direction, 0.0) if direction != 0 else np.inf


@internal
def _factorise(hessian: Floats, variables: Floats, ridge: float, factor: Floats) -> bool:
    """Upper triangular R with RᵀR = H + ridge, and R⁻ᵀ·slope in the column after it."""
    count, width = hessian.shape
    for i in range(count):
        hessian[i, count] = variables[SLOPE, i]
        first = i - i % LANES
        for k in range(first, width, LANES):
            even, odd = load(hessian, i, k), spread(0.0)  # two sums, so that neither waits for the other
            for above in range(0, i - 1, 2):
                even = fma(load(factor, above, k), -factor[above, i], even)
                odd = fma(load(factor, above + 1, k), -factor[above + 1, i], odd)
            if i % 2:
                odd = fma(load(factor, i - 1, k), -factor[i - 1, i], odd)
            store(factor, i, k, even + odd)
        added = ridge * variables[MAGNITUDE, i] + 1e-100
        pivot = factor[i, i] + added
        if not pivot > 0.25 * added:
            return False
        root = math.sqrt(pivot)
        for k in range(first, width, LANES):
            store(factor, i, k, load(factor, i, k) * (1.0 / root))
        for k in range(first, i):
            factor[i, k] = 0.0
        factor[i, i] = root
    return True


@internal
def _back_substitute(factor: Floats, fixed: np.ndarray, scratch: Floats) -> None:
    count, width = factor.shape
    for k in range(0, width, LANES):
        store(scratch, _DIRECTION, k, spread(0.0))
    for i in range(count - 1, -1, -1):
        if not fixed[i]:
            known = spread(0.0)
            for k in range(width - LANES, i - i % LANES - 1, -LANES):
                known = fma(load(factor, i, k), load(scratch, _DIRECTION, k), known)
            scratch[_DIRECTION, i] = (factor[i, count] - total(known)) / factor[i, i]


@internal
def _remove(factor: Floats, fixed: np.ndarray, v: int, scratch: Floats) -> None:
    """Fold row v into the rows below it with Givens rotations, which leaves the factor of H without v."""
    count, width = factor.shape
    for k in range(0, width, LANES):
        store(scratch, _SPARE, k, load(factor, v, k))
    for i in range(v + 1, count):
        if not fixed[i]:
            inverse = 1.0 / math.sqrt(factor[i, i] ** 2 + scratch[_SPARE, i] ** 2)
            cosine, sine = factor[i, i] * inverse, scratch[_SPARE, i] * inverse
            # Entries left of the diagonal collect rubbish, which only ever meets a zero direction.
            for k in range(i - i % LANES, width, LANES):
                kept, spare = load(factor, i, k), load(scratch, _SPARE, k)
                store(factor, i, k, fma(kept, cosine, spare * sine))
                store(scratch, _SPARE, k, fma(spare, cosine, kept * -sine))
