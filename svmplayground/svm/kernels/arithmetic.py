"""A kernel's formula worked out in plain numpy."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.kernels.expression import COORDINATES, DOT, L1, Term

_DIFFERENCES_AT_ONCE = 500_000


def evaluate(formula: Term, parameters: dict[str, float], measure: Callable[[Term], Floats]) -> Floats:
    """`measure` gives the values of a measure or a coordinate, and is asked once for each."""
    measured = cache(measure)

    def leaf(term: Term) -> Any:
        return measured(term) if term.is_of_points else float(parameters.get(term.name, term.value))

    with np.errstate(all="ignore"):  # callers look for what is not finite
        values: Floats = formula.walk(leaf, lambda name, operands: getattr(np, name)(*operands))
    return values


def share(measure: Term, x: Floats, z: Floats) -> Floats:
    """What one feature adds to a measure. Differences come first: ‖x‖² − 2xᵀz + ‖z‖² loses digits."""
    if measure == DOT:
        return x * z
    difference = x - z
    return np.abs(difference, out=difference) if measure == L1 else np.square(difference, out=difference)


def between(measure: Term, X: Floats, Z: Floats) -> Floats:
    """The measure of each row of X with each row of Z. A coordinate comes as one column or one row."""
    if is_sparse(X) and is_sparse(Z):
        return X.products(Z) if measure == DOT else X.squared_distances(Z)
    if measure.name in COORDINATES:
        return X[:, measure.index, None] if measure.name == "x" else Z[None, :, measure.index]
    if measure == DOT:
        return X @ Z.T
    values = np.zeros((len(X), len(Z)))
    if X.shape[1] < 16:
        for x, z in zip(X.T, np.ascontiguousarray(Z.T), strict=True):
            values += share(measure, x[:, None], z)
        return values
    across = min(max(_DIFFERENCES_AT_ONCE // X.shape[1], 1), max(len(Z), 1))
    down = max(_DIFFERENCES_AT_ONCE // (across * X.shape[1]), 1)
    for top in range(0, len(X), down):
        for left in range(0, len(Z), across):
            rows, columns = slice(top, top + down), slice(left, left + across)
            values[rows, columns] = share(measure, X[rows, None], Z[columns]).sum(axis=2)
    return values
