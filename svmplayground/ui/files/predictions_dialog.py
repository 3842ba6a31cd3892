"""Chooses what the file of predictions holds, and shows how it will start."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QDialog, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from svmplayground.formats.predictions import Predictions
from svmplayground.phrases import counted
from svmplayground.svm.base.outcome import pausing
from svmplayground.tables.columns.table import Kind, Table
from svmplayground.tables.roles.features import default_carried
from svmplayground.ui.background import Background
from svmplayground.ui.columns.describing import column_title
from svmplayground.ui.dialogs import size_within
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import SPACER, Choice, button, check_box, column, explained, label, row
from svmplayground.work.runner import Job

if TYPE_CHECKING:
    from collections.abc import Callable

    from svmplayground.svm.models.model import Model

_PREVIEW_LINES = 30
_FEW_ROWS = 20  # in fewer, any text may be different in each


class PredictionsDialog(QDialog):
    """Row ids start ticked, since they are what matches a prediction to its row."""

    sheet_chosen = Signal(str)  # another than the table's; this dialog has closed

    def __init__(self, window: QWidget, model: "Model", table: Table) -> None:
        super().__init__(window)
        self.setWindowTitle("Predictions")
        self._model, self._table = model, table
        self._background = Background("predictions preview", self)
        self.keep = explained(QListWidget(), "Columns to keep", "They are copied before each prediction.")
        self.keep.setUniformItemSizes(True)
        naming = _naming_columns(model, table)
        for at, own in enumerate(table.columns):
            item = QListWidgetItem(column_title(own.name, own.named), self.keep)
            item.setCheckState(Qt.CheckState.Checked if at in naming else Qt.CheckState.Unchecked)
        self.header = check_box(
            "Header", "A first line of names. Kept columns and reasons need it.", self._refresh, True
        )
        self.with_decision = check_box(
            "Add each machine's f" if len(model.machines) > 1 else "Add f",
            "The decision values. They are not probabilities.",
            self._refresh,
        )
        self.with_probability = check_box("Add probabilities", "One column for each class.", self._refresh)
        self.with_probability.setEnabled(model.sigmoids is not None)
        self.with_probability.setChecked(model.sigmoids is not None)
        self.with_reasons = check_box(
            "Add reasons", "The three values that most pushed each row to its answer.", self._refresh
        )
        self.order = explained(QComboBox(), "Order", "Rank the rows by how likely they are to be of a class.")
        self.order.addItems(
            ["In the file's order", *(f"Likeliest {one_line(name)} first" for name in model.classes)]
        )
        self.order.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        if not model.params.task.has_truth:  # ν fixes how many there are, so their order is what informs
            self.with_decision.setChecked(True)
            self.order.setCurrentIndex(1)
        self.order.currentIndexChanged.connect(self._refresh)
        self.preview = explained(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Preview", "The first lines of the file."
        )
        self.preview.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.preview.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.confirm = button("Save…", "Choose where to write the CSV file.", self.accept, "primary")
        self.sheet = Choice(
            "Sheet",
            "The worksheet, or the table in an archive, that is predicted.",
            self._choose_sheet,
            [(name, f"Sheet: {name}") for name in table.sheets],
        )
        self.sheet.set_value(table.options.sheet)
        halves = row(
            column(
                self.sheet,
                label("Columns to keep", "heading"),
                self.keep,
                self.header,
                self.with_decision,
                self.with_probability,
                self.with_reasons,
                self.order,
            ),
            column(label(f"The file, with {counted(table.n_rows, 'row')}", "heading"), self.preview),
            spacing=14,
        )
        halves.setStretch(0, 2)
        halves.setStretch(1, 3)
        buttons = row(SPACER, button("Cancel", "Write nothing.", self.reject), self.confirm)
        self.setLayout(column(halves, buttons, margin=14, spacing=12))
        self.with_probability.setHidden(not model.params.task.has_classes)
        for control in (self.with_decision, self.order):  # a regression's f is its prediction
            control.setHidden(not model.classes)
        size_within(self, window, 680, 440)
        self.sheet.setHidden(len(table.sheets) < 2)
        self.confirm.setDefault(True)
        self.confirm.setFocus()
        self.keep.itemChanged.connect(self._refresh)
        self._background.failed.connect(self.preview.setPlainText)
        self.finished.connect(lambda: self._background.close(0))
        self._refresh()

    def chosen(self) -> "Callable[[], Predictions]":
        """What is ticked now, to be made on any thread."""
        model, table, kept = self._model, self._table, self._kept()
        with_decision, header = self.with_decision.isChecked(), self.header.isChecked()
        with_probability, rank = (
            self.with_probability.isChecked(),
            (None, *model.classes)[self.order.currentIndex()],
        )
        with_reasons = self.with_reasons.isChecked()
        return lambda: Predictions(
            model, table, with_decision, kept, header, with_probability, rank, with_reasons
        )

    def _choose_sheet(self, name: str) -> None:
        if name != self._table.options.sheet:
            self.reject()
            self.sheet_chosen.emit(name)

    def _kept(self) -> list[int]:
        return [
            at for at in range(self.keep.count()) if self.keep.item(at).checkState() == Qt.CheckState.Checked
        ]

    def _refresh(self, _: object = None) -> None:
        keeps = bool(self._kept()) or self.with_reasons.isChecked()
        self.header.setEnabled(not keeps)
        self.header.setChecked(keeps or self.header.isChecked())
        predictions = self.chosen()

        def start(job: Job) -> str:
            text = ""
            for lines, _ in pausing(predictions().pieces(), job.pause):
                if (text := text + lines).count("\n") >= _PREVIEW_LINES:
                    break
            return "\n".join(line[:300] for line in text.splitlines()[:_PREVIEW_LINES])

        self._background.run(start, self.preview.setPlainText)


def _naming_columns(model: "Model", table: Table) -> list[int]:
    """The row ids, or else the first text that tells the rows apart."""
    spare = {at: table.columns[at] for at in default_carried(table)}
    kinds = {at: own.kind for at, own in spare.items() if own.name not in model.feature_names}
    texts = [at for at, kind in kinds.items() if kind == Kind.TEXT and table.n_rows >= _FEW_ROWS]
    return [at for at, kind in kinds.items() if kind == Kind.ID] or texts[:1]
