"""Scores every row with a model that never saw it. The encoder and γ are fitted inside each fold."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.svm.encoder import resolve
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS, stratified_folds
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Interrupted, Pause, Stop
from svmplayground.svm.params import Params
from svmplayground.svm.preparation import Levels
from svmplayground.svm.tasks import in_weighted_classes
from svmplayground.svm.train import Trainer


class CrossValidation(NamedTuple):
    """`predicted` and `accuracy` are None where a fold has no solution; a note then says so."""

    predicted: Ints | None  # an index into the classes, for each row
    accuracy: float | None
    folds: int
    notes: tuple[str, ...]


class Fold:
    """Trains on the rows that are not held out, and predicts those that are."""

    def __init__(
        self,
        X: Floats,
        y: Ints,
        classes: tuple[str, ...],
        held_out: Bools,
        params: Params,
        warm: bool = False,
        weights: Floats | None = None,
        levels: Levels = (),
    ) -> None:
        rows = np.flatnonzero(~held_out)
        if weights is not None:
            rows = rows[in_weighted_classes(y[rows], weights[rows])]
        self._X, self._test, self._weights = X[rows], X[held_out], None if weights is None else weights[rows]
        self._present, self._y = np.unique(y[rows], return_inverse=True)
        self._classes = tuple(classes[index] for index in self._present)
        self._params, self._scaling = resolve(params, self._X, levels)
        self._trainer = Trainer(warm)
        self._model: Model | None = None
        self.truth = y[held_out]

    def predict(self, pause: Pause, **changes: Any) -> Ints | None:
        """Under these changes to the settings. None without a solution; Interrupted is passed on."""
        if len(self._classes) < 2:
            return np.full(len(self._test), self._present[0]) if self._classes else None
        params = replace(self._params, **changes)
        self._model = None
        self._model = model = self._trainer.train(
            self._X, self._y, self._classes, params, self._scaling, None, pause, self._weights
        )
        for machine in model.machines:
            if machine.solution.stop in (Stop.UNFINISHED, Stop.OUT_OF_TIME):
                raise Interrupted(machine.solution.stop)
        return self._present[model.predict(self._test, pause)] if model.stop is Stop.CONVERGED else None

    def training_score(self, pause: Pause) -> float:
        """The last model's accuracy on about as many of its training rows as are held out."""
        if self._model is None:  # there was one class only
            return 1.0
        step = max(len(self._X) // len(self._test), 1)
        return float((self._model.predict(self._X[::step], pause) == self._y[::step]).mean())


def cross_validate(
    X: Floats,
    y: Ints,
    classes: tuple[str, ...],
    params: Params,
    folds: int = DEFAULT_FOLDS,
    seed: int = 0,
    pause: Pause = lambda: None,
    on_fold: Callable[[int, int], None] = lambda done, total: None,
    weights: Floats | None = None,
    levels: Levels = (),
) -> CrossValidation:
    """`params` are unresolved. An Interrupted that `pause` raises is passed on.

    Row weights bear on the training; in the score every row counts once.
    """
    split = stratified_folds(y, classes, folds, seed)
    predicted = np.empty(len(y), dtype=np.int64)
    for index in range(split.size):
        pause()
        held_out = split.of_row == index
        answer = Fold(X, y, classes, held_out, params, weights=weights, levels=levels).predict(pause)
        if answer is None:
            note = (
                f"Fold {index + 1} has no solution with these settings, so there is no cross-validated score."
            )
            return CrossValidation(None, None, split.size, (note, *split.notes))
        predicted[held_out] = answer
        on_fold(index + 1, split.size)
    return CrossValidation(predicted, float((predicted == y).mean()), split.size, split.notes)
