"""The four kernels, each written once. Points are stored features × points, so a kernel row is contiguous."""

import math

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.compiled.jit import compiled, inlined
from svmplayground.svm.compiled.lanes import (
    LANES,
    Lanes,
    fma,
    if_greater,
    larger,
    load,
    spread,
    store,
    times_power_of_two,
)
from svmplayground.svm.kernels import LINEAR, POLY, RBF, Kernel

_ROUNDER = 1.5 * 2.0**52  # adding it rounds to a whole number, left in the low bits
_LN2_HEAD, _LN2_TAIL = 0.6931471803691238, 1.9082149292705877e-10
_TAYLOR = tuple(1 / math.factorial(power) for power in range(11, -1, -1))
_LEADING = 1 / math.factorial(12)


@inlined
def exp(x: Lanes) -> Lanes:
    """eˣ for x < 709, as 2ᵏ·eʳ with |r| ≤ ½ ln 2. The C library's exp does not vectorise."""
    rounded = fma(x, 1 / math.log(2), _ROUNDER)
    k = rounded - _ROUNDER
    r = fma(k, -_LN2_TAIL, fma(k, -_LN2_HEAD, x))
    series = spread(_LEADING)
    for coefficient in _TAYLOR:
        series = fma(series, r, coefficient)
    return if_greater(x, -708.0, times_power_of_two(series, rounded), 0.0)


@inlined
def from_inner_product(kernel: Kernel, inner: Lanes) -> Lanes:
    if kernel.kind == LINEAR:
        return inner
    base = fma(inner, kernel.gamma, kernel.coef0)
    if kernel.kind == POLY:
        power = base
        for _ in range(kernel.degree - 1):
            power = power * base
        return power
    decay = exp(larger(base, 0.0 - base) * -2.0)
    magnitude = (1.0 - decay) / (1.0 + decay)
    return if_greater(base, 0.0, magnitude, 0.0 - magnitude)  # tanh


@inlined
def kernel_lanes(kernel: Kernel, X: Floats, k: int, Z: Floats, j: int) -> Lanes:
    """K(x, zⱼ) for the sixteen points of X that start at k."""
    running = spread(0.0)
    if kernel.kind == RBF:
        # Differences, not ‖x‖² − 2xᵀz + ‖z‖², which loses data far from the origin.
        for feature in range(X.shape[0]):
            difference = load(X, feature, k) - Z[feature, j]
            running = fma(difference, difference, running)
        return exp(running * -kernel.gamma)
    for feature in range(X.shape[0]):
        running = fma(load(X, feature, k), Z[feature, j], running)
    return from_inner_product(kernel, running)


@inlined
def diagonal_lanes(kernel: Kernel, X: Floats, k: int) -> Lanes:
    """K(x, x) for the sixteen points of X that start at k."""
    if kernel.kind == RBF:
        return spread(1.0)
    running = spread(0.0)
    for feature in range(X.shape[0]):
        running = fma(load(X, feature, k), load(X, feature, k), running)
    return from_inner_product(kernel, running)


@compiled
def add_kernel_sum(
    kernel: Kernel, X: Floats, Z: Floats, chosen: Ints, weights: Floats, out: Floats, row: int
) -> None:
    """out[row] += Σₛ weights[s]·K(X, Z[chosen[s]]), with no kernel matrix in between."""
    for k in range(0, X.shape[1], LANES):
        running = load(out, row, k)
        for s in range(len(chosen)):
            running = fma(kernel_lanes(kernel, X, k, Z, chosen[s]), weights[s], running)
        store(out, row, k, running)


@compiled
def fill_row(kernel: Kernel, X: Floats, Z: Floats, j: int, out: Floats, row: int) -> None:
    for k in range(0, X.shape[1], LANES):
        store(out, row, k, kernel_lanes(kernel, X, k, Z, j))
