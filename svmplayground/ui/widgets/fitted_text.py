"""Rich text in a box of a fixed height, so that neither a long formula nor a live number moves the layout."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QPainter, QPaintEvent, QTextDocument, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.ui.theme import LIGHT, Theme

_SIZES = (1.15, 1.0, 0.88, 0.76)  # of the usual text


class FittedText(QWidget):
    """It wraps and shrinks. What still does not fit ends in a mark, and the tooltip has all of it."""

    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.markup, self._theme, self._height = "", LIGHT, height
        self._document = QTextDocument(self)
        self._document.setDocumentMargin(0)
        self._document.setDefaultTextOption(QTextOption(Qt.AlignmentFlag.AlignCenter))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._document.toPlainText()

    def set_markup(self, markup: str, theme: Theme) -> None:
        if theme.scale != self._theme.scale:
            self.updateGeometry()
        if (markup, theme) != (self.markup, self._theme):
            self.markup, self._theme = markup, theme
            self._document.setHtml(f"<span style='font-family: serif'>{markup}</span>")
            self.setToolTip(f"<p>{markup}</p>")
            self.setAccessibleDescription(self.text())
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, round(self._height * self._theme.scale))

    def paintEvent(self, event: QPaintEvent) -> None:
        document = self._document
        document.setTextWidth(self.width())
        for size in _SIZES:
            document.setDefaultFont(self._theme.font(size))
            if (spare := self.height() - document.size().height()) >= 0:
                break
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = self.palette()
        with QPainter(self) as painter:
            painter.translate(0, max(spare, 0) / 2)
            document.documentLayout().draw(painter, context)
            if spare < 0:
                line = document.firstBlock().layout().lineForTextPosition(0).height()
                last = self.rect().adjusted(0, round(max(line, self.height() - 1.2 * line)), 0, 0)
                painter.fillRect(last, self.palette().window())
                painter.drawText(last, Qt.AlignmentFlag.AlignCenter, "…")
