"""How a model's answers compare with the truth. A share of nothing is None."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.encoding.scaling import moments
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import CLASSIFY

NO_TRUTH = (
    "Outliers cannot be scored or tuned: no row says whether it is one. Set ν to the share that you expect."
)


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Ints  # true class × predicted class

    @classmethod
    def of(cls, truth: Ints, predicted: Ints, classes: int) -> "Confusion":
        return cls(np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes))

    @property
    def accuracy(self) -> float | None:
        return _share(int(np.trace(self.counts)), int(self.counts.sum()))

    @property
    def precision(self) -> list[float | None]:
        """Of the rows predicted as each class, the share that belong to it."""
        return list(map(_share, self.counts.diagonal(), self.counts.sum(axis=0)))

    @property
    def recall(self) -> list[float | None]:
        """Of each class's rows, the share that were found."""
        return list(map(_share, self.counts.diagonal(), self.counts.sum(axis=1)))

    @property
    def balanced(self) -> float | None:
        return _mean(self.recall)

    @property
    def rarer(self) -> int:
        """The smaller of two classes; the later where they are level."""
        first, second = self.counts.sum(axis=1)
        return int(second <= first)

    @property
    def f1(self) -> float | None:
        """Of two classes the rarer one's; of more, the mean."""
        each = list(
            map(_share, 2 * self.counts.diagonal(), self.counts.sum(axis=0) + self.counts.sum(axis=1))
        )
        return each[self.rarer] if len(each) == 2 else _mean(each)


@dataclass(frozen=True, eq=False)
class Answers:
    """What a model said about some rows. A class that it never saw may be among the truth."""

    truth: Ints
    predicted: Ints
    classes: Sequence[str]
    ranking: Floats | None = None  # rows × classes, from `Output.ranking`; with two, the later column is f
    probabilities: Floats | None = None  # rows × classes, where they were asked for

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.truth, self.predicted, len(self.classes))

    @cached_property
    def auc(self) -> float | None:
        """The mean over the classes, each against the rest."""
        if self.ranking is None:
            return None
        columns = range(self.ranking.shape[1])
        return _mean([area_under_roc(self.truth == own, self.ranking[:, own]) for own in columns])

    def baseline(self) -> "Answers":
        """Always the commonest class."""
        commonest = np.bincount(self.truth, minlength=1).argmax()
        level = np.zeros((len(self.truth), min(len(self.classes), 2)))
        return Answers(self.truth, np.full(len(self.truth), commonest), self.classes, level)

    def scores(self) -> dict[str, Any]:
        """Return the scores as strict JSON values."""
        confusion = self.confusion
        return {
            "rows": len(self.truth),
            "accuracy": confusion.accuracy,
            "balanced": confusion.balanced,
            "f1": confusion.f1,
            "auc": self.auc,
            "baseline": self.baseline().confusion.accuracy,
            "recall": dict(zip(self.classes, confusion.recall, strict=True)),
            "precision": dict(zip(self.classes, confusion.precision, strict=True)),
        }


@dataclass(frozen=True, eq=False)
class Estimates:
    """What a regression said about some rows."""

    truth: Floats
    predicted: Floats

    @property
    def residuals(self) -> Floats:
        return self.truth - self.predicted

    @cached_property
    def rmse(self) -> float | None:
        largest = float(np.abs(self.residuals).max(initial=0.0)) or 1.0  # or the squares could overflow
        return (
            largest * float(np.sqrt(np.square(self.residuals / largest).mean())) if len(self.truth) else None
        )

    @property
    def mae(self) -> float | None:
        return float(np.abs(self.residuals).mean()) if len(self.truth) else None

    @property
    def r2(self) -> float | None:
        """The share of the variance that is explained. None for a constant target."""
        deviation = float(moments(self.truth[:, None])[1][0]) if len(self.truth) else 0.0
        return 1 - min((self.rmse or 0.0) / deviation, 1e150) ** 2 if deviation else None

    def baseline(self) -> "Estimates":
        """Always the mean."""
        return Estimates(self.truth, np.full(len(self.truth), (self.truth / len(self.truth)).sum()))

    def scores(self) -> dict[str, Any]:
        return {"rows": len(self.truth), "r2": self.r2, "rmse": self.rmse, "mae": self.mae}


Outcomes: TypeAlias = Answers | Estimates


class Metric(NamedTuple):
    """Higher is better."""

    name: str  # in options and reports
    title: str  # within a sentence
    of: Callable[[Any], float | None]
    is_share: bool = True  # so it reads as a percentage
    needs_ranking: bool = False

    def text(self, value: float | None) -> str:
        """Return the score as it is shown. Only a faultless score reads as one."""
        if value is None:
            return "–"
        value = value if value >= 1 else min(value, 0.999)
        return f"{value:.1%}" if self.is_share else f"{round(value, 3) + 0.0:.3f}"

    def beats_baseline(self, answers: Outcomes) -> bool:
        """Whether it beats always giving one answer. True also where there is no score to judge by."""
        score, baseline = self.of(answers), self.of(answers.baseline())
        return score is None or baseline is None or score > baseline + 1e-12


ACCURACY = Metric("accuracy", "accuracy", lambda answers: answers.confusion.accuracy)
BALANCED = Metric("balanced", "balanced accuracy", lambda answers: answers.confusion.balanced)
F1 = Metric("f1", "F1", lambda answers: answers.confusion.f1, is_share=False)
AUC = Metric("auc", "AUC", lambda answers: answers.auc, is_share=False, needs_ranking=True)
R2 = Metric("r2", "R²", lambda estimates: estimates.r2, is_share=False)


METRICS = {metric.name: metric for metric in (ACCURACY, BALANCED, F1, AUC, R2)}


def metrics_for(params: Params) -> dict[str, Metric]:
    return {name: METRICS[name] for name in params.task.metrics or CLASSIFY.metrics}


def chosen_metric(name: str | None, params: Params) -> Metric:
    """Maximising plain accuracy would undo class weights, so under those the default is balanced accuracy."""
    offered = metrics_for(params)
    if name is None:
        return (
            BALANCED
            if params.task.has_classes and params.class_weight != "none"
            else next(iter(offered.values()))
        )
    if not isinstance(name, str) or name not in offered:
        raise InputError(f"metric must be one of {', '.join(offered)}, not {name!r}.")
    return offered[name]


def area_under_roc(is_positive: Bools, score: Floats) -> float | None:
    """The chance that a positive row outranks a negative one, a tie counting a half."""
    positives, negatives = score[is_positive], np.sort(score[~is_positive])
    outranked = (int(np.searchsorted(negatives, positives, side).sum()) for side in ("left", "right"))
    return _share(sum(outranked), 2 * len(positives) * len(negatives))


def _share(part: int, whole: int) -> float | None:
    return int(part) / int(whole) if whole else None


def _mean(shares: Sequence[float | None]) -> float | None:
    known = [share for share in shares if share is not None]
    return sum(known) / len(known) if known else None
