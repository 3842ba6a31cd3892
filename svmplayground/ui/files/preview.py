"""The first rows of a table, with the label and the columns left out marked."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from svmplayground.scene.cells import Role
from svmplayground.tables.columns.table import PREVIEW_ROWS
from svmplayground.ui.files.drafts import Draft
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import Theme, tinted
from svmplayground.ui.widgets.basics import explained
from svmplayground.ui.widgets.item_models import ROOT, Index

_MEASURED_COLUMNS = 30


def compact_table(name: str, explanation: str, model: QAbstractTableModel) -> QTableView:
    view = explained(QTableView(wordWrap=False), name, explanation)
    view.setTabKeyNavigation(False)
    model.setParent(view)
    view.setModel(model)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setStretchLastSection(True)
    view.verticalHeader().setHighlightSections(False)
    view.ensurePolished()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 8)
    return view


class Preview(QAbstractTableModel):
    """Cells are fetched as they come into sight, so the number of columns does not matter."""

    def __init__(self, draft: Draft, theme: Theme) -> None:
        super().__init__()
        self._draft, self._theme = draft, theme
        self._features: set[int] = set()
        self._shape = 0, 0
        self.view = compact_table("Preview", "The first rows, numbered by their line in the file.", self)
        self.view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def show_draft(self, draft: Draft) -> None:
        table, same_cells = draft.table, self._shape[0] and draft.table and draft.table is self._draft.table
        self._features = set(draft.having(Role.FEATURE) + draft.having(Role.WEIGHT))
        if same_cells:
            self._draft = draft
            self.view.viewport().update()
            return
        self.beginResetModel()
        self._draft = draft
        lines = draft.peek.lines if draft.peek else ()
        self._shape = (min(table.n_rows, PREVIEW_ROWS), len(table.columns)) if table else (len(lines), 1)
        self.endResetModel()
        metrics, header = self.view.fontMetrics(), self.view.horizontalHeader()
        for index in range(min(self._shape[1], _MEASURED_COLUMNS)):
            texts = [self._title(index), *(self._cell(row, index) for row in range(min(self._shape[0], 12)))]
            header.resizeSection(
                index, min(260, max(60, *(metrics.horizontalAdvance(t) + 20 for t in texts)))
            )

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._shape[0]

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._shape[1]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        draft, at = self._draft, index.column()
        if role == Qt.ItemDataRole.DisplayRole:
            return self._cell(index.row(), at)
        if role == Qt.ItemDataRole.BackgroundRole and at == draft.label:
            return QColor(self._theme.wash)
        if (
            role == Qt.ItemDataRole.ForegroundRole
            and draft.table
            and at != draft.label
            and at not in self._features
        ):
            return tinted(self._theme.muted, 0.7)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self._title(section)
        return str(self._draft.table.lines[section] if self._draft.table else section + 1)

    def _title(self, at: int) -> str:
        table = self._draft.table
        return one_line(table.columns[at].name)[:100] if table else "The file as it is"

    def _cell(self, row: int, at: int) -> str:
        table, peek = self._draft.table, self._draft.peek
        if table is None:
            return peek.lines[row].replace("\t", " ⇥ ") if peek else ""
        spelled = table.head[row] if row < len(table.head) else ()
        return one_line((spelled[at] if at < len(spelled) else table.columns[at].text(row))[:200])
