"""A Python caller's X, y and weights as the rows to train on."""

from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.svm.base.inputs import checked_labels, checked_points, checked_target, checked_weights
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.formulations import one_class
from svmplayground.svm.models.class_weights import NamedWeights, refuse_unknown_classes
from svmplayground.svm.models.params import CLASSIFY, OUTLIERS, REGRESS
from svmplayground.svm.training.subproblems import UNNAMED_WEIGHTS


class Examples(NamedTuple):
    X: Floats
    y: Truth  # an index into classes; in regression, the target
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
    task: str = CLASSIFY,
) -> Examples:
    points, names, levels, notes = _features(X, text, missing)
    truth, classes, labels = _truth(y, len(points), task)
    refuse_unknown_classes(class_weight, classes)
    about: dict[str, Any] = {"feature_names": names, "named_features": True} if names else {}
    if task == OUTLIERS:
        notes += ("y is not used: outliers are found without labels.",) * (y is not None)
    elif isinstance(label_name := getattr(y, "name", None), str) and label_name:
        about["label_name"] = label_name
    weights = None if sample_weight is None else checked_weights(sample_weight, len(points))
    examples = Examples(points, truth, classes, labels, weights, levels, about, None, notes)
    if task == REGRESS and (unknown := np.isnan(truth)).any():
        if missing is None:
            raise InputError(
                f'y[{unknown.argmax()}] is missing (None or NaN). To leave out such rows, use missing="drop".'
            )
        examples = _among(examples, ~unknown, f"Left out the rows with a gap in y: {unknown.sum():,}.")
    if missing == "drop" and (gaps := np.asarray(np.isnan(examples.X).any(axis=1))).any():
        examples = _among(examples, ~gaps, _dropped_rows(examples.y[gaps], classes * (task == CLASSIFY)))
        if task == CLASSIFY:
            if len(np.unique(examples.y)) < 2:
                raise InputError(f"Training needs at least two classes. {examples.notes[-1]}")
            truth, classes, labels = checked_labels(labels[examples.y], len(examples.y))
            examples = examples._replace(y=truth, classes=classes, labels=labels)
    if not len(examples.X):
        raise InputError(" ".join(["Training needs at least one row.", *examples.notes]))
    return examples


def with_weights_in_force(examples: Examples, classifies: bool = True) -> Examples:
    """A class whose rows all weigh 0 is absent."""
    if (weights := examples.weights) is None:
        return examples
    examples = examples._replace(about=examples.about | {"weight_name": UNNAMED_WEIGHTS})
    if not classifies:
        require_some_weight(weights)
        return examples
    present = np.unique(examples.y[weights > 0])
    if len(present) < 2:
        raise InputError("Training needs at least two classes with a row whose sample_weight is over zero.")
    examples = _among(examples, np.isin(examples.y, present))
    return examples._replace(
        y=np.searchsorted(present, examples.y),
        classes=tuple(examples.classes[index] for index in present),
        labels=examples.labels[present],
    )


def require_some_weight(weights: Floats) -> None:
    if not weights.any():
        raise InputError("Training needs a row whose sample_weight is over zero.")


def _truth(y: Any, rows: int, task: str) -> tuple[Truth, tuple[str, ...], np.ndarray]:
    """The examples' y, classes and labels."""
    if task == OUTLIERS:
        return np.ones(rows, dtype=np.int64), one_class.CLASSES, np.array(one_class.CLASSES)
    if y is None:
        raise InputError('y is None. Only task="outliers" trains without it.')
    return (checked_target(y, rows), (), np.empty(0)) if task == REGRESS else checked_labels(y, rows)


def _among(examples: Examples, kept: Bools, *notes: str) -> Examples:
    return examples._replace(
        X=examples.X[kept],
        y=examples.y[kept],
        weights=None if examples.weights is None else examples.weights[kept],
        rows=np.flatnonzero(kept) if examples.rows is None else examples.rows[kept],
        notes=examples.notes + notes,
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


def _dropped_rows(y: Truth, classes: tuple[str, ...]) -> str:
    sizes = enumerate(np.bincount(y) if classes else ())
    counts = ", ".join(f"{count:,} of {classes[k]!r}" for k, count in sizes if count) or f"{len(y):,}"
    return f'Left out the rows with a gap: {counts}. missing="fill" keeps them.'
