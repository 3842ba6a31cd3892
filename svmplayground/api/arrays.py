"""Checks a Python caller's plain arrays, which need no table."""

from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.base.labels import class_name, sorted_names
from svmplayground.svm.base.sparse import check_sparse_size, csr
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.encoding.sparse_levels import Pairs


def plain_points(X: Any) -> Floats | None:
    """Return rows of finite numbers as the solver takes them. None for a data frame, text or gaps."""
    if type(X) is not np.ndarray:
        if hasattr(X, "columns") or hasattr(X, "toarray") or np.ma.is_masked(X):
            return None
        if isinstance(X, list | tuple) and X and isinstance(X[0], str):  # sentences, one a row
            return None
        try:
            X = np.asarray(X)
        except ValueError as error:
            raise InputError(f"X must be rows of equal length: {error}") from None
    if X.ndim == 1 and X.dtype.kind in "OU" and any(isinstance(cell, str) for cell in X[:100]):
        return None
    if X.ndim != 2 or not X.shape[1]:
        hint = " For one feature pass X.reshape(-1, 1), and for one row [X]." if X.ndim == 1 else ""
        raise InputError(f"X must be rows × features, but its shape is {X.shape}.{hint}")
    if X.dtype.kind not in "biuf":
        return None
    points: Floats = np.asarray(X, dtype=np.float64, order="C")
    if np.isfinite(points).all():
        return points if points.flags.behaved else points.copy()  # a read-only one would be compiled for anew
    for row, column in np.argwhere(np.isinf(points))[:1]:
        raise InputError(f"X[{row}, {column}] is infinite; every value must be a finite number.")
    return None


def sparse_points(X: Any) -> tuple[Floats, Levels]:
    """Return a sparse matrix as a table of one column, and that column's levels. It keeps a copy."""
    if X.ndim != 2 or not X.shape[1] or X.dtype.kind not in "biuf":
        raise InputError(
            f"X must be rows × features of real numbers, but it is {X.dtype} of shape {X.shape}."
        )
    check_sparse_size(X.shape[1], getattr(X, "nnz", 0))
    matrix = csr(X, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    for at in np.flatnonzero(~np.isfinite(matrix.data))[:1]:
        row = np.searchsorted(matrix.indptr, at, "right") - 1
        raise InputError(
            f"X[{row}, {matrix.indices[at]}] is {matrix.data[at]}; every value must be a finite number."
        )
    return np.arange(X.shape[0], dtype=np.float64)[:, None], (Pairs.of_matrix(matrix),)


def one_a_row(values: Any, rows: int, name: str) -> np.ndarray:
    """Return labels or the like in their own type, with None for any that is masked."""
    try:
        given = np.asarray(values)
        if given.dtype.kind in "US" and not isinstance(values, np.ndarray):  # numpy would make "nan" of a NaN
            given = (
                given
                if all(isinstance(own, str | bytes) for own in values)
                else np.array(values, dtype=object)
            )
    except ValueError as error:
        raise InputError(f"{name} must hold one value a row: {error}") from None
    if given.shape != (rows,):
        raise InputError(
            f"{name} must hold one value for each of the {rows} rows, but its shape is {given.shape}."
        )
    if given.dtype.kind == "f" and np.isinf(given).any():
        raise InputError(f"{name}[{np.isinf(given).argmax()}] is infinite; it must be a finite number.")
    return np.where(values.mask, np.array(None), given) if np.ma.is_masked(values) else given


def classes_of(labels: np.ndarray) -> tuple[Ints, tuple[str, ...], np.ndarray]:
    """Return each row's class number, the sorted class names, and the labels as given in that order."""
    if labels.dtype.kind in "biuf":
        return _numbered(labels)
    names = [*map(class_name, labels.tolist())]
    example = dict(zip(names, range(len(names)), strict=True))
    classes = sorted_names(example)
    number = {name: index for index, name in enumerate(classes)}
    return np.array([number[name] for name in names]), tuple(classes), labels[[example[c] for c in classes]]


def checked_weights(sample_weight: Any, rows: int) -> Floats:
    try:
        given = np.asarray(sample_weight)
        if given.dtype.kind in "cmMUS":
            raise TypeError(f"it holds {'text' if given.dtype.kind in 'US' else given.dtype}")
        weights = np.array(given, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"sample_weight must hold one number a row: {error}") from None
    if weights.shape != (rows,):
        raise InputError(
            f"sample_weight must hold one number for each of the {rows} rows, but its shape is {weights.shape}."
        )
    if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
        raise InputError(
            f"sample_weight[{bad[0]}] is {weights[bad[0]]}; a weight must be a finite number, 0 or more."
        )
    return weights


def _numbered(labels: np.ndarray) -> tuple[Ints, tuple[str, ...], np.ndarray]:
    if labels.dtype.kind in "iu" and len(labels):  # the usual two classes, without sorting
        values = labels.take((labels.argmin(), labels.argmax()))
        low, high = values.tolist()
        later = labels == high
        if high - low == 1 or np.count_nonzero(later) + np.count_nonzero(labels == low) == len(labels):
            return later.astype(np.int64), (str(low), str(high)), values
    ordered = np.sort(labels)
    first = np.empty(len(labels), dtype=np.bool_)
    first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    values = ordered[first]
    numbers = (labels == values[1]).astype(np.int64) if len(values) == 2 else np.searchsorted(values, labels)
    return numbers, tuple(map(class_name, values)), values
