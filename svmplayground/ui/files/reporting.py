"""Gathers the evidence for the window's report. Any thread will do."""

from dataclasses import replace

from svmplayground.formats import scene_file
from svmplayground.formats.report.page import Remarks, report_bytes
from svmplayground.formats.tables import Progress
from svmplayground.scene.study import Study
from svmplayground.scene.trials import Examples
from svmplayground.svm.evaluation.advice import level_sigmoids
from svmplayground.svm.evaluation.calibration import calibrated
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.svm.evaluation.metrics import Metric, chosen_metric
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.ui.dialogs import file_stem
from svmplayground.ui.report_picture import report_picture
from svmplayground.ui.vocabulary import without_options
from svmplayground.work.fit import Fit

_SCORING_SHARE, _RANKING_SHARE = 0.3, 0.65  # of the progress bar


def report_of(fit: Fit, name: str, metric: Metric, progress: Progress) -> bytes:
    scene, model, reached = fit.scene, fit.model, 0.0
    problem, has_truth = scene.problem, scene.params.has_truth

    def pause() -> None:
        progress(reached)

    def reach(share: float) -> None:
        nonlocal reached
        progress(reached := share)

    if scene.params.wants_probabilities and model.sigmoids is None:
        model = calibrated(model, problem.X, problem.y, problem.weights, pause=pause)
    study, notes = Study(scene, model, metric), []
    if has_truth and (test := Examples.held_out(scene)):
        study = study.tested(Unseen.of(model, *test), pause)
    elif has_truth and len(problem.y) > 1:
        result = study.cross_validation(
            DEFAULT_FOLDS, pause, lambda done, total: reach(_SCORING_SHARE * done / total)
        )
        study, notes = study.with_answers(result.answers, result.folds), list(result.notes)
    study = study.with_importance(
        pause, lambda done, total: reach(_SCORING_SHARE + _RANKING_SHARE * done / total)
    )
    by_kind = {finding.kind: finding.sentence for finding in (*fit.findings, *study.findings())}
    saved = file_stem(scene.title) + scene_file.SUFFIX
    is_chosen = metric is not chosen_metric(None, scene.params)
    remarks = Remarks(
        [*map(without_options, scene.notes)],
        [*by_kind.values(), *level_sigmoids(model), *notes],
        ["train", _as_argument(saved), *["--metric", metric.name] * is_chosen, "-o", _as_argument(name)],
        f"It was made in the window. With its scene saved as {saved}:",
    )
    return report_bytes(study, report_picture(replace(fit, model=model), pause), remarks)


def _as_argument(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name
