"""Turns what a Python caller passes into the arrays that the solver takes, or says what is wrong with it."""

import reprlib
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.base.labels import MAX_CLASSES, class_name, sorted_names

_ABOUT_GAPS = 'To fill gaps, train with missing="fill".'


class NotNumbersError(InputError):
    """Some cells are not plain numbers. They may yet be text or gaps."""


def checked_points(X: Any, features: int | None = None, gaps: bool = False) -> Floats:
    """`gaps` allows NaN."""
    if type(X) is not np.ndarray:
        if hasattr(X, "toarray"):
            raise InputError("X is a sparse matrix; pass X.toarray().")
        if np.ma.is_masked(X):
            raise (NotNumbersError if gaps else InputError)(f"X has masked values. {_ABOUT_GAPS}")
    failure: type[InputError] = InputError
    try:
        given = np.asarray(X)
        if given.dtype.kind in "cmM":
            raise TypeError(f"it holds {given.dtype}")
        failure = NotNumbersError
        points = np.asarray(given, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise failure(f"X must be a table of real numbers, rows × features: {error}") from None
    if points.ndim != 2 or not points.shape[1]:
        hint = " For a single feature pass X.reshape(-1, 1)." if points.ndim == 1 else ""
        raise InputError(f"X must be rows × features, but its shape is {points.shape}.{hint}")
    if features is not None and points.shape[1] != features:
        raise InputError(f"X has {points.shape[1]} features, but the model takes {features}.")
    if not (usable := ~np.isinf(points) if gaps else np.isfinite(points)).all():
        row, column = np.argwhere(~usable)[0]
        if np.isnan(points[row, column]):
            raise InputError(f"X[{row}, {column}] is NaN. {_ABOUT_GAPS}")
        raise InputError(f"X[{row}, {column}] is infinite; every value must be a finite number.")
    # A read-only or unaligned array would be compiled for separately.
    return points if points.flags.behaved else points.copy()


def checked_labels(y: Any, rows: int) -> tuple[Ints, tuple[str, ...], np.ndarray]:
    """Each row's class number, the sorted class names, and the labels as given in that order."""
    try:
        labels = np.asarray(y)
        if labels.dtype.kind in "US" and not isinstance(y, np.ndarray) and labels.ndim == 1:
            _refuse_missing(list(y))  # numpy would turn a NaN among texts into "nan"
    except ValueError as error:
        raise InputError(f"y must hold one label a row: {error}") from None
    if labels.shape != (rows,):
        raise InputError(
            f"y must hold one label for each of the {rows} rows, but its shape is {labels.shape}."
        )
    if labels.dtype.kind in "biuf":
        return _numbered(labels)
    _refuse_missing(labels.tolist())
    names = [class_name(label) for label in labels]
    example = dict(zip(names, range(rows), strict=True))
    _check_count(len(example))
    classes = sorted_names(example)
    number = {name: index for index, name in enumerate(classes)}
    return np.array([number[name] for name in names]), tuple(classes), labels[[example[c] for c in classes]]


def checked_target(y: Any, rows: int) -> Floats:
    """A copy, in which a gap is NaN."""
    try:
        given = np.asarray(y)
    except ValueError as error:
        raise InputError(f"y must hold one number a row: {error}") from None
    if given.shape != (rows,):
        raise InputError(
            f"y must hold one number for each of the {rows} rows, but its shape is {given.shape}."
        )
    if given.dtype.kind in "cmM":
        raise InputError(f"Regression needs real numbers to predict, and y holds {given.dtype}.")
    if given.dtype.kind in "biuf":
        target = given.astype(np.float64)
    else:
        target = np.array([_target_value(cell, row) for row, cell in enumerate(given.tolist())])
    if np.ma.is_masked(y):
        target[np.ma.getmaskarray(y)] = np.nan
    if len(infinite := np.flatnonzero(np.isinf(target))):
        raise InputError(f"y[{infinite[0]}] is infinite; a target must be a finite number.")
    return target


def _target_value(cell: Any, row: int) -> float:
    try:
        return np.nan if _is_missing(cell) else float(cell)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"Regression needs numbers to predict, and y[{row}] is {reprlib.repr(cell)}. "
            'To predict classes, use task="classify".'
        ) from None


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
        values = labels[[labels.argmin(), labels.argmax()]]
        later = labels == values[1]
        if np.count_nonzero(later) + np.count_nonzero(labels == values[0]) == len(labels):
            return later.astype(np.int64), tuple(map(str, values.tolist())), values
    ordered = np.sort(labels)
    first = np.empty(len(labels), dtype=np.bool_)
    first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    values = ordered[first]
    if labels.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError(f"y[{np.flatnonzero(~np.isfinite(labels))[0]}] is NaN or infinite.")
    _check_count(len(values))
    numbers = (labels == values[1]).astype(np.int64) if len(values) == 2 else np.searchsorted(values, labels)
    return numbers, tuple(map(class_name, values)), values


def _is_missing(value: Any) -> bool:
    return not isinstance(value, str) and (value is None or str(value) in ("nan", "<NA>", "NaT"))


def _refuse_missing(labels: list[Any]) -> None:
    for row, label in enumerate(labels):
        if _is_missing(label):
            raise InputError(f"y[{row}] is missing (None or NaN); every row needs a label.")


def _check_count(classes: int) -> None:
    if classes < 2:
        found = "only one class" if classes else "no rows"
        hint = ' To find its outliers, use task="outliers".' * bool(classes)
        raise InputError(f"Training needs at least two classes, and the data has {found}.{hint}")
    if classes > MAX_CLASSES:
        raise InputError(
            f"y has {classes:,} classes, over the limit of {MAX_CLASSES}. Is it a measurement? "
            'Then use task="regress".'
        )
