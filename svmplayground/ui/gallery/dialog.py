"""The gallery, over the window: one shelf at a time."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QWindow
from PySide6.QtWidgets import QApplication, QDialog, QStackedWidget, QWidget

from svmplayground.ui.gallery.grid import Grid
from svmplayground.ui.gallery.shelves import Card, Shelf
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.basics import button, column, label, row
from svmplayground.ui.widgets.segments import Segments


class Gallery(QDialog):
    def __init__(self, parent: QWidget, shelves: Mapping[str, Shelf], first: str, theme: Theme) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gallery")
        self._shelves, self._beneath = shelves, parent.windowHandle()
        self.tabs = Segments([(key, shelf.title, shelf.about) for key, shelf in shelves.items()], self._show)
        self.about = label(role="note")
        self.grids = {key: Grid(shelf, theme) for key, shelf in shelves.items()}
        self._empty = label("Nothing yet. What you open, save or edit will be here.")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        for grid in self.grids.values():
            grid.chosen.connect(self._open)
            self._stack.addWidget(grid)
        self._stack.addWidget(self._empty)
        close = button("Close", "Back to the canvas (Esc).", self.reject)
        header = row(self.tabs, self.about, close, margin=7, spacing=14)
        header.setStretchFactor(self.about, 1)
        self.setLayout(column(header, self._stack, margin=8, spacing=2))
        for each in (*self.tabs.buttons.values(), close):
            each.setAutoDefault(True)
        for key, by in (("Ctrl+G", 1), ("Ctrl+Tab", 1), ("Ctrl+Shift+Tab", -1)):
            QShortcut(QKeySequence(key), self).activated.connect(partial(self._turn, by))
        self.resize(parent.size() * 0.94)
        self._show(first)

    def done(self, result: int) -> None:
        for grid in self.grids.values():
            grid.background.close(0)
        super().done(result)

    def _turn(self, by: int) -> None:
        keys = list(self._shelves)
        self._show(keys[(keys.index(self.tabs.value) + by) % len(keys)])

    def _show(self, key: str) -> None:
        shelf = self._shelves[key]
        self.tabs.set_value(key)
        self.about.setText(shelf.about)
        self._stack.setCurrentWidget(self.grids[key] if shelf.cards else self._empty)
        (self.grids[key] if shelf.cards else self.tabs.buttons[key]).setFocus()

    def _open(self, card: Card) -> None:
        self.accept()
        _SecondClickGuard(self._beneath)
        card.open()


class _SecondClickGuard(QObject):
    """A card opens at one click. The second of a double click would place a point on the canvas beneath."""

    def __init__(self, window: QWindow) -> None:
        super().__init__(window)
        window.installEventFilter(self)
        QTimer.singleShot(QApplication.doubleClickInterval(), self, self.deleteLater)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
