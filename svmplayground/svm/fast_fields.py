"""The standard kernels summed over a grid. Each splits along the two axes, which is far cheaper than cell by cell."""

from collections.abc import Iterator

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.grid import add_logistics, add_products, fill_bells
from svmplayground.svm.compiled.lanes import LANES
from svmplayground.svm.compiled.state import aligned, in_columns, padded
from svmplayground.svm.kernel_values import kernel_sum
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.kernels.standard import Poly
from svmplayground.svm.outcome import Pause
from svmplayground.svm.plain.fields import affine_parts, polynomial_factors
from svmplayground.svm.plane import ScaledPlane

_VECTORS_AT_ONCE = 128  # their tables then stay in the processor's cache
_LARGEST_EXPONENT = 170.0  # a product of four such exponentials is still a number


def empty_grids(count: int, plane: ScaledPlane) -> Floats:
    height, width = padded(len(plane.ys)), padded(len(plane.xs))
    return aligned(count * height, width).reshape(count, height, width)


def _batches(vectors: Floats, coef: Floats, pause: Pause) -> Iterator[tuple[Floats, Floats]]:
    for first in range(0, len(coef), _VECTORS_AT_ONCE):
        pause()
        yield vectors[first : first + _VECTORS_AT_ONCE], coef[first : first + _VECTORS_AT_ONCE]


def _table_axis(values: Floats) -> Floats:
    """As one row, an odd number of lane groups long: table rows 4 KiB apart would evict each other."""
    axis = np.zeros((1, padded(len(values)) | LANES))
    axis[0, : len(values)] = values
    return axis


def add_bells(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    """exp(−γ(dx² + dy² + rest)) is a product of three factors."""
    xs, ys = _table_axis(plane.xs), _table_axis(plane.ys)
    across, down = aligned(_VECTORS_AT_ONCE, xs.shape[1]), aligned(_VECTORS_AT_ONCE, ys.shape[1])
    hidden = (plane.right + plane.up) == 0
    for some, weights in _batches(vectors, coef, pause):
        offsets = some - plane.origin
        fill_bells(xs, offsets @ plane.right, kernel.gamma, across)
        fill_bells(ys, offsets @ plane.up, kernel.gamma, down)
        if hidden.any():
            weights = weights * np.exp(-kernel.gamma * (offsets[:, hidden] ** 2).sum(axis=1))
        add_products(down, across, weights, grid)


def add_plane(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    add_polynomial(Poly(1.0, 0.0, 1), vectors, coef, plane, grid, pause)


def add_polynomial(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    down, across = polynomial_factors(kernel, vectors, coef, plane)
    add_products(in_columns(down.T), in_columns(across.T), np.ones(len(down)), grid)


def add_sigmoids(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    for some, weights in _batches(vectors, coef, pause):
        if not _add_by_tables(kernel, some, weights, plane, grid):
            add_cell_by_cell(kernel, some, weights, plane, grid, pause)


def _add_by_tables(kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats) -> bool:
    """tanh(u + v) = 1 − 2 / (1 + e²ᵘe²ᵛ). False where the factors would overflow."""
    constant, per_x, per_y = affine_parts(kernel, vectors, plane)
    xs, ys = _table_axis(plane.xs), _table_axis(plane.ys)
    across, down = 2 * per_x[:, None] * xs + constant[:, None], 2 * per_y[:, None] * ys + constant[:, None]
    if not max(np.abs(across).max(), np.abs(down).max()) < _LARGEST_EXPONENT:
        return False
    add_logistics(np.exp(down), np.exp(across), -2 * coef, grid)
    grid += coef.sum()
    return True


def add_cell_by_cell(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    # Three inner products are all that these kernels see of a vector, however many features it has.
    reduced = vectors @ np.column_stack([plane.origin, plane.right, plane.up])
    cells = np.column_stack([np.ones(len(plane.xs)), plane.xs, plane.xs])
    for row, y in enumerate(plane.ys):
        pause()
        cells[:, 2] = y
        grid[row, : len(cells)] += kernel_sum(kernel, cells, reduced, coef)
