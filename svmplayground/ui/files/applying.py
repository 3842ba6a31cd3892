"""Applies the current model, or a saved one, to the rows of a file, and saves the predictions."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QWidget

from svmplayground.errors import InputError
from svmplayground.formats.atomic import is_same_file, write_atomically
from svmplayground.formats.models import read_model
from svmplayground.formats.predictions import Predictions
from svmplayground.notes import Note
from svmplayground.phrases import counted, listed, quoted
from svmplayground.svm.models.model import Model
from svmplayground.tables.columns.table import Progress, Table
from svmplayground.tables.matching.by_position import Signature
from svmplayground.tables.matching.columns import options_for
from svmplayground.tables.readers.files import read_table
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_open, ask_to_save, complain, file_stem, pop_up
from svmplayground.ui.files.predictions_dialog import PredictionsDialog
from svmplayground.ui.files.readiness import Readiness
from svmplayground.ui.files.waiting import WorkDialog
from svmplayground.ui.files.writes import Writes
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import SPACER, button, check_box, column, label, row


class ApplyDialog(QDialog):
    def __init__(self, window: QWidget, description: str, objection: str) -> None:
        super().__init__(window)
        self.setWindowTitle("Apply a Model to a File")
        self.text = label(objection or description, "warning" if objection else "")
        self.saved = button("Use a Saved Model…", "A model that was exported as .json.", self.reject)
        self.confirm = button(
            "Choose the File…", "The table whose rows get a prediction.", self.accept, "primary"
        )
        self.confirm.setEnabled(not objection)
        self.probabilities = check_box(
            "Fit probabilities first, to give each row's risk",
            "It takes five more solves, and changes no prediction.",
            lambda _: None,
        )
        note = label(
            "The file needs no label column. You get a CSV file with each prediction and the columns that you keep.",
            "note",
        )
        buttons = row(self.saved, SPACER, button("Cancel", "Apply nothing.", self.reject), self.confirm)
        self.setLayout(column(self.text, note, self.probabilities, SPACER, buttons, margin=14, spacing=10))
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

    def offer_saved(self, model: Model, name: str) -> None:
        needs = _needs(list(model.feature_names), model.named_features)
        self._offer(
            model,
            f"{one_line(name)} is a model that you can apply to a file. It {needs}, and {_does(model)}.",
        )

    def _offer(self, model: Model | None, description: str, objection: str = "") -> None:
        def ask_for_rows() -> None:
            if dialog.probabilities.isChecked():
                self._store.set_params(probability=True)
            ask_to_open(
                self._window, "Choose the Rows to Predict", "All files (*)", partial(self._apply, model)
            )

        dialog = ApplyDialog(self._window, description, objection)
        params = self._store.scene.params
        may_fit = model is None and params.task.has_classes and not (objection or params.probability)
        dialog.probabilities.setVisible(may_fit)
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

    def _apply(self, model: Model | None, rows: Path, sheet: str | None = None) -> None:
        if model is None:
            self._readiness.with_converged_fit(lambda fit: self._apply(fit.model, rows))
        else:
            choose = partial(self._choose_columns, model, rows)
            self._work_dialog.run(f"Opening {rows.name}…", partial(_read, model, rows, sheet), choose)

    def _choose_columns(self, model: Model, rows: Path, table: Table) -> None:
        def predict() -> None:
            self._work_dialog.run(
                f"Predicting {rows.name}…", partial(_predict, dialog.chosen(), table), ask_where
            )

        def ask_where(result: tuple[bytes, list[Note]]) -> None:
            name = f"{file_stem(rows.name)}_predictions.csv"
            ask_to_save(self._window, "Save the Predictions", name, partial(self._save, rows, *result))

        dialog = PredictionsDialog(self._window, model, table)
        dialog.accepted.connect(predict)
        dialog.sheet_chosen.connect(partial(self._apply, model, rows))
        pop_up(dialog)

    def _save(self, rows: Path, content: bytes, warnings: list[Note], path: Path) -> None:
        def write(_: object) -> list[Note]:
            if is_same_file(path, rows):
                raise InputError(f"Cannot write {path}: that would overwrite the rows that were predicted.")
            write_atomically(path, content)
            return warnings

        self._writes.add(path, write)


def _needs(names: list[str], named: bool) -> str:
    return f"reads {counted(len(names), 'column')}" + (f" ({listed([*map(quoted, names)])})" if named else "")


def _does(model: Model) -> str:
    if model.params.task.has_classes:
        return f"tells apart {listed([*map(quoted, model.classes)])}"
    if model.classes:
        return "finds outliers"
    return f"predicts {quoted(model.label_name) if model.named_features and model.label_name else 'a number'}"


def _read(model: Model, rows: Path, sheet: str | None, progress: Progress) -> Table:
    """A file without the features is refused before anything is chosen, unless another of its sheets has them."""
    options = replace(options_for(Signature.of(model)), sheet=sheet)
    table = read_table(rows, options, progress)
    try:
        Predictions(model, table)
    except InputError as error:
        if any("date_order" in own.changes for own in error.remedies):
            raise InputError(f"{error.sentence} Save the file with dates such as 2021-12-31.") from None
        for other in () if sheet else table.sheets:
            with suppress(InputError):
                return _read(model, rows, other, progress)
        raise
    return table


def _predict(chosen: Callable[[], Predictions], table: Table, progress: Progress) -> tuple[bytes, list[Note]]:
    predictions, pieces = chosen(), []
    for lines, fraction in predictions.pieces():
        pieces.append(lines)
        progress(fraction)
    notes = [note for note in table.notes if note.kind != "other_tables"]  # the dialog has shown that choice
    return "".join(pieces).encode("utf-8", "backslashreplace"), [*notes, *predictions.warnings()]
