"""-o report.html"""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from svmplayground.cli.solving import phase
from svmplayground.cli.terminal import progress_bar
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.report.page import Remarks, report_bytes
from svmplayground.scene.study import Study
from svmplayground.svm.base.outcome import Interrupted, time_limit
from svmplayground.ui.report_picture import report_picture
from svmplayground.work.assessment import finished_fit


def write_report(
    path: Path, study: Study, on_data: Sequence[str], cautions: Sequence[str], args: Namespace
) -> None:
    limit = time_limit(args.max_seconds)
    try:
        with progress_bar("Checking the probabilities") as show:
            study = study.with_probabilities(limit, show)
        with progress_bar("Ranking the columns") as show:
            study = study.with_importance(limit, show)
    except Interrupted:
        study = replace(study, why_no_importance="The time limit ended the ranking of the columns.")
    with phase(f"Writing {path.name}") as pause:
        picture = report_picture(finished_fit(study.scene, study.model, pause=pause), pause)
        write_atomically(path, report_bytes(study, picture, Remarks(on_data, cautions, args.words)))
