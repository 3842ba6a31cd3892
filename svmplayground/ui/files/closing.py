"""Keeps the window open when its last write leaves something to say."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from svmplayground.ui.background import Background


def finish_and_report(background: Background) -> None:
    """Wait for the work, and deliver its result or failure now."""
    background.runner.wait()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)


class BeforeClosing(QObject):
    """Calls `finish` before the window closes, and calls the closing off if that puts up a message."""

    def __init__(self, window: QWidget, finish: Callable[[], object]) -> None:
        super().__init__(window)
        self._finish = finish
        window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Close:
            return False
        before = window.findChildren(QMessageBox)
        self._finish()
        if all(message in before for message in window.findChildren(QMessageBox)):
            return False
        event.ignore()
        return True
