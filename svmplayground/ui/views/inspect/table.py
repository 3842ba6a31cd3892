"""A row for each point. Only the rows in sight are ever formatted, and the selection is the store's own."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from svmplayground.phrases import counted, number
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.formulations.statement import Letters
from svmplayground.ui.canvas.markers import class_icon
from svmplayground.ui.store import Display, Store
from svmplayground.ui.theme import LEFT, RIGHT
from svmplayground.ui.views.inspect.findings import CASE, PRICE, Findings, Sorting
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.widgets.basics import column, explained, label
from svmplayground.ui.widgets.item_models import ROOT, Index

_ROLE = Qt.ItemDataRole
_ANSWERED = frozenset(
    map(int, (_ROLE.DisplayRole, _ROLE.TextAlignmentRole, _ROLE.BackgroundRole, _ROLE.DecorationRole))
)
_HEADINGS = ("#", "y", "{a}", "{reading}", "ξ", "  Case", "{cap}")
_NUMERIC = (2, 3, 4, PRICE)
_ABOUT = "Each training point's multiplier, slack and KKT case. Click a heading to sort, or a row to select."


class PointsModel(QAbstractTableModel):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.findings: Findings | None = None
        self._notation = Display().notation
        self.said = LOSSES["hinge"].statement(Letters(self._notation))
        self.headings = [""] * len(_HEADINGS)
        self.selected = np.zeros(0, dtype=bool)  # for each of the machine's points
        self.terse = False  # where the last column has no room for more
        self._icons: dict[tuple[str, int], QIcon] = {}

    def replace(self, findings: Findings, notation: Notation) -> None:
        resized = len(findings.ids) != self.rowCount()
        if resized:
            self.beginResetModel()
        self.findings, self._notation, self.said = findings, notation, findings.statement(notation)
        cap = "Cᵢ" if findings.fit.model.params.formulation.has_C else "sᵢ"
        headings = [
            each.format(a=self.said.multiplier, reading=self.said.reading, cap=cap) for each in _HEADINGS
        ]
        renamed, self.headings = headings != self.headings, headings
        self.selected = np.zeros(len(findings.ids), dtype=bool)
        self.selected[findings.places_of(self._store.selection)] = True
        if resized:
            self.endResetModel()
        if renamed:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(_HEADINGS) - 1)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if self.findings is None or parent.isValid() else len(self.findings.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _ROLE.TextAlignmentRole:
            return RIGHT if section in _NUMERIC else LEFT
        return self.headings[section] if role == _ROLE.DisplayRole else None

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role not in _ANSWERED or (findings := self.findings) is None:
            return None
        field, place, theme = index.column(), findings.order[index.row()], self._store.display.theme
        if role == _ROLE.DisplayRole:
            return self._text(findings, place, field)
        if role == _ROLE.TextAlignmentRole:
            return RIGHT if field in _NUMERIC else LEFT
        if role == _ROLE.BackgroundRole:
            return QColor(theme.wash) if self.selected[place] else None
        if field != 1 or not findings.fit.model.params.task.has_classes:
            return None
        if (key := (theme.name, int(findings.slots[place]))) not in self._icons:
            self._icons[key] = class_icon(theme, key[1])
        return self._icons[key]

    def _text(self, findings: Findings, place: int, field: int) -> str:
        found, notation = findings.inspection, self._notation
        if field == 0:
            return str(findings.numbers[place])
        if field == 1 and found.target is not None:
            return _to_thousandths(found.target[place], found.unit)
        if field == 1:
            return "+1" if found.sign[place] > 0 else "−1"
        if field == CASE:
            case = found.cases[place]
            pull = self.said.pulls[case]
            return f"  {pull}" if self.terse else f"  {pull}, {self.said.places[case]}"
        if field in (2, PRICE):
            return number((found.alpha if field == 2 else found.price)[place] * notation.factor)
        return _to_thousandths((found.agreement if field == 3 else found.slack)[place], found.unit)


def _to_thousandths(value: float, unit: float) -> str:
    """f is good to the solver's tolerance, and smaller digits would crowd the table."""
    return number(round(value, 3 - round(math.log10(unit))), 4)


class PointsTable(QTableView):
    """Qt's own selection is left out: it keeps a range for each scattered row, and visits them all to paint."""

    def __init__(self, store: Store, points: PointsModel) -> None:
        super().__init__()
        self._store, self._points, self._anchor = store, points, 0
        self.picked = NO_ROWS  # the last selection that was made here, or scrolled to
        explained(self, "The points", _ABOUT)
        self.setModel(points)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(16)
        header.moveSection(PRICE, 3)  # beside α
        header.setStretchLastSection(True)
        header.setHighlightSections(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self._pick(index.row(), event.modifiers())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.key() == Qt.Key.Key_Space and before >= 0:
            self._pick(before, Qt.KeyboardModifier.ControlModifier)
            return
        super().keyPressEvent(event)
        moved = self.currentIndex().row() != before
        if moved and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._pick(self.currentIndex().row(), event.modifiers())

    def keyboardSearch(self, search: str) -> None:
        """Qt's would format every row in turn."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_the_cases()

    def fit_the_cases(self) -> None:
        room = self.viewport().width() - self.columnViewportPosition(CASE)
        said, width = self._points.said, self.fontMetrics().horizontalAdvance
        longest = max(
            width(f"  {pull}, {place}") for pull, place in zip(said.pulls, said.places, strict=True)
        )
        self._points.terse = room < longest + 8

    def reveal(self, line: int) -> None:
        self._anchor = line
        self.setCurrentIndex(self._points.index(line, 0))
        self.scrollTo(self.currentIndex())

    def _pick(self, line: int, modifiers: Qt.KeyboardModifier) -> None:
        findings, selection = self._points.findings, self._store.selection
        assert findings is not None
        if not modifiers & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = line
        first, last = sorted((self._anchor, line))
        ids = findings.ids[findings.order[first : last + 1]]
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            ids = np.r_[selection[~np.isin(selection, ids)], ids[~np.isin(ids, selection)]]
        self._store.select(ids)
        self.picked = self._store.selection


class TablePage(Page):
    def __init__(self, store: Store, sort: Callable[[Sorting], object]) -> None:
        super().__init__(store)
        self._sort = sort
        self.points = PointsModel(store)
        self.table, self.note = PointsTable(store, self.points), label(role="note")
        self.table.horizontalHeader().sectionClicked.connect(self._heading_clicked)
        self.setLayout(column(self.table, self.note))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def present(self, findings: Findings, notation: Notation) -> None:
        table, selection = self.table, self.store.selection
        scrolled = table.verticalScrollBar().value()
        self.points.replace(findings, notation)
        table.verticalScrollBar().setValue(scrolled)
        self._fit_columns(findings)
        if selection is not table.picked and self.points.selected.any():
            table.picked = selection
            table.reveal(int(self.points.selected[findings.order].argmax()))
        table.viewport().update()
        column_name = self.points.headings[findings.sorting.column]
        if findings.sorting.column == 2 and findings.inspection.target is not None:
            column_name = f"|{column_name}|"
        others = len(findings.fit.scene.data) - len(findings.ids)
        left_out = f" Left out: {counted(others, 'point')} that this machine does not train on." * bool(
            others
        )
        direction = "largest" if findings.sorting.descending else "smallest"
        self.note.setText(f"Sorted by {column_name}, {direction} first.{left_out}")

    def _fit_columns(self, findings: Findings) -> None:
        """Wide enough for each column's largest and smallest number, so that none is cut short."""
        table, scale = self.table, self.store.display.theme.scale
        width = table.fontMetrics().horizontalAdvance
        table.verticalHeader().setMinimumSectionSize(1)
        table.verticalHeader().setDefaultSectionSize(round(22 * scale))
        table.setColumnWidth(0, max(width(str(findings.numbers[-1])) + 10, width("#") + 16))
        found = findings.inspection
        table.setColumnHidden(1, found.target is None and not found.model.params.task.has_classes)
        far = 0.0 if found.target is None else max(1.111 * np.abs(found.target).max(), 0.111 * found.unit)
        texts = (_to_thousandths(-size, found.unit) for size in (far, 0.111 * found.unit))
        table.setColumnWidth(1, max(map(width, texts)) + 14 if far else width("+1") + 30)
        for field, extremes in enumerate(findings.extremes, 2):
            own = [number(each) if field == 2 else _to_thousandths(each, found.unit) for each in extremes]
            table.setColumnWidth(field, max(map(width, (*own, "−0.000"))) + 10)
        table.setColumnHidden(PRICE, not findings.price_extremes)
        if findings.price_extremes:
            table.setColumnWidth(PRICE, max(width(number(each)) for each in findings.price_extremes) + 10)
        table.fit_the_cases()

    def _heading_clicked(self, field: int) -> None:
        if findings := self.points.findings:
            again = findings.sorting.column == field
            self._sort(
                Sorting(field, not findings.sorting.descending if again else field in (2, 4, CASE, PRICE))
            )
