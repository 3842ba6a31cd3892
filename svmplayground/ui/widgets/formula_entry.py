"""A field for a formula, which wraps over a few lines and marks a mistake at its place."""

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QKeySequence, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit

from svmplayground.svm.kernels.parsing import MOST_CHARACTERS
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import Theme, tinted
from svmplayground.ui.widgets.basics import set_role

_MOST_LINES = 3
_LONGEST_PASTE = 4 * MOST_CHARACTERS  # enough to be refused; laying out megabytes would freeze the window


class FormulaEntry(QPlainTextEdit):
    edited = Signal()  # by the user
    left = Signal()  # a burst of typing is over
    entered = Signal()
    escaped = Signal()
    undo_wanted = Signal()
    redo_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False)
        self._is_setting = False
        self.setObjectName("formula")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(lambda: None if self._is_setting else self.edited.emit())
        self.document().documentLayout().documentSizeChanged.connect(self._fit_the_lines)
        self._fit_the_lines()

    def text(self) -> str:
        return self.toPlainText()

    def set_text(self, text: str) -> None:
        if text != self.text():
            self._is_setting = True
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.End)
            self._is_setting = False

    def mark(self, span: tuple[int, int] | None, theme: Theme) -> None:
        """An empty span is the whole text, and one beyond the end its last character."""
        set_role(self, "" if span is None else "wrong")
        if span is None:
            self.setExtraSelections([])
            return
        text, cursor, look = self.text(), QTextCursor(self.document()), QTextCharFormat()
        start, end = max(min(span[0], len(text.rstrip()) - 1), 0), span[1] or len(text)
        for place, mode in ((start, cursor.MoveMode.MoveAnchor), (end, cursor.MoveMode.KeepAnchor)):
            cursor.setPosition(len(text[:place].encode("utf-16-le", "surrogatepass")) // 2, mode)
        look.setBackground(tinted(theme.warning, 0.2))
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(QColor(theme.warning))
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = cursor, look
        self.setExtraSelections([selection])

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(one_line(source.text()[:_LONGEST_PASTE]))

    def event(self, event: QEvent) -> bool:
        is_override = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if is_override and event.key() == Qt.Key.Key_Escape:  # type: ignore[attr-defined]
            event.accept()
            return True
        if event.type() == QEvent.Type.FontChange:
            self._fit_the_lines()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.undo_wanted.emit()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.redo_wanted.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def _fit_the_lines(self) -> None:
        lines = min(max(self.document().firstBlock().lineCount(), 1), _MOST_LINES)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 11)
