"""The parts that the editor's form is made of."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QMenu, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from svmplayground.lessons.steps import cut
from svmplayground.ui.text import parse_number
from svmplayground.ui.widgets.basics import SPACER, Choice, button, column, explained, label, row

_MOST_LINES = 7


class Section(QWidget):
    """A heading over some fields, and under them the mistake of any of the step's `keys`."""

    def __init__(
        self, title: str, keys: tuple[str, ...], *fields: QWidget | QLayout, beside: QWidget | None = None
    ) -> None:
        super().__init__()
        self.keys, self.mistake = keys, label(role="warning")
        heading = [row(label(title, "heading", wrap=False), SPACER, *[beside] * bool(beside))] * bool(title)
        self.setLayout(column(*heading, *fields, self.mistake, spacing=3))
        self.mistake.hide()

    def say(self, sentence: str) -> None:
        self.mistake.setText(sentence)
        self.mistake.setVisible(bool(sentence))


class _SharedUndo(QObject):
    """Leaves Ctrl+Z to the window, so that typing is undone in turn with every other edit."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        return isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo))


class Picker(Choice):
    """The wheel scrolls the form past it, and never changes the step."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Entry(QLineEdit):
    def __init__(self, name: str, explanation: str, typed: Callable[[], object]) -> None:
        super().__init__(maxLength=300)
        explained(self, name, explanation)
        self.setMinimumWidth(40)
        self.textEdited.connect(lambda: typed())
        self.installEventFilter(_SharedUndo(self))

    @property
    def number(self) -> float | str:
        """The text itself where it is no number, so that the loader says so."""
        value = parse_number(self.text())
        return self.text() if value is None else value

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def show_number(self, value: float | str) -> None:
        if value != self.number:
            self.show_text(value if isinstance(value, str) else f"{value:.12g}")


class TextBox(QPlainTextEdit):
    """It grows with its text."""

    def __init__(self, name: str, explanation: str, lines: int, typed: Callable[[str], object]) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=explanation)
        explained(self, name, explanation)
        self._lines, self._is_setting = lines, False
        self.setObjectName("formula")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.installEventFilter(_SharedUndo(self))
        self.textChanged.connect(lambda: self._is_setting or typed(self.toPlainText()))
        self.document().documentLayout().documentSizeChanged.connect(self._fit_the_lines)
        self._fit_the_lines()

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            self._is_setting = True
            self.setPlainText(cut(text))
            self.moveCursor(QTextCursor.MoveOperation.End)
            self._is_setting = False

    def insert(self, text: str, selected: str = "") -> None:
        """At the cursor. `selected` is a part of it to type over."""
        start = self.textCursor().selectionStart() + text.index(selected)
        self.insertPlainText(text)
        if selected:
            cursor = self.textCursor()
            cursor.setPosition(start)
            cursor.setPosition(start + len(selected), QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
        self.setFocus()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(cut(source.text()))

    def _fit_the_lines(self) -> None:
        lines, policy = max(int(self.document().size().height()), self._lines), Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if lines > _MOST_LINES else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(lines, _MOST_LINES) * (self.fontMetrics().lineSpacing() + 1) + 12)


def menu_button(text: str, explanation: str, fill: Callable[[QMenu], object]) -> QPushButton:
    """Its menu is filled afresh each time."""

    def drop() -> None:
        menu = QMenu(result)
        menu.setToolTipsVisible(True)
        menu.aboutToHide.connect(menu.deleteLater, Qt.ConnectionType.QueuedConnection)
        fill(menu)
        menu.popup(result.mapToGlobal(result.rect().bottomLeft()))

    result = button(f"{text} ▾", explanation, drop, "link")
    return result
