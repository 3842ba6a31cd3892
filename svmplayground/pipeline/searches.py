"""The steps that choose settings: a search of C and γ, and a comparison of the kernels."""

from contextlib import suppress
from dataclasses import replace

from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.pipeline.study import Rival, Study
from svmplayground.pipeline.watching import CROSS_VALIDATING, SEARCHING, Phase, Watch, cut_short, unwatched
from svmplayground.svm.base.outcome import Interrupted, no_limit, time_limit
from svmplayground.svm.base.parallel import usable_cores
from svmplayground.svm.evaluation.crossval import cross_validate, spread_over_folds
from svmplayground.svm.evaluation.folds import Folds, folds_for
from svmplayground.svm.evaluation.luck import expected_score
from svmplayground.svm.evaluation.paths import Progress
from svmplayground.svm.evaluation.tuning import Search, Searcher, default_grid
from svmplayground.svm.insight.logistic import logistic_model, ridge_model
from svmplayground.svm.startup.warmup import warm_up

COMPARED = ("linear", "rbf", "poly")


def tuned(study: Study, watch: Watch = unwatched) -> Study:
    """Search C and γ, and take the best. A setting that the recipe gives is held."""
    study, searcher = _searched(study, watch, SEARCHING, study.recipe.max_seconds)
    return _with_search(study, searcher.result())


def compared(study: Study, watch: Watch = unwatched) -> Study:
    """Tune each kernel, score simpler models on the same folds, and take the best SVM."""
    if "kernel" in study.recipe.settings:
        raise InputError("The comparison chooses the kernel, so do not give one.")
    metric, limit, rivals = study.metric, study.recipe.max_seconds, []
    for kernel in COMPARED:
        own, searcher = _searched(
            study.with_settings(kernel=kernel), watch, f"Tuning {kernel}", limit and limit / 3
        )
        study, found = replace(study, was_stopped=own.was_stopped, remarks=own.remarks), searcher.result()
        if found.best and found.answers and found.expected is not None:
            spread = spread_over_folds(found.answers, found.folds, metric)
            rivals.append(Rival(kernel, found.best.changes, found.expected, spread, found))
        if study.was_stopped:
            break
    best = max(rivals, key=lambda rival: rival.score, default=None)
    if best is None or best.search is None or best.search.answers is None:
        return _with_search(study, found)
    split, baseline = found.folds, best.search.answers.baseline()
    winners = [own.search.answers for own in rivals if own.search and own.search.answers]
    luck = max(metric.of(own) or 0.0 for own in winners) - (expected_score(winners, split, metric) or 0.0)
    rivals += _simpler_model(study, split, watch)
    rivals.append(
        Rival("baseline", {}, metric.of(baseline) or 0.0, spread_over_folds(baseline, split, metric))
    )
    # The choice of kernel had its luck too.
    expected = best.score - luck
    study = _with_search(study.with_settings(kernel=best.model), best.search._replace(expected=expected))
    return replace(study, comparison=tuple(sorted(rivals, key=lambda rival: -rival.score)))


def _searched(study: Study, watch: Watch, title: str, max_seconds: float | None) -> tuple[Study, Searcher]:
    problem, recipe = study.problem, study.recipe
    searcher = Searcher(
        problem, default_grid(problem, recipe.settings), folds_for(problem, seed=recipe.seed), study.metric
    )
    if max_seconds:
        warm_up()  # compiling must not use up the limit
    phase = Phase(title, watch, time_limit(max_seconds))

    def on_progress(progress: Progress) -> None:
        phase.reach(progress.share, 1, progress.seconds_left)

    try:
        if max_seconds:
            searcher.run_likeliest(phase.pause, usable_cores())
        searcher.run(phase.pause, on_progress=on_progress, workers=usable_cores())
    except Interrupted as interruption:
        ending = f"the search after {len(searcher.answers)} of {searcher.grid.size} settings"
        study = cut_short(study, interruption, Note("search_ended", f"The time limit ended {ending}."))
    return study, searcher


def _with_search(study: Study, found: Search) -> Study:
    study = study.noting(*found.notes, search=found)
    if found.best is None:
        return study.noting(Note("search_ended", "The search scored no setting, so C and γ are not tuned."))
    study = study.with_settings(**found.best.changes)
    return replace(study, scene=study.scene and study.scene.with_search(found))


def _simpler_model(study: Study, split: Folds, watch: Watch) -> list[Rival]:
    """Nothing where it has no solution, or the work was stopped."""
    name, solve = ("logistic", logistic_model) if study.problem.classes else ("ridge", ridge_model)
    problem = study.problem.with_settings(kernel="linear", C=1.0, nu=None, multiclass="ovr", scale="standard")
    with suppress(InputError, Interrupted):
        pause = Phase(CROSS_VALIDATING, watch, no_limit).pause
        if answers := cross_validate(problem, split, pause, solve=solve).answers:
            return [
                Rival(
                    name, {}, study.metric.of(answers) or 0.0, spread_over_folds(answers, split, study.metric)
                )
            ]
    return []
