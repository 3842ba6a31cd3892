"""What `train` and `tune` share: read, solve, score, write and report."""

import json
from argparse import Namespace
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.solving import Interrupter, phase, solve
from svmplayground.cli.sources import only_columns, rows_of, training_input
from svmplayground.cli.summary import summary
from svmplayground.cli.terminal import Exit, emit, tell, warn
from svmplayground.formats import scene_file
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.models import FORMATS, save_model
from svmplayground.formats.tables import options_for, to_test_set
from svmplayground.svm.diagnosis import Finding, diagnose, evident_findings
from svmplayground.svm.outcome import Interrupted, Pause, Stop
from svmplayground.svm.report import model_report
from svmplayground.work.assessment import CHECKING, SCORING_TEST, SCORING_TRAINING, left_out

_SUFFIXES = (*FORMATS, scene_file.SUFFIX)


class Training:
    """Everything that can be refused is refused on construction, before any solve."""

    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._outputs = checked_outputs(args.outputs, _SUFFIXES, [args.file, args.test])
        self.scene, self._dropped_rows, warnings = training_input(args)
        self.warnings = list(warnings)
        self._test = self._test_rows()
        self.interrupter = Interrupter(args.max_seconds)
        self._scored = False
        self.scores: dict[str, float | None] = {"train_accuracy": None}
        if self._test:
            self.scores["test_accuracy"] = None

    def train(self) -> None:
        """Only a converged model is scored. One time limit covers the solve and the scoring."""
        problem, limit = self.scene.problem, self.interrupter.timed()
        self.model = model = solve(self.scene, limit)
        try:
            found = (
                self._score(limit) if model.stop is Stop.CONVERGED else diagnose(model, problem.X, problem.y)
            )
        except Interrupted as interruption:
            found = evident_findings(model, problem.X)
            if interruption.stop is Stop.OUT_OF_TIME:
                self.warnings.insert(0, left_out(interruption.stop, self._scored))
        self._findings = [finding.sentence for finding in found]
        self.warnings[:0] = self._findings

    def _score(self, limit: Pause) -> list[Finding]:
        problem, model = self.scene.problem, self.model
        with phase(SCORING_TRAINING, limit) as pause:
            predicted = model.predict(problem.X, pause)
        self.scores["train_accuracy"] = float((predicted == problem.y).mean())
        if self._test:
            X, slots = self._test
            with phase(SCORING_TEST, limit) as pause:
                self.scores["test_accuracy"] = float((problem.slots[model.predict(X, pause)] == slots).mean())
        self._scored = True
        with phase(CHECKING, limit) as pause:
            return diagnose(model, problem.X, problem.y, predicted, pause)

    @property
    def solved(self) -> bool:
        return self.model.stop is Stop.CONVERGED and not self.interrupter.interrupted

    def finish(self) -> Exit:
        if self.solved:
            self._write()
        elif self.model.stop is Stop.CONVERGED:
            self.warnings.insert(0, "Ctrl+C stopped the work before it was finished.")
        report = self._report()
        warn(self.warnings)
        if self._outputs and not self.solved:
            tell("No file was written.")
        emit(_as_json(report) if self._args.json else summary(report))
        return Exit.DONE if self.solved else Exit.NO_SOLUTION

    def _test_rows(self) -> tuple[Floats, Ints] | None:
        """The test file's points and class slots, or else those that a scene holds out."""
        data = only_columns(self.scene.data, self.scene.columns)
        if self._args.test is None:
            return (data.X[data.held_out], data.y[data.held_out]) if data.held_out.any() else None
        options = options_for(data.feature_names, data.named_features)
        loaded = to_test_set(rows_of(self._args.test, self._args, options), data, self.scene.problem.encoder)
        self.warnings += [f"In the test file: {note}" for note in loaded.notes]
        return loaded.dataset.X, loaded.dataset.y

    def _write(self) -> None:
        for path in self._outputs:
            with phase(f"Writing {path.name}") as pause:
                if path.suffix.lower() == scene_file.SUFFIX:
                    write_atomically(path, scene_file.scene_bytes(self.scene, pause))
                else:
                    self.warnings += save_model(
                        self.model, path, self._findings, None, self.scene.problem.X, pause
                    )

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
            "class_counts": np.bincount(problem.y).tolist(),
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
