"""Ticks the columns to train on, among a few or among thousands."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView

from svmplayground.formats.tables import Column, Kind
from svmplayground.ui.files.drafts import Draft
from svmplayground.ui.files.preview import ROOT, Index, Role, compact_table
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import button, column, explained, holding, label, row

_KINDS = {Kind.NUMBER: "", Kind.ID: "row ids", Kind.TEXT: "text", Kind.EMPTY: "empty"}


class FeatureList(QAbstractTableModel):
    def __init__(self, changed: Callable[[tuple[int, ...]], object]) -> None:
        super().__init__()
        self._changed = changed
        self._columns: tuple[Column, ...] = ()
        self._listed: list[int] = []
        self._ticked: set[int] = set()
        self._label: int | None = None
        self.heading = label("Features", "heading", wrap=False)
        self.filter = explained(
            QLineEdit(placeholderText="Find a column"), "Find a column", "List only the names that hold this."
        )
        self.filter.textChanged.connect(self._relist)
        self.all = button("All", "Tick every listed column of numbers.", lambda: self._tick_listed(True))
        self.none = button("None", "Untick every listed column.", lambda: self._tick_listed(False))
        self.view = compact_table("Features", "The columns to train on. Space ticks and unticks one.", self)
        self.view.setShowGrid(False)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.verticalHeader().hide()
        header = self.view.horizontalHeader()
        header.hide()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, self.view.fontMetrics().horizontalAdvance("10,000 missing") + 12)
        self.panel = holding(column(self.heading, row(self.filter, self.all, self.none), self.view))

    def show_draft(self, draft: Draft) -> None:
        columns = draft.table.columns if draft.table else ()
        self._ticked, self._label = set(draft.features), draft.label
        if columns is not self._columns:
            self._columns = columns
            self._relist()
        self._show_ticks()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._listed)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid() or index.column() or not self._can_be_ticked(self._listed[index.row()]):
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        at = self._listed[index.row()]
        if role == Role.DisplayRole:
            return self._remark(at) if index.column() else column_title(self._columns[at])
        if role == Role.CheckStateRole and not index.column():
            return Qt.CheckState.Checked if at in self._ticked else Qt.CheckState.Unchecked
        if role == Role.ForegroundRole and index.column():
            return self.view.palette().color(QPalette.ColorRole.PlaceholderText)
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self._tick(self._ticked ^ {self._listed[index.row()]})
        return True

    def _remark(self, at: int) -> str:
        own = self._columns[at]
        if at == self._label:
            return "the label"
        return _KINDS[own.kind] or (f"{own.missing:,} missing" if own.missing else "")

    def _can_be_ticked(self, at: int) -> bool:
        own = self._columns[at]
        return at in self._ticked or (at != self._label and own.numeric and own.kind != Kind.EMPTY)

    def _relist(self) -> None:
        wanted = self.filter.text().strip().casefold()
        self.beginResetModel()
        self._listed = [at for at, each in enumerate(self._columns) if wanted in each.name.casefold()]
        self.endResetModel()

    def _tick_listed(self, ticked: bool) -> None:
        """Row ids leak the class, so they are only ever ticked one at a time."""
        numbers = {at for at in self._listed if self._columns[at].kind == Kind.NUMBER and at != self._label}
        self._tick(self._ticked | numbers if ticked else self._ticked.difference(self._listed))

    def _tick(self, ticked: set[int]) -> None:
        self._ticked = ticked
        self._show_ticks()
        self._changed(tuple(sorted(ticked)))

    def _show_ticks(self) -> None:
        self.heading.setText(f"Features: {len(self._ticked):,} of {len(self._columns):,} columns")
        if self._listed:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self._listed) - 1, 1))


def column_title(own: Column) -> str:
    return one_line(own.name)[:100] if own.named else f"column {own.name}"
