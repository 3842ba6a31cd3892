"""The model that a Python caller holds."""

import os
import warnings
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.api.examples import is_plain
from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.base.inputs import checked_points
from svmplayground.svm.evaluation.diagnosis import diagnose
from svmplayground.svm.evaluation.metrics import metrics_for
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.model import Model, refuse_overflow
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.report import model_report

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED = 5


class TrainedModel:
    """What `fit`, `tune` and `load_model` return."""

    _rows: Ints | None = None
    _tuning: dict[str, Any] | None = None  # what `tune` adds to the report

    def __init__(
        self,
        model: Model,
        labels: np.ndarray,
        training: tuple[Floats, np.ndarray] | None = None,
        rows: Ints | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        """`rows` are the caller's numbers for the training rows, where some were left out. `notes` say why."""
        self._model, self._labels, self._training = model, labels, training
        self._rows, self._notes = rows, notes

    @property
    def status(self) -> str:
        """converged or not_converged."""
        return self._model.status

    @property
    def classes(self) -> list[Any]:
        """The labels, sorted. Regression has none, and for outliers they are "outlier" and "inlier"."""
        return list(self._labels.tolist())

    def predict(self, X: ArrayLike) -> np.ndarray:
        """One label a row, of the type given to `fit`. In regression a number, and else "inlier" or "outlier"."""
        return self._model.output.answers(self._model.predict(self._points(X)), self._labels)

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row: (n,), or with three classes or more (n, machines). An outlier's is below 0."""
        values = refuse_overflow(self._model.decision(self._points(X)), self._model.kernel)
        return values[:, 0] if self._model.scheme.is_single else values

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Rows × classes, in the order of `classes`. The likeliest class need not be the one that `predict` gives."""
        if not self._model.params.classifies:
            raise InputError("Only a classifier has probabilities.")
        if self._model.sigmoids is None:
            raise InputError(
                "This model has no probabilities. Train it to convergence with probability=True."
            )
        return self._model.probabilities(self._points(X))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the points, boundary and margins with matplotlib, on these axes or new ones, and return them.

        In regression it draws f and the tube. With more than two features, f runs across.
        A loaded model has only its support vectors to draw.
        """
        from svmplayground.api.plotting import plot

        self._require_boundary("be drawn")
        return plot(self._model, self._training, ax)

    def report(self) -> dict[str, Any]:
        """status, classes, params, n_support, machines and warnings, as strict JSON values.

        `tune` adds metric, cv_accuracy and cv_scores.
        """
        return model_report(self._as_numbered, self._warnings) | deepcopy(self._tuning or {})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model in the format that the suffix names: .json, .py, .onnx or .model."""
        from svmplayground.formats.models import save_model

        probes = None if self._training is None else self._training[0]
        for caveat in save_model(self._as_numbered, Path(path), self._warnings, self._labels, probes):
            warnings.warn(caveat, stacklevel=2)

    def __repr__(self) -> str:
        model, settings = self._model, self._model.settings()
        usual = {"kernel": model.kernel.name, "scale": "none"}
        for name in ("multiclass", "class_weight", "tol"):
            usual[name] = getattr(Params, name)
        chosen = ", ".join(
            f"{name}={value:.4g}"
            if isinstance(value, float)
            else f"{name}={repr(value) if name in TYPED else value}"
            for name, value in settings.items()
            if value != usual.get(name)
        )
        vectors = f"{len(model.support):,} support vector{'s' * (len(model.support) != 1)}"
        lines = [
            f"{model.kernel.title} SVM ({chosen}), {model.status.replace('_', ' ')}",
            *[_counted(model.classes, "class", "classes")] * model.params.classifies,
            *[f"predicts {model.label_name or 'a number'}"] * (not model.classes),
            _counted(model.feature_names, "feature", "features", model.named_features),
            vectors if self._training is None else f"{vectors} of {len(self._training[1]):,} rows",
        ]
        if (C := model.machines[0].solution.price_factor) != 1 and model.scheme.is_single:
            lines.append(f"the same machine as C={C:.4g}")
        if self._tuning and (scores := self._tuning["cv_scores"]):
            metric = metrics_for(model.params)[self._tuning["metric"]]
            lines.append(f"cross-validated {metric.title} {metric.text(scores[metric.name])}")
        return "<" + "\n ".join(lines) + ">"

    @property
    def _as_numbered(self) -> Model:
        """With the caller's numbers for the training rows."""
        return self._model if self._rows is None else self._model.renumbered(self._rows)

    @cached_property
    def _warnings(self) -> tuple[str, ...]:
        if self._training is None:
            return self._model.stored_warnings or ()
        return (*(finding.sentence for finding in diagnose(self._model, *self._training)), *self._notes)

    def _require_boundary(self, purpose: str) -> None:
        if not self._model.stop.has_boundary:
            raise InputError(f"This model cannot {purpose}. {self._warnings[0]}")

    def _points(self, X: Any) -> Floats:
        self._require_boundary("predict")
        if is_plain(X) and not self._model.encoder.columns:
            return checked_points(X, len(self._model.feature_names))
        from svmplayground.formats.frames import rows_to_predict

        points, notes = rows_to_predict(X, self._model)
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return points


def load_model(path: str | os.PathLike[str]) -> TrainedModel:
    """Read a model saved as .json."""
    from svmplayground.formats.models import read_model

    return TrainedModel(*read_model(Path(path)))


def _counted(names: tuple[str, ...], one: str, many: str, named: bool = True) -> str:
    listed = ", ".join([*names[:_MOST_NAMED], *["…"] * (len(names) > _MOST_NAMED)])
    return f"{len(names):,} {one if len(names) == 1 else many}" + f" ({listed})" * named
