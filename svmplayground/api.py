"""`fit`, `load_model` and the model that they return."""

import os
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import ConvergenceWarning, InputError, NotSeparableError
from svmplayground.svm.class_weights import refuse_unknown_classes
from svmplayground.svm.diagnosis import diagnose
from svmplayground.svm.encoder import resolve
from svmplayground.svm.inputs import checked_labels, checked_points, checked_weights
from svmplayground.svm.limits import time_limit
from svmplayground.svm.model import Model, refuse_overflow
from svmplayground.svm.outcome import Stop
from svmplayground.svm.params import Params
from svmplayground.svm.preparation import Levels
from svmplayground.svm.report import model_report
from svmplayground.svm.tasks import UNNAMED_WEIGHTS, in_weighted_classes
from svmplayground.svm.train import Trainer


class TrainedModel:
    """What `fit` and `load_model` return."""

    def __init__(
        self,
        model: Model,
        labels: np.ndarray,
        training: tuple[Floats, np.ndarray] | None = None,
        rows: Ints | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        """`rows` are the caller's numbers for the training rows, where some were left out. `notes` say why."""
        self._notes = notes
        self._model, self._labels, self._training = (
            model if rows is None else model.renumbered(rows),
            labels,
            training,
        )

    @property
    def status(self) -> str:
        """converged or not_converged."""
        return self._model.status

    @property
    def classes(self) -> list[Any]:
        """The labels, sorted."""
        return list(self._labels.tolist())

    def predict(self, X: ArrayLike) -> np.ndarray:
        """One label a row, of the type given to `fit`."""
        return self._labels[self._model.predict(self._points(X))]

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row: (n,) for two classes, else (n, machines)."""
        values = refuse_overflow(self._model.decision(self._points(X)))
        return values[:, 0] if self._model.scheme.is_single else values

    def report(self) -> dict[str, Any]:
        """status, classes, params, n_support, machines and warnings, as strict JSON values."""
        return model_report(self._model, self._warnings)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model in the format that the suffix names: .json, .py, .onnx or .model."""
        from svmplayground.formats.models import save_model

        probes = None if self._training is None else self._training[0]
        for caveat in save_model(self._model, Path(path), self._warnings, self._labels, probes):
            warnings.warn(caveat, stacklevel=2)

    def __repr__(self) -> str:
        model = self._model
        return f"<{model.kernel.name} SVM: {len(model.classes)} classes, {model.status}>"

    @cached_property
    def _warnings(self) -> tuple[str, ...]:
        if self._training is None:
            return self._model.stored_warnings or ()
        return (*(finding.sentence for finding in diagnose(self._model, *self._training)), *self._notes)

    def _points(self, X: Any) -> Floats:
        if not self._model.stop.has_boundary:
            raise InputError(f"This model cannot predict. {self._warnings[0]}")
        if _is_plain(X) and not self._model.encoder.columns:
            return checked_points(X, len(self._model.feature_names))
        from svmplayground.formats.frames import rows_to_predict

        points, notes = rows_to_predict(X, self._model)
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return points


def fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    kernel: str | Callable[[Floats, Floats], ArrayLike] = Params.kernel,
    C: float = Params.C,
    gamma: float | str = Params.gamma,
    degree: int = Params.degree,
    coef0: float | None = Params.coef0,
    multiclass: str = Params.multiclass,
    scale: str = Params.scale,
    class_weight: str | Mapping[Any, float] | None = "none",
    sample_weight: ArrayLike | None = None,
    loss: str = Params.loss,
    text: str | None = None,
    missing: str | None = None,
    tol: float = Params.tol,
    seed: int = 0,
    max_seconds: float | None = None,
) -> TrainedModel:
    """Train on rows × features X and labels y. The keywords are the options of `svmplayground train`.

    `kernel` may be a function from two sets of scaled rows to their kernel matrix; such a model cannot be saved.
    `class_weight` may map labels to weights. `sample_weight` multiplies each row's C, and 0 leaves a row out.
    X may be a data frame or mixed rows, with `text` as "encode" or "drop", and `missing` as "fill" or "drop".

    Raises ValueError for bad input and for data that a hard margin cannot separate, and warns when the solver
    stops short. The solver is deterministic, so `seed` has no effect here.
    """
    by_class: Any = "none" if class_weight is None else class_weight
    choices = (Params.text if text is None else text, Params.missing if missing is None else missing)
    params = Params(kernel, C, gamma, degree, coef0, multiclass, scale, by_class, tol, loss, *choices)
    points, names, levels, notes = _features(X, text, missing)
    numbers, classes, labels = checked_labels(y, len(points))
    refuse_unknown_classes(params.class_weight, classes)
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
    for note in notes:
        warnings.warn(note, stacklevel=2)
    params, encoder = resolve(params, points, levels)
    if weights is not None:
        about["weight_name"] = UNNAMED_WEIGHTS
        present = np.unique(numbers[weights > 0])
        if len(present) < 2:
            raise InputError(
                "Training needs at least two classes with a row whose sample_weight is over zero."
            )
        kept = in_weighted_classes(numbers, weights)  # a class that weighs nothing is absent
        rows = np.flatnonzero(kept) if rows is None else rows[kept]
        points, weights = points[kept], weights[kept]
        numbers, labels = np.searchsorted(present, numbers[kept]), labels[present]
        classes = tuple(classes[index] for index in present)
    model = Trainer(warm=False).train(
        points, numbers, classes, params, encoder, None, time_limit(max_seconds), weights, **about
    )
    trained = TrainedModel(model, labels, (points, numbers), rows, notes)
    if model.stop is Stop.NOT_SEPARABLE:
        raise NotSeparableError(trained._warnings[0])
    if model.stop is Stop.OVERFLOW:
        raise InputError(trained._warnings[0])
    if model.stop is not Stop.CONVERGED:
        warnings.warn(trained._warnings[0], ConvergenceWarning, stacklevel=2)
    return trained


def load_model(path: str | os.PathLike[str]) -> TrainedModel:
    """Read a model saved as .json."""
    from svmplayground.formats.models import read_model

    return TrainedModel(*read_model(Path(path)))


def _is_plain(X: Any) -> bool:
    """An array of numbers, which need not wait for the table reader to be imported."""
    return type(X) is np.ndarray and X.dtype.kind in "biuf"


def _features(
    X: Any, text: str | None, missing: str | None
) -> tuple[Floats, tuple[str, ...] | None, Levels, tuple[str, ...]]:
    if _is_plain(X):  # a copy: the report is worked out later, when the caller's array may have changed
        return checked_points(X, gaps=missing is not None).copy(), None, (), ()
    from svmplayground.formats.frames import training_features

    return training_features(X, text, missing)


def _dropped_rows(numbers: Ints, classes: tuple[str, ...]) -> str:
    counts = ", ".join(
        f"{count:,} of {classes[k]!r}" for k, count in enumerate(np.bincount(numbers)) if count
    )
    return f'Left out the rows with a gap: {counts}. missing="fill" keeps them.'
