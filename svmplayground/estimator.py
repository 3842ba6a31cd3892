"""The solver as a scikit-learn classifier, for pipelines and grid searches."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError, NotSeparableError
from svmplayground.svm.diagnosis import diagnose
from svmplayground.svm.encoder import Encoder
from svmplayground.svm.inputs import checked_labels, checked_points
from svmplayground.svm.outcome import Stop
from svmplayground.svm.params import Params
from svmplayground.svm.train import Trainer

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.class_weight import compute_class_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "svmplayground.estimator needs scikit-learn 1.6 or later: pip install --upgrade scikit-learn. "
        "svmplayground.fit trains without it."
    ) from error

__all__ = ["SVC"]


class SVC(ClassifierMixin, BaseEstimator):
    """A stand-in for `sklearn.svm.SVC`: its defaults, its fitted attributes and its signs.

    Classes meet one against one, and nothing is scaled. `C=inf` is a hard margin.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.C, self.kernel, self.degree, self.gamma, self.coef0 = C, kernel, degree, gamma, coef0
        self.tol, self.class_weight = tol, class_weight

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Raises ValueError for bad input, and where there is no solution."""
        table, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        points = checked_points(table)
        classes, numbers = np.unique(labels, return_inverse=True)
        checked_labels(numbers, len(points))
        gamma = self._gamma_for(points)
        params = Params(self.kernel, self.C, gamma, self.degree, self.coef0, "ovo", "none", tol=self.tol)
        weights = compute_class_weight(self.class_weight, classes=classes, y=labels)
        if not (np.isfinite(weights) & (weights > 0)).all():
            raise InputError(f"Every class weight must be a positive number: {self.class_weight!r}.")
        model = Trainer(warm=False).train(
            points,
            numbers,
            tuple(map(str, classes)),
            params,
            Encoder.none(points.shape[1]),
            weights=weights[numbers],
        )
        if model.stop is not Stop.CONVERGED:
            failure = NotSeparableError if model.stop is Stop.NOT_SEPARABLE else InputError
            raise failure(diagnose(model, points, numbers)[0].sentence)
        self._model, self.classes_, self.class_weight_ = model, classes, weights
        self._describe(points, numbers)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """A tied vote goes to the earliest class."""
        points = self._points(X)
        return self.classes_[self._model.predict(points)]

    def decision_function(self, X: ArrayLike) -> Floats:
        """f for two classes. For more, each class's votes, moved by under a third for its confidence."""
        points = self._points(X)
        f = self._model.decision(points)
        if len(self.classes_) == 2:
            return f[:, 0]
        confidence = np.zeros((len(f), len(self.classes_)))
        for machine, values in zip(self._model.machines, f.T, strict=True):
            confidence[:, machine.positive] += values
            confidence[:, machine.negative] -= values
        return self._model.scores(f) + confidence / (3 * (np.abs(confidence) + 1))

    @property
    def coef_(self) -> Floats:
        """w of each machine, for the linear kernel."""
        check_is_fitted(self)
        if not self._model.kernel.has_weights:
            raise AttributeError("coef_ exists only for the linear kernel.")
        return self._sign * np.array([machine.w for machine in self._model.machines])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @property
    def _sign(self) -> float:
        """With three classes or more, scikit-learn makes the earlier class of a pair the positive one."""
        return 1.0 if len(self.classes_) == 2 else -1.0

    def _gamma_for(self, points: Floats) -> float | str:
        if not isinstance(self.gamma, str):
            return self.gamma
        if self.gamma not in ("scale", "auto"):
            raise InputError(f"gamma must be a positive number, scale or auto, not {self.gamma!r}.")
        variance = float(points.var()) if self.gamma == "scale" else 1.0
        return 1 / (points.shape[1] * variance) if variance else 1.0

    def _describe(self, points: Floats, numbers: Ints) -> None:
        """The fitted attributes, in LIBSVM's layout: a vector has one coefficient for each other class."""
        model, count = self._model, len(self.classes_)
        support = model.support[np.argsort(numbers[model.support], kind="stable")]
        column_of = np.zeros(len(points), dtype=np.int64)
        column_of[support] = np.arange(len(support))
        self.dual_coef_ = np.zeros((count - 1, len(support)))
        for machine in model.machines:
            assert machine.negative is not None
            rows = np.where(
                numbers[machine.support] == machine.positive, machine.negative, machine.positive - 1
            )
            self.dual_coef_[rows, column_of[machine.support]] = self._sign * machine.coef
        self.support_, self.support_vectors_ = support.astype(np.int32), points[support]
        self.n_support_ = np.bincount(numbers[support], minlength=count).astype(np.int32)
        self.intercept_ = self._sign * np.array([machine.bias for machine in model.machines])
        self.n_iter_ = np.array([machine.solution.iterations for machine in model.machines])

    def _points(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return checked_points(validate_data(self, X, dtype=np.float64, reset=False))
