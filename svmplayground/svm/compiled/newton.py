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
from svmplayground.svm.compiled.cholesky import factorise, solve_for, square_for
from svmplayground.svm.compiled.jit import hot_loop, inlined, internal
from svmplayground.svm.compiled.lanes import LANES, fma, load, spread, store
from svmplayground.svm.compiled.state import State, row_cost

_MOST_VARIABLES = 1024  # one factorisation then takes tens of milliseconds
BUDGET = 15_000_000  # estimated nanoseconds for the walk, and again for the kernel rows

# Rows of the `variables` and `anchors` tables: how far each may move, and the answer.
DOWN, UP, MOVE, SLOPE, MAGNITUDE = range(5)
_DIRECTION, _SPARE = range(2)


@hot_loop
def newton_cost(count: int, width: int) -> int:
    count = min(count, _MOST_VARIABLES)
    return 600 + count * (width // 8 + count * (6 + count // 40))


@inlined
def most_variables(state: State) -> int:
    """Each costs a kernel row or two, and a solve cannot be stopped in the middle of a Newton step."""
    return max(8, min(_MOST_VARIABLES, BUDGET // (2 * row_cost(state))))


@internal
def walk(hessian: Floats, variables: Floats, group: Ints, anchors: Floats) -> int:
    """Maximise slopeᵀd − ½ dᵀHd within the bounds, into the MOVE rows. Returns the work done."""
    count = len(hessian)
    factor = square_for(count)
    for v in range(count):
        hessian[v, count] = variables[SLOPE, v]
    if not factorise(hessian, variables, MAGNITUDE, factor):
        return 0
    scratch = np.zeros((2, factor.shape[1]))
    anchor_direction = np.zeros(anchors.shape[1])
    fixed = np.zeros(count, np.bool_)
    work = 0
    while work < BUDGET:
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


@inlined
def _back_substitute(factor: Floats, fixed: np.ndarray, scratch: Floats) -> None:
    for k in range(0, factor.shape[1], LANES):
        store(scratch, _DIRECTION, k, spread(0.0))
    for i in range(len(factor) - 1, -1, -1):
        if not fixed[i]:
            solve_for(factor, i, factor[i, len(factor)], scratch, _DIRECTION)


@inlined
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
