"""The steps that take a study from its rows to its scores. Each is written once, for all front ends.

A step tells its `watch` what it is doing, every few milliseconds. If that raises Interrupted, or a time limit
strikes, the step returns the study as far as it got, with a note.
"""

from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from svmplayground.arrays import Truth
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.phrases import quoted
from svmplayground.pipeline.searches import compared, tuned
from svmplayground.pipeline.study import GIVEAWAY, UNSCORED, HeldOut, Study
from svmplayground.pipeline.watching import (
    CALIBRATING,
    CHECKING,
    CROSS_VALIDATING,
    RANKING,
    SCORING_TEST,
    SCORING_TRAINING,
    TRAINING,
    Activity,
    Phase,
    Watch,
    cut_short,
    unwatched,
)
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop, time_limit
from svmplayground.svm.evaluation.advice import level_sigmoids
from svmplayground.svm.evaluation.calibration import calibrated
from svmplayground.svm.evaluation.crossval import cross_validate, each_fold
from svmplayground.svm.evaluation.curves import at_threshold
from svmplayground.svm.evaluation.diagnosis import diagnose
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS, folds_for
from svmplayground.svm.evaluation.giveaways import giveaway
from svmplayground.svm.evaluation.importance import permutation_importance, ranking_metric
from svmplayground.svm.evaluation.metrics import NO_TRUTH, Answers
from svmplayground.svm.evaluation.thresholds import cheapest_threshold, threshold_at
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.models.model import Model
from svmplayground.svm.training.problem import Problem
from svmplayground.svm.training.trainer import Trainer


def studied(study: Study, watch: Watch = unwatched, tunes: bool = False, folds: int = 0) -> Study:
    """Take every step that a command takes: the search if it `tunes`, training, and scoring in so many `folds`."""
    if (tunes or folds) and not study.problem.params.task.has_truth:
        raise InputError(NO_TRUTH)
    study = (compared if study.recipe.compare else tuned)(study, watch) if tunes else study
    if (found := study.search) and found.answers:
        study = replace(study, held_out=(HeldOut(found.answers, found.folds, True),))
    study = with_probabilities(trained(study, watch), watch)
    study = cross_validated(study, folds, watch) if folds else study
    return with_giveaway(tested(assessed(with_threshold(study, watch), watch), watch), watch)


def with_threshold(study: Study, watch: Watch = unwatched) -> Study:
    """Turn the recipe's probability or costs into a threshold on f."""
    if study.recipe.chance is not None and study.model.sigmoids:
        threshold = threshold_at(study.recipe.chance, study.model.sigmoids)
    elif (costs := study.costs) is not None and study.is_solved:
        study = study if study.cross_validation else cross_validated(study, watch=watch)
        if not (folded := study.cross_validation) or not isinstance(folded.answers, Answers):
            return study.noting(
                Note("no_threshold", "With no cross-validated score, the costs set no threshold.")
            )
        threshold = cheapest_threshold(folded.answers, costs)
    else:
        return study
    model = replace(study.model, params=replace(study.model.params, threshold=threshold))
    held_out = (
        own._replace(answers=at_threshold(cast(Answers, own.answers), threshold)) for own in study.held_out
    )
    return replace(study.with_settings(threshold=threshold), trained=model, held_out=tuple(held_out))


def with_giveaway(study: Study, watch: Watch = unwatched) -> Study:
    """Where one column of a table alone gives the answer, say so, with the score without it."""
    problem, is_wanted = study.problem, study.scene.data.is_from_file if study.scene else study.search
    if not (is_wanted and problem.params.task.has_truth) or (study.trained and not study.is_solved):
        return study
    folded, metric = study.cross_validation, study.metric
    if any(note.kind == GIVEAWAY for note in study.remarks) or (found := giveaway(problem)) is None:
        return study
    (column, is_copy), phase = found, Phase(CROSS_VALIDATING, watch, time_limit(study.recipe.max_seconds))
    name = names[column] if (names := problem.about_columns.get("feature_names")) else str(column + 1)
    sentence = f"Column {quoted(name)} alone gives the answer. If it is only known afterwards, leave it out."
    with suppress(Interrupted, InputError):  # a typed kernel may name the column
        split = (folded and folded.folds) or folds_for(problem, seed=study.recipe.seed)
        if answers := cross_validate(problem.without(column), split, phase.pause).answers:
            score, baseline = metric.of(answers), metric.of(answers.baseline())
            if not is_copy and 1 - (score or 0) < (1 - (baseline or 0)) / 5:
                return study  # the others do about as well, so the problem is just an easy one
            sentence += f" Without it the cross-validated {metric.title} is {metric.text(score)}."
    return study.noting(Note(GIVEAWAY, sentence, columns=(name,)))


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
    phase = Phase(CALIBRATING, watch, study.limit, split.size)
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
        pause = Phase(SCORING_TRAINING, watch, study.limit).pause
        study = replace(study, on_training=_training_answers(problem, model, pause))
        predicted = study.on_training if model.params.task.has_classes else None
        diagnosis = diagnose(
            model, problem.X, problem.y, predicted, Phase(CHECKING, watch, study.limit).pause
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
        answers = _unseen(study).answers(Phase(SCORING_TEST, watch, study.limit).pause)
    except Interrupted as interruption:
        return left_out(study, interruption, "scoring", "a score is left out")
    return replace(study, held_out=(HeldOut(answers), *study.held_out))


def cross_validated(study: Study, folds: int = DEFAULT_FOLDS, watch: Watch = unwatched) -> Study:
    """Score each row by a model of the other folds, under a time limit of its own. It needs no trained model."""
    if study.trained and not study.is_solved:
        return study
    split = folds_for(study.problem, folds, study.recipe.seed)
    phase = Phase(CROSS_VALIDATING, watch, time_limit(study.recipe.max_seconds), split.size)
    # Of two classes, probabilities follow from the folds' f. Of more, the folds must work them out.
    sigmoids = study.trained.sigmoids if study.trained and not study.trained.scheme.is_single else None
    try:
        answers, _, notes = cross_validate(study.problem, split, phase.pause, phase.reach, sigmoids)
    except Interrupted as interruption:
        sentence = "The time limit ended the cross-validation, so it has no score."
        return cut_short(study, interruption, Note("unvalidated", sentence))
    if answers is None:
        return study.noting(*notes)
    tests = tuple(own for own in study.held_out if not own.folds)
    return study.noting(*notes, held_out=(*tests, HeldOut(answers, split, study.search is not None)))


def with_importance(study: Study, watch: Watch = unwatched, folds: int = DEFAULT_FOLDS) -> Study:
    """Rank the columns on the test rows, or else across the folds."""
    problem, seed = study.problem, study.recipe.seed
    phase = Phase(RANKING, watch, time_limit(study.recipe.max_seconds))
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
    return with_importance(with_giveaway(study, watch), watch)


def _unseen(study: Study) -> Unseen:
    assert study.test is not None
    return Unseen.of(study.model, *study.test._replace(X=study.model.filled(study.test.X)))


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
