"""Kernels that split along the two axes of a grid, summed over it by matrix products."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.fields.formula_painters import add_by_features
from svmplayground.svm.fields.plane import Painter, ScaledPlane
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.models.terms import Terms

TERMS_AT_ONCE = 128  # their tables then stay in the processor's cache
_TABLE_VALUES = 1_000_000
_LEAST_EXPONENT = -230.0  # three such factors are still a normal number; subnormal ones are very slow


def batches(terms: Terms, plane: ScaledPlane) -> Iterator[slice]:
    """Yield batches of the vectors: as many as there is room to hold tables for."""
    step = _TABLE_VALUES // (len(plane.xs) + len(plane.ys) + len(plane.origin)) + 1
    return (slice(first, first + step) for first in range(0, len(terms.vectors), step))


def shares(terms: Terms, batch: slice, pause: Pause) -> Iterator[tuple[int, Ints, Floats]]:
    """A machine, some of its vectors' places within the batch, and their coefficients."""
    within = np.flatnonzero((terms.places >= batch.start) & (terms.places < batch.stop))
    places, coef = terms.places[within] - batch.start, terms.coef[within]
    cuts = within.searchsorted(terms.starts).tolist()
    for machine, end in enumerate(cuts[1:]):
        for first in range(cuts[machine], end, TERMS_AT_ONCE):
            pause()
            some = slice(first, min(first + TERMS_AT_ONCE, end))
            yield machine, places[some], coef[some]


def bell_parts(terms: Terms, batch: slice, plane: ScaledPlane) -> tuple[Floats, Floats, Floats]:
    """exp(−γ(dx² + dy² + rest)) is a product of three factors. Each bell's x, its y, and that last factor."""
    offsets = terms.vectors[batch] - plane.origin
    x, y = offsets @ plane.right, offsets @ plane.up
    if plane.is_oblique:
        rest = offsets - np.outer(x, plane.right) - np.outer(y, plane.up)
    else:
        rest = offsets[:, (plane.right + plane.up) == 0]
    return x, y, _bell(terms.kernel.gamma, np.square(rest).sum(axis=1))


def _bell(gamma: float, squared_distance: Floats) -> Floats:
    power = -gamma * squared_distance
    return np.exp(power, out=np.zeros_like(power), where=power > _LEAST_EXPONENT)


def add_bells(terms: Terms, plane: ScaledPlane, grids: Floats, pause: Pause) -> None:
    for batch in batches(terms, plane):
        x, y, heights = bell_parts(terms, batch, plane)
        across = _bell(terms.kernel.gamma, np.square(plane.xs - x[:, None]))
        down = _bell(terms.kernel.gamma, np.square(plane.ys - y[:, None])) * heights[:, None]
        for machine, places, coef in shares(terms, batch, pause):
            grids[machine] += (down[places].T * coef) @ across[places]


def by_inner_products(add: Callable[[Kernel, Floats, Floats, ScaledPlane, Floats, Pause], None]) -> Painter:
    """Three inner products are all that these kernels see of a vector, however many features it has."""

    def paint(terms: Terms, plane: ScaledPlane, grids: Floats, pause: Pause) -> None:
        products = terms.vectors @ np.column_stack([plane.origin, plane.right, plane.up])
        for grid, low, high in zip(grids, terms.starts, terms.starts[1:], strict=False):
            pause()
            add(terms.kernel, products[terms.places[low:high]], terms.coef[low:high], plane, grid, pause)

    return paint


def add_polynomial(
    kernel: Kernel, products: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    down, across = polynomial_factors(kernel, products, coef, plane)
    grid += down.T @ across


def polynomial_factors(
    kernel: Kernel, products: Floats, coef: Floats, plane: ScaledPlane
) -> tuple[Floats, Floats]:
    """By the multinomial theorem the whole sum is one polynomial: Σₐ down[a, y]·across[a, x]."""
    degree = kernel.degree
    constant, per_x, per_y = (_powers(part, degree) for part in affine_parts(kernel, products))
    monomials = np.zeros((degree + 1, degree + 1))
    for a in range(degree + 1):
        weighted = coef * per_x[a] * math.comb(degree, a)
        for b in range(degree + 1 - a):
            monomials[a, b] = math.comb(degree - a, b) * (weighted @ (per_y[b] * constant[degree - a - b]))
    return monomials @ _powers(plane.ys, degree), _powers(plane.xs, degree)


def affine_parts(kernel: Kernel, products: Floats) -> tuple[Floats, Floats, Floats]:
    """γ·vᵀz + c₀ = constant + x·per_x + y·per_y, for each vector v."""
    constant, per_x, per_y = kernel.gamma * products.T
    return constant + kernel.coef0, per_x, per_y


def _powers(values: Floats, degree: int) -> Floats:
    powers = np.ones((degree + 1, len(values)))
    for power in range(degree):
        np.multiply(powers[power], values, out=powers[power + 1])
    return powers


PAINTERS: dict[str, Painter] = {
    "polynomial": by_inner_products(add_polynomial),
    "bells": add_bells,
    "features": add_by_features,
}
