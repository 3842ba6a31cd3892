"""Sums over support vectors on a grid, from one table for each axis."""

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.jit import compiled
from svmplayground.svm.compiled.kernel import exp
from svmplayground.svm.compiled.lanes import LANES, fma, if_greater, load, store

ROWS_AT_ONCE = 4  # each group of lanes that is loaded serves this many grid rows


@compiled
def fill_bells(axis: Floats, centres: Floats, gamma: float, table: Floats) -> None:
    """table[s, k] = exp(−γ(axis[0, k] − centres[s])²), cut off before products of two could be denormal."""
    for s in range(len(centres)):
        for k in range(0, axis.shape[1], LANES):
            difference = load(axis, 0, k) - centres[s]
            power = difference * difference * -gamma
            store(table, s, k, if_greater(power, -300.0, exp(power), 0.0))


@compiled
def add_products(down: Floats, across: Floats, coef: Floats, grid: Floats) -> None:
    """grid[r, k] += Σₛ coef[s]·down[s, r]·across[s, k]. Scales `down` in place."""
    for s in range(len(coef)):
        for r in range(0, down.shape[1], LANES):
            store(down, s, r, load(down, s, r) * coef[s])
    for k in range(0, grid.shape[1], LANES):
        for r in range(0, grid.shape[0], ROWS_AT_ONCE):
            a, b, c, d = load(grid, r, k), load(grid, r + 1, k), load(grid, r + 2, k), load(grid, r + 3, k)
            for s in range(len(coef)):
                x = load(across, s, k)
                a, b = fma(x, down[s, r], a), fma(x, down[s, r + 1], b)
                c, d = fma(x, down[s, r + 2], c), fma(x, down[s, r + 3], d)
            store(grid, r, k, a)
            store(grid, r + 1, k, b)
            store(grid, r + 2, k, c)
            store(grid, r + 3, k, d)


@compiled
def add_logistics(down: Floats, across: Floats, coef: Floats, grid: Floats) -> None:
    """grid[r, k] += Σₛ coef[s] / (1 + down[s, r]·across[s, k]), two terms to a division."""
    last = len(coef) - 1
    for k in range(0, grid.shape[1], LANES):
        for r in range(grid.shape[0]):
            running = load(grid, r, k)
            for s in range(0, last, 2):
                first = fma(load(across, s, k), down[s, r], 1.0)
                second = fma(load(across, s + 1, k), down[s + 1, r], 1.0)
                running = running + fma(second, coef[s], first * coef[s + 1]) / (first * second)
            if last % 2 == 0:
                running = running + coef[last] / fma(load(across, last, k), down[last, r], 1.0)
            store(grid, r, k, running)
