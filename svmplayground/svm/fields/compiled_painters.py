"""The standard kernels summed over a grid. Each splits along the two axes, which is far cheaper than cell by cell."""

from collections.abc import Iterator

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.compiled.grid import add_logistics, add_products, fill_bells
from svmplayground.svm.compiled.lanes import LANES
from svmplayground.svm.compiled.state import aligned, in_columns, padded
from svmplayground.svm.fields.plain_painters import (
    TERMS_AT_ONCE,
    affine_parts,
    batches,
    bell_parts,
    by_inner_products,
    polynomial_factors,
    shares,
)
from svmplayground.svm.fields.plane import Painter, ScaledPlane
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.kernels.standard import Poly
from svmplayground.svm.models.terms import Terms
from svmplayground.svm.solvers.kernel_values import kernel_sum

_LARGEST_EXPONENT = 170.0  # a product of four such exponentials is still a number


def empty_grids(count: int, plane: ScaledPlane) -> Floats:
    height, width = padded(len(plane.ys)), padded(len(plane.xs))
    return aligned(count * height, width).reshape(count, height, width)


def _batches(products: Floats, coef: Floats, pause: Pause) -> Iterator[tuple[Floats, Floats]]:
    for first in range(0, len(coef), TERMS_AT_ONCE):
        pause()
        yield products[first : first + TERMS_AT_ONCE], coef[first : first + TERMS_AT_ONCE]


def _table_axis(values: Floats) -> Floats:
    """As one row, an odd number of lane groups long: table rows 4 KiB apart would evict each other."""
    axis = np.zeros((1, padded(len(values)) | LANES))
    axis[0, : len(values)] = values
    return axis


def add_bells(terms: Terms, plane: ScaledPlane, grids: Floats, pause: Pause) -> None:
    xs, ys = _table_axis(plane.xs), _table_axis(plane.ys)
    own_across, own_down = aligned(TERMS_AT_ONCE, xs.shape[1]), aligned(TERMS_AT_ONCE, ys.shape[1])
    for batch in batches(terms, plane):
        x, y, heights = bell_parts(terms, batch, plane)
        across, down = aligned(len(x), xs.shape[1]), aligned(len(y), ys.shape[1])
        fill_bells(xs, x, terms.kernel.gamma, across)
        fill_bells(ys, y, terms.kernel.gamma, down)
        for machine, places, coef in shares(terms, batch, pause):
            across.take(places, 0, own_across[: len(places)], "clip")  # the default mode would copy twice
            down.take(places, 0, own_down[: len(places)], "clip")
            add_products(own_down, own_across, coef * heights[places], grids[machine])


def add_plane(
    kernel: Kernel, products: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    add_polynomial(Poly(1.0, 0.0, 1), products, coef, plane, grid, pause)


def add_polynomial(
    kernel: Kernel, products: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    down, across = polynomial_factors(kernel, products, coef, plane)
    add_products(in_columns(down.T), in_columns(across.T), np.ones(len(down)), grid)


def add_sigmoids(
    kernel: Kernel, products: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    for some, weights in _batches(products, coef, pause):
        if not _add_by_tables(kernel, some, weights, plane, grid):
            add_cell_by_cell(kernel, some, weights, plane, grid, pause)


def _add_by_tables(kernel: Kernel, products: Floats, coef: Floats, plane: ScaledPlane, grid: Floats) -> bool:
    """tanh(u + v) = 1 − 2 / (1 + e²ᵘe²ᵛ). False where the factors would overflow."""
    constant, per_x, per_y = affine_parts(kernel, products)
    xs, ys = _table_axis(plane.xs), _table_axis(plane.ys)
    across, down = 2 * per_x[:, None] * xs + constant[:, None], 2 * per_y[:, None] * ys + constant[:, None]
    if not max(np.abs(across).max(), np.abs(down).max()) < _LARGEST_EXPONENT:
        return False
    add_logistics(np.exp(down), np.exp(across), -2 * coef, grid)
    grid += coef.sum()
    return True


def add_cell_by_cell(
    kernel: Kernel, products: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    cells = np.column_stack([np.ones(len(plane.xs)), plane.xs, plane.xs])
    for row, y in enumerate(plane.ys):
        pause()
        cells[:, 2] = y
        grid[row, : len(cells)] += kernel_sum(kernel, cells, products, coef)


PAINTERS: dict[str, Painter] = {
    "plane": by_inner_products(add_plane),
    "polynomial": by_inner_products(add_polynomial),
    "cell by cell": by_inner_products(add_cell_by_cell),
    "bells": add_bells,
    "sigmoids": by_inner_products(add_sigmoids),
}
