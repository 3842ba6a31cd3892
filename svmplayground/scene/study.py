"""A trained model with the evidence about it: what the commands print and the report shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.advice import held_out_findings
from svmplayground.svm.evaluation.crossval import CrossValidation, cross_validate, each_fold
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS, stratified_folds
from svmplayground.svm.evaluation.importance import Importance, permutation_importance
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC, Answers, Metric
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Pause
from svmplayground.svm.remedies import Finding

OnPart = Callable[[int, int], None]


class HeldOut(NamedTuple):
    answers: Answers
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

    def with_answers(self, answers: object, folds: int = 0, chose_settings: bool = False) -> "Study":
        if not isinstance(answers, Answers):
            return self
        return replace(self, held_out=(*self.held_out, HeldOut(answers, folds, chose_settings)))

    def tested(self, unseen: Unseen, pause: Pause) -> "Study":
        return replace(self, unseen=unseen).with_answers(unseen.answers(pause))

    def cross_validation(self, folds: int, pause: Pause, on_fold: OnPart) -> CrossValidation:
        problem = self.scene.problem
        return cross_validate(
            problem.X,
            problem.y,
            problem.classes,
            self.scene.unresolved_params,
            folds,
            self.seed,
            pause,
            on_fold,
            problem.weights,
            problem.encoder.levels,
            None if self.model.scheme.is_single else self.model.sigmoids,
        )

    def with_probabilities(self, pause: Pause, on_fold: OnPart) -> "Study":
        """A search keeps no probabilities, and those of many classes cannot be had from its answers."""
        lead = self.held_out[0] if self.held_out else None
        if not (lead and lead.chose_settings and self.model.sigmoids) or self.model.scheme.is_single:
            return self
        again = self.cross_validation(lead.folds, pause, on_fold).answers
        answers = replace(
            lead.answers, probabilities=again.probabilities if isinstance(again, Answers) else None
        )
        return replace(self, held_out=(lead._replace(answers=answers), *self.held_out[1:]))

    def with_importance(self, pause: Pause, on_shuffle: OnPart) -> "Study":
        """By AUC in place of plain accuracy, which hardly moves where a class is rare."""
        problem, params = self.scene.problem, self.scene.unresolved_params
        folds = self.held_out[0].folds if self.held_out else 0
        split = stratified_folds(problem.y, problem.classes, folds or DEFAULT_FOLDS, self.seed)
        parts = each_fold(
            problem.X, problem.y, problem.classes, params, split, problem.weights, problem.encoder.levels
        )
        metric = AUC if self.metric is ACCURACY else self.metric
        try:
            found = permutation_importance(
                [self.unseen] if self.unseen else parts, metric, self.seed, pause, on_shuffle
            )
        except InputError as refusal:
            return replace(self, why_no_importance=str(refusal))
        return replace(self, importance=found)
