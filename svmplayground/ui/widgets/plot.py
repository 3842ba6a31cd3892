"""A figure paints itself into any painter and rectangle, so the screen and a file share it."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.ui.canvas.axes import TICK_TEXT, text_metrics
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import is_in_figure
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import CENTRE, LIGHT, RIGHT, Theme
from svmplayground.ui.widgets.basics import explained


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


class Figure(Lettering):
    @property
    def least_height(self) -> float:
        return 150 + 30 * self.theme.scale

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        raise NotImplementedError

    def square_in(self, rect: QRectF) -> QRectF:
        """The plot of a chart of shares, below a line of text. It is never much taller than wide."""
        line = self.line
        plot = rect.adjusted(line + self.width_of("100") + 8, 1.7 * line, -0.7 * line - 1, -2.2 * line)
        plot.setHeight(min(plot.height(), 1.25 * plot.width()))
        return plot

    def paint_shares(self, painter: QPainter, rect: QRectF, across: str, up: str) -> QRectF:
        """Axes from 0 to 100%."""
        plot, line = self.square_in(rect), self.line
        for share in (0.0, 0.25, 0.5, 0.75, 1.0):
            at = place(plot, share, share)
            painter.setPen(pen(self.theme.rule, 1))
            painter.drawLine(QLineF(plot.left(), at.y(), plot.right(), at.y()))
            painter.drawLine(QLineF(at.x(), plot.top(), at.x(), plot.bottom()))
            if share % 0.5 == 0:
                text = f"{100 * share:.0f}"
                self.write(painter, QRectF(at.x() - line, plot.bottom() + 2, 2 * line, line), text)
                self.write(
                    painter,
                    QRectF(plot.left() - 2 * line - 5, at.y() - line / 2, 2 * line, line),
                    text,
                    RIGHT,
                )
        self.write_titles(painter, plot, across, up, rect.left())
        return plot


def place(plot: QRectF, across: float, up: float) -> QPointF:
    return QPointF(plot.left() + across * plot.width(), plot.bottom() - up * plot.height())


@contextmanager
def card(widget: QWidget, theme: Theme) -> Iterator[QPainter]:
    """Paints on a sheet of paper that fills the widget."""
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.accent if widget.hasFocus() and not is_in_figure(widget) else theme.rule, 1))
        painter.setBrush(QColor(theme.paper))
        painter.drawRoundedRect(QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        yield painter


class Plot(QWidget):
    """Shows a figure, and hides without one."""

    def __init__(self, name: str, explanation: str) -> None:
        super().__init__()
        explained(self, name, explanation)
        self.figure: Figure | None = None
        self.faded = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def present(self, figure: Figure | None, faded: bool = False) -> None:
        self.figure, self.faded = figure, faded
        self.setVisible(figure is not None)
        self.setMinimumHeight(round(figure.least_height) if figure else 0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.figure:
            with card(self, self.figure.theme) as painter:
                painter.setOpacity(0.35 if self.faded else 1.0)
                self.figure.paint(painter, QRectF(self.rect()))
