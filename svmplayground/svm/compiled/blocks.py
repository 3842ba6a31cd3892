"""Kernel values a block at a time, as a matrix product would form them.

Each group of sixteen points that is loaded serves several others, so the arithmetic sets the pace and not the memory.
A value is still summed feature by feature from exact differences, so it has the same bits as in `kernel.py`.
"""

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.jit import compiled, hot_loop, inlined
from svmplayground.svm.compiled.kernel import RBF, KernelCode, finish, gather
from svmplayground.svm.compiled.lanes import LANES, WIDE_REGISTERS, fma, load, repeat, spread, store

_AT_ONCE = 6 if WIDE_REGISTERS else 2  # sums that fit in the registers
_CELLS_IN_CACHE = 30_000


@inlined
def _fill(
    rbf: bool,
    kernel: KernelCode,
    X: Floats,
    left: int,
    right: int,
    Z: Floats,
    count: int,
    out: Floats,
    rows: Ints,
) -> None:
    end = count - 1  # a short last turn repeats this point
    for j in range(0, count, _AT_ONCE):
        p, q, r, s, t = min(j + 1, end), min(j + 2, end), min(j + 3, end), min(j + 4, end), min(j + 5, end)
        for k in range(left, right, LANES):
            a = b = c = d = e = f = spread(0.0)
            for feature in range(X.shape[0]):
                x = load(X, feature, k)
                a, b = gather(rbf, a, x, repeat(Z, j, feature)), gather(rbf, b, x, repeat(Z, p, feature))
                if _AT_ONCE > 2:
                    c, d = gather(rbf, c, x, repeat(Z, q, feature)), gather(rbf, d, x, repeat(Z, r, feature))
                    e, f = gather(rbf, e, x, repeat(Z, s, feature)), gather(rbf, f, x, repeat(Z, t, feature))
            store(out, rows[j], k, a)
            store(out, rows[p], k, b)
            if _AT_ONCE > 2:
                store(out, rows[q], k, c)
                store(out, rows[r], k, d)
                store(out, rows[s], k, e)
                store(out, rows[t], k, f)
        for own in range(j, min(j + _AT_ONCE, count)):
            for k in range(left, right, LANES):
                store(out, rows[own], k, finish(rbf, kernel, load(out, rows[own], k)))


@hot_loop
def fill_block(kernel: KernelCode, X: Floats, Z: Floats, count: int, out: Floats, rows: Ints) -> None:
    """out[rows[j]] = K(the columns of X, the row Z[j]), for the first `count` rows of Z."""
    step = LANES * max(4, min(_CELLS_IN_CACHE // (LANES * len(X)), 32))
    for left in range(0, X.shape[1], step):
        right = min(left + step, X.shape[1])
        if kernel.kind == RBF:
            _fill(True, kernel, X, left, right, Z, count, out, rows)
        else:
            _fill(False, kernel, X, left, right, Z, count, out, rows)


@inlined
def _turn_into_columns(points: Floats, first: int, panel: Floats) -> None:
    """Sixteen rows. Past the end the last is repeated."""
    for start in range(0, points.shape[1], 64):
        for lane in range(LANES):
            row = min(first + lane, len(points) - 1)
            for feature in range(start, min(start + 64, points.shape[1])):
                panel[feature, lane] = points[row, feature]


@compiled
def _scratch(rows: int) -> Floats:
    raw = np.empty(rows * LANES + 8)
    start = (-np.int64(raw.ctypes.data) % 64) // 8
    return raw[start : start + rows * LANES].reshape(rows, LANES)


@compiled
def fill_gram(kernel: KernelCode, points: Floats, first: int, last: int, gram: Floats) -> None:
    """The part of a padded Gram matrix between the points from first to last and all earlier ones, both ways round."""
    panel, block, rows = _scratch(points.shape[1]), _scratch(last), np.arange(last)
    for k in range(first, last, LANES):
        end = min(k + LANES, last)
        _turn_into_columns(points, k, panel)
        fill_block(kernel, panel, points, end, block, rows)
        for start in range(0, end, 128):
            for j in range(start, min(start + 128, end)):
                store(gram, j, k, load(block, j, 0))
            for lane in range(end - k):
                for j in range(start, min(start + 128, k)):
                    gram[k + lane, j] = block[j, lane]


@compiled
def sum_terms(
    kernel: KernelCode,
    X: Floats,
    first: int,
    last: int,
    vectors: Floats,
    starts: Ints,
    places: Ints,
    coef: Floats,
    bias: Floats,
    out: Floats,
) -> None:
    """out[m, i] = bias[m] + Σ coef[t]·K(X[i], vectors[places[t]]) over machine m's terms t. `out` is padded.

    Four terms at a time, which lie far apart so that sorted classes cancel early.
    """
    panel, block, rows = _scratch(X.shape[1]), _scratch(len(vectors)), np.arange(len(vectors))
    for k in range(first, last, LANES):
        _turn_into_columns(X, k, panel)
        fill_block(kernel, panel, vectors, len(vectors), block, rows)
        for m in range(len(bias)):
            running, quarter = spread(0.0), (starts[m + 1] - starts[m]) // 4
            for p in range(starts[m], starts[m] + quarter):
                q, r, s = p + quarter, p + 2 * quarter, p + 3 * quarter
                one = fma(load(block, places[p], 0), coef[p], load(block, places[r], 0) * coef[r])
                other = fma(load(block, places[q], 0), coef[q], load(block, places[s], 0) * coef[s])
                running = running + (one + other)
            for p in range(starts[m] + 4 * quarter, starts[m + 1]):
                running = fma(load(block, places[p], 0), coef[p], running)
            store(out, m, k, running + bias[m])
