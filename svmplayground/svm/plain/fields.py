"""Kernels that split along the two axes of a grid, summed over it by matrix products."""

import math

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.outcome import Pause
from svmplayground.svm.plane import ScaledPlane

_VECTORS_AT_ONCE = 128
_LEAST_EXPONENT = -230.0  # three such factors are still a normal number; subnormal ones are very slow


def add_bells(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    """exp(−γ(dx² + dy² + rest)) is a product of three factors."""

    def bell(squares: Floats) -> Floats:
        exponent = -kernel.gamma * squares
        return np.exp(exponent, out=np.zeros(exponent.shape), where=exponent > _LEAST_EXPONENT)

    hidden = (plane.right + plane.up) == 0
    for first in range(0, len(coef), _VECTORS_AT_ONCE):
        pause()
        offsets = vectors[first : first + _VECTORS_AT_ONCE] - plane.origin
        weights = coef[first : first + _VECTORS_AT_ONCE] * bell((offsets[:, hidden] ** 2).sum(axis=1))
        down = bell((plane.ys[:, None] - offsets @ plane.up) ** 2)
        grid += (down * weights) @ bell((plane.xs - (offsets @ plane.right)[:, None]) ** 2)


def add_polynomial(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    down, across = polynomial_factors(kernel, vectors, coef, plane)
    grid += down.T @ across


def polynomial_factors(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane
) -> tuple[Floats, Floats]:
    """By the multinomial theorem the whole sum is one polynomial: Σₐ down[a, y]·across[a, x]."""
    degree = kernel.degree
    constant, per_x, per_y = (_powers(part, degree) for part in affine_parts(kernel, vectors, plane))
    monomials = np.zeros((degree + 1, degree + 1))
    for a in range(degree + 1):
        weighted = coef * per_x[a] * math.comb(degree, a)
        for b in range(degree + 1 - a):
            monomials[a, b] = math.comb(degree - a, b) * (weighted @ (per_y[b] * constant[degree - a - b]))
    return monomials @ _powers(plane.ys, degree), _powers(plane.xs, degree)


def affine_parts(kernel: Kernel, vectors: Floats, plane: ScaledPlane) -> tuple[Floats, Floats, Floats]:
    """γ·vᵀz + c₀ = constant + x·per_x + y·per_y, for each vector v."""
    gamma = kernel.gamma
    return (
        gamma * (vectors @ plane.origin) + kernel.coef0,
        gamma * (vectors @ plane.right),
        gamma * (vectors @ plane.up),
    )


def _powers(values: Floats, degree: int) -> Floats:
    powers = np.ones((degree + 1, len(values)))
    for power in range(degree):
        np.multiply(powers[power], values, out=powers[power + 1])
    return powers
