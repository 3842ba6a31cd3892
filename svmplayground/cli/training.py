"""What `train` and `tune` share: read, solve, score, write and report."""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from svmplayground.arrays import Truth
from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.overrides import only_columns
from svmplayground.cli.qt_checks import require_qt
from svmplayground.cli.solving import Interrupter, phase, solve
from svmplayground.cli.sources import rows_of, training_input
from svmplayground.cli.summary import summary
from svmplayground.cli.terminal import Exit, emit, progress_bar, tell, warn
from svmplayground.errors import InputError
from svmplayground.formats import scene_file
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.models import FORMATS, save_model
from svmplayground.formats.report import REPORT
from svmplayground.formats.tables import options_for, to_test_set
from svmplayground.scene.study import Study
from svmplayground.scene.trials import Examples
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop
from svmplayground.svm.evaluation import calibration
from svmplayground.svm.evaluation.advice import even_odds, level_sigmoids, search_findings, training_findings
from svmplayground.svm.evaluation.diagnosis import diagnose, evident_findings
from svmplayground.svm.evaluation.metrics import NO_TRUTH, Answers, Estimates, Said, chosen_metric
from svmplayground.svm.evaluation.one_sided import ONE_SIDED
from svmplayground.svm.evaluation.remedies import BALANCE, Finding
from svmplayground.svm.evaluation.tuning import Search
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.formulations.one_class import sides
from svmplayground.svm.models.report import model_report
from svmplayground.work.assessment import CHECKING, SCORING_TEST, SCORING_TRAINING, left_out

_SUFFIXES = (*FORMATS, scene_file.SUFFIX, REPORT)


class Training:
    """Everything that can be refused is refused on construction, before any solve."""

    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._outputs = checked_outputs(args.outputs, _SUFFIXES, [args.file, args.test])
        self.scene, self._dropped_rows, warnings = training_input(args)
        self.warnings = list(warnings)
        self._has_truth = self.scene.params.has_truth
        if not self._has_truth and (args.command == "tune" or args.test or args.cv or args.metric):
            raise InputError(f"{NO_TRUTH} To judge new rows, use predict.")
        self.metric = chosen_metric(args.metric, self.scene.params)
        self._test = self._test_rows() if self._has_truth else None
        self._data_notes = list(dict.fromkeys([*self.scene.notes, *self.warnings]))
        self._wants_report = any(path.suffix.lower() == REPORT for path in self._outputs)
        if self._wants_report:
            require_qt()
        self.interrupter = Interrupter(args.max_seconds)
        self._scored = False
        self._advice: list[Finding] = []
        self._search_findings: list[Finding] = []
        self.scores: dict[str, Any] = {"train_accuracy": None}
        self._class_counts: list[int] | None = None
        if self.scene.params.classifies:
            self._class_counts = np.bincount(self.scene.problem.y).tolist()
        elif self._has_truth:
            self._class_counts, self.scores["train_scores"] = [], None
        if self._test:
            self.scores |= {"test_accuracy": None, "test_scores": None}

    @property
    def needs_a_held_out_score(self) -> bool:
        return self._wants_report and self._has_truth and not self._test and len(self.scene.problem.y) > 1

    def train(self) -> None:
        """Only a converged model is scored. One time limit covers the solve and the scoring."""
        problem, limit = self.scene.problem, self.interrupter.timed()
        self.model = model = solve(self.scene, limit, self._args.seed)
        self.study = Study(self.scene, model, self.metric, self._args.seed)
        if self.solved and self.scene.params.wants_probabilities and model.sigmoids is None:
            self.warnings.append(calibration.OUT_OF_TIME)
        self.warnings += level_sigmoids(model)
        try:
            found = (
                self._score(limit) if model.stop is Stop.CONVERGED else diagnose(model, problem.X, problem.y)
            )
        except Interrupted as interruption:
            found = evident_findings(model, problem.X)
            if interruption.stop is Stop.OUT_OF_TIME:
                self.warnings.insert(0, left_out(interruption.stop, self._scored))
        self._findings = found

    def _score(self, limit: Pause) -> list[Finding]:
        problem, model = self.scene.problem, self.model
        with phase(SCORING_TRAINING, limit) as pause:
            predicted = self._score_training_rows(pause) if self._has_truth else self._count_outliers(pause)
        if test := self._test:
            with phase(SCORING_TEST, limit) as pause:
                self.study = self.study.tested(Unseen.of(model, *test), pause)
            self._record("test", self.study.held_out[0].answers)
        self._scored = True
        with phase(CHECKING, limit) as pause:
            return diagnose(model, problem.X, problem.y, predicted, pause)

    def _score_training_rows(self, pause: Pause) -> Truth:
        problem = self.scene.problem
        predicted = self.model.predict(problem.X, pause)
        own: Said = Estimates(problem.y, predicted)
        if problem.classes:
            own = Answers(problem.y, predicted, problem.classes)
            self.scores["train_accuracy"] = own.confusion.accuracy
        else:
            self._record("train", own)
        self._advice = training_findings(own, self.metric, self.model.own_params)
        return predicted

    def _count_outliers(self, pause: Pause) -> Truth:
        f = self.model.decision(self.scene.problem.X, pause)
        outside, self.scores["on_boundary"] = sides(f, self.model.params.tol)
        self._class_counts = [outside, len(f) - outside]
        return self.model.winners(f)

    def cross_validate(self, folds: int, chose_settings: bool = False) -> None:
        """Under a time limit of its own."""
        self.scores = self.scores | {key: self.scores.get(key) for key in ("cv_accuracy", "cv_scores")}
        if not self.solved:
            return
        try:
            with progress_bar("Cross-validating") as show:
                show(0, min(folds, len(self.scene.problem.y)))
                result = self.study.cross_validation(folds, self.interrupter.timed(), show)
        except Interrupted as interruption:
            if interruption.stop is Stop.OUT_OF_TIME:
                self.warnings.append("The time limit ended the cross-validation, so it has no score.")
            return
        self.warnings += [note for note in result.notes if note not in self.warnings]
        self.study = self.study.with_answers(result.answers, result.folds, chose_settings)
        self._record("cv", result.answers)

    def take_search(self, search: Search) -> None:
        self.study = self.study.with_answers(search.answers, search.folds, chose_settings=True)
        self._record("cv", search.answers)
        self._search_findings = search_findings(search, self.model.own_params)

    def _record(self, kind: str, answers: Said | None) -> None:
        if answers:
            scores = answers.scores()
            self.scores |= {f"{kind}_accuracy": scores.get("accuracy"), f"{kind}_scores": scores}

    def _cautions(self) -> list[str]:
        """Each kind once. Held-out rows say it better than the training rows do."""
        diagnosed = {finding.kind for finding in self._findings}
        on_training = [] if self.study.held_out or diagnosed & ONE_SIDED else self._advice
        judged = {each.kind: each for each in (*on_training, *self.study.findings(), *self._search_findings)}
        return [
            finding.sentence + " Try --class-weight balanced." * (finding.remedy is BALANCE)
            for finding in (*(own for own in self._findings if own.kind not in judged), *judged.values())
        ]

    @property
    def solved(self) -> bool:
        return self.model.stop is Stop.CONVERGED and not self.interrupter.interrupted

    def finish(self) -> Exit:
        self.warnings[:0] = self._cautions()
        if self.solved:
            self._write()
        elif self.model.stop is Stop.CONVERGED:
            self.warnings.insert(0, "Ctrl+C stopped the work before it was finished.")
        report = self._report()
        warn(self.warnings)
        if self._outputs and not self.solved:
            tell("No file was written.")
        emit(_as_json(report) if self._args.json else summary(report, even_odds(self.model)))
        return Exit.DONE if self.solved else Exit.NO_SOLUTION

    def _test_rows(self) -> Examples | None:
        """The test file's points, or else those that a scene holds out."""
        scene = self.scene
        if self._args.test is None:
            return Examples.held_out(scene)
        data = replace(only_columns(scene, scene.columns), has_classes=scene.params.classifies)
        options = options_for(data.feature_names, data.named_features)
        encoder = scene.encoder.of_columns(scene.columns + (() if scene.target is None else (scene.target,)))
        loaded = to_test_set(rows_of(self._args.test, self._args, options), data, encoder)
        self.warnings += [f"In the test file: {note}" for note in loaded.notes]
        return Examples.of(loaded.dataset, range(len(scene.columns)), data.target)

    def _write(self) -> None:
        findings = [finding.sentence for finding in self._findings]
        for path in sorted(self._outputs, key=lambda path: path.suffix.lower() == REPORT):
            if path.suffix.lower() == REPORT:
                self._write_report(path)
                continue
            with phase(f"Writing {path.name}") as pause:
                if path.suffix.lower() == scene_file.SUFFIX:
                    write_atomically(path, scene_file.scene_bytes(self.scene, pause))
                else:
                    self.warnings += save_model(self.model, path, findings, None, self.scene.problem.X, pause)

    def _write_report(self, path: Path) -> None:
        from svmplayground.cli.reporting import write_report

        cautions = [sentence for sentence in self.warnings if sentence not in self._data_notes]
        write_report(path, self.study, self._data_notes, cautions, self._args)

    def _report(self) -> dict[str, Any]:
        model, problem = self.model, self.scene.problem
        own = model_report(model, self.warnings)
        stopped_later = model.stop is Stop.CONVERGED and not self.solved
        return {
            "status": Stop.UNFINISHED.status if stopped_later else model.status,
            "rows": len(problem.y),
            "dropped_rows": self._dropped_rows,
            "label": model.label_name,
            "features": list(model.feature_names),
            "classes": own["classes"],
            "class_counts": self._class_counts,
            "params": own["params"],
            "n_support": own["n_support"],
            **self.scores,
            "machines": own["machines"],
            "warnings": own["warnings"],
        }


def _as_json(report: dict[str, Any]) -> str:
    """One line a key, so that thousands of multipliers do not bury the rest."""
    lines = [f'  "{key}": {json.dumps(value, allow_nan=False)}' for key, value in report.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"
