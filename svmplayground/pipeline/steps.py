"""The steps that take a study from its rows to its scores. Each is written once, for all front ends.

A step tells its `watch` what it is doing, every few milliseconds. If that raises Interrupted, or a time limit
strikes, the step returns the study as far as it got, with a note.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Truth
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.pipeline.study import UNSCORED, HeldOut, Study
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop, time_limit
from svmplayground.svm.base.parallel import usable_cores
from svmplayground.svm.evaluation.advice import level_sigmoids
from svmplayground.svm.evaluation.calibration import calibrated
from svmplayground.svm.evaluation.crossval import cross_validate, each_fold
from svmplayground.svm.evaluation.diagnosis import diagnose
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS, folds_for
from svmplayground.svm.evaluation.importance import permutation_importance, ranking_metric
from svmplayground.svm.evaluation.metrics import NO_TRUTH
from svmplayground.svm.evaluation.paths import Progress
from svmplayground.svm.evaluation.tuning import Cell, Search, best_cell, default_grid, left_out_notes, search
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.models.model import Model
from svmplayground.svm.startup.warmup import warm_up
from svmplayground.svm.training.problem import Problem
from svmplayground.svm.training.trainer import Trainer

SEARCHING, TRAINING, CALIBRATING = "Searching", "Training", "Fitting probabilities"
SCORING_TRAINING, SCORING_TEST = "Scoring the training rows", "Scoring the test rows"
CHECKING, CROSS_VALIDATING, RANKING = "Checking the result", "Cross-validating", "Ranking the columns"


class Activity(NamedTuple):
    title: str
    done: float = 0
    total: int = 1  # parts. Of a single part, `done` may be an estimated share.
    seconds_left: float | None = None


Watch = Callable[[Activity], object]


def unwatched(activity: Activity) -> None:
    """The watch of a caller who only waits."""


class _Phase:
    def __init__(self, title: str, watch: Watch, limit: Pause, total: int = 1) -> None:
        self._now, self._watch, self._limit = Activity(title, total=total), watch, limit

    def pause(self) -> None:
        self._watch(self._now)
        self._limit()

    def reach(self, done: float, total: int, seconds_left: float | None = None) -> None:
        self._now = Activity(self._now.title, done, total, seconds_left)


def studied(study: Study, watch: Watch = unwatched, tunes: bool = False, folds: int = 0) -> Study:
    """Take every step that a command takes: the search if it `tunes`, training, and scoring in so many `folds`."""
    if (tunes or folds) and not study.problem.params.task.has_truth:
        raise InputError(NO_TRUTH)
    study = with_probabilities(trained(tuned(study, watch) if tunes else study, watch), watch)
    study = tested(assessed(study, watch), watch)
    if (found := study.search) and found.answers:
        return replace(study, held_out=(*study.held_out, HeldOut(found.answers, found.folds, True)))
    if found and found.best:  # the search was cut short, and its answers went with it
        return cross_validated(study, found.folds.size, watch)
    return cross_validated(study, folds, watch) if folds else study


def tuned(study: Study, watch: Watch = unwatched) -> Study:
    """Search C and γ, and take the best. A setting that the recipe gives is held."""
    problem, recipe, cells = study.problem, study.recipe, list[Cell]()
    split, grid = folds_for(problem, seed=recipe.seed), default_grid(problem, recipe.settings)
    if recipe.max_seconds:
        warm_up()  # compiling must not use up the limit
    phase = _Phase(SEARCHING, watch, time_limit(recipe.max_seconds))

    def on_progress(progress: Progress) -> None:
        phase.reach(progress.share, 1, progress.seconds_left)

    try:
        found = search(
            problem, grid, split, study.metric, phase.pause, cells.append, on_progress, usable_cores()
        )
    except Interrupted as interruption:
        found = Search(
            grid, tuple(sorted(cells)), best_cell(cells), split, left_out_notes(cells, grid), study.metric
        )
        ending = f"the search after {len(cells)} of {grid.size} settings"
        study = _cut_short(study, interruption, Note("search_ended", f"The time limit ended {ending}."))
    study = study.noting(*found.notes, search=found)
    if found.best is None:
        return study.noting(Note("search_ended", "The search scored no setting, so C and γ are not tuned."))
    if study.scene is None:
        return replace(study, problem=problem.with_settings(**found.best.changes))
    scene = study.scene.with_params(**found.best.changes)
    return replace(study, scene=scene, problem=scene.problem)


def trained(study: Study, watch: Watch = unwatched) -> Study:
    """Solve the problem. A solve that is ended early gives the model as it stood."""
    trainer, limit = Trainer(warm=False), study.limit

    def pause() -> None:
        watch(Activity(TRAINING, *trainer.progress))
        limit()

    return study.with_model(study.problem.solve(trainer, limit if watch is unwatched else pause))


def with_probabilities(study: Study, watch: Watch = unwatched) -> Study:
    """Fit the probabilities, where they are wanted and the model has none yet."""
    if not (study.problem.params.wants_probabilities and study.is_solved) or study.model.sigmoids:
        return study
    split = folds_for(study.problem, seed=study.recipe.seed)
    phase = _Phase(CALIBRATING, watch, study.limit, split.size)
    try:
        model = calibrated(study.model, study.problem, split, phase.pause, phase.reach)
    except Interrupted as interruption:
        return left_out(study, interruption, "fitting of probabilities", "it has none")
    return study.noting(*level_sigmoids(model), trained=model)


def assessed(study: Study, watch: Watch = unwatched) -> Study:
    """Answer the training rows, and diagnose the model."""
    model, problem = study.model, study.problem
    if model.stop is not Stop.CONVERGED:
        return study
    try:
        pause = _Phase(SCORING_TRAINING, watch, study.limit).pause
        study = replace(study, on_training=_training_answers(problem, model, pause))
        predicted = study.on_training if model.params.task.has_classes else None
        diagnosis = diagnose(
            model, problem.X, problem.y, predicted, _Phase(CHECKING, watch, study.limit).pause
        )
    except Interrupted as interruption:
        if study.on_training is None:
            return left_out(study, interruption, "scoring", "a score is left out")
        return left_out(study, interruption, "checking", "a warning may be left out")
    return replace(study, diagnosis=tuple(diagnosis))


def tested(study: Study, watch: Watch = unwatched) -> Study:
    """Score the test rows, if there are any."""
    if study.test is None or not study.is_solved:
        return study
    try:
        answers = _unseen(study).answers(_Phase(SCORING_TEST, watch, study.limit).pause)
    except Interrupted as interruption:
        return left_out(study, interruption, "scoring", "a score is left out")
    return replace(study, held_out=(HeldOut(answers), *study.held_out))


def cross_validated(study: Study, folds: int = DEFAULT_FOLDS, watch: Watch = unwatched) -> Study:
    """Score each row by a model of the other folds, under a time limit of its own. It needs no trained model."""
    if study.trained and not study.is_solved:
        return study
    split = folds_for(study.problem, folds, study.recipe.seed)
    phase = _Phase(CROSS_VALIDATING, watch, time_limit(study.recipe.max_seconds), split.size)
    # Of two classes, probabilities follow from the folds' f. Of more, the folds must work them out.
    sigmoids = study.trained.sigmoids if study.trained and not study.trained.scheme.is_single else None
    try:
        answers, _, notes = cross_validate(study.problem, split, phase.pause, phase.reach, sigmoids)
    except Interrupted as interruption:
        sentence = "The time limit ended the cross-validation, so it has no score."
        return _cut_short(study, interruption, Note("unvalidated", sentence))
    if answers is None:
        return study.noting(*notes)
    tests = tuple(own for own in study.held_out if not own.folds)
    return study.noting(*notes, held_out=(*tests, HeldOut(answers, split, study.search is not None)))


def with_importance(study: Study, watch: Watch = unwatched, folds: int = DEFAULT_FOLDS) -> Study:
    """Rank the columns on the test rows, or else across the folds."""
    problem, seed = study.problem, study.recipe.seed
    phase = _Phase(RANKING, watch, time_limit(study.recipe.max_seconds))
    try:
        split = study.held_out[0].folds if study.held_out else None
        parts = (
            [_unseen(study)] if study.test else each_fold(problem, split or folds_for(problem, folds, seed))
        )
        found = permutation_importance(parts, ranking_metric(study.metric), seed, phase.pause, phase.reach)
    except Interrupted as interruption:
        why = "The time limit ended the ranking of the columns."
        return replace(study, why_no_importance=why, was_stopped=interruption.stop is not Stop.OUT_OF_TIME)
    except InputError as refusal:
        return replace(study, why_no_importance=str(refusal))
    return replace(study, importance=found)


def ready_to_report(study: Study, watch: Watch = unwatched) -> Study:
    """Gather what a report shows and the study still lacks: a held-out score, and which columns matter."""
    if not study.problem.params.task.has_truth:
        return study
    study = with_probabilities(study if study.held_out else tested(study, watch), watch)
    lead, model = study.held_out[0] if study.held_out else None, study.model
    lacks_probabilities = lead and lead.chose_settings and model.sigmoids and not model.scheme.is_single
    if len(study.problem.counted) > 1 and (lead is None or lacks_probabilities):
        study = cross_validated(study, watch=watch)
    return with_importance(study, watch)


def _unseen(study: Study) -> Unseen:
    assert study.test is not None
    return Unseen.of(study.model, *study.test._replace(X=study.model.filled(study.test.X)))


def _cut_short(study: Study, interruption: Interrupted, out_of_time: Note) -> Study:
    return (
        study.noting(out_of_time)
        if interruption.stop is Stop.OUT_OF_TIME
        else replace(study, was_stopped=True)
    )


def left_out(study: Study, interruption: Interrupted, work: str, loss: str) -> Study:
    is_late = interruption.stop is Stop.OUT_OF_TIME
    cause = f"the time limit ended the {work}" if is_late else f"the {work} was stopped"
    note = Note(UNSCORED, f"The model has converged, but {cause}, so {loss}.")
    return replace(study, diagnosis=(note, *study.diagnosis), was_stopped=not is_late)


def _training_answers(problem: Problem, model: Model, pause: Pause) -> Truth:
    """The solver knows f already, at the rows that it was given."""
    known, has_classes = [machine.solution.f for machine in model.machines], model.params.task.has_classes
    if any(f is None or len(f) < len(problem.y) for f in known):
        return model.predict(problem.X, pause) if has_classes else model.decision(problem.X, pause)[:, 0]
    f = np.array(known).T
    if not has_classes:
        return f[:, 0]
    # Only near a tie could the solver's rounding differ from that of `predict`.
    predicted, is_single = model.winners(f), model.scheme.is_single
    lead = (
        np.abs(f[:, 0] - model.output.threshold) if is_single else np.diff(np.sort(f, axis=1)[:, -2:])[:, 0]
    )
    close = lead <= 2 * max(machine.solution.violation or 0.0 for machine in model.machines) + 1e-6
    if close.any():
        predicted[close] = model.predict(problem.X[close], pause)
    return predicted
