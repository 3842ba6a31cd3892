"""The list of everything that the drawer can show, under the question that each answers."""

from collections.abc import Callable
from functools import partial
from itertools import starmap

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QEnterEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QPushButton, QVBoxLayout, QWidget

from svmplayground.ui.views import VIEWS, Listing
from svmplayground.ui.widgets.basics import SPACER, column, explained, label, row, set_role

_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class Contents(QFrame):
    def __init__(
        self, parent: QWidget, questions: dict[str, list[str]], choose: Callable[[str], object]
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("contents")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # the click that closes it places no point
        self._choose = choose
        self.entries: dict[str, QPushButton] = {}
        groups, half = list(questions.items()), (len(questions) + 1) // 2
        left = column(*starmap(self._group, groups[:half]), SPACER, spacing=12)
        self._first_on_the_right = len(self.entries)
        right = column(*starmap(self._group, groups[half:]), SPACER, spacing=12)
        self.setLayout(row(left, right, margin=12, spacing=18))

    def drop_from(self, anchor: QWidget, current: str | None, offer: str) -> None:
        """Below its right end, or as near as the window has room. What is not for this task is faint, and says why."""
        for key, entry in self.entries.items():
            set_role(entry, "" if offer in VIEWS[key].tasks else "aside")
        self.adjustSize()
        corner = anchor.mapToGlobal(QPoint(anchor.width() - self.width(), anchor.height() + 2))
        lowest = anchor.window().geometry().bottom() - self.height()
        self.move(corner.x(), max(anchor.window().geometry().top(), min(corner.y(), lowest)))
        self.show()
        self.entries[current or next(iter(self.entries))].setFocus()

    def _group(self, question: str, keys: list[str]) -> QVBoxLayout:
        for key in keys:
            self.entries[key] = _Entry(VIEWS[key], partial(self._take, key), self._move_focus)
        return column(label(question, "heading", wrap=False), *(self.entries[key] for key in keys), spacing=1)

    def _take(self, key: str) -> None:
        self.hide()
        self._choose(key)

    def _move_focus(self, entry: QPushButton, key: int) -> None:
        entries, split = list(self.entries.values()), self._first_on_the_right
        if key in _STEPS:
            entries[(entries.index(entry) + _STEPS[Qt.Key(key)]) % len(entries)].setFocus()
        else:
            side = entries[:split] if key == Qt.Key.Key_Left else entries[split:]
            min(side, key=lambda other: abs(other.y() - entry.y())).setFocus()


class _Entry(QPushButton):
    """It behaves as a menu's item does."""

    def __init__(
        self, listing: Listing, take: Callable[[], object], on_arrow: Callable[[QPushButton, int], object]
    ) -> None:
        super().__init__(listing.title, autoDefault=True)
        explained(self, listing.title, listing.about)
        keys = QKeySequence(listing.shortcut).toString(QKeySequence.SequenceFormat.NativeText)
        self.setLayout(row(SPACER, label(keys + " ", "note", wrap=False)))
        self._on_arrow = on_arrow
        self.clicked.connect(lambda: take())

    def sizeHint(self) -> QSize:
        """With room for the shortcut, which lies over its right end."""
        keys = self.layout()
        return super().sizeHint() + QSize(keys.sizeHint().width() if keys else 0, 0)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*_STEPS, Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._on_arrow(self, event.key())
        else:
            super().keyPressEvent(event)
