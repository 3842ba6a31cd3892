"""A primal-dual interior-point method (Mehrotra 1992) for a machine with few explicit features.

It takes a few dozen iterations whatever C is. `rows` is features × points, each column times its label; row 0
is the labels themselves, so that v = (b, w) and y·f = vᵀrows. Rows of zeros fill it up to whole blocks.

Each point has two pairs of positive numbers whose products are driven to 0 together: α with the surplus
y·f + ξ − margin, and the spare C − α with the slack ξ. A classifier's margin is 1.
"""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.cholesky import factorise, solve_for, square_for
from svmplayground.svm.compiled.jit import hot_loop, inlined
from svmplayground.svm.compiled.lanes import (
    LANES,
    Lanes,
    fma,
    larger,
    largest,
    load,
    repeat,
    spread,
    store,
    total,
)
from svmplayground.svm.compiled.state import aligned

_BLOCK = 4
_CHUNK = 512  # points whose weighted block stays in the fastest cache

# Rows of Interior.at: the four unknowns, their changes as shares of themselves, and working values.
ALPHA, SURPLUS, SPARE, SLACK = range(4)
_CHANGE = 4
WEIGHT, _INVERSE, _SHORTFALL, _RESIDUAL, _FORCE, MARGIN = range(8, 14)
# Rows of Interior.v
V, _STEP, _TARGET = range(3)


class Interior(NamedTuple):
    rows: Floats
    at: Floats
    v: Floats
    normal: Floats  # I + rows·diag(WEIGHT)·rowsᵀ, with no 1 for b
    root: Floats  # its triangular factor
    block: Floats


def whole_blocks(rows: int) -> int:
    return -(-rows // _BLOCK) * _BLOCK


def new_interior(rows: Floats, bound: Floats) -> Interior:
    """Starts in the middle of the box, with f = 0. Padding points take the first point's bound."""
    at = aligned(MARGIN + 1, rows.shape[1])
    at[ALPHA, : len(bound)], at[ALPHA, len(bound) :] = bound / 2, bound[0] / 2
    at[SURPLUS], at[SPARE], at[SLACK], at[MARGIN] = 1.0, at[ALPHA], 2.0, 1.0
    normal, root = square_for(len(rows)), square_for(len(rows))
    return Interior(rows, at, np.zeros((3, root.shape[1])), normal, root, aligned(_BLOCK, _CHUNK))


@hot_loop
def iterate(problem: Interior, iterations: int, goal: float) -> bool:
    """Take steps. True once the duality gap is under `goal` and small beside α, or nothing more can be done."""
    for _ in range(iterations):
        weigh(problem)
        _form_normal_matrix(problem)
        if not factorise(problem.normal, problem.v, _STEP, problem.root):
            return True
        gap, largest_alpha = step(problem)
        if not gap > max(min(goal, 0.05 * largest_alpha), 1e-12 * largest_alpha):
            return True
    return False


@hot_loop
def weigh(problem: Interior) -> None:
    at = problem.at
    for k in range(0, at.shape[1], LANES):
        alpha, surplus, spare, slack = _four(at, ALPHA, k)
        inverse = 1.0 / fma(slack, alpha, surplus * spare)
        store(at, _INVERSE, k, inverse)
        store(at, WEIGHT, k, alpha * spare * inverse)
        store(at, _SHORTFALL, k, load(at, MARGIN, k) + surplus - slack - _combined(problem, V, k))
        store(at, _CHANGE + ALPHA, k, spread(0.0))
        store(at, _CHANGE + SURPLUS, k, spread(0.0))
        store(at, _CHANGE + SPARE, k, spread(0.0))
        store(at, _CHANGE + SLACK, k, spread(0.0))


@hot_loop
def step(problem: Interior) -> tuple[float, float]:
    """Take one step. Needs `root`. Returns the duality gap and the largest α afterwards."""
    rows, at, v = problem.rows, problem.at, problem.v
    # A bold step aims every product at 0. How far it would get says how much to hold back in the real one.
    centre = 0.0
    for _ in range(2):
        _solve(problem, centre)
        reach, gap, curvature = _follow_through(problem)
        centre = (1.0 - reach + reach * reach * curvature / gap) ** 3 * gap / (2 * at.shape[1])
    length = 0.995 * reach
    for r in range(len(rows)):
        v[V, r] += length * v[_STEP, r]
    products, biggest = spread(0.0), spread(0.0)
    for k in range(0, at.shape[1], LANES):
        for row in range(_CHANGE):
            store(at, row, k, load(at, row, k) * fma(load(at, _CHANGE + row, k), length, 1.0))
        alpha, surplus, spare, slack = _four(at, ALPHA, k)
        products = fma(alpha, surplus, fma(spare, slack, products))
        biggest = larger(alpha * load(rows, 0, k), biggest)
    return total(products), largest(biggest)


@inlined
def _solve(problem: Interior, centre: float) -> None:
    """The step in v that aims every product at `centre`, allowing for the last direction's curvature."""
    rows, at, v, root = problem.rows, problem.at, problem.v, problem.root
    for k in range(0, at.shape[1], LANES):
        alpha, surplus, spare, slack = _four(at, ALPHA, k)
        d_alpha, d_surplus, d_spare, d_slack = _four(at, _CHANGE, k)
        first = centre / (alpha * surplus) - fma(d_alpha, d_surplus, 1.0)
        second = centre / (spare * slack) - fma(d_spare, d_slack, 1.0)
        residual = fma(surplus, first, load(at, _SHORTFALL, k)) - slack * second
        store(at, _CHANGE + SURPLUS, k, first)
        store(at, _CHANGE + SLACK, k, second)
        store(at, _RESIDUAL, k, residual)
        store(at, _FORCE, k, fma(load(at, WEIGHT, k), residual, alpha))
    for r in range(0, len(rows), _BLOCK):
        a = b = c = d = spread(0.0)
        for k in range(0, at.shape[1], LANES):
            a, b, c, d = _add_four(rows, r, k, load(at, _FORCE, k), a, b, c, d)
        v[_TARGET, r], v[_TARGET, r + 1] = total(a), total(b)
        v[_TARGET, r + 2], v[_TARGET, r + 3] = total(c), total(d)
    for r in range(len(rows)):
        v[_STEP, r] = 0.0
        v[_TARGET, r] = (v[_TARGET, r] - (v[V, r] if r else 0.0)) / root[r, r]
        for later in range(r + 1, len(rows)):
            v[_TARGET, later] -= root[r, later] * v[_TARGET, r]
    for r in range(len(rows) - 1, -1, -1):
        solve_for(root, r, v[_TARGET, r], v, _STEP)


@inlined
def _follow_through(problem: Interior) -> tuple[float, float, float]:
    """Each point's changes. Returns the share of the step that keeps all positive, the gap, and its t² term."""
    at = problem.at
    steepest, gap, curvature = spread(1.0), spread(0.0), spread(0.0)
    for k in range(0, at.shape[1], LANES):
        alpha, surplus, spare, slack = _four(at, ALPHA, k)
        push = (load(at, _RESIDUAL, k) - _combined(problem, _STEP, k)) * load(at, _INVERSE, k)
        d_alpha, d_spare = push * spare, 0.0 - push * alpha
        d_surplus, d_slack = load(at, _CHANGE + SURPLUS, k) - d_alpha, load(at, _CHANGE + SLACK, k) - d_spare
        store(at, _CHANGE + ALPHA, k, d_alpha)
        store(at, _CHANGE + SURPLUS, k, d_surplus)
        store(at, _CHANGE + SPARE, k, d_spare)
        store(at, _CHANGE + SLACK, k, d_slack)
        steepest = larger(
            larger(larger(0.0 - d_alpha, 0.0 - d_surplus), larger(0.0 - d_spare, 0.0 - d_slack)), steepest
        )
        gap = fma(alpha, surplus, fma(spare, slack, gap))
        curvature = fma(
            alpha * surplus, d_alpha * d_surplus, fma(spare * slack, d_spare * d_slack, curvature)
        )
    return 1.0 / largest(steepest), total(gap), total(curvature)


@inlined
def _form_normal_matrix(problem: Interior) -> None:
    """Its upper triangle, four rows by two at a time. Its diagonal is copied to v[_STEP] for the ridge."""
    rows, at, normal, block = problem.rows, problem.at, problem.normal, problem.block
    count, width = rows.shape
    for r in range(count):
        for k in range(0, normal.shape[1], LANES):
            store(normal, r, k, spread(0.0))
        normal[r, r] = 1.0 if r else 0.0
    for first in range(0, width, _CHUNK):
        size = min(_CHUNK, width - first)
        for r in range(0, count, _BLOCK):
            for row in range(_BLOCK):
                for k in range(0, size, LANES):
                    store(block, row, k, load(rows, r + row, first + k) * load(at, WEIGHT, first + k))
            for s in range(r, count, 2):
                a = b = c = d = e = f = g = h = spread(0.0)
                for k in range(0, size, LANES):
                    a, b, c, d = _add_four(block, 0, k, load(rows, s, first + k), a, b, c, d)
                    e, f, g, h = _add_four(block, 0, k, load(rows, s + 1, first + k), e, f, g, h)
                _add_totals(normal, r, s, a, b, c, d)
                _add_totals(normal, r, s + 1, e, f, g, h)
    for r in range(count):
        problem.v[_STEP, r] = normal[r, r]


@inlined
def _four(matrix: Floats, r: int, k: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    return load(matrix, r, k), load(matrix, r + 1, k), load(matrix, r + 2, k), load(matrix, r + 3, k)


@inlined
def _add_four(
    matrix: Floats, r: int, k: int, times: Lanes, a: Lanes, b: Lanes, c: Lanes, d: Lanes
) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    w, x, y, z = _four(matrix, r, k)
    return fma(w, times, a), fma(x, times, b), fma(y, times, c), fma(z, times, d)


@inlined
def _add_totals(matrix: Floats, r: int, column: int, a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> None:
    matrix[r, column] += total(a)
    matrix[r + 1, column] += total(b)
    matrix[r + 2, column] += total(c)
    matrix[r + 3, column] += total(d)


@inlined
def _combined(problem: Interior, which: int, k: int) -> Lanes:
    """v[which]ᵀ·rows for sixteen points."""
    even, odd = spread(0.0), spread(0.0)
    for r in range(0, len(problem.rows), 2):
        even = fma(load(problem.rows, r, k), repeat(problem.v, which, r), even)
        odd = fma(load(problem.rows, r + 1, k), repeat(problem.v, which, r + 1), odd)
    return even + odd
