"""The report with its picture, which is the same from the window as from a command."""

from collections.abc import Sequence
from dataclasses import replace

from svmplayground.formats import scene_file
from svmplayground.formats.report.page import PICTURE_SIZE, Illustration, picture_suffix, report_bytes
from svmplayground.pipeline.steps import assessed, ready_to_report
from svmplayground.pipeline.study import Study
from svmplayground.pipeline.watching import CROSS_VALIDATING, RANKING, Activity
from svmplayground.scene.view import COLUMNS, MODEL_VIEW, Style
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.evaluation.metrics import Metric, chosen_metric
from svmplayground.tables.columns.table import Progress
from svmplayground.ui.dialogs import file_stem
from svmplayground.ui.render import PHONE_SIZE, fit_picture
from svmplayground.ui.theme import LIGHT
from svmplayground.work.assessment import finished_fit
from svmplayground.work.fit import Fit
from svmplayground.work.insight.evidence import study_of_fit

_SHARES = {CROSS_VALIDATING: (0.0, 0.3), RANKING: (0.3, 0.65)}  # of the progress bar: its start, and how much


def illustrated_report(study: Study, command: Sequence[str], pause: Pause, before_command: str = "") -> bytes:
    """Return the page. Its picture has all the rows, each on its true side: never a slice or a zoomed corner."""
    scene = study.shown
    view = scene.view.changed(projection=MODEL_VIEW if scene.is_slice else COLUMNS, bounds=None)
    shown = replace(scene, view=view, style=Style())  # the caption speaks of the colours and the boundary
    fit = finished_fit(scene, study.model, watch=lambda _: pause())
    wide, narrow = (
        fit_picture(fit, PICTURE_SIZE, picture_suffix(scene), pause, shown),
        fit_picture(fit, PHONE_SIZE, ".png", pause, shown),
    )
    picture = Illustration(wide, narrow, LIGHT.classes)
    return report_bytes(study, picture, command, before_command)


def report_of(fit: Fit, name: str, metric: Metric, progress: Progress) -> bytes:
    """Return the report that the window writes as the file `name`. Any thread will do."""
    scene, reached = fit.scene, 0.0

    def watch(activity: Activity) -> None:
        nonlocal reached
        start, share = _SHARES.get(activity.title, (reached, 0.0))
        progress(reached := start + share * activity.done / activity.total)

    def pause() -> None:
        progress(reached)

    study = ready_to_report(assessed(study_of_fit(scene, fit.model, metric), watch), watch)
    saved, page = (
        f"./{own}" if own.startswith("-") else own
        for own in (file_stem(scene.title) + scene_file.SUFFIX, name)
    )
    chosen = [] if metric is chosen_metric(None, scene.params) else ["--metric", metric.name]
    before = f"It was made in the window. With its scene saved as {saved}:"
    return illustrated_report(study, ["train", saved, *chosen, "-o", page], pause, before)
