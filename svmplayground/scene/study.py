"""A trained model with the evidence about it: what the commands print and the report shows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.scene.scene import Scene
from svmplayground.scene.trials import OnPart, column_importance, cross_validation
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.evaluation.advice import held_out_findings
from svmplayground.svm.evaluation.crossval import CrossValidation
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.svm.evaluation.importance import Importance
from svmplayground.svm.evaluation.metrics import Answers, Metric, Said
from svmplayground.svm.evaluation.remedies import Finding
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.models.model import Model


class HeldOut(NamedTuple):
    answers: Said
    folds: int = 0  # none for a test set
    chose_settings: bool = False  # the best of a search, so it runs a little high


@dataclass(frozen=True, eq=False)
class Study:
    scene: Scene
    model: Model
    metric: Metric
    seed: int = 0
    unseen: Unseen | None = None
    held_out: tuple[HeldOut, ...] = ()  # a test set's first
    importance: Importance | None = None
    why_no_importance: str = ""

    def findings(self) -> list[Finding]:
        """By the score to trust most."""
        if not self.held_out:
            return []
        return held_out_findings(self.held_out[0].answers, self.metric, self.model.own_params)

    def with_answers(self, answers: Said | None, folds: int = 0, chose_settings: bool = False) -> "Study":
        if answers is None:
            return self
        return replace(self, held_out=(*self.held_out, HeldOut(answers, folds, chose_settings)))

    def tested(self, unseen: Unseen, pause: Pause) -> "Study":
        return replace(self, unseen=unseen).with_answers(unseen.answers(pause))

    def cross_validation(self, folds: int, pause: Pause, on_fold: OnPart) -> CrossValidation:
        sigmoids = None if self.model.scheme.is_single else self.model.sigmoids
        return cross_validation(self.scene, folds, sigmoids, pause, on_fold, self.seed)

    def with_probabilities(self, pause: Pause, on_fold: OnPart) -> "Study":
        """A search keeps no probabilities, and those of many classes cannot be had from its answers."""
        lead = self.held_out[0] if self.held_out else None
        if not (lead and lead.chose_settings and self.model.sigmoids) or self.model.scheme.is_single:
            return self
        assert isinstance(lead.answers, Answers)
        again = self.cross_validation(lead.folds, pause, on_fold).answers
        answers = replace(
            lead.answers, probabilities=again.probabilities if isinstance(again, Answers) else None
        )
        return replace(self, held_out=(lead._replace(answers=answers), *self.held_out[1:]))

    def with_importance(self, pause: Pause, on_shuffle: OnPart) -> "Study":
        if not self.scene.params.has_truth:
            return self
        on = self.unseen or (self.held_out[0].folds if self.held_out else DEFAULT_FOLDS)
        try:
            found = column_importance(self.scene, on, self.metric, pause, on_shuffle, self.seed)
        except InputError as refusal:
            return replace(self, why_no_importance=str(refusal))
        return replace(self, importance=found)
