"""The column beside the canvas. What is typed over its numbers stays there, and never works a shortcut."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QToolTip, QWidget

from svmplayground.ui.text import tooltip
from svmplayground.ui.widgets.cell_grid import CellGrid
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula

_COMMANDS = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)
_OF_NUMBERS = frozenset("0123456789.,+-=/")
_READ_ONLY = (
    "These numbers cannot be typed over. To try a w, b or α of your own, open Check your answer (Ctrl+U). "
    "Esc gives the keys back to the canvas."
)


class SideColumn(QWidget):
    """Clicks and keys that no control wants come up to here."""

    _clicked = QPoint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._clicked = event.position().toPoint()
        if isinstance(self.childAt(self._clicked), Figures | Formula | QLineEdit):  # a disabled one
            self.setFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self._is_typing(event):
            if event.type() == QEvent.Type.KeyPress and self.hasFocus():
                QToolTip.showText(self.mapToGlobal(self._clicked), tooltip(_READ_ONLY), self)
            event.accept()
            return True
        return super().event(event)

    def _is_typing(self, event: QKeyEvent) -> bool:
        if event.modifiers() & _COMMANDS:
            return False
        if self.hasFocus():
            erases = event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
            return erases or (bool(event.text()) and event.text().isprintable())
        # A table selects points, so the letters and Delete still act on them.
        return isinstance(self.focusWidget(), QAbstractItemView | CellGrid) and event.text() in _OF_NUMBERS
