"""Decision values on a grid. Every kernel splits along the two axes, which is far cheaper than cell by cell."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.compiled.grid import add_logistics, add_products, fill_bells
from svmplayground.svm.compiled.lanes import LANES
from svmplayground.svm.compiled.state import aligned, in_columns, padded
from svmplayground.svm.evaluate import kernel_sum
from svmplayground.svm.kernels import POLY, RBF, Kernel
from svmplayground.svm.model import Machine, Model
from svmplayground.svm.outcome import Pause

_VECTORS_AT_ONCE = 128  # their tables then stay in the processor's cache
_HIGHEST_EXPANDED_DEGREE = 12  # beyond it monomials lose more digits than the kernel does
_LARGEST_EXPONENT = 170.0  # a product of four such exponentials is still a number


class GridPlane(NamedTuple):
    """A grid in feature space: `anchor` with one feature run through xs and another through ys."""

    anchor: Floats
    across: int
    down: int | None  # None for a model of one feature: every grid row is then the same
    xs: Floats
    ys: Floats


class _Scaled(NamedTuple):
    """The plane in scaled features, as origin + x·right + y·up."""

    origin: Floats
    right: Floats
    up: Floats
    xs: Floats
    ys: Floats


def decision_grid(model: Model, plane: GridPlane, pause: Pause = lambda: None) -> Floats:
    """Each machine's f, as machines × len(ys) × len(xs), for a plane in the data's own units."""
    kernel, scaled = model.params.as_kernel(), _scaled(model, plane)
    height, width = len(plane.ys), len(plane.xs)
    grids = aligned(len(model.machines) * padded(height), padded(width)).reshape(
        -1, padded(height), padded(width)
    )
    with np.errstate(over="ignore", invalid="ignore", under="ignore"):
        for machine, grid in zip(model.machines, grids, strict=True):
            pause()
            grid.fill(machine.bias)
            if not model.is_flat(machine):  # or rounding would draw a boundary where there is none
                _add_machine(kernel, machine, scaled, grid, pause)
    return grids[:, :height, :width]


def _scaled(model: Model, plane: GridPlane) -> _Scaled:
    shift, spread = model.scaling.shift, model.scaling.spread
    origin = (plane.anchor - shift) / spread
    directions, axes = np.zeros((2, len(origin))), []
    for direction, feature, values in zip(directions, (plane.across, plane.down), plane[3:], strict=True):
        if feature is None:
            axes.append(np.zeros(len(values)))
            continue
        along = (values - shift[feature]) / spread[feature]
        # Measured from the spot in view nearest to 0, so that neither an offset nor a wide view costs digits.
        origin[feature] = min(max(0.0, along.min()), along.max())
        direction[feature] = 1.0
        axes.append(along - origin[feature])
    return _Scaled(origin, directions[0], directions[1], axes[0], axes[1])


def _add_machine(kernel: Kernel, machine: Machine, plane: _Scaled, grid: Floats, pause: Pause) -> None:
    if machine.w is not None:
        _add_polynomial(Kernel(POLY, 1.0, 0.0, 1), machine.w[None, :], np.ones(1), plane, grid)
    elif kernel.kind == POLY and kernel.degree <= _HIGHEST_EXPANDED_DEGREE:
        _add_polynomial(kernel, machine.vectors, machine.coef, plane, grid)
    elif kernel.kind == RBF:
        _add_bells(kernel, machine, plane, grid, pause)
    else:
        for vectors, coef in _batches(machine, pause):
            if kernel.kind == POLY or not _add_sigmoids(kernel, vectors, coef, plane, grid):
                _add_cell_by_cell(kernel, vectors, coef, plane, grid, pause)


def _batches(machine: Machine, pause: Pause) -> Iterator[tuple[Floats, Floats]]:
    for first in range(0, len(machine.coef), _VECTORS_AT_ONCE):
        pause()
        yield (
            machine.vectors[first : first + _VECTORS_AT_ONCE],
            machine.coef[first : first + _VECTORS_AT_ONCE],
        )


def _table_axis(values: Floats) -> Floats:
    """As one row, an odd number of lane groups long: table rows 4 KiB apart would evict each other."""
    axis = np.zeros((1, padded(len(values)) | LANES))
    axis[0, : len(values)] = values
    return axis


def _add_bells(kernel: Kernel, machine: Machine, plane: _Scaled, grid: Floats, pause: Pause) -> None:
    """exp(−γ(dx² + dy² + rest)) is a product of three factors."""
    xs, ys = _table_axis(plane.xs), _table_axis(plane.ys)
    across, down = aligned(_VECTORS_AT_ONCE, xs.shape[1]), aligned(_VECTORS_AT_ONCE, ys.shape[1])
    hidden = (plane.right + plane.up) == 0
    for vectors, coef in _batches(machine, pause):
        offsets = vectors - plane.origin
        fill_bells(xs, offsets @ plane.right, kernel.gamma, across)
        fill_bells(ys, offsets @ plane.up, kernel.gamma, down)
        if hidden.any():
            coef = coef * np.exp(-kernel.gamma * (offsets[:, hidden] ** 2).sum(axis=1))
        add_products(down, across, coef, grid)


def _affine_parts(kernel: Kernel, vectors: Floats, plane: _Scaled) -> tuple[Floats, Floats, Floats]:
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


def _add_polynomial(kernel: Kernel, vectors: Floats, coef: Floats, plane: _Scaled, grid: Floats) -> None:
    """By the multinomial theorem the whole sum is one polynomial in x and y."""
    degree = kernel.degree
    constant, per_x, per_y = (_powers(part, degree) for part in _affine_parts(kernel, vectors, plane))
    monomials = np.zeros((degree + 1, degree + 1))
    for a in range(degree + 1):
        weighted = coef * per_x[a] * math.comb(degree, a)
        for b in range(degree + 1 - a):
            monomials[a, b] = math.comb(degree - a, b) * (weighted @ (per_y[b] * constant[degree - a - b]))
    down = in_columns((monomials @ _powers(plane.ys, degree)).T)
    add_products(down, in_columns(_powers(plane.xs, degree).T), np.ones(degree + 1), grid)


def _add_sigmoids(kernel: Kernel, vectors: Floats, coef: Floats, plane: _Scaled, grid: Floats) -> bool:
    """tanh(u + v) = 1 − 2 / (1 + e²ᵘe²ᵛ). False where the factors would overflow."""
    constant, per_x, per_y = _affine_parts(kernel, vectors, plane)
    xs, ys = _table_axis(plane.xs), _table_axis(plane.ys)
    across, down = 2 * per_x[:, None] * xs + constant[:, None], 2 * per_y[:, None] * ys + constant[:, None]
    if not max(np.abs(across).max(), np.abs(down).max()) < _LARGEST_EXPONENT:
        return False
    add_logistics(np.exp(down), np.exp(across), -2 * coef, grid)
    grid += coef.sum()
    return True


def _add_cell_by_cell(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: _Scaled, grid: Floats, pause: Pause
) -> None:
    # Three inner products are all that these kernels see of a vector, however many features it has.
    reduced = vectors @ np.column_stack([plane.origin, plane.right, plane.up])
    cells = np.column_stack([np.ones(len(plane.xs)), plane.xs, plane.xs])
    for row, y in enumerate(plane.ys):
        pause()
        cells[:, 2] = y
        grid[row, : len(cells)] += kernel_sum(kernel, cells, reduced, coef)
