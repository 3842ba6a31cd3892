"""A problem with all that is known about it so far: its model, its scores and what there is to say."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Truth
from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note, Remedy
from svmplayground.pipeline.recipe import Recipe
from svmplayground.scene.dataset import is_table
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause, Stop, no_limit, time_limit
from svmplayground.svm.evaluation.advice import held_out_findings, search_findings, training_findings
from svmplayground.svm.evaluation.diagnosis import diagnose, evident_findings
from svmplayground.svm.evaluation.folds import Folds
from svmplayground.svm.evaluation.importance import Importance
from svmplayground.svm.evaluation.metrics import (
    ACCURACY,
    NO_TRUTH,
    Answers,
    Estimates,
    Metric,
    Outcomes,
    chosen_metric,
)
from svmplayground.svm.evaluation.one_sided import ONE_SIDED
from svmplayground.svm.evaluation.tuning import Search
from svmplayground.svm.evaluation.unseen import LabelledRows
from svmplayground.svm.formulations.one_class import sides
from svmplayground.svm.models.class_weights import refuse_unknown_classes, weight_by_class
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.report import model_report
from svmplayground.svm.training.problem import Problem

UNSCORED = "unscored"  # the kind of note which says that the work after the solve was cut short
GIVEAWAY = "giveaway"


class HeldOut(NamedTuple):
    answers: Outcomes
    folds: Folds | None = None  # None for test rows
    chose_settings: bool = False  # the best of a search, so it runs a little high


class Rival(NamedTuple):
    """One line of a comparison on the same folds."""

    model: str  # a kernel's name, "logistic", "ridge" or "baseline"
    params: dict[str, Any]
    score: float
    spread: float | None  # over the folds
    search: Search | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """Each step returns a new one, with more filled in."""

    problem: Problem
    recipe: Recipe = field(default_factory=Recipe)
    scene: Scene | None = None  # None for plain arrays
    on_data: tuple[Note, ...] = ()  # what reading and preparing the rows found
    dropped_rows: int = 0
    test: LabelledRows | None = None
    limit: Pause = no_limit  # one time limit for solving and scoring
    search: Search | None = None
    trained: Model | None = None
    on_training: Truth | None = None  # each training row's class, or without classes its f
    diagnosis: tuple[Note, ...] = ()
    held_out: tuple[HeldOut, ...] = ()  # the test rows' first
    comparison: tuple[Rival, ...] = ()  # the best first
    importance: Importance | None = None
    why_no_importance: str = ""
    remarks: tuple[Note, ...] = ()  # from the later steps
    was_stopped: bool = False  # by the user

    @property
    def model(self) -> Model:
        assert self.trained is not None
        return self.trained

    @property
    def shown(self) -> Scene:
        """The scene of a study that came from one, or from a table."""
        assert self.scene is not None
        return self.scene

    @property
    def is_solved(self) -> bool:
        return self.model.stop is Stop.CONVERGED and not self.was_stopped

    @property
    def metric(self) -> Metric:
        return chosen_metric(self.recipe.metric, self.problem.params)

    @property
    def cross_validation(self) -> HeldOut | None:
        return next((own for own in self.held_out if own.folds), None)

    @property
    def expected(self) -> float | None:
        """The metric to expect on new rows, where a search chose the settings, now or earlier."""
        if self.search:
            return self.search.expected
        folded = self.cross_validation
        return (
            self.scene.expected(self.metric, self.metric.of(folded.answers))
            if self.scene and folded
            else None
        )

    @property
    def costs(self) -> Floats | None:
        """What it costs to get a row of each class wrong."""
        named = self.recipe.costs
        return None if named is None else np.array(weight_by_class(named, self.problem.classes))

    def noting(self, *notes: Note, **changes: Any) -> "Study":
        return replace(self, remarks=(*self.remarks, *notes), **changes)

    def with_settings(self, **changes: Any) -> "Study":
        if self.scene is None:
            return replace(self, problem=self.problem.with_settings(**changes))
        scene = self.scene.with_params(**changes)
        return replace(
            self, scene=scene, problem=replace(scene.problem, about_columns=self.problem.about_columns)
        )

    def with_model(self, model: Model) -> "Study":
        """Return it with this model, and with what the solve itself showed."""
        problem = self.problem
        is_converged = model.stop is Stop.CONVERGED
        evident = (
            evident_findings(model, problem.X) if is_converged else diagnose(model, problem.X, problem.y)
        )
        twin = object.__new__(Study)  # `replace` would add a tenth to a small fit
        twin.__dict__.update(self.__dict__, trained=model, diagnosis=tuple(evident))
        return twin

    def training_outcomes(self) -> Outcomes | None:
        problem, rows = self.problem, self.problem.counted
        if self.on_training is None or not problem.params.task.has_truth:
            return None
        truth, said = problem.y[rows], self.on_training[rows]
        return Answers(truth, said, problem.classes) if problem.classes else Estimates(truth, said)

    def cautions(self) -> list[Note]:
        """Return what is wrong with the model, each kind once. Held-out rows say it better than training rows do."""
        params, judged = self.model.own_params, []
        if self.held_out:
            judged = held_out_findings(self.held_out[0].answers, self.metric, params)
        elif (own := self.training_outcomes()) and not any(note.kind in ONE_SIDED for note in self.diagnosis):
            judged = training_findings(own, self.metric, params)
        judged += search_findings(self.search, params) if self.search else []
        by_kind = {note.kind: note for note in judged}
        return [*(note for note in self.diagnosis if note.kind not in by_kind), *by_kind.values()]

    def notes(self) -> list[Note]:
        """Return all that there is to say, the most pressing first."""
        return list(dict.fromkeys([*self.cautions(), *self.on_data, *self.remarks]))

    def scores(self) -> dict[str, Any]:
        """Return the scores as the JSON report has them."""
        own = self.training_outcomes()
        scores: dict[str, Any] = {
            "train_accuracy": own.confusion.accuracy if isinstance(own, Answers) else None
        }
        if self.problem.params.task.has_target:
            scores["train_scores"] = own and own.scores()
        if self.test:
            scores |= {"test_accuracy": None, "test_scores": None}
        if self.search:
            best = self.search.best if self.metric is ACCURACY else None
            scores |= {"cv_accuracy": best and best.score, "cv_scores": None, "metric": self.metric.name}
        for answers, folds, _ in self.held_out:
            kind, found = "cv" if folds else "test", answers.scores()
            scores |= {f"{kind}_accuracy": found.get("accuracy"), f"{kind}_scores": found}
            scores |= {"folds": folds.as_json()} if folds else {}
        if self.search or self.expected is not None:
            scores["expected_score"] = self.expected
        if self.comparison:
            scores["comparison"] = [
                dict(zip(Rival._fields[:4], own, strict=False)) for own in self.comparison
            ]
        return scores

    def counts(self) -> dict[str, Any]:
        """Return the training rows of each class, or those outside an outlier boundary, inside it and on it."""
        problem = self.problem
        if problem.params.task.has_truth:
            return {"class_counts": np.bincount(problem.y).tolist() if problem.classes else []}
        if self.on_training is None:
            return {"class_counts": None}
        f = self.on_training[problem.counted]
        outside, on_boundary = sides(f, problem.params.tol)
        return {"class_counts": [outside, len(f) - outside], "on_boundary": on_boundary}


def study_of(problem: Problem, recipe: Recipe, absent_classes: Sequence[str] = (), **known: Any) -> Study:
    """Start a study, once the recipe has been checked against the problem."""
    params, given = problem.params, recipe.settings
    if recipe.metric is not None:
        if not params.task.has_truth:
            raise InputError(NO_TRUTH)
        chosen_metric(recipe.metric, params)
    if recipe.costs is not None or recipe.chance is not None:
        if not params.task.has_classes or len(problem.classes) != 2:
            raise InputError(
                f"{'Costs need' if recipe.costs else 'A threshold needs'} two classes to tell apart."
            )
        for name in (name for name, _ in recipe.costs or () if name not in problem.classes):
            raise InputError(
                f"costs names “{name}”, and the classes are “{problem.classes[0]}” and “{problem.classes[1]}”."
            )
    elif "threshold" in given and params.probability and 0 < params.threshold < 1:
        sentence = f"The threshold {params.threshold:g} is a value of f, and not a probability."
        remedy = Remedy(
            "For a probability, add a percent sign", {"threshold": f"{100 * params.threshold:g}%"}
        )
        known["remarks"] = (Note("threshold_of_f", sentence, remedy),)
    if "threshold" in given and params.threshold and len(problem.classes) > 2:
        sentence = f"A threshold needs two classes, and the data has {len(problem.classes)}."
        raise InputError(sentence, Remedy("To favour a class, give it a weight", {"class_weight": ASK}))
    if "class_weight" in given:
        refuse_unknown_classes(params.class_weight, [*problem.classes, *absent_classes])
    return Study(problem, recipe, limit=time_limit(recipe.max_seconds), **known)


def weightless_class(name: str) -> Note:
    return Note("weightless_class", f"Left out the class “{name}”: all its rows have the weight 0.")


def one_class_only(name: str, notes: Sequence[Note] = ()) -> InputError:
    sentences = [f"Training needs at least two classes, and the data has only one class, “{name}”."]
    remedies = [*(note.remedy for note in notes if note.kind == "left_out_rows" and note.remedy)]
    remedies.append(Remedy("You can find its odd rows", {"task": "outliers"}))
    return InputError(" ".join(sentences + [note.sentence for note in notes]), *remedies)


def study_report(study: Study, warnings: Sequence[str]) -> dict[str, Any]:
    """Return the JSON report."""
    model = study.model
    own = model_report(model, warnings)
    return {
        "status": Stop.UNFINISHED.status
        if study.was_stopped and model.stop is Stop.CONVERGED
        else model.status,
        "rows": len(study.problem.y),
        "dropped_rows": study.dropped_rows,
        "label": model.label_name,
        "features": list(model.feature_names),
        "classes": own["classes"],
        **study.counts(),
        "params": own["params"],
        "n_support": own["n_support"],
        **study.scores(),
        "machines": own["machines"],
        "warnings": own["warnings"],
    }


FEWEST_TO_FOLD = 10  # without one of its four points XOR scores 0%, which is no news about the model
_MODEST_ROWS, _MODEST_CELLS = 20_000, 2_000_000


def wants_folds(scene: Scene) -> bool:
    """Whether its score to lead with is a cross-validated one. For points drawn in a plane the picture says it all."""
    is_scored = scene.problem.is_solvable and scene.params.task.has_truth
    return (
        is_scored
        and is_table(scene.data)
        and not scene.data.held_out.any()
        and len(scene.data) >= FEWEST_TO_FOLD
    )


def is_modest(scene: Scene) -> bool:
    """Whether five more fits are a fair price for an honest score."""
    rows = len(scene.problem.rows)
    return rows <= _MODEST_ROWS and (
        scene.encoder.is_sparse or rows * scene.problem.encoder.width <= _MODEST_CELLS
    )
