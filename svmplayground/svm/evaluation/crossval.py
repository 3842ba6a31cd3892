"""Scores every row with a model that never saw it. The encoder and γ are fitted inside each fold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import NO_ROWS, Interrupted, Pause, Stop
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS, Folds, stratified_folds
from svmplayground.svm.evaluation.metrics import NO_TRUTH, Answers, Estimates, Said
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.probability import Sigmoids
from svmplayground.svm.training.problem import resolve
from svmplayground.svm.training.subproblems import in_weighted_classes
from svmplayground.svm.training.trainer import Trainer


class CrossValidation(NamedTuple):
    answers: Said | None  # for each row; None where a fold has no solution, and a note then says so
    folds: int
    notes: tuple[str, ...]

    @property
    def predicted(self) -> Truth | None:
        return self.answers.predicted if self.answers else None

    @property
    def accuracy(self) -> float | None:
        return self.answers.confusion.accuracy if isinstance(self.answers, Answers) else None


class Fold:
    """Trains on the rows that are not held out, and predicts those that are."""

    def __init__(
        self,
        X: Floats,
        y: Truth,
        classes: tuple[str, ...],
        held_out: Bools,
        params: Params,
        warm: bool = False,
        weights: Floats | None = None,
        levels: Levels = (),
    ) -> None:
        if not params.has_truth:
            raise InputError(NO_TRUTH)
        rows = np.flatnonzero(~held_out)
        if weights is not None and not classes:
            rows = rows if weights[rows].any() else NO_ROWS
        elif weights is not None:
            rows = rows[in_weighted_classes(y[rows], weights[rows])]
        self._X, self._weights = X[rows], None if weights is None else weights[rows]
        self._y: Truth = y[rows]
        self.present: Ints = NO_ROWS  # the classes that it is trained on
        if classes:
            self.present, self._y = np.unique(self._y, return_inverse=True)
        self._all_classes, self._classes = classes, tuple(classes[index] for index in self.present)
        self._params, self._encoder = resolve(params, self._X, levels)
        self._trainer = Trainer(warm)
        self.model: Model | None = None  # None where there is one class only
        self.held_out, self.test, self.truth = held_out, X[held_out], y[held_out]

    def train(self, pause: Pause, **changes: Any) -> bool:
        """Under these changes to the settings. False without a solution; Interrupted is passed on."""
        self.model = None
        if len(self._classes) == 1 or not len(self._y):
            return bool(self._classes)
        params = replace(self._params, **changes)
        self.model = model = self._trainer.train(
            self._X, self._y, self._classes, params, self._encoder, None, pause, self._weights
        )
        for machine in model.machines:
            if machine.solution.stop in (Stop.UNFINISHED, Stop.OUT_OF_TIME):
                raise Interrupted(machine.solution.stop)
        return model.stop is Stop.CONVERGED

    def answers(self, pause: Pause, ranked: bool = True, test: Floats | None = None) -> Said:
        """About the held-out rows, or a `test` that stands in for them. A class never seen ranks last."""
        test = self.test if test is None else test
        if self.model and not self._classes:
            return Estimates(self.truth, self.model.predict(test, pause))
        ranking = np.full((len(test), len(self._all_classes)), -np.inf) if ranked else None
        if self.model is None:
            predicted, own = np.zeros(len(test), dtype=np.int64), np.full((len(test), 1), np.inf)
        elif ranked:
            predicted, own = self.model.predict_and_rank(test, pause)
        else:
            predicted = self.model.predict(test, pause)
        if ranking is not None:
            ranking[:, self.present] = own
        return Answers(self.truth, self.present[predicted], self._all_classes, ranking)

    def training_score(self, pause: Pause) -> float:
        """The last model's accuracy on about as many of its training rows as are held out."""
        if self.model is None:
            return 1.0
        step = max(len(self._X) // len(self.test), 1)
        return float((self.model.predict(self._X[::step], pause) == self._y[::step]).mean())


def each_fold(
    X: Floats,
    y: Truth,
    classes: tuple[str, ...],
    params: Params,
    split: Folds,
    weights: Floats | None = None,
    levels: Levels = (),
) -> Iterator[Fold]:
    """Not yet trained. `params` are unresolved."""
    for index in range(split.size):
        yield Fold(X, y, classes, split.of_row == index, params, weights=weights, levels=levels)


def joined(parts: Sequence[Said], order: Ints | slice = slice(None)) -> Said:
    """One after another. What any part lacks is left out."""
    arrays: dict[str, Any] = {}
    for name in (field.name for field in fields(parts[0]) if field.name != "classes"):
        own = [getattr(part, name) for part in parts]
        arrays[name] = None if any(each is None for each in own) else np.concatenate(own)[order]
    return replace(parts[0], **arrays)


def pooled(parts: Sequence[Said], split: Folds) -> Said:
    """The folds' answers, in the folds' order, put back in the order of the rows."""
    return joined(parts, np.argsort(np.argsort(split.of_row, kind="stable")))


def cross_validate(
    X: Floats,
    y: Truth,
    classes: tuple[str, ...],
    params: Params,
    folds: int = DEFAULT_FOLDS,
    seed: int = 0,
    pause: Pause = lambda: None,
    on_fold: Callable[[int, int], None] = lambda done, total: None,
    weights: Floats | None = None,
    levels: Levels = (),
    sigmoids: Sigmoids | None = None,
) -> CrossValidation:
    """`params` are unresolved. An Interrupted that `pause` raises is passed on.

    Row weights bear on the training; in the score every row counts once. With the whole model's `sigmoids`
    the answers have probabilities, unless a fold lacks a class.
    """
    split, parts = stratified_folds(y, classes, folds, seed), []
    for number, fold in enumerate(each_fold(X, y, classes, params, split, weights, levels), 1):
        pause()
        if not fold.train(pause):
            note = f"Fold {number} has no solution with these settings, so there is no cross-validated score."
            return CrossValidation(None, split.size, (note, *split.notes))
        said = fold.answers(pause)
        if sigmoids and fold.model and isinstance(said, Answers) and len(fold.present) == len(classes):
            shares = replace(fold.model, sigmoids=sigmoids).probabilities(fold.test, pause)
            said = replace(said, probabilities=shares)
        parts.append(said)
        on_fold(number, split.size)
    return CrossValidation(pooled(parts, split), split.size, split.notes)
