"""What every threshold would give one class against the rest, and how true the probabilities are."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.evaluation.metrics import Answers
from svmplayground.svm.models.model import Model

_MOST_DRAWN = 400


@dataclass(frozen=True, eq=False)
class Sweep:
    """The rows are flagged from the likeliest down. Step 0 flags none, and each step one more distinct score."""

    own: int  # the class sought
    scores: Floats  # falling; step k flags the first k of them
    found: Ints  # at each step, the flagged rows of the class
    false_alarms: Ints  # and those of other classes

    @classmethod
    def of(cls, answers: Answers, own: int) -> "Sweep | None":
        """None unless the rows are ranked, and some are of the class and some not."""
        is_own = answers.truth == own
        if answers.ranking is None or is_own.all() or not is_own.any():
            return None
        negated, step = np.unique(-answers.ranking[:, own], return_inverse=True)
        found, alarms = (
            np.bincount(step[rows] + 1, minlength=len(negated) + 1).cumsum() for rows in (is_own, ~is_own)
        )
        return cls(own, -negated, found, alarms)

    @property
    def recall(self) -> Floats:
        """ROC's height, and across in the precision-recall curve."""
        return self.found / self.found[-1]

    @property
    def false_alarm_rate(self) -> Floats:
        return self.false_alarms / self.false_alarms[-1]

    @property
    def precision(self) -> Floats:
        """Step 0 has none, and repeats step 1's so that the curve starts level."""
        shares = self.found[1:] / (self.found + self.false_alarms)[1:]
        return np.r_[shares[0], shares]

    @property
    def prevalence(self) -> float:
        """The precision of guessing."""
        return float(self.precision[-1])

    def drawn(self, most: int = _MOST_DRAWN) -> Ints:
        """Return about so many steps, evenly spread along the ROC curve, with both ends."""
        along = self.recall + self.false_alarm_rate
        steps = np.arange(len(along))
        return steps if len(along) <= most else np.unique(np.searchsorted(along, np.linspace(0, 2, most)))

    def step_at(self, threshold: float) -> int:
        """Of two classes: the step that this threshold on f gives."""
        return int(np.count_nonzero(self.scores >= threshold if self.own else self.scores > -threshold))

    def threshold_at(self, step: int) -> float:
        """Of two classes: a threshold on f that gives this step, half way between two rows."""
        finite = self.scores[np.isfinite(self.scores)]
        high, low = finite.max(initial=0.0) + 1, finite.min(initial=0.0) - 1
        above, below = np.r_[high, self.scores, low][step : step + 2].clip(low, high)
        return float(above / 2 + below / 2) * (1 if self.own else -1)


def sweeps(answers: Answers) -> list[Sweep]:
    """Return the ROC sweeps: of two classes the rarer one's; of more, each one's."""
    sought = [answers.confusion.rarer] if len(answers.classes) == 2 else range(len(answers.classes))
    return [sweep for own in sought if (sweep := Sweep.of(answers, own))]


def at_threshold(answers: Answers, threshold: float) -> Answers:
    """Ranked answers of two classes, as they would be under another threshold."""
    assert answers.ranking is not None
    return replace(answers, predicted=(answers.ranking[:, 1] >= threshold).astype(np.int64))


class Calibration(NamedTuple):
    """Rows in bins of equal width by their probability. Empty bins are left out."""

    own: int | None  # the class; None where each row counts for its likeliest class
    promised: Floats  # each bin's mean probability
    observed: Floats  # the share of its rows that are of the class
    rows: Ints


def calibration(answers: Answers, model: Model, bins: int = 10) -> Calibration | None:
    """Compare probabilities with outcomes: of two classes the rarer one's. None without probabilities."""
    shares = answers.probabilities
    if shares is None and model.sigmoids and answers.ranking is not None and len(answers.classes) == 2:
        shares = model.probabilities_at(answers.ranking[:, 1:].clip(-1e100, 1e100))
    if shares is None or not len(shares):
        return None
    own = answers.confusion.rarer if len(answers.classes) == 2 else None
    promised = shares.max(axis=1) if own is None else shares[:, own]
    came_true = answers.truth == (shares.argmax(axis=1) if own is None else own)
    place = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], promised)
    rows = np.bincount(place, minlength=bins)
    promises, truths = (np.bincount(place, each, bins) for each in (promised, came_true))
    used = rows > 0
    return Calibration(own, promises[used] / rows[used], truths[used] / rows[used], rows[used])
