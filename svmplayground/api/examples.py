"""A Python caller's X, y and weights as the rows to train on."""

from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.class_weights import NamedWeights, refuse_unknown_classes
from svmplayground.svm.inputs import checked_labels, checked_points, checked_weights
from svmplayground.svm.preparation import Levels
from svmplayground.svm.tasks import UNNAMED_WEIGHTS


class Examples(NamedTuple):
    X: Floats
    y: Ints  # an index into classes
    classes: tuple[str, ...]
    labels: np.ndarray  # the caller's value for each class
    weights: Floats | None
    levels: Levels
    about: dict[str, Any]  # the columns' names, as `Model` takes them
    rows: Ints | None  # the caller's numbers for these rows, where some were left out
    notes: tuple[str, ...]


def checked_examples(
    X: Any,
    y: Any,
    text: str | None,
    missing: str | None,
    sample_weight: Any = None,
    class_weight: str | NamedWeights = "none",
) -> Examples:
    points, names, levels, notes = _features(X, text, missing)
    numbers, classes, labels = checked_labels(y, len(points))
    refuse_unknown_classes(class_weight, classes)
    about: dict[str, Any] = {"feature_names": names, "named_features": True} if names else {}
    if isinstance(label_name := getattr(y, "name", None), str) and label_name:
        about["label_name"] = label_name
    weights = None if sample_weight is None else checked_weights(sample_weight, len(points))
    rows = None
    if missing == "drop" and (gaps := np.isnan(points).any(axis=1)).any():
        notes += (_dropped_rows(numbers[gaps], classes),)
        rows = np.flatnonzero(~gaps)
        if len(np.unique(numbers[rows])) < 2:
            raise InputError(f"Training needs at least two classes. {notes[-1]}")
        points, weights = points[rows], None if weights is None else weights[rows]
        numbers, classes, labels = checked_labels(labels[numbers[rows]], len(rows))
    return Examples(points, numbers, classes, labels, weights, levels, about, rows, notes)


def without_weightless_classes(examples: Examples) -> Examples:
    """A class whose rows all weigh 0 is absent."""
    if (weights := examples.weights) is None:
        return examples
    present = np.unique(examples.y[weights > 0])
    if len(present) < 2:
        raise InputError("Training needs at least two classes with a row whose sample_weight is over zero.")
    kept = np.isin(examples.y, present)
    return examples._replace(
        X=examples.X[kept],
        y=np.searchsorted(present, examples.y[kept]),
        classes=tuple(examples.classes[index] for index in present),
        labels=examples.labels[present],
        weights=weights[kept],
        about=examples.about | {"weight_name": UNNAMED_WEIGHTS},
        rows=np.flatnonzero(kept) if examples.rows is None else examples.rows[kept],
    )


def is_plain(X: Any) -> bool:
    """An array of numbers, which need not wait for the table reader to be imported."""
    return type(X) is np.ndarray and X.dtype.kind in "biuf"


def _features(
    X: Any, text: str | None, missing: str | None
) -> tuple[Floats, tuple[str, ...] | None, Levels, tuple[str, ...]]:
    if is_plain(X):  # a copy: the report is worked out later, when the caller's array may have changed
        return checked_points(X, gaps=missing is not None).copy(), None, (), ()
    from svmplayground.formats.frames import training_features

    return training_features(X, text, missing)


def _dropped_rows(numbers: Ints, classes: tuple[str, ...]) -> str:
    counts = ", ".join(
        f"{count:,} of {classes[k]!r}" for k, count in enumerate(np.bincount(numbers)) if count
    )
    return f'Left out the rows with a gap: {counts}. missing="fill" keeps them.'
