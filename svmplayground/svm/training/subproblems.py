"""Splits labelled points into the machines' problems, and prices each point's slack."""

from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints, Truth
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.models.class_weights import weight_by_class
from svmplayground.svm.models.multiclass import Pair
from svmplayground.svm.models.params import Params

UNNAMED_WEIGHTS = "sample_weight"  # what row weights are called where they came from no column

_SIGNS = np.array([-1.0, 1.0])
_LEAST_PRICE, _HIGHEST_PRICE = 5e-324, 1e290


def in_weighted_classes(y: Truth, weights: Floats) -> Bools:
    """A class whose rows all weigh 0 is absent. Callers leave its rows out."""
    return np.full(len(y), weights.any()) if y.dtype.kind == "f" else (np.bincount(y, weights > 0) > 0)[y]


def split_into_subproblems(
    y: Truth, classes: Sequence[str], params: Params, weights: Floats | None = None
) -> dict[Pair, Subproblem]:
    """Return each machine's points, in the order in which machines are reported."""
    price, scheme = _prices(y, classes, params, weights), params.scheme(len(classes))
    rows = np.arange(len(y))
    if weights is not None and not weights.all():
        rows = np.flatnonzero(weights)
        y, price = y[rows], price[rows]
    if not classes:
        return {(0, None): Subproblem(rows, np.ones(len(y)), price, y)}
    if scheme.is_single:
        return {(1, 0): Subproblem(rows, _SIGNS.take(y), price)}
    pairs = scheme.pairs(len(classes))
    if not scheme.by_duels:
        return {pair: Subproblem(rows, np.where(y == pair[0], 1.0, -1.0), price) for pair in pairs}
    return dict(zip(pairs, _duels(rows, y, price, len(classes)), strict=True))


def _duels(rows: Ints, y: Ints, price: Floats, classes: int) -> list[Subproblem]:
    """Each point is entered once for each rival class, and one sort gathers the entries by machine."""
    machine = np.zeros((classes, classes), dtype=np.uint16)
    machine[np.triu_indices(classes, 1)] = np.arange(classes * (classes - 1) // 2)
    by_rival = (machine + machine.T)[~np.eye(classes, dtype=bool)].reshape(classes, -1)
    entries = by_rival[y].ravel()
    order, sizes = np.argsort(entries, kind="stable"), np.bincount(y, minlength=classes)
    is_later = (np.arange(classes - 1) < np.arange(classes)[:, None])[y].ravel()
    sign, point = _SIGNS.take(is_later.view(np.uint8)[order]), order // (classes - 1)
    rows, price = point if rows[-1] < len(rows) else rows[point], price[point]
    ends = np.cumsum((sizes + sizes[:, None])[np.triu_indices(classes, 1)]).tolist()
    return [Subproblem(rows[a:b], sign[a:b], price[a:b]) for a, b in zip([0, *ends], ends, strict=False)]


def _prices(y: Ints, classes: Sequence[str], params: Params, weights: Floats | None) -> Floats:
    price = np.empty(len(y))
    C = params.C if params.formulation.has_C else 1.0
    price.fill(C if params.hard_margin else min(C, _HIGHEST_PRICE))
    if not params.gives_own_prices(weights is not None):
        return price
    with np.errstate(over="ignore", under="ignore"):
        by_class = params.class_weight if params.task.has_classes else "none"
        if by_class == "balanced":  # by the rows' count, not by their weights
            price *= (len(y) / (len(classes) * np.bincount(y)))[y]
        elif not isinstance(by_class, str):
            price *= np.array(weight_by_class(by_class, classes))[y]
        if weights is not None:
            price = np.minimum(price, _HIGHEST_PRICE) * weights
    return price.clip(_LEAST_PRICE, _HIGHEST_PRICE)
