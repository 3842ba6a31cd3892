"""Rows to train on, with their settings and the encoder fitted to them. Every step of training takes one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.encoding.scaling import fitted_scaling, gamma_for, moments, variance_gamma
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.formulations.regression import default_settings
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.subproblems import in_weighted_classes, split_into_subproblems
from svmplayground.svm.training.trainer import Trainer


class Apart(NamedTuple):
    """What keeps the rows that are scored apart from those trained on."""

    kind: Literal["groups", "time"]
    column: str | None
    values: Floats  # one a row: its group or its time, or NaN


@dataclass(frozen=True, eq=False)
class Problem:
    table: Floats  # which holds `X`
    y: Truth  # an index into classes; in regression, the target
    classes: tuple[str, ...]  # sorted, and each has a row of some weight
    params: Params  # with gamma and scale resolved
    encoder: Encoder
    weights: Floats | None = None
    auto_gamma: bool = False  # γ came from the variance, so each fold works out its own
    about_columns: Mapping[str, Any] = field(default_factory=dict)  # their names, as `Model` takes them
    apart: Apart | None = None

    @staticmethod
    def of(
        X: Floats,
        y: Truth,
        classes: tuple[str, ...],
        params: Params,
        weights: Floats | None = None,
        levels: Levels = (),
        has_gaps: bool = False,
        **about_columns: Any,
    ) -> "Problem":
        """Fit the encoder and γ to these rows. `has_gaps` says that these rows, or others to come, need filling."""
        resolved, encoder = resolve(params, X, levels, has_gaps)
        return Problem(
            X, y, classes, resolved, encoder, weights, isinstance(params.gamma, str), about_columns
        )

    @cached_property
    def X(self) -> Floats:
        return self.table

    @property
    def ids(self) -> Ints | None:
        """Increasing numbers that tell a warm trainer which rows it has seen before."""
        return None

    @property
    def other_columns(self) -> list[Floats]:
        """Those that are not trained on, but can tell a row from a copy of it."""
        return []

    @property
    def is_solvable(self) -> bool:
        if self.params.task.has_classes:
            return len(self.classes) > 1
        return len(self.y) > 0 and (self.weights is None or bool(self.weights.any()))

    @property
    def counted(self) -> Ints:
        """The rows that count in a score: all but those of weight 0."""
        return np.arange(len(self.y)) if self.weights is None else np.flatnonzero(self.weights)

    @cached_property
    def epsilon(self) -> float:
        """Half the tube's width, in regression."""
        given = self.params.epsilon
        return default_settings(self.y[self.counted])["epsilon"] if given is None else given

    @property
    def own_prices(self) -> bool:
        return self.params.gives_own_prices(self.weights is not None)

    def subproblems(self) -> list[Subproblem]:
        """Return each machine's points."""
        return list(split_into_subproblems(self.y, self.classes, self.params, self.weights).values())

    def with_settings(self, **changes: Any) -> "Problem":
        """Return it with the same encoder. A γ among the changes is a number, and is then held."""
        auto_gamma = self.auto_gamma and "gamma" not in changes
        changed = replace(self, params=replace(self.params, **changes), auto_gamma=auto_gamma)
        changed.__dict__["X"] = self.X
        return changed

    def among(self, rows: Ints) -> "Problem":
        """Return the problem of these rows alone, with their own classes, encoder and γ."""
        if self.weights is not None:
            rows = rows[in_weighted_classes(self.y[rows], self.weights[rows])]
        y, classes = self.y[rows], self.classes
        if self.params.task.has_classes:
            present, y = np.unique(y, return_inverse=True)
            classes = tuple(classes[index] for index in present)
        params = replace(self.params, gamma="variance") if self.auto_gamma else self.params
        weights, encoder = None if self.weights is None else self.weights[rows], self.encoder
        known = encoder.levels, encoder.fills_gaps
        return Problem.of(self.X[rows], y, classes, params, weights, *known, **self.about_columns)

    def without(self, column: int) -> "Problem":
        """Return the problem without this feature."""
        kept = [at for at in range(self.X.shape[1]) if at != column]
        about = {
            name: tuple(own[at] for at in kept) if own and name in ("feature_names", "readings") else own
            for name, own in self.about_columns.items()
        }
        X, encoder = self.X.take(kept, axis=1), self.encoder.of_columns(kept)
        return Problem(X, self.y, self.classes, self.params, encoder, self.weights, self.auto_gamma, about)

    def solve(self, trainer: Trainer, pause: Pause = lambda: None) -> Model:
        """Train a model. The problem must be solvable."""
        given = self.X, self.y, self.classes, self.params, self.encoder, self.ids
        return trainer.train(*given, pause, self.weights, **self.about_columns)


def resolve(params: Params, X: Floats, levels: Levels = (), has_gaps: bool = False) -> tuple[Params, Encoder]:
    """Return the settings with `scale` and `gamma` made definite for these rows, and the encoder fitted to them."""
    gamma = params.gamma
    if levels or has_gaps or not len(X) or params.scale not in ("auto", "standard"):
        encoder = Encoder.fitted(
            params.scale, X, levels, params.missing == "fill" and bool(levels or has_gaps)
        )
        gamma = variance_gamma(encoder.apply(X)) if isinstance(gamma, str) else gamma
    else:  # one look at the columns serves both
        known = moments(X)
        encoder = Encoder(*fitted_scaling(params.scale, X, known))
        gamma = gamma_for(known[1] / encoder.spread) if isinstance(gamma, str) else gamma
    return params.resolved(gamma, encoder.scale), encoder
