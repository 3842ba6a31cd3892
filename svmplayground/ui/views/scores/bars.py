"""Named bars either side of zero, each with its number."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import LEFT, RIGHT, Theme
from svmplayground.ui.widgets.plot import Figure


class Bar(NamedTuple):
    name: str
    length: float
    text: str
    colour: QColor
    spread: float = 0.0


class Bars(Figure):
    def __init__(self, title: str, bars: Sequence[Bar], theme: Theme) -> None:
        self.title, self.bars, self.theme = title, bars, theme

    @property
    def least_height(self) -> float:
        return self.line * (len(self.bars) + 2)

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        theme, line, bars = self.theme, self.line, self.bars
        inner = rect.adjusted(8, 4, -8, -0.4 * line)
        self.write(
            painter, QRectF(inner.left(), inner.top(), inner.width(), line), self.title, LEFT, theme.ink
        )
        names = min(max(self.width_of(one_line(bar.name)) for bar in bars), 0.42 * inner.width())
        numbers = max(self.width_of(bar.text) for bar in bars)
        plot = inner.adjusted(names + 8, 1.3 * line, -numbers - 8, 0)
        low = min(0.0, *(bar.length - bar.spread for bar in bars))
        unit = plot.width() / ((max(0.0, *(bar.length + bar.spread for bar in bars)) - low) or 1.0)
        zero, height = plot.left() - low * unit, min(plot.height() / len(bars), 1.6 * line)
        for at, bar in enumerate(bars):
            top, end = plot.top() + at * height, zero + bar.length * unit
            self.write(painter, QRectF(inner.left(), top, names, height), bar.name, RIGHT, theme.ink)
            self.write(painter, QRectF(inner.right() - numbers, top, numbers, height), bar.text, RIGHT)
            painter.fillRect(
                QRectF(zero, top + 0.18 * height, end - zero, 0.64 * height).normalized(), bar.colour
            )
            if reach := bar.spread * unit:
                painter.setPen(pen(theme.ink, 1.2 * theme.scale))
                painter.drawLine(QLineF(end - reach, top + height / 2, end + reach, top + height / 2))
        painter.setPen(pen(theme.muted, 1))
        painter.drawLine(QLineF(zero, plot.top(), zero, plot.top() + height * len(bars)))
