"""-o report.html"""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from svmplayground.cli.solving import phase
from svmplayground.cli.terminal import progress_bar
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.report.page import (
    PICTURE_SIZE,
    Illustration,
    Remarks,
    picture_suffix,
    report_bytes,
)
from svmplayground.scene.study import Study
from svmplayground.svm.limits import time_limit
from svmplayground.svm.outcome import Interrupted
from svmplayground.ui.render import render_picture
from svmplayground.ui.theme import LIGHT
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
    with phase(f"Writing {path.name}") as pause, TemporaryDirectory() as folder:
        scene = study.scene
        drawn = Path(folder, f"picture{picture_suffix(scene)}")
        render_picture(finished_fit(scene, study.model, pause=pause), drawn, PICTURE_SIZE, pause)
        picture = Illustration(drawn.read_bytes(), LIGHT.classes)
        write_atomically(path, report_bytes(study, picture, Remarks(on_data, cautions, args.words)))
