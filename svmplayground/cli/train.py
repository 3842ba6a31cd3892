"""svmplayground train, and svmplayground tune"""

import json
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.qt_checks import require_qt
from svmplayground.cli.sources import prepared, with_test_file
from svmplayground.cli.summary import summary
from svmplayground.cli.terminal import Exit, ProgressBar, as_flag, emit, tell, warn
from svmplayground.cli.watching import Watcher
from svmplayground.formats import scene_file
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.models import FORMATS, save_model
from svmplayground.formats.report import REPORT
from svmplayground.notes import Note
from svmplayground.pipeline.steps import ready_to_report, studied
from svmplayground.pipeline.study import UNSCORED, Study, is_modest, study_report, wants_folds
from svmplayground.scene.roles import without_private_columns
from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS

_SUFFIXES = (*FORMATS, scene_file.SUFFIX, REPORT)
_STOPPED = Note("stopped", "Ctrl+C stopped the work before it was finished.")


def run(args: Namespace) -> Exit:
    outputs = checked_outputs(args.outputs, _SUFFIXES, [args.file, args.test])
    study, asked = prepared(args), getattr(args, "cv", 0)
    if args.test:
        study = with_test_file(study, args)
    is_due = (
        asked is None and not (args.json or args.test) and wants_folds(study.shown) and is_modest(study.shown)
    )
    folds = DEFAULT_FOLDS if is_due else asked or 0
    if reports := [path for path in outputs if path.suffix.lower() == REPORT]:
        require_qt()
    with Watcher() as watcher:
        study = studied(study, watcher, args.command == "tune", folds)
        if reports and study.is_solved:
            study = ready_to_report(study, watcher)
    study = replace(study, was_stopped=watcher.interrupted)
    notes = [_STOPPED] if study.was_stopped and study.model.stop is Stop.CONVERGED else []
    notes += study.notes()
    outputs.sort(key=lambda path: path.suffix.lower() != ".model")  # if that is refused, nothing is written
    for path in outputs if study.is_solved else ():
        notes += _write(study, path, args)
    report = study_report(study, [note.worded(as_flag) for note in notes])
    if folds:
        report = report | {key: report.get(key) for key in ("cv_accuracy", "cv_scores")}
    warn(notes)
    if asked is None and not (args.json or study.held_out) and study.is_solved and wants_folds(study.shown):
        tell("note: So large a table is not cross-validated unasked. For a score on new rows, add --cv 5.")
    if outputs and not study.is_solved:
        tell("No file was written.")
    emit(_as_json(report) if args.json else summary(study, report))
    return Exit.DONE if study.is_solved else Exit.NO_SOLUTION


def _write(study: Study, path: Path, args: Namespace) -> list[Note]:
    """Write one output, and return its caveats."""
    scene, suffix = study.shown, path.suffix.lower()
    with closing(ProgressBar()) as bar:
        pause = partial(bar.show, f"Writing {path.name}")
        if suffix == REPORT:
            from svmplayground.ui.report_picture import illustrated_report

            write_atomically(path, illustrated_report(study, args.typed, pause))
        elif suffix == scene_file.SUFFIX:
            write_atomically(path, scene_file.scene_bytes(without_private_columns(scene), pause))
        else:
            stored = [note.sentence for note in study.diagnosis if note.kind != UNSCORED]
            return save_model(study.model, path, stored, None, study.problem.X, pause)
    return []


def _as_json(report: dict[str, Any]) -> str:
    """One line a key, so that thousands of multipliers do not bury the rest."""
    lines = [f'  "{key}": {json.dumps(value, allow_nan=False)}' for key, value in report.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"
