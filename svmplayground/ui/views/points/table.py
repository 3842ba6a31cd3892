"""The table's keys and clicks. The store holds the selection: Qt's own would ask every selected cell's flags."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from svmplayground.errors import InputError
from svmplayground.scene import edits
from svmplayground.ui.views.base import Workbench
from svmplayground.ui.views.points.editor import ENTER, TABS, Delegate, Editor
from svmplayground.ui.views.points.sheet import CLASS, NEW, Sheet
from svmplayground.ui.views.points.sizing import Sizer
from svmplayground.ui.views.points.typist import Typist
from svmplayground.ui.views.points.verdicts import Verdicts
from svmplayground.ui.widgets.basics import explained

_ABOUT = "Type over a point's own cells, or fill in the last row to add a point. Click a heading to sort."
_DELETE = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_MODIFIER = Qt.KeyboardModifier


class PointsTable(QTableView):
    complained = Signal(str)  # empty once there is nothing to complain of

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        explained(self, "Points", _ABOUT)
        self._store, self.sheet = bench.store, Sheet(bench.store)
        self.typist = Typist(bench, self.sheet)
        self._sizer = Sizer(self, self.sheet, bench.store)
        self._seen_selection: object = None
        self._anchor = NEW  # the point from which Shift extends the selection
        self.sheet.setParent(self)
        self.setModel(self.sheet)
        self._delegate = Delegate(self.sheet, self)
        self._delegate.finished.connect(self._finish)
        self.setItemDelegate(self._delegate)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        trigger = QTableView.EditTrigger
        self.setEditTriggers(trigger.DoubleClicked | trigger.EditKeyPressed | trigger.AnyKeyPressed)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)  # `event` moves along the cells that can be typed in
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().sectionClicked.connect(self._pick_row)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.horizontalHeader().sectionPressed.disconnect()  # Qt would move to the column's first row
        self.horizontalHeader().sectionEntered.disconnect()

    def follow(self, verdicts: Verdicts | None) -> None:
        """Catch up with the store, and keep the current cell on its point."""
        sheet, current, selection = self.sheet, self.currentIndex(), self._store.selection
        point, order, editing = (
            sheet.id_at(current.row()),
            sheet.order,
            self.state() == self.State.EditingState,
        )
        document, scrolled = sheet.scene.document, self.verticalScrollBar().value()
        sheet.follow(verdicts, may_reorder=not editing)
        if sheet.scene.document is not document or not current.isValid():
            self.go_to(
                sheet.last_row if sheet.last_row <= 12 and not sheet.is_protected else 0,
                sheet.typed_columns[0] if sheet.last_row <= 12 else 0,
            )
        elif sheet.order is not order:
            row = sheet.row_of(point)
            self.setAutoScroll(False)
            self.setCurrentIndex(
                sheet.index(min(current.row(), sheet.last_row) if row is None else row, current.column())
            )
            self.setAutoScroll(True)
            self.verticalScrollBar().setValue(scrolled)
        if selection is not self._seen_selection and len(selection) and not editing:
            self._anchor = int(selection[0])
            self.go_to(sheet.row_of(self._anchor) or 0, self.currentIndex().column())
        self._seen_selection = selection
        field, descending = sheet.sorting or (None, False)
        self.horizontalHeader().setSortIndicatorShown(field is not None)
        direction = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(
            -1 if field is None else sheet.fields.index(field), direction
        )
        self._sizer.fit()
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self.sheet.index(row, column))
        self.scrollTo(self.currentIndex())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            if (
                event.type() == QEvent.Type.ShortcutOverride
                and _is_typing(event)
                and not self.sheet.is_protected
            ):
                event.accept()  # or the window's single-key shortcuts would take it
                return True
            if event.type() == QEvent.Type.KeyPress and event.key() in TABS and not self.sheet.is_protected:
                self._move_on(Qt.Key(event.key()))
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        if self.state() == self.State.EditingState and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.setFocus()  # which ends the edit
        if event.key() in ENTER:
            self._move_on(Qt.Key(event.key()))
        elif event.key() in _DELETE:
            self._delete()
        else:
            super().keyPressEvent(event)
            if self.currentIndex().row() != row:
                self._select_current(event.modifiers() & _MODIFIER.ShiftModifier)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row for a match."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self.indexAt(event.position().toPoint()).isValid():
            self._select_current(event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.buttons() & Qt.MouseButton.LeftButton and index.row() not in (-1, self.currentIndex().row()):
            self.go_to(index.row(), index.column())
            self._select_current(_MODIFIER.ShiftModifier)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._sizer.fit()

    def _sort_by(self, column: int) -> None:
        """Rising, then falling, then by number again."""
        field, sheet = self.sheet.fields[column], self.sheet
        cycle = [(field, False), (field, True), None]
        sheet.sorting = cycle[(cycle.index(sheet.sorting) + 1) % 3] if sheet.sorting in cycle else cycle[0]
        self.follow(sheet.verdicts)
        self.scrollToTop()

    def _pick_row(self, row: int) -> None:
        self.go_to(row, self.currentIndex().column())
        self._select_current(_MODIFIER.NoModifier)

    def _select_current(self, modifiers: Qt.KeyboardModifier) -> None:
        sheet, store, row = self.sheet, self._store, self.currentIndex().row()
        ids, anchor = sheet.ids_between(row, row), sheet.row_of(self._anchor)
        if modifiers & _MODIFIER.ShiftModifier and anchor is not None:
            ids = sheet.ids_between(anchor, row)
        else:
            self._anchor = sheet.id_at(row)
            if modifiers & _MODIFIER.ControlModifier:
                ids = np.setxor1d(store.selection, ids)
        store.select(ids)
        self._seen_selection = store.selection

    def _delete(self) -> None:
        sheet, store, current = self.sheet, self._store, self.currentIndex()
        if current.row() == sheet.last_row and not len(store.selection):
            sheet.draft.pop(sheet.fields[current.column()], None)
        else:
            ids = store.selection if len(store.selection) else [sheet.id_at(current.row())]
            store.edit("Delete Points", lambda data: edits.delete_points(data, ids))
        self.follow(sheet.verdicts)

    def _finish(self, editor: Editor, key: Qt.Key | None) -> None:
        """After a key a bad entry stays open, to be corrected."""
        point, field, text = editor.point, editor.field, editor.text()
        if self.sheet.scene.document is not self._store.scene.document or self._store.is_protected:
            return
        try:
            self.typist.check(point, field, text)
        except InputError as error:
            self.complained.emit(str(error))
            editor.selectAll()
            return
        if key is not None:
            self.closeEditor(editor, Delegate.EndEditHint.NoHint)
        self.complained.emit("")
        self.typist.enter(point, field, text)
        if key is not None:
            self._move_on(key)

    def _move_on(self, key: Qt.Key) -> None:
        """Tab goes along the cells that can be typed in. Enter goes down, but along the last row until it is full."""
        sheet, row, column = self.sheet, self.currentIndex().row(), self.currentIndex().column()
        if sheet.is_protected:
            self._pick_row(min(row + 1, sheet.last_row - 1))
            return
        typed, is_new = sheet.typed_columns, row == sheet.last_row
        earlier, later = [c for c in typed if c < column], [c for c in typed if c > column]
        has_class = CLASS in sheet.draft or CLASS not in sheet.fields
        is_full = is_new and has_class and self.typist.missing() is None
        if key == Qt.Key.Key_Backtab:
            row, column = (row, earlier[-1]) if earlier else (max(row - 1, 0), typed[-1])
        elif is_new and (not later or (is_full and key in ENTER)):
            column = self._add()
            row = sheet.last_row
        elif later and (is_new or key in TABS):
            column = later[0]
        else:
            row += 1
            column = typed[0] if key in TABS or row == sheet.last_row else column
        self.go_to(row, column)
        self._select_current(_MODIFIER.NoModifier)
        self.follow(sheet.verdicts)

    def _add(self) -> int:
        """The column in which typing goes on."""
        sheet = self.sheet
        try:
            if sheet.draft:
                self.typist.add()
        except InputError as error:
            self.complained.emit(str(error))
            field = CLASS if (missing := self.typist.missing()) is None else missing
            return sheet.fields.index(field) if field in sheet.fields else sheet.typed_columns[0]
        self.complained.emit("")
        self.follow(sheet.verdicts)
        return sheet.typed_columns[0]


def _is_typing(event: QKeyEvent) -> bool:
    held = event.modifiers()
    command = bool(held & _MODIFIER.ControlModifier) != bool(held & _MODIFIER.AltModifier)  # both: AltGr
    is_text = bool(event.text()) and event.text().isprintable()
    return not command and (is_text or event.key() in (*_DELETE, Qt.Key.Key_F2))
