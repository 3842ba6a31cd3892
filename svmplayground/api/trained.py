"""The model that a Python caller holds."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.api.arrays import plain_points, sparse_points
from svmplayground.api.wording import as_keyword, warn_of
from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.phrases import quoted
from svmplayground.pipeline.steps import assessed
from svmplayground.pipeline.study import Study
from svmplayground.svm.base.outcome import no_limit
from svmplayground.svm.base.sparse import csr
from svmplayground.svm.encoding.sparse_levels import Pairs
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.model import Model, refuse_overflow
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.report import model_report
from svmplayground.tables.refusals import check_size

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED = 5


class TrainedModel:
    """What `fit`, `tune` and `load_model` return."""

    def __init__(
        self, model: Model, labels: np.ndarray, study: Study | None = None, rows: Ints | None = None
    ) -> None:
        """A loaded model has no study. `rows` number the training rows as the caller does, where some are left out."""
        self._model, self._labels, self._rows = model, labels, rows
        self._study = replace(study, limit=no_limit) if study and study.recipe.max_seconds else study

    @property
    def _training(self) -> tuple[Floats, Truth] | None:
        return (self._study.problem.X, self._study.problem.y) if self._study else None

    @property
    def _tuning(self) -> dict[str, Any]:
        """What `tune` adds to the report."""
        scores = self._study.scores() if self._study and self._study.search else {}
        return {key: value for key, value in scores.items() if not key.startswith("train")}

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
        model, points = self._reading(X)
        return model.output.answers(model.predict(points), self._labels)

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row: (n,), or with three classes or more (n, machines). An outlier's is below 0."""
        model, points = self._reading(X)
        values = refuse_overflow(model.decision(points), model.kernel)
        return values[:, 0] if self._model.scheme.is_single else values

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Rows × classes, in the order of `classes`. The likeliest class need not be the one that `predict` gives."""
        if not self._model.params.task.has_classes:
            raise InputError("Only a classifier has probabilities.")
        if self._model.sigmoids is None:
            raise InputError(
                "This model has no probabilities. Train it to convergence with probability=True."
            )
        model, points = self._reading(X)
        return model.probabilities(points)

    def explain(self, X: ArrayLike) -> Floats:
        """Rows × features: each feature's Shapley share of f(x) − f(typical training row).

        With three classes or more, f is the predicted class's lead over the runner-up. A model of sparse rows returns
        a sparse matrix.
        """
        from svmplayground.svm.insight.reasons import shares_by_part, shares_of

        model, points = self._reading(X)
        if not _takes_a_matrix(model):
            return shares_of(model, points)
        parts, shares = zip(*shares_by_part(model, points), strict=True)
        starts = np.cumsum([0, *map(len, parts)])
        return cast(
            Floats,
            csr((np.concatenate(shares), np.concatenate(parts), starts), (len(points), model.encoder.width)),
        )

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

        `tune` adds metric, expected_score, folds, cv_accuracy and cv_scores.
        """
        return model_report(self._as_numbered, self._warnings) | self._tuning

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model in the format that the suffix names: .json, .py, .onnx or .model."""
        from svmplayground.formats.models import save_model

        probes = None if self._training is None else self._training[0]
        warn_of(save_model(self._as_numbered, Path(path), self._warnings, self._labels, probes))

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
            *[_counted(model.classes, "class", "classes")] * model.params.task.has_classes,
            *[f"predicts {model.label_name or 'a number'}"] * (not model.classes),
            f"{model.encoder.width:,} sparse features"
            if _takes_a_matrix(model)
            else _counted(model.feature_names, "feature", "features", model.named_features),
            vectors if self._training is None else f"{vectors} of {len(self._training[1]):,} rows",
        ]
        if (C := model.machines[0].solution.price_factor) != 1 and model.scheme.is_single:
            lines.append(f"the same machine as C={C:.4g}")
        if self._study and (found := self._study.search) and found.best:
            lines.append(
                f"expected {found.metric.title} {found.metric.text(found.expected)}, from {found.folds.how}"
            )
        return "<" + "\n ".join(lines) + ">"

    @property
    def _as_numbered(self) -> Model:
        """With the caller's numbers for the training rows."""
        return self._model if self._rows is None else self._model.renumbered(self._rows)

    @cached_property
    def _warnings(self) -> tuple[str, ...]:
        if (study := self._study) is None:
            return self._model.stored_warnings or ()
        return tuple(note.worded(as_keyword) for note in (study if study.search else assessed(study)).notes())

    def _require_boundary(self, purpose: str) -> None:
        if not self._model.stop.has_boundary:
            raise InputError(f"This model cannot {purpose}. {self._warnings[0]}")

    def _reading(self, X: Any) -> tuple[Model, Floats]:
        """Return the rows as the model takes them, and a model that knows their texts."""
        self._require_boundary("predict")
        if _takes_a_matrix(self._model) and (hasattr(X, "toarray") or plain_points(X) is not None):
            rows, levels = sparse_points(X if hasattr(X, "toarray") else plain_points(X))
            width, wanted = cast(Pairs, levels[0]).matrix.shape[1], self._model.encoder.width
            if (
                width != wanted and self._model.index_base is None
            ):  # a LIBSVM file does not say how wide it is
                raise InputError(f"X has {width:,} features, but the model takes {wanted:,}.")
            return self._model.reading(levels), rows
        if hasattr(X, "toarray"):  # for a model of dense rows
            check_size(*X.shape)
            X = X.toarray()
        model, points = self._model, plain_points(X)
        count = len(model.feature_names)
        if (
            points is not None
            and points.shape[1] == count
            and not (any(model.encoder.levels) or model.has_gap_marks)
        ):
            return model, points
        from svmplayground.tables.matching.by_position import Signature
        from svmplayground.tables.matching.columns import options_for, rows_for
        from svmplayground.tables.readers.frames import read_frame

        table = read_frame(X, options_for(Signature.of(model)))
        if not hasattr(X, "columns"):
            if len(table.columns) != count:
                raise InputError(f"X has {len(table.columns)} features, but the model takes {count}.")
            model = replace(model, named_features=True)  # so that the columns stay in the order given
        model, points, notes = rows_for(model, table, takes_days=True)
        warn_of(notes, stacklevel=4)
        for row, column in np.argwhere(np.isnan(model.encoder.filled(points)))[:1]:
            raise InputError(
                f"Column {quoted(model.feature_names[column])} has a gap in row {row + 1}, and the model does not fill "
                'gaps. Train it with missing="fill".'
            )
        return model, points


def _takes_a_matrix(model: Model) -> bool:
    return len(model.encoder.levels) == 1 and isinstance(model.encoder.levels[0], Pairs)


def load_model(path: str | os.PathLike[str]) -> TrainedModel:
    """Read a model saved as .json."""
    from svmplayground.formats.models import read_model

    return TrainedModel(*read_model(Path(path)))


def _counted(names: tuple[str, ...], one: str, many: str, named: bool = True) -> str:
    listed = ", ".join([*names[:_MOST_NAMED], *["…"] * (len(names) > _MOST_NAMED)])
    return f"{len(names):,} {one if len(names) == 1 else many}" + f" ({listed})" * named
