"""Decision values on a grid."""

from functools import partial

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm import engine
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.kernels.arithmetic import between, evaluate, share
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Pause
from svmplayground.svm.plane import GridPlane, ScaledPlane

_PLAIN_COST = 100.0
_VALUES_AT_ONCE = 60_000  # they then stay in the processor's cache


def term_cost(kernel: Kernel) -> float:
    """Of one support vector at one grid point, as a multiple of the compiled RBF kernel's."""
    if kernel.has_weights:
        return 0.0
    return (
        min(kernel.field_cost, _PLAIN_COST) if engine.is_compiled() or kernel.plain_field() else _PLAIN_COST
    )


def decision_grid(model: Model, plane: GridPlane, pause: Pause = lambda: None) -> Floats:
    """Each machine's f, as machines × len(ys) × len(xs)."""
    kernel, scaled = model.kernel, plane.scaled(model.scaling)
    if engine.is_compiled() and (paint := kernel.fast_field()):
        from svmplayground.svm.fast_fields import empty_grids

        grids = empty_grids(len(model.machines), scaled)
    else:
        paint = kernel.plain_field() or _add_by_formula
        grids = np.empty((len(model.machines), len(plane.ys), len(plane.xs)))
    with np.errstate(over="ignore", invalid="ignore", under="ignore"):
        for machine, grid in zip(model.machines, grids, strict=True):
            pause()
            grid.fill(machine.bias)
            if model.is_flat(machine):  # rounding would draw a boundary where there is none
                continue
            if machine.w is None:
                paint(kernel, model.vectors_of(machine), machine.coef, scaled, grid, pause)
            else:
                paint(kernel, machine.w[None, :], np.ones(1), scaled, grid, pause)
    return grids[:, : len(plane.ys), : len(plane.xs)]


def _add_by_formula(
    kernel: Kernel, vectors: Floats, coef: Floats, plane: ScaledPlane, grid: Floats, pause: Pause
) -> None:
    """A measure is a sum over features: a part for the grid's column, one for its row, and one for the rest."""
    hidden = (plane.right + plane.up) == 0

    def along(term: Term, some: Floats, direction: Floats, places: Floats) -> Floats:
        return share(term, (some @ direction)[:, None], places + plane.origin @ direction)

    def measure(some: Floats, ys: Floats, term: Term) -> Floats:
        down = along(term, some, plane.up, ys) + between(term, some[:, hidden], plane.origin[None, hidden])
        return down[:, :, None] + along(term, some, plane.right, plane.xs)[:, None, :]

    count = min(len(coef), 16) or 1
    height = max(_VALUES_AT_ONCE // (count * len(plane.xs)), 1)
    for first in range(0, len(coef), count):
        some, weights = vectors[first : first + count], coef[first : first + count]
        for top in range(0, len(plane.ys), height):
            pause()
            values = evaluate(
                kernel.formula, kernel.parameters, partial(measure, some, plane.ys[top : top + height])
            )
            grid[top : top + height] += np.tensordot(weights, values, 1)
