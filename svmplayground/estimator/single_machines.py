"""Regression and outliers, which have one machine and no classes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin, RegressorMixin

from svmplayground.api.examples import require_some_weight
from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.estimator.base import KernelMachine, required
from svmplayground.svm.base.inputs import checked_target, checked_weights
from svmplayground.svm.formulations import one_class
from svmplayground.svm.formulations.regression import deviation_of
from svmplayground.svm.models.params import OUTLIERS, REGRESS, Params


class SingleMachine(KernelMachine):
    def _fit(
        self, points: Floats, y: Truth, classes: tuple[str, ...], params: Params, sample_weight: Any
    ) -> None:
        weights = None
        if sample_weight is not None:
            require_some_weight(weights := checked_weights(sample_weight, len(points)))
        model = self._solve(points, y, classes, params, weights)
        [machine] = model.machines
        self.dual_coef_, self.n_iter_ = machine.coef[None].copy(), int(machine.solution.iterations)
        self.n_support_ = np.array([len(model.support)], dtype=np.int32)
        self._keep(model, points, model.support)


class SVR(RegressorMixin, SingleMachine):
    """A stand-in for `sklearn.svm.SVR`: its arguments and defaults, and its fitted attributes.

    `shrinking`, `cache_size`, `verbose` and `max_iter` are accepted and have no effect.
    """

    def __init__(
        self,
        *,
        kernel: str | Callable[[Any, Any], Any] = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.tol, self.C, self.epsilon = tol, C, epsilon
        self.shrinking, self.cache_size = shrinking, cache_size
        self.verbose, self.max_iter = verbose, max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Raises ValueError for bad input."""
        points, given, params = self._read(X, y)
        if (gaps := np.isnan(target := checked_target(given, len(points)))).any():
            raise InputError(f"y[{gaps.argmax()}] is missing (None or NaN); every row needs a target.")
        # scikit-learn's tol is in the target's units and ours in its deviations. The stricter one holds.
        tol = params.tol / max(deviation_of(target), 1.0)
        params = replace(params, task=REGRESS, C=self.C, epsilon=required(self.epsilon), tol=tol)
        self._fit(points, target, (), params, sample_weight)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._decision(X)[:, 0]


class OneClassSVM(OutlierMixin, SingleMachine):
    """A stand-in for `sklearn.svm.OneClassSVM`: its arguments and defaults, and its fitted attributes.

    `shrinking`, `cache_size`, `verbose` and `max_iter` are accepted and have no effect.
    """

    def __init__(
        self,
        *,
        kernel: str | Callable[[Any, Any], Any] = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
    ) -> None:
        self.kernel, self.degree, self.gamma, self.coef0 = kernel, degree, gamma, coef0
        self.tol, self.nu = tol, nu
        self.shrinking, self.cache_size = shrinking, cache_size
        self.verbose, self.max_iter = verbose, max_iter

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """y is not used. Raises ValueError for bad input."""
        points, ones, params = self._read(X, None)
        params = replace(params, task=OUTLIERS, nu=required(self.nu))
        self._fit(points, ones, one_class.CLASSES, params, sample_weight)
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
