"""A line to type numbers in, which leaves the window its shortcuts with Ctrl."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

_OF_THE_WINDOW = (Qt.Key.Key_E, Qt.Key.Key_U)  # on X11 they would go to the line's end, and erase the line
_OF_THE_SCENE = (Qt.Key.Key_Z, Qt.Key.Key_Y)  # unless there is typing to undo


class Entry(QLineEdit):
    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            and (event.key() in _OF_THE_WINDOW or (event.key() in _OF_THE_SCENE and not self.isModified()))
        ):
            return False
        return super().event(event)
