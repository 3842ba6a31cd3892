"""The classifiers."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.estimator.base import KernelMachine, required, with_arguments
from svmplayground.svm.models.model import Model


def _has_probabilities(estimator: "Classifier") -> bool:
    if not estimator._fits_probabilities:
        raise AttributeError("predict_proba needs probability=True.")
    return True


@with_arguments
class Classifier(ClassifierMixin, KernelMachine):
    """Classes meet one against one, and nothing is scaled."""

    probability: bool | str = False
    class_weight: Mapping[Any, float] | str | None = None
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    random_state: Any = None

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Raises ValueError for bad input, and where there is no solution."""
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise InputError(
                f"decision_function_shape must be ovr or ovo, not {self.decision_function_shape!r}."
            )
        points, labels, settings = self._read(X, y)
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        by_class = compute_class_weight(self.class_weight, classes=classes, y=labels)
        if not (np.isfinite(by_class) & (by_class > 0)).all():
            raise InputError(f"Every class weight must be a positive number: {self.class_weight!r}.")
        named = "none" if self.class_weight is None else dict(enumerate(by_class))
        settings |= {"task": "classify", "class_weight": named, "probability": self._fits_probabilities}
        seed = (
            check_random_state(self.random_state or 0).randint(2**31 - 1) if self._fits_probabilities else 0
        )
        study, present, rows = self._trained(
            points, numbers, sample_weight, settings | self._own_settings(), seed
        )
        self.classes_, self.class_weight_ = classes[present], by_class[present]
        model = study.model if rows is None else study.model.renumbered(rows)
        self._describe(model, points, np.searchsorted(self.classes_, labels))
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """A tied vote goes to the earliest class, or under `break_ties` to the largest decision value."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise InputError("break_ties must be False when decision_function_shape is 'ovo'.")
        f = self._decision(X)
        if self.break_ties and len(self.classes_) > 2:
            return self.classes_[self._model.output.ranking(f).argmax(axis=1)]
        return self.classes_[self._model.winners(f)]

    def decision_function(self, X: ArrayLike) -> Floats:
        """f for two classes. For more, each class's votes, moved by under a third for its confidence; or with
        the shape "ovo" each pair's f, positive for its earlier class."""
        f = self._decision(X)
        if len(self.classes_) == 2:
            return f[:, 0]
        return -f if self.decision_function_shape == "ovo" else self._model.output.ranking(f)

    @available_if(_has_probabilities)
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Rows × classes. The likeliest class need not be the one that `predict` gives."""
        f = self._decision(X)
        if self._model.sigmoids is None:
            raise NotFittedError("predict_proba needs a fit with probability=True.")
        return self._model.probabilities_at(f)

    @available_if(_has_probabilities)
    def predict_log_proba(self, X: ArrayLike) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def _own_settings(self) -> dict[str, Any]:
        """Those that price the slack."""
        raise NotImplementedError

    @property
    def _fits_probabilities(self) -> bool:
        return bool(self.probability) and self.probability != "deprecated"  # scikit-learn's default from 1.9

    def _describe(self, model: Model, points: Floats, numbers: Ints) -> None:
        """The fitted attributes, in LIBSVM's layout: a vector has one coefficient for each other class."""
        count = len(self.classes_)
        # With three classes or more, scikit-learn makes the earlier class of a pair the positive one.
        self._sign = 1.0 if count == 2 else -1.0
        support = model.support[np.argsort(numbers[model.support], kind="stable")]
        column_of = np.zeros(points.shape[0], dtype=np.int64)
        column_of[support] = np.arange(len(support))
        self.dual_coef_ = np.zeros((count - 1, len(support)))
        for machine in model.machines:
            assert machine.negative is not None
            rows = np.where(
                numbers[machine.support] == machine.positive, machine.negative, machine.positive - 1
            )
            self.dual_coef_[rows, column_of[machine.support]] = self._sign * machine.coef
        self.n_support_ = np.bincount(numbers[support], minlength=count).astype(np.int32)
        self.n_iter_ = np.array([machine.solution.iterations for machine in model.machines])
        sigmoids = model.sigmoids
        self.probA_, self.probB_ = (-sigmoids.slope, sigmoids.offset) if sigmoids else np.empty((2, 0))
        self._keep(model, points, support)


@with_arguments
class SVC(Classifier):
    """A stand-in for `sklearn.svm.SVC`: its arguments and defaults, its fitted attributes and its signs."""

    C: float = 1.0  # inf is a hard margin

    def _own_settings(self) -> dict[str, Any]:
        return {"C": self.C}


@with_arguments
class NuSVC(Classifier):
    """A stand-in for `sklearn.svm.NuSVC`, as `SVC` is. A class weight multiplies its rows' weights."""

    nu: float = 0.5

    def _own_settings(self) -> dict[str, Any]:
        return {"nu": required(self.nu)}
