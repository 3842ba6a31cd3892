"""Shrinking: leaves the points that are settled at a bound out of the loops."""

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.jit import compiled, hot_loop
from svmplayground.svm.compiled.state import FALL, RISE, STEPS, A, G, State, extremes, set_multiplier


@compiled
def undecided(table: Floats, safety: float) -> Ints:
    """The points that are free, or within `safety` of being in a violating pair."""
    top, bottom = extremes(table)
    rows = np.empty(table.shape[1], np.int64)
    count = 0
    for i in range(len(rows)):
        rows[count] = i
        g = table[G, i]
        count += (g + table[RISE, i] > bottom - safety) | (g + table[FALL, i] < top + safety)
    return rows[:count]


@hot_loop
def copy_back(part: State, rows: Ints, whole: State) -> None:
    for k in range(len(rows)):
        set_multiplier(whole.table, rows[k], part.table[A, k])
    whole.tally[STEPS] += part.tally[STEPS]
    part.tally[STEPS] = 0
