"""Decision values on a grid."""

import math

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base import engine
from svmplayground.svm.base.engine import with_fallback
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.preparation import UNSEEN
from svmplayground.svm.fields import plain_painters
from svmplayground.svm.fields.formula_painters import add_by_formula
from svmplayground.svm.fields.plane import GridPlane, Painter, ScaledPlane
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.terms import Terms

_TERMS_A_NANOSECOND = 25.0


def point_cost(model: Model, is_oblique: bool = False) -> float:
    """Return the cost of one grid point, counted in terms of the RBF kernel."""
    return _cheapest_way(model, is_oblique)[1]


def decision_grid(model: Model, plane: GridPlane, pause: Pause = lambda: None) -> Floats:
    """Each machine's f, as machines × len(ys) × len(xs)."""
    if model.limits:
        low, high = model.limits
        held = zip((plane.xs, plane.ys), (plane.across, plane.down), strict=True)
        xs, ys = (own if at is None else own.clip(low[at], high[at]) for own, at in held)
        plane = plane._replace(anchor=plane.anchor.clip(low, high), xs=xs, ys=ys)
    for axis, column in enumerate((plane.across, plane.down)):
        if column is not None and model.encoder.is_text(column):
            return _in_bands(model, plane, axis, column, pause)
    return scaled_grid(model, plane.scaled(model.encoder), pause)


@with_fallback
def scaled_grid(model: Model, plane: ScaledPlane, pause: Pause = lambda: None) -> Floats:
    """The same for any plane in the encoded features."""
    terms = model.terms
    paint, _, is_padded = _cheapest_way(model, plane.is_oblique)
    if is_padded:
        from svmplayground.svm.fields.compiled_painters import empty_grids

        grids = empty_grids(len(model.machines), plane)
    else:
        grids = np.empty((len(model.machines), len(plane.ys), len(plane.xs)))
    for grid, bias in zip(grids, terms.bias, strict=True):
        pause()  # the first touch of so much memory takes a while
        grid.fill(bias)
    with np.errstate(over="ignore", invalid="ignore", under="ignore"):
        if paint:
            paint(terms, plane, grids, pause)
        else:
            add_by_formula(terms, _groups(model), plane, grids, pause)
    for machine, grid in zip(model.machines, grids, strict=True):
        if model.is_flat(machine):  # rounding would draw a boundary where there is none
            grid.fill(machine.bias)
    wanted = grids[:, : len(plane.ys), : len(plane.xs)]
    if len(grids) == 1 or not is_padded:
        return wanted
    # Closed up in place: tracing many machines wants them in one piece, and a copy would double the memory.
    packed = grids.reshape(-1)[: wanted.size].reshape(wanted.shape)
    for own, grid in zip(packed, wanted, strict=True):
        pause()
        own[:] = grid
    return packed


def _in_bands(model: Model, plane: GridPlane, axis: int, column: int, pause: Pause) -> Floats:
    """Along a text column f has one value for each level, which holds as far as halfway to the next."""
    last = len(model.encoder.levels[column] or ()) - 1
    codes, band = np.unique(np.rint((plane.xs, plane.ys)[axis]).clip(0, max(last, 0)), return_inverse=True)
    line = plane._replace(down=None, ys=np.zeros(1)) if axis else plane._replace(across=None, xs=np.zeros(1))
    unseen = model.encoder.unseen(np.where(np.arange(len(plane.anchor)) == column, codes[:, None], 0.0))[
        :, column
    ]
    codes, same = np.unique(np.where(unseen, UNSEEN, codes), return_inverse=True)
    lines = []
    for code in codes:
        anchor = np.where(np.arange(len(plane.anchor)) == column, code, plane.anchor)
        lines.append(decision_grid(model, line._replace(anchor=anchor), pause))
    return np.concatenate(lines, axis=2 - axis).take(same[band], axis=2 - axis)


def _add_point_by_point(terms: Terms, plane: ScaledPlane, grids: Floats, pause: Pause) -> None:
    line = plane.origin + np.outer(plane.xs, plane.right)
    for row, y in enumerate(plane.ys):
        pause()
        grids[:, row] = terms.values(line + y * plane.up)


def _cheapest_way(model: Model, is_oblique: bool) -> tuple[Painter | None, float, bool]:
    """The kernel's own painter or None for its formula, its cost, and whether it is a compiled one."""
    kernel, terms = model.kernel, model.terms
    paint, is_compiled = plain_painters.PAINTERS.get(kernel.painter), False
    if engine.is_compiled():
        from svmplayground.svm.fields.compiled_painters import PAINTERS

        paint, is_compiled = PAINTERS.get(kernel.painter, paint), kernel.painter in PAINTERS
    by_formula = len(terms.vectors) * kernel.formula_cost + len(terms.coef)
    cost = kernel.painting_cost(len(terms.coef), len(terms.bias)) if paint else math.inf
    if kernel.map_terms:  # its terms hold w, to which the formula does not apply
        return paint, cost, False
    if is_oblique:  # the formula's tables go feature by feature
        by_points = terms.cost_per_row * _TERMS_A_NANOSECOND
        return (paint, cost, is_compiled) if cost <= by_points else (_add_point_by_point, by_points, False)
    return (paint, cost, is_compiled) if cost <= by_formula else (None, by_formula, False)


def _groups(model: Model) -> Ints:
    """The same number for vectors that serve the same few machines: in duels, those of one class."""
    terms = model.terms
    groups = np.zeros(len(terms.vectors), dtype=np.int64)
    if model.scheme.by_votes:
        sides = np.repeat([(m.positive, m.negative or 0) for m in model.machines], np.diff(terms.starts), 0)
        groups[terms.places] = np.where(terms.coef > 0, *sides.T)
    return groups
