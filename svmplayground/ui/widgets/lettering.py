"""Small text, and the sheet of paper on which a widget paints."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from svmplayground.ui.canvas.axes import TICK_TEXT, text_metrics
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import is_in_figure
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import CENTRE, LIGHT, Theme


class Lettering:
    """Small text in a theme."""

    theme: Theme = LIGHT

    @property
    def line(self) -> float:
        """The height of a line of small text."""
        return 18 * self.theme.scale

    def width_of(self, text: str, size: float = TICK_TEXT) -> float:
        return text_metrics(self.theme, size).horizontalAdvance(text)

    def write(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        align: Qt.AlignmentFlag = CENTRE,
        colour: str = "",
        size: float = TICK_TEXT,
    ) -> None:
        """Shortened to fit the box."""
        metrics = text_metrics(self.theme, size)
        painter.setFont(self.theme.font(size))
        painter.setPen(QColor(colour or self.theme.muted))
        text = metrics.elidedText(one_line(text), Qt.TextElideMode.ElideMiddle, box.width() + 1)
        painter.drawText(box, align | Qt.TextFlag.TextDontClip, text)

    def write_titles(self, painter: QPainter, plot: QRectF, across: str, up: str, left: float = 0.0) -> None:
        """Below the tick labels, and along the left edge."""
        line, ink = self.line, self.theme.ink
        self.write(painter, QRectF(plot.left(), plot.bottom() + line, plot.width(), line), across, colour=ink)
        painter.save()
        painter.translate(left + 3, plot.bottom())
        painter.rotate(-90)
        self.write(painter, QRectF(-line, 0, plot.height() + 2 * line, line), up, colour=ink)
        painter.restore()


@contextmanager
def card(widget: QWidget, theme: Theme) -> Iterator[QPainter]:
    """Paints on a sheet of paper that fills the widget."""
    with QPainter(widget) as painter:
        paint_card(painter, widget, theme)
        yield painter


def paint_card(painter: QPainter, widget: QWidget, theme: Theme) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(theme.accent if widget.hasFocus() and not is_in_figure(widget) else theme.rule, 1))
    painter.setBrush(QColor(theme.paper))
    painter.drawRoundedRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
