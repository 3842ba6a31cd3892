"""Accuracy, the confusion matrix, precision and recall: on training points, test points or across folds."""

from typing import Any, ClassVar

import numpy as np
from PySide6.QtWidgets import QProgressBar

from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.ui.text import percent
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench, needs_solution, needs_two_classes
from svmplayground.ui.views.scores.class_table import ClassTable
from svmplayground.ui.views.scores.held_out import SHARES, HeldOutControls
from svmplayground.ui.views.scores.matrix import Matrix
from svmplayground.ui.views.scores.tally import Tally
from svmplayground.ui.views.scores.validation import Validation
from svmplayground.ui.widgets.basics import Choice, button, column, explained, holding, label, row, set_role
from svmplayground.ui.widgets.segments import Segments
from svmplayground.work.insight.validity import is_small

_PAGES = [
    ("training", "Training", "Score the points that the model was trained on. This flatters it."),
    ("test", "Test", "Score points that the model has never seen."),
    (
        "folds",
        "Cross-validated",
        "Cross-validation: score each training point with a model trained on the other folds.",
    ),
]
_TITLES = {"training": "Training", "test": "Test", "folds": "Cross-validated"}
_FOLDS = (3, DEFAULT_FOLDS, 10)


class ScoresView(DrawerView):
    OPTIONS: ClassVar[dict[str, tuple[Any, ...]]] = {"page": tuple(_TITLES), "folds": _FOLDS, "share": SHARES}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._document: object = None
        self._counted: tuple[object, Tally | None] = (None, None)
        self.pages = Segments(_PAGES, self._turn_to)
        self.held_out = HeldOutControls(self.store)
        self.held_out.added.connect(lambda: self.pages.set_value("test"))
        self.validation = Validation(self)
        self.validation.background.failed.connect(self.store.notice)
        for part in (self.held_out, self.validation):
            part.changed.connect(self.changed)
        self.folds = Choice(
            "Folds",
            "The training points are dealt into this many folds, each with its share of every class.",
            lambda _: self._validate(),
            [(count, f"{count} folds") for count in _FOLDS],
        )
        self.folds.set_value(DEFAULT_FOLDS)
        self.run = button(
            "Cross-validate", "Score the current points and settings.", self._validate, "primary"
        )
        self.cancel = button("Cancel", "Stop cross-validating.", self.validation.forget)
        self._fold_controls = holding(row(self.folds, self.run, self.cancel))
        self.progress = explained(QProgressBar(textVisible=False), "Progress", "The folds scored so far.")
        self.headline, self.note = label(role="heading"), label(role="note")
        self.matrix, self.table = Matrix(), ClassTable()
        self.matrix.chosen.connect(self._select)
        controls = self.pages, self.held_out, self._fold_controls
        self.setLayout(column(*controls, self.headline, self.progress, self.matrix, self.table, self.note))

    def state(self) -> dict[str, bool | int | float | str]:
        tally = self._tally()
        return {
            "page": self.pages.value,
            "test_points": int(self.store.scene.data.held_out.sum()),
            "running": self.validation.running,
            "scored": tally is not None,
            "outdated": bool(self._outdated()),
            "accuracy": tally.right / len(tally.ids) if tally else 0.0,
        }

    def configure(self, options: dict[str, Any]) -> None:
        if "share" in options and self.held_out.can_split:
            self.held_out.split(options["share"])
        if options.get("folds", self.folds.value) != self.folds.value:
            self.folds.set_value(options["folds"])
            self.validation.forget()
        self.pages.set_value(options.get("page", self.pages.value))
        self._document = None
        self.changed.emit()

    def obstacle(self) -> Obstacle | None:
        """With test points there is always something to do here, if only to train on them."""
        return None if self.store.scene.data.held_out.any() else needs_two_classes(self.store)

    def activate(self) -> None:
        self._document = None

    def deactivate(self) -> None:
        self.held_out.stop()
        if self.validation.running:
            self.validation.forget()

    def refresh(self) -> None:
        scene, validation, page = self.store.scene, self.validation, self.pages.value
        other_data = validation.scene and validation.scene.document is not scene.document
        if other_data or (validation.running and validation.outdated(scene)):
            validation.forget()
        if scene.document is not self._document:  # the view, or other data, has just been opened
            self._document = scene.document
            if page == "folds" and is_small(scene) and self._needs_validating():
                self._validate()
        self.held_out.refresh()
        self.held_out.setVisible(page != "folds")
        self._fold_controls.setVisible(page == "folds")
        self.run.setVisible(not validation.running)
        self.run.setEnabled(self._needs_validating())
        self.cancel.setVisible(validation.running)
        self.progress.setVisible(validation.running and page == "folds")
        self.progress.setMaximum(validation.folds)
        self.progress.setValue(validation.done)
        tally, outdated = self._tally(), self._outdated()
        for part in (self.matrix, self.table):
            part.present(tally, self.store.display.theme, bool(outdated))
        self.headline.setText(
            f"Outdated: {outdated} since this score." if outdated else self._headline(tally)
        )
        set_role(self.headline, "warning" if outdated else "heading" if tally else "")
        self.note.setText(" ".join(self._notes()))
        self.note.setVisible(bool(self.note.text()))

    def _turn_to(self, page: str) -> None:
        if page == "folds" and self._needs_validating():
            self._validate()
        self.changed.emit()

    def _needs_validating(self) -> bool:
        return self.validation.scene is None or bool(self.validation.outdated(self.store.scene))

    def _validate(self) -> None:
        if not needs_two_classes(self.store):
            self.validation.start(self.store.scene, self.folds.value)

    def _outdated(self) -> str:
        return self.validation.outdated(self.store.scene) if self.pages.value == "folds" else ""

    def _tally(self) -> Tally | None:
        fit, page = self.store.fit, self.pages.value
        if page == "folds":
            return self.validation.tally
        if needs_solution(self.store) or fit is None or fit.predicted is None:
            return None
        if self._counted[0] != (fit, page):
            rows = np.flatnonzero(fit.scene.data.held_out == (page == "test"))
            self._counted = (fit, page), Tally.of(fit.scene, rows, fit.predicted[rows]) if len(rows) else None
        return self._counted[1]

    def _headline(self, tally: Tally | None) -> str:
        page, validation = self.pages.value, self.validation
        if tally:
            right, total = tally.right, len(tally.ids)
            return f"{_TITLES[page]} accuracy {percent(right, total)} ({right:,} of {total:,})"
        if obstacle := (needs_two_classes if page == "folds" else needs_solution)(self.store):
            return obstacle.sentence
        if page == "folds" and validation.running:
            return f"Cross-validating: {validation.done} of {validation.folds} folds done."
        if page == "folds":
            return "No score." if validation.scene else "Not cross-validated yet."
        if (fit := self.store.fit) and fit.predicted is None:
            return fit.findings[0].sentence
        if self.store.scene.data.held_out.any():
            return "Waiting for the solver…"
        return "There are no test points. Hold some out, or open a test file."

    def _notes(self) -> tuple[str, ...]:
        weighted = self.store.scene.data.weights is not None
        return *self._page_notes(), *["Each row counts once here, whatever its weight."] * weighted

    def _page_notes(self) -> tuple[str, ...]:
        if self.pages.value == "training":
            return ("Training accuracy flatters: the model has seen these points.",)
        if self.pages.value == "folds":
            fitted = "Scaling and γ are" if self.store.scene.auto_gamma else "Scaling is"
            if "gamma" not in self.store.scene.params.kernel_kind.parameter_names():
                fitted = "Scaling is"
            return *self.validation.notes, f"{fitted} fitted anew in each fold."
        if (origin := self.held_out.origin) is None:
            return ()
        return origin.notes or (f"Each class gave its share of the hollow points; seed {origin.seed}.",)

    def _select(self, truth: int, predicted: int) -> None:
        if tally := self.matrix.tally:
            ids = tally.ids_in(truth, predicted)
            self.store.select(ids[self.store.scene.data.rows_of(ids) >= 0])
