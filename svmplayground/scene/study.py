"""A trained model with the evidence about it: what the commands print and the report shows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from svmplayground.arrays import Bools, Floats, Truth
from svmplayground.errors import InputError
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.advice import held_out_findings
from svmplayground.svm.evaluation.crossval import CrossValidation, Fold, cross_validate, each_fold
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS, stratified_folds
from svmplayground.svm.evaluation.importance import Importance, permutation_importance
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC, Answers, Metric, Said
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Pause
from svmplayground.svm.params import OUTLIERS
from svmplayground.svm.remedies import Finding

OnPart = Callable[[int, int], None]


class Examples(NamedTuple):
    """Rows to test on, as `Unseen.of` takes them."""

    X: Floats
    labels: Truth
    names: tuple[str, ...]

    @classmethod
    def of(
        cls, data: Dataset, columns: Sequence[int], target: int | None, rows: Bools | slice = slice(None)
    ) -> "Examples":
        X = data.X[rows]
        return cls(
            X.take(columns, axis=1), data.y[rows] if target is None else X[:, target], data.class_names
        )

    @classmethod
    def held_out(cls, scene: Scene) -> "Examples | None":
        rows = scene.data.held_out
        return cls.of(scene.data, scene.columns, scene.target, rows) if rows.any() else None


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
        assert isinstance(lead.answers, Answers)
        again = self.cross_validation(lead.folds, pause, on_fold).answers
        answers = replace(
            lead.answers, probabilities=again.probabilities if isinstance(again, Answers) else None
        )
        return replace(self, held_out=(lead._replace(answers=answers), *self.held_out[1:]))

    def with_importance(self, pause: Pause, on_shuffle: OnPart) -> "Study":
        """By AUC in place of plain accuracy, which hardly moves where a class is rare. Outliers have no score."""
        problem, params = self.scene.problem, self.scene.unresolved_params
        if params.task == OUTLIERS:
            return self
        folds = self.held_out[0].folds if self.held_out else 0
        metric = AUC if self.metric is ACCURACY else self.metric

        def parts() -> Iterator[Fold]:
            split = stratified_folds(problem.y, problem.classes, folds or DEFAULT_FOLDS, self.seed)
            return each_fold(
                problem.X, problem.y, problem.classes, params, split, problem.weights, problem.encoder.levels
            )

        try:
            found = permutation_importance(
                [self.unseen] if self.unseen else parts(), metric, self.seed, pause, on_shuffle
            )
        except InputError as refusal:
            return replace(self, why_no_importance=str(refusal))
        return replace(self, importance=found)
