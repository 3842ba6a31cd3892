"""Regression and outliers, which have one machine and no classes."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin, RegressorMixin
from sklearn.utils import check_array

from svmplayground.arrays import Floats, Ints
from svmplayground.estimator.base import KernelMachine, required, with_arguments
from svmplayground.svm.formulations.regression import deviation_of
from svmplayground.svm.models.params import Params


class SingleMachine(KernelMachine):
    def _fit(self, points: Floats, y: Floats | None, sample_weight: Any, settings: dict[str, Any]) -> None:
        model = self._trained(points, y, sample_weight, settings).study.model
        [machine] = model.machines
        self.dual_coef_, self.n_iter_ = machine.coef[None].copy(), int(machine.solution.iterations)
        self.n_support_ = np.array([len(model.support)], dtype=np.int32)
        self._keep(model, points, model.support)


@with_arguments
class SVR(RegressorMixin, SingleMachine):
    """A stand-in for `sklearn.svm.SVR`: its arguments and defaults, and its fitted attributes."""

    C: float = 1.0
    epsilon: float = 0.1

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Raises ValueError for bad input."""
        points, given, settings = self._read(X, y)
        target = check_array(given, dtype=np.float64, ensure_2d=False, input_name="y")
        # scikit-learn's tol is in the target's units and ours in its deviations. The stricter one holds.
        tol = Params(tol=self.tol).tol / max(deviation_of(target), 1.0)
        settings |= {"task": "regress", "C": self.C, "epsilon": required(self.epsilon), "tol": tol}
        self._fit(points, target, sample_weight, settings)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._decision(X)[:, 0]


@with_arguments
class OneClassSVM(OutlierMixin, SingleMachine):
    """A stand-in for `sklearn.svm.OneClassSVM`: its arguments and defaults, and its fitted attributes."""

    nu: float = 0.5

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """y is not used. Raises ValueError for bad input."""
        points, _, settings = self._read(X, None)
        self._fit(points, None, sample_weight, settings | {"task": "outliers", "nu": required(self.nu)})
        self.offset_ = -self.intercept_
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """1 for an inlier, where f ≥ 0, and −1 for an outlier."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def decision_function(self, X: ArrayLike) -> Floats:
        return self._decision(X)[:, 0]

    def score_samples(self, X: ArrayLike) -> Floats:
        """f before its offset ρ is taken off."""
        return self.decision_function(X) + self.offset_
