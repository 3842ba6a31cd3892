"""What the estimators share: reading X as scikit-learn does, the kernel's settings, and f."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, TypeVar, cast, dataclass_transform

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from svmplayground.api.arrays import plain_points, sparse_points
from svmplayground.api.sources import Prepared, of_arrays
from svmplayground.api.training import finished
from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.steps import with_probabilities
from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.encoding.sparse_levels import Pairs
from svmplayground.svm.models.model import Model, refuse_overflow
from svmplayground.svm.training.trainer import Trainer

T = TypeVar("T")

_CELLS_AT_ONCE = 1_000_000


class Lookup:
    """A kernel between row numbers. It lets the solver and the folds take a matrix for points."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix

    def __call__(self, A: Floats, B: Floats) -> Floats:
        return self.matrix[np.ix_(A[:, 0].astype(np.intp), B[:, 0].astype(np.intp))]

    def forget(self) -> None:
        """A fitted estimator need not carry rows² numbers."""
        self.matrix = np.empty((0, 0))


@dataclass_transform(kw_only_default=True, eq_default=False)
def with_arguments(kind: type[T]) -> type[T]:
    """Make a class's fields the keywords of its constructor, which is where scikit-learn looks for them."""
    return dataclass(kw_only=True, eq=False, repr=False)(kind)


@with_arguments
class KernelMachine(BaseEstimator):
    """A callable kernel becomes a precomputed one. `shrinking`, `cache_size` and `verbose` have no effect."""

    kernel: str | Callable[[Any, Any], Any] = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    tol: float = 1e-3
    shrinking: bool = True
    cache_size: float = 200
    verbose: bool = False
    max_iter: int = -1

    _sign = 1.0  # of scikit-learn's f against ours

    @property
    def coef_(self) -> Floats:
        """w of each machine, for the linear kernel."""
        check_is_fitted(self)
        if not self._model.kernel.has_weights:
            raise AttributeError("coef_ exists only for the linear kernel.")
        return self._sign * np.array([machine.w for machine in self._model.machines])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def _read(self, X: Any, y: Any) -> tuple[Floats, np.ndarray, dict[str, Any]]:
        """The solver's points, the targets, and the settings that all estimators have. For outliers y is 1."""
        kernel: Any = self.kernel
        has_y = self.__sklearn_tags__().target_tags.required
        if callable(kernel):
            y = column_or_1d(validate_data(self, y=y), warn=True) if has_y else None
            table, self._training_input = _kernel_values(kernel(X, X)), X
        else:
            sparse = "csr" if kernel != "precomputed" else False
            read = validate_data(self, X, y if has_y else None, dtype=np.float64, accept_sparse=sparse)
            table, y = read if has_y else (read, None)
        points = table if issparse(table) else _dense(table)
        y = y if has_y else np.ones(points.shape[0], dtype=np.int64)
        self.shape_fit_ = points.shape
        if callable(kernel) or kernel == "precomputed":
            if points.shape != (len(y), len(y)):
                raise InputError(
                    f"The kernel matrix must be square, {len(y)} × {len(y)}, but its shape is {points.shape}."
                )
            kernel, points = Lookup(points), np.arange(len(y), dtype=np.float64)[:, None]
        settings = {
            "kernel": kernel,
            "gamma": self._gamma_for(points),
            "degree": self.degree,
            "coef0": self.coef0,
        }
        if self.degree == 0:  # a polynomial is then 1 everywhere, and no other kernel has a degree
            settings |= {"degree": 1} | ({"gamma": 0, "coef0": 1.0} if kernel == "poly" else {})
        if settings["gamma"] == 0:  # so small a γ makes the kernel just as constant
            settings["gamma"] = 1e-300
        return points, y, settings | {"scale": "none", "missing": "drop", "tol": self.tol}

    def _trained(
        self, points: Floats, y: Any, sample_weight: Any, settings: dict[str, Any], seed: int = 0
    ) -> Prepared:
        """Train as `fit` does, with its warnings. Raises ValueError where there is no boundary."""
        if not isinstance(self.max_iter, Integral) or self.max_iter < -1:
            raise InputError(f"max_iter must be a whole number, or -1 for no limit, not {self.max_iter!r}.")
        table, levels = sparse_points(points) if issparse(points) else (points, ())
        given = of_arrays(table, y, sample_weight, Recipe(settings, seed=seed), levels=levels)
        trainer = Trainer(False, None if self.max_iter < 0 else int(self.max_iter))
        study = with_probabilities(given.study.with_model(given.study.problem.solve(trainer)))
        if not study.model.stop.has_boundary and study.model.stop is not Stop.NOT_SEPARABLE:
            raise InputError(study.diagnosis[0].sentence)
        plain = (replace(note, remedy=None) for note in study.diagnosis)  # they name settings of `fit`
        return given._replace(study=finished(replace(study, diagnosis=tuple(plain)), ConvergenceWarning))

    def _keep(self, model: Model, points: Floats, support: np.ndarray) -> None:
        """`support` is in the order of the columns of `dual_coef_`."""
        self._model: Model = replace(model.reading((Pairs(),)), profile=None)
        self.fit_status_ = int(model.stop is not Stop.CONVERGED)
        self.support_, self.support_vectors_ = support.astype(np.int32), points[support]
        self.intercept_ = self._sign * np.array([machine.bias for machine in model.machines])
        if isinstance(model.params.kernel, Lookup):
            model.params.kernel.forget()
            self.support_vectors_ = np.empty((0, 0))

    def _decision(self, X: Any) -> Floats:
        """Our f, as rows × machines."""
        check_is_fitted(self)
        model = self._model
        table: Any
        if callable(self.kernel):
            table = _kernel_values(self.kernel(X, self._training_input))
        else:
            table = validate_data(self, X, dtype=np.float64, accept_sparse="csr", reset=False)
        if model.encoder.is_sparse:
            rows, levels = sparse_points(table)
            return refuse_overflow(model.reading(levels).decision(rows), model.kernel)
        if issparse(table):  # for a model of dense rows, a few at a time
            step = _CELLS_AT_ONCE // table.shape[1] + 1
            blocks = (table[first : first + step].toarray() for first in range(0, table.shape[0], step))
            return np.vstack([self._of_dense_rows(block) for block in blocks])
        return self._of_dense_rows(table)

    def _of_dense_rows(self, table: Floats) -> Floats:
        model, rows = self._model, _dense(table, self.shape_fit_[1])
        if not isinstance(model.params.kernel, Lookup):
            return refuse_overflow(model.decision(rows), model.kernel)
        return np.column_stack([rows[:, own.support] @ own.coef + own.bias for own in model.machines])

    def _gamma_for(self, points: Floats) -> float | str:
        if not isinstance(self.gamma, str):
            return self.gamma
        if self.gamma not in ("scale", "auto"):
            raise InputError(f"gamma must be a positive number, scale or auto, not {self.gamma!r}.")
        variance = _variance(points) if self.gamma == "scale" else 1.0
        return 1 / (points.shape[1] * variance) if variance else 1.0


def required(setting: float | None) -> float:
    """To `Params` None would mean a default of ours. It refuses NaN, by the setting's name."""
    return np.nan if setting is None else setting


def _kernel_values(answer: Any) -> Floats:
    matrix = answer.toarray() if issparse(answer) else answer
    return check_array(matrix, dtype=np.float64, input_name="from the kernel function")


def _variance(points: Any) -> float:
    """Return the variance of all cells together."""
    if not issparse(points):
        return float(points.var())
    cells, values = points.shape[0] * points.shape[1], cast(Pairs, sparse_points(points)[1][0]).matrix.data
    mean = values.sum() / cells
    return float((np.square(values - mean).sum() + (cells - len(values)) * mean**2) / cells)


def _dense(table: Any, columns: int | None = None) -> Floats:
    points = plain_points(table)
    assert points is not None  # scikit-learn has checked it
    if columns not in (None, points.shape[1]):
        raise InputError(f"X has {points.shape[1]} features, but the model takes {columns}.")
    return points
