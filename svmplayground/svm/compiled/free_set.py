"""Hands the free multipliers of a two-class problem to Newton's method."""

import numpy as np

from svmplayground.svm.compiled.cholesky import square_for
from svmplayground.svm.compiled.jit import compiled, hot_loop
from svmplayground.svm.compiled.lanes import LANES, if_greater, load, spread, total
from svmplayground.svm.compiled.newton import (
    BUDGET,
    DOWN,
    MAGNITUDE,
    MOVE,
    SLOPE,
    UP,
    most_variables,
    newton_cost,
    walk,
)
from svmplayground.svm.compiled.rows import row_of, update_gradient
from svmplayground.svm.compiled.state import (
    CURVATURE,
    FALL,
    HIGH,
    LOW,
    RIDGE,
    RISE,
    STEPS,
    WORK,
    WORK_SINCE_NEWTON,
    A,
    G,
    State,
    cached_value,
    set_multiplier,
    within,
)

_ALWAYS_AFFORDABLE = 20_000


@hot_loop
def newton_if_cheap(state: State) -> None:
    """Where it costs little, or little beside the work done so far."""
    if newton_cost(free_count(state), state.X.shape[1]) <= _ALWAYS_AFFORDABLE + state.tally[WORK] // 4:
        newton_on_free(state)


@hot_loop
def free_count(state: State) -> int:
    table, count = state.table, spread(0.0)
    for k in range(0, table.shape[1], LANES):
        count = count + if_greater(load(table, FALL, k), load(table, RISE, k), 0.0, 1.0)
    return int(total(count))


@compiled
def newton_on_free(state: State) -> None:
    table, tally = state.table, state.tally
    width = table.shape[1]
    most = most_variables(state)
    free = np.empty(min(most, width), np.int64)
    count, roomiest, most_room = 0, 0, 0.0
    start = tally[STEPS] % width  # where there are too many, each call takes others
    for turn in range(start, start + width):
        i = turn - width if turn >= width else turn
        if table[FALL, i] == table[RISE, i] and count < most:
            room = min(table[HIGH, i] - table[A, i], table[A, i] - table[LOW, i])
            if room > most_room:
                roomiest, most_room = count, room
            free[count] = i
            count += 1
    if count < 2:
        return
    work_before = tally[WORK]
    # The anchor keeps Σ a = 0. The one farthest from its bounds is the least likely to end the walk early.
    count -= 1
    anchor, free[roomiest] = free[roomiest], free[count]
    anchors = np.zeros((3, 1))
    anchors[DOWN, 0] = table[LOW, anchor] - table[A, anchor]
    anchors[UP, 0] = table[HIGH, anchor] - table[A, anchor]

    hessian, variables = square_for(count), np.zeros((5, count))
    for v in range(count):
        i = free[v]
        anchor_row, row = row_of(state, anchor), row_of(state, i)
        shift = (
            cached_value(state, anchor_row, anchor) + table[RIDGE, anchor] - cached_value(state, row, anchor)
        )
        for other in range(v, count):
            hessian[v, other] = (
                cached_value(state, row, free[other]) - cached_value(state, anchor_row, free[other]) + shift
            )
        hessian[v, v] += table[RIDGE, i]
        variables[DOWN, v], variables[UP, v] = table[LOW, i] - table[A, i], table[HIGH, i] - table[A, i]
        variables[SLOPE, v] = table[G, i] - table[G, anchor]
        variables[MAGNITUDE, v] = abs(table[CURVATURE, i]) + abs(table[CURVATURE, anchor])
    walked = walk(hessian, variables, np.zeros(count, np.int64), anchors)

    moved = 0.0
    for v in range(count - 1, -1, -1):  # newest rows first: they are still in the cache
        moved += _shift(state, free[v], variables[MOVE, v])
    _shift(state, anchor, -moved)
    tally[WORK] = max(tally[WORK] + walked, work_before + newton_cost(count, width))
    if walked < BUDGET:  # a walk that was cut short goes on at the next chance
        tally[WORK_SINCE_NEWTON] = 0


@hot_loop
def _shift(state: State, i: int, move: float) -> float:
    table, before = state.table, state.table[A, i]
    after = within(before + move, table[LOW, i], table[HIGH, i], 1e-13 * abs(move))
    set_multiplier(table, i, after)
    update_gradient(state, i, after - before)
    return after - before
