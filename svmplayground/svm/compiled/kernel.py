"""The four kernels, each written once. Points are stored features × points, so a kernel row is contiguous."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints, Singles
from svmplayground.svm.compiled.callback import ask_python
from svmplayground.svm.compiled.jit import hot_loop, inlined
from svmplayground.svm.compiled.lanes import (
    LANES,
    Lanes,
    fma,
    if_greater,
    larger,
    load,
    repeat,
    spread,
    store,
    times_power_of_two,
)
from svmplayground.svm.kernels import Kernel

LINEAR, POLY, RBF, SIGMOID, STORED = range(5)


class KernelCode(NamedTuple):
    """A kernel as the loops take it. Under STORED a point's one feature is its place in one of the two matrices.

    With a `supplier`, `gram` holds only some rows, and the diagonal as its last. See `solvers/gram.py`.
    """

    kind: int
    gamma: float = 0.0
    coef0: float = 0.0
    degree: int = 0
    gram: Floats = np.empty((0, 0))
    single_gram: Singles = np.empty((0, 0), np.float32)
    supplier: int = 0  # the id of a Python function, from a point's place to its row in `gram`
    supply_cost: int = 0  # estimated nanoseconds for a row


@lru_cache(maxsize=16)
def code_of(kernel: Kernel) -> KernelCode:
    assert kernel.compiled_kind is not None
    return KernelCode(kernel.compiled_kind, kernel.gamma, kernel.coef0, kernel.degree)


_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number, left in the low bits
# (2ʳ − 1) / r for |r| ≤ ½, highest power first: its Taylor series, economised with Chebyshev polynomials.
_SERIES = (
    4.4558180309131884e-10,
    7.0725862145606216e-09,
    1.0178057086967843e-07,
    1.3215442586429446e-06,
    1.5252733841558449e-05,
    0.00015403530441738847,
    0.0013333558146406469,
    0.009618129107606887,
    0.055504108664821625,
    0.24022650695910097,
    0.6931471805599453,
)
_LOWER_TERMS = _SERIES[1:]


@inlined
def exp(x: Lanes) -> Lanes:
    return _exp_of_product(x, 1.0)


@inlined
def _exp_of_product(x: Lanes, factor: float) -> Lanes:
    """e^(factor·x) for exponents under 709, as 2ᵏ·2ʳ. The C library's exp does not vectorise."""
    to_base_two = factor / math.log(2)
    rounded = fma(x, to_base_two, _ROUNDER)
    r = fma(x, to_base_two, _ROUNDER - rounded)
    series = spread(_SERIES[0])
    for coefficient in _LOWER_TERMS:
        series = fma(series, r, coefficient)
    return if_greater(rounded, _ROUNDER - 1022, times_power_of_two(fma(series, r, 1.0), rounded), 0.0)


@inlined
def from_inner_product(kernel: KernelCode, inner: Lanes) -> Lanes:
    if kernel.kind == LINEAR:
        return inner
    base = fma(inner, kernel.gamma, kernel.coef0)
    if kernel.kind == POLY:
        power = base
        for _ in range(kernel.degree - 1):
            power = power * base
        return power
    decay = _exp_of_product(larger(base, 0.0 - base), -2.0)
    magnitude = (1.0 - decay) / (1.0 + decay)
    return if_greater(base, 0.0, magnitude, 0.0 - magnitude)  # tanh


@inlined
def _stored(kernel: KernelCode, i: int, j: int) -> float:
    row, column = np.uint64(i), np.uint64(j)
    return float(kernel.single_gram[row, column] if len(kernel.single_gram) else kernel.gram[row, column])


@inlined
def _stored_row(kernel: KernelCode, place: int) -> int:
    return int(ask_python(kernel.supplier, place)) if kernel.supplier else place


@hot_loop
def fill_diagonal(kernel: KernelCode, X: Floats, k: int, out: Floats, row: int) -> None:
    """K(x, x) for the sixteen points of X that start at k."""
    if kernel.kind == STORED:
        for i in range(k, k + LANES):
            out[row, i] = _stored(
                kernel, len(kernel.gram) - 1 if kernel.supplier else int(X[0, i]), int(X[0, i])
            )
    elif kernel.kind == RBF:
        store(out, row, k, spread(1.0))
    else:
        running = spread(0.0)
        for feature in range(X.shape[0]):
            running = fma(load(X, feature, k), load(X, feature, k), running)
        store(out, row, k, from_inner_product(kernel, running))


@inlined
def gather(rbf: bool, running: Lanes, x: Lanes, z: Lanes) -> Lanes:
    """Add one feature's part of ‖x − z‖² or xᵀz. ‖x‖² − 2xᵀz + ‖z‖² would lose data far from the origin."""
    return fma(x - z, x - z, running) if rbf else fma(x, z, running)


@inlined
def finish(rbf: bool, kernel: KernelCode, gathered: Lanes) -> Lanes:
    return _exp_of_product(gathered, -kernel.gamma) if rbf else from_inner_product(kernel, gathered)


@inlined
def _kernel_lanes(rbf: bool, kernel: KernelCode, X: Floats, k: int, Z: Floats, j: int) -> Lanes:
    """K(x, zⱼ) for the sixteen points of X that start at k."""
    running = spread(0.0)
    for feature in range(X.shape[0]):
        running = gather(rbf, running, load(X, feature, k), repeat(Z, feature, j))
    return finish(rbf, kernel, running)


@inlined
def _sum_lanes(
    rbf: bool, kernel: KernelCode, X: Floats, k: int, Z: Floats, chosen: Ints, weights: Floats
) -> Lanes:
    """Four terms at a time share each load. They lie far apart, so that sorted classes cancel early."""
    running, quarter = spread(0.0), len(chosen) // 4
    for p in range(quarter):
        q, r, s = p + quarter, p + 2 * quarter, p + 3 * quarter
        i, j, m, n = chosen[p], chosen[q], chosen[r], chosen[s]
        a = b = c = d = spread(0.0)
        for feature in range(X.shape[0]):
            x = load(X, feature, k)
            a, b = gather(rbf, a, x, repeat(Z, feature, i)), gather(rbf, b, x, repeat(Z, feature, j))
            c, d = gather(rbf, c, x, repeat(Z, feature, m)), gather(rbf, d, x, repeat(Z, feature, n))
        running = fma(finish(rbf, kernel, c), weights[r], fma(finish(rbf, kernel, a), weights[p], running))
        running = fma(finish(rbf, kernel, d), weights[s], fma(finish(rbf, kernel, b), weights[q], running))
    for p in range(4 * quarter, len(chosen)):
        running = fma(_kernel_lanes(rbf, kernel, X, k, Z, chosen[p]), weights[p], running)
    return running


# Below, a constant for `rbf` gives each family of kernels a loop with no choice left in it.


@hot_loop
def add_kernel_sum(
    kernel: KernelCode, X: Floats, Z: Floats, chosen: Ints, weights: Floats, out: Floats, row: int
) -> None:
    """out[row] += Σₛ weights[s]·K(X, Z[chosen[s]]), with no kernel matrix in between."""
    if kernel.kind == STORED:
        for s in range(len(chosen)):
            stored = _stored_row(kernel, int(Z[0, chosen[s]]))
            for k in range(X.shape[1]):
                out[row, k] += weights[s] * _stored(kernel, stored, int(X[0, k]))
        return
    for k in range(0, X.shape[1], LANES):
        if kernel.kind == RBF:
            added = _sum_lanes(True, kernel, X, k, Z, chosen, weights)
        else:
            added = _sum_lanes(False, kernel, X, k, Z, chosen, weights)
        store(out, row, k, load(out, row, k) + added)


@hot_loop
def fill_row(kernel: KernelCode, X: Floats, Z: Floats, j: int, out: Floats, row: int) -> None:
    if kernel.kind == STORED:
        stored = _stored_row(kernel, int(Z[0, j]))
        for k in range(X.shape[1]):
            out[row, k] = _stored(kernel, stored, int(X[0, k]))
    elif kernel.kind == RBF:
        for k in range(0, X.shape[1], LANES):
            store(out, row, k, _kernel_lanes(True, kernel, X, k, Z, j))
    else:
        for k in range(0, X.shape[1], LANES):
            store(out, row, k, _kernel_lanes(False, kernel, X, k, Z, j))
