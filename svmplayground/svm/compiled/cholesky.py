"""Cholesky factors of matrices that rounding may have left singular."""

import math

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.jit import compiled, hot_loop, inlined
from svmplayground.svm.compiled.lanes import LANES, fma, load, repeat, spread, store, total


@compiled
def square_for(count: int) -> Floats:
    """Room for a matrix, with a further column b that the factorisation turns into R⁻ᵀb."""
    return np.zeros((count, (count // LANES + 1) * LANES))


@hot_loop
def factorise(matrix: Floats, sizes: Floats, row: int, factor: Floats) -> bool:
    """Upper triangular R with RᵀR = the matrix + a ridge in proportion to sizes[row]."""
    # The first ridge outweighs rounding, so a step cannot overshoot. An indefinite kernel needs a larger one.
    ridge = 2e-16 * (len(matrix) + 8)
    while not _try(matrix, sizes, row, ridge, factor):
        ridge *= 100.0
        if ridge > 1e3:
            return False
    return True


@inlined
def _try(matrix: Floats, sizes: Floats, row: int, ridge: float, factor: Floats) -> bool:
    count, width = matrix.shape
    at_once = count if count < 400 else 12  # beyond the cache, only so many rows can be fetched ahead
    for i in range(count):
        first = i - i % LANES
        for k in range(first, width, LANES):
            store(factor, i, k, load(matrix, i, k))
        for top in range(0, i, at_once):
            end = min(top + at_once, i)
            for k in range(first, width, LANES):
                even, odd = spread(0.0), spread(0.0)  # two sums, so that neither waits for the other
                for above in range(top, end - 1, 2):
                    even = fma(load(factor, above, k), repeat(factor, above, i), even)
                    odd = fma(load(factor, above + 1, k), repeat(factor, above + 1, i), odd)
                if end % 2:
                    odd = fma(load(factor, end - 1, k), repeat(factor, end - 1, i), odd)
                store(factor, i, k, load(factor, i, k) - (even + odd))
        added = ridge * sizes[row, i] + 1e-100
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


@inlined
def solve_for(factor: Floats, i: int, target: float, x: Floats, row: int) -> None:
    """Entry i of x[row] from equation i of Rx = target. The later entries are known, the earlier still 0."""
    known = spread(0.0)
    for k in range(factor.shape[1] - LANES, i - i % LANES - 1, -LANES):
        known = fma(load(factor, i, k), load(x, row, k), known)
    x[row, i] = (target - total(known)) / factor[i, i]
