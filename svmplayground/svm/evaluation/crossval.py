"""Scores every row with a model that never saw it. The encoder and γ are fitted inside each fold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.notes import Note
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop, pausing
from svmplayground.svm.evaluation.folds import Folds
from svmplayground.svm.evaluation.metrics import Answers, Estimates, Metric, Outcomes
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.probability import Sigmoids
from svmplayground.svm.training.problem import Problem
from svmplayground.svm.training.trainer import Trainer

Solve = Callable[[Problem, Pause], Model]


class CrossValidation(NamedTuple):
    answers: (
        Outcomes | None
    )  # for each row that is scored; None where a fold has no solution, and a note then says so
    folds: Folds
    notes: tuple[Note, ...]


class Fold:
    """Trains on the rows that are not held out, and predicts those that are."""

    def __init__(
        self, whole: Problem, split: Folds, index: int, warm: bool = False, solve: Solve | None = None
    ) -> None:
        """`solve` trains another kind of model in the SVM's place."""
        self.held_out = split.of_row == index
        self._problem, self._all_classes = whole.among(split.training_rows(index)), whole.classes
        self.present = np.array([*map(whole.classes.index, self._problem.classes)], dtype=np.int64)
        trainer = Trainer(warm)
        self._solve = solve or (lambda problem, pause: problem.solve(trainer, pause))
        self.model: Model | None = None  # None where there is one class only
        self.test, self.truth = whole.X[self.held_out], whole.y[self.held_out]

    def train(self, pause: Pause, **changes: Any) -> bool:
        """Train under these changes to the settings. False without a solution; Interrupted is passed on."""
        self.model = None
        if not self._problem.is_solvable:
            return bool(self._problem.classes)
        self.model = model = self._solve(self._problem.with_settings(**changes), pause)
        for machine in model.machines:
            if machine.solution.stop in (Stop.UNFINISHED, Stop.OUT_OF_TIME):
                raise Interrupted(machine.solution.stop)
        return model.stop is Stop.CONVERGED

    def answers(self, pause: Pause, ranked: bool = True, test: Floats | None = None) -> Outcomes:
        """About the held-out rows, or a `test` that stands in for them. A class never seen ranks last."""
        test = self.test if test is None else test
        if self.model and not self._all_classes:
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
        X, y = self._problem.X, self._problem.y
        step = max(len(X) // len(self.test), 1)
        return float((self.model.predict(X[::step], pause) == y[::step]).mean())


def each_fold(
    problem: Problem, split: Folds, warm: bool = False, solve: Solve | None = None
) -> Iterator[Fold]:
    """Yield the folds, not yet trained."""
    return (Fold(problem, split, index, warm, solve) for index in range(split.size))


def joined(parts: Sequence[Outcomes], order: Ints | slice = slice(None)) -> Outcomes:
    """One after another. What any part lacks is left out."""
    arrays: dict[str, Any] = {}
    for name in (field.name for field in fields(parts[0]) if field.name != "classes"):
        own = [getattr(part, name) for part in parts]
        arrays[name] = None if any(each is None for each in own) else np.concatenate(own)[order]
    return replace(parts[0], **arrays)


def pooled(parts: Sequence[Outcomes], split: Folds) -> Outcomes:
    """The folds' answers, in the folds' order, put back in the order of the rows."""
    return joined(parts, np.argsort(np.argsort(split.of_row[split.scored], kind="stable")))


def spread_over_folds(answers: Outcomes, split: Folds, metric: Metric) -> float | None:
    """Return the standard deviation of the folds' own scores."""
    of_row = split.of_row[split.scored]
    scores = [metric.of(joined([answers], np.flatnonzero(of_row == fold))) for fold in range(split.size)]
    known = [score for score in scores if score is not None]
    return float(np.std(known, ddof=1)) if len(known) > 1 else None


def cross_validate(
    problem: Problem,
    split: Folds,
    pause: Pause = lambda: None,
    on_fold: Callable[[int, int], None] = lambda done, total: None,
    sigmoids: Sigmoids | None = None,
    solve: Solve | None = None,
) -> CrossValidation:
    """Answer each row with a model of the other folds. An Interrupted that `pause` raises is passed on.

    With the whole model's `sigmoids` the answers have probabilities, unless a fold lacks a class.
    """
    parts = []
    for number, fold in enumerate(pausing(each_fold(problem, split, solve=solve), pause), 1):
        if not fold.train(pause):
            sentence = (
                f"Fold {number} has no solution with these settings, so there is no cross-validated score."
            )
            return CrossValidation(None, split, (Note("unsolved_fold", sentence), *split.notes))
        said = fold.answers(pause)
        if (
            sigmoids
            and fold.model
            and isinstance(said, Answers)
            and len(fold.present) == len(problem.classes)
        ):
            shares = replace(fold.model, sigmoids=sigmoids).probabilities(fold.test, pause)
            said = replace(said, probabilities=shares)
        parts.append(said)
        on_fold(number, split.size)
    return CrossValidation(pooled(parts, split), split, split.notes)
