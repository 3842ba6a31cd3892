"""Applies the current model, or a saved one, to the rows of a file, and saves the predictions."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from svmplayground.errors import InputError
from svmplayground.formats.atomic import is_same_file, write_atomically
from svmplayground.formats.models import read_model
from svmplayground.formats.predictions import Predictions
from svmplayground.formats.tables import Progress, options_for, read_table
from svmplayground.formats.tables.phrases import counted, listed, quoted
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_open, ask_to_save, complain, file_stem, pop_up
from svmplayground.ui.files.readiness import Readiness
from svmplayground.ui.files.waiting import WorkDialog
from svmplayground.ui.files.writes import Writes
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import SPACER, button, check_box, column, label, row

if TYPE_CHECKING:
    from svmplayground.svm.model import Model

_READING_SHARE = 0.3  # of the progress bar


class ApplyDialog(QDialog):
    def __init__(self, window: QWidget, description: str, objection: str) -> None:
        super().__init__(window)
        self.setWindowTitle("Apply a Model to a File")
        self.text = label(objection or description, "warning" if objection else "")
        self.with_decision = check_box(
            "Add each machine's f", "The decision values. They are not probabilities.", lambda _: None
        )
        self.saved = button("Use a Saved Model…", "A model that was exported as .json.", self.reject)
        self.confirm = button("Choose the File…", "The table whose rows get a class.", self.accept, "primary")
        self.confirm.setEnabled(not objection)
        note = label(
            "The file needs no label column. You get a CSV file with one class for each row.", "note"
        )
        buttons = row(self.saved, SPACER, button("Cancel", "Apply nothing.", self.reject), self.confirm)
        self.setLayout(column(self.text, note, self.with_decision, SPACER, buttons, margin=14, spacing=10))
        self.setMinimumWidth(540)
        first = self.saved if objection else self.confirm
        first.setDefault(True)
        first.setFocus()


class Applier(QObject):
    def __init__(self, window: QWidget, store: Store, readiness: Readiness, writes: Writes) -> None:
        super().__init__(window)
        self._window, self._store, self._readiness, self._writes = window, store, readiness, writes
        self._background = Background("predict", self)
        self._work_dialog = WorkDialog(window, self._background)
        self._background.failed.connect(partial(complain, window))

    def offer_current(self) -> None:
        scene = self._store.scene
        names = [scene.data.feature_names[at] for at in scene.columns]
        needs = _needs(names, scene.data.named_features)
        self._offer(None, f"The model on the canvas {needs}.", self._readiness.objection)

    def offer_saved(self, model: "Model", name: str) -> None:
        needs = _needs(list(model.feature_names), model.named_features)
        classes = listed([*map(quoted, model.classes)])
        self._offer(
            model,
            f"{one_line(name)} is a model that you can apply to a file. It {needs}, and tells apart {classes}.",
        )

    def _offer(self, model: "Model | None", description: str, objection: str = "") -> None:
        def ask_for_rows() -> None:
            apply = partial(self._apply, model, dialog.with_decision.isChecked())
            ask_to_open(self._window, "Choose the Rows to Predict", "All files (*)", apply)

        dialog = ApplyDialog(self._window, description, objection)
        dialog.accepted.connect(ask_for_rows)
        dialog.saved.clicked.connect(self._ask_for_a_model)
        pop_up(dialog)

    def _ask_for_a_model(self) -> None:
        def read(path: Path) -> None:
            offer = partial(self.offer_saved, name=path.name)
            self._work_dialog.run(
                f"Opening {path.name}…", lambda progress: read_model(path, progress)[0], offer
            )

        ask_to_open(self._window, "Open a Model", "Models (*.json);;All files (*)", read)

    def _apply(self, model: "Model | None", with_decision: bool, rows: Path) -> None:
        if model is None:
            self._readiness.with_converged_fit(lambda fit: self._apply(fit.model, with_decision, rows))
            return

        def ask_where(result: tuple[bytes, list[str]]) -> None:
            name = f"{file_stem(rows.name)}_predictions.csv"
            ask_to_save(self._window, "Save the Predictions", name, partial(self._save, rows, *result))

        self._work_dialog.run(
            f"Predicting {rows.name}…", partial(_predict, model, with_decision, rows), ask_where
        )

    def _save(self, rows: Path, content: bytes, warnings: list[str], path: Path) -> None:
        def write(_: object) -> list[str]:
            if is_same_file(path, rows):
                raise InputError(f"Cannot write {path}: that would overwrite the rows that were predicted.")
            write_atomically(path, content)
            return warnings

        self._writes.add(path, write)


def _needs(names: list[str], named: bool) -> str:
    return f"reads {counted(len(names), 'column')}" + (f" ({listed([*map(quoted, names)])})" if named else "")


def _predict(model: "Model", with_decision: bool, rows: Path, progress: Progress) -> tuple[bytes, list[str]]:
    options = options_for(model.feature_names, model.named_features)
    table = read_table(rows, options, lambda fraction: progress(_READING_SHARE * fraction))
    predictions = Predictions(model, table, with_decision, header=True)
    pieces = []
    for lines, fraction in predictions.pieces():
        pieces.append(lines)
        progress(_READING_SHARE + (1 - _READING_SHARE) * fraction)
    return "".join(pieces).encode("utf-8", "backslashreplace"), [*table.notes, *predictions.warnings()]
