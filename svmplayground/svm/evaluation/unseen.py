"""Labelled rows that a finished model never saw. It answers as a fold of cross-validation does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Truth
from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.evaluation.metrics import NO_TRUTH, Answers, Estimates, Outcomes
from svmplayground.svm.models.model import Model


class LabelledRows(NamedTuple):
    X: Floats
    labels: Truth  # an index into names, or the target
    names: tuple[str, ...]
    levels: Levels = ()  # where they are not the model's own


@dataclass(frozen=True, eq=False)
class Unseen:
    model: Model
    test: Floats
    truth: Truth  # an index into classes
    classes: tuple[str, ...]  # the model's, and then any that only these rows have

    @classmethod
    def of(
        cls, model: Model, X: Floats, labels: Truth, names: Sequence[str], levels: Levels = ()
    ) -> "Unseen":
        """`labels` index `names`, which may be in any order. In regression they are the target."""
        if not model.params.task.has_truth:
            raise InputError(NO_TRUTH)
        model = model.reading(levels) if levels else model
        if not model.classes:
            return cls(model, X, labels, ())
        strangers = [names[at] for at in np.unique(labels) if names[at] not in model.classes]
        classes = (*model.classes, *strangers)
        place = np.array([classes.index(name) if name in classes else -1 for name in names], dtype=np.int64)
        return cls(model, X, place[labels], classes)

    def answers(self, pause: Pause, ranked: bool = True, test: Floats | None = None) -> Outcomes:
        """Return answers about its rows, or a `test` that stands in for them. A class never seen ranks last."""
        model, rows = self.model, self.test if test is None else test
        if not self.classes:
            return Estimates(self.truth, model.predict(rows, pause))
        if not ranked:
            return Answers(self.truth, model.predict(rows, pause), self.classes)
        predicted, ranking = model.predict_and_rank(rows, pause)
        strangers = (0, 0), (0, len(self.classes) - len(model.classes))
        shares = (
            np.pad(model.probabilities(rows, pause), strangers) if model.sigmoids and test is None else None
        )
        return Answers(
            self.truth, predicted, self.classes, np.pad(ranking, strangers, constant_values=-np.inf), shares
        )
