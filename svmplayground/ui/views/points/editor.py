"""The line in which a cell is typed, and the frame around the current cell."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from svmplayground.ui.views.points.sheet import Sheet
from svmplayground.ui.widgets.item_models import Index

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)


class Editor(QLineEdit):
    """It belongs to a point and not to a row, since rows can be sorted anew."""

    def __init__(self, parent: QWidget, point: int, field: int, text: str) -> None:
        super().__init__(text, parent)
        self.point, self.field = point, field
        self.setAccessibleName("Cell")


class Delegate(QStyledItemDelegate):
    finished = Signal(object, object)  # the editor, and the key that ended it, or None where focus moved away

    def __init__(self, sheet: Sheet, parent: QObject) -> None:
        super().__init__(parent)
        self._sheet = sheet

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        row, field = index.row(), self._sheet.fields[index.column()]
        return Editor(parent, self._sheet.id_at(row), field, self._sheet.text(row, field))

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor was made with its text."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        self.finished.emit(editor, None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in ENTER + TABS:
            self.finished.emit(watched, Qt.Key(event.key()))
            return True
        return super().eventFilter(watched, event)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.save()
            painter.setPen(QPen(option.palette.highlight(), 2))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))
            painter.restore()
