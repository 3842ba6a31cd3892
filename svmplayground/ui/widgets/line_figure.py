"""A chart of curves and dots as a value that paints into any painter, and the widget that shows one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from svmplayground.arrays import Floats
from svmplayground.phrases import number
from svmplayground.ui.canvas.axes import TICK_TEXT, text_metrics, ticks
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.plot import Figure, Plot

_FAR = 1e5  # pixels: Qt is slow to dash a longer line


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    logarithmic: bool = False
    worded: Callable[[float], str] = number
    marked: Sequence[float] = ()  # the ticks, where round values will not do

    @classmethod
    def around(cls, title: str, values: Floats) -> "Axis":
        """With a little room beyond the finite values."""
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
        room = max((high - low) / 20, abs(high) * 1e-12) if high > low else abs(high) / 10 or 1.0
        return cls(title, low - room, high + room)

    def share(self, values: ArrayLike) -> Floats:
        along, low, high = (np.asarray(each, dtype=np.float64) for each in (values, self.low, self.high))
        if self.logarithmic:
            along, low, high = np.log(along), np.log(low), np.log(high)
        return (along - low) / (high - low)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        if self.marked:
            values = list(self.marked[:: math.ceil(len(self.marked) / max(most, 2))])
        elif self.logarithmic:
            powers = range(
                math.ceil(math.log10(self.low) - 1e-9), math.floor(math.log10(self.high) + 1e-9) + 1
            )
            values = [10.0**power for power in powers[:: math.ceil(len(powers) / max(most, 2)) or 1]]
        else:
            round_ones = ticks(self.low, self.high, most)
            values = [value for value, _ in round_ones]
            if len(set(map(self.worded, values))) < len(values):  # far from 0, three digits are too few
                return round_ones[::2]
        return [(value, self.worded(value)) for value in values]


class Curve(NamedTuple):
    """It breaks at a NaN. One with a name is in the legend, and one with a fill is closed."""

    x: ArrayLike
    y: ArrayLike
    stroke: QPen
    name: str = ""
    fill: QColor | None = None


class Dots(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    colour: QColor
    radius: float
    rim: QColor | None = None


@dataclass(frozen=True, eq=False)
class LineFigure(Figure):
    theme: Theme = field()
    across: Axis
    up: Axis
    curves: Sequence[Curve]
    dots: Sequence[Dots] = ()

    def area(self, rect: QRectF) -> QRectF:
        """Where the values go."""
        metrics, inset = text_metrics(self.theme, TICK_TEXT), 7 * self.theme.scale
        line, legend = metrics.height(), self._legend(rect)
        left = 1.4 * line + max(
            metrics.horizontalAdvance(text) for _, text in [(0, "0.0"), *self.up.ticks(7)]
        )
        top = legend[-1][1].y() - rect.top() + line / 2 if legend else 0
        return rect.adjusted(left + inset, top + inset + 2, -2.4 * inset, -2.1 * line - inset)

    def pixels(self, area: QRectF, x: ArrayLike, y: ArrayLike) -> Floats:
        across = area.left() + area.width() * self.across.share(x)
        up = area.bottom() - area.height() * self.up.share(y)
        return np.stack(np.broadcast_arrays(across, up), axis=-1).clip(-_FAR, _FAR)

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        theme, area = self.theme, self.area(rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(TICK_TEXT))
        self._paint_axes(painter, rect, area)
        for curve, at in self._legend(rect):
            painter.setPen(curve.stroke)
            painter.drawLine(QLineF(at, at + QPointF(16 * theme.scale, 0)))
            painter.setPen(QColor(theme.ink))
            box = QRectF(at.x() + 20 * theme.scale, at.y() - 50, rect.width(), 100)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, curve.name)
        room = 7 * theme.scale
        painter.setClipRect(area.adjusted(-room, -room, room, room), Qt.ClipOperation.IntersectClip)
        for curve in self.curves:
            _paint_curve(painter, curve, self.pixels(area, curve.x, curve.y))
        for dots in self.dots:
            painter.setPen(pen(dots.rim, theme.scale) if dots.rim else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(dots.colour)
            pixels, radius = self.pixels(area, dots.x, dots.y), dots.radius * theme.scale
            for x, y in pixels[np.isfinite(pixels).all(axis=1)].tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)
        painter.restore()

    def ticks_across(self, area: QRectF) -> list[tuple[float, str]]:
        """Fewer where the labels are long."""
        line = text_metrics(self.theme, TICK_TEXT).height()
        dense = self.across.ticks(area.width() / (2.4 * line))
        room = max((self.width_of(text) for _, text in dense), default=0) + line / 2
        return dense if room <= 2.4 * line else self.across.ticks(area.width() / room)

    def _legend(self, rect: QRectF) -> list[tuple[Curve, QPointF]]:
        """Along the top, wrapping."""
        metrics, scale, placed = text_metrics(self.theme, TICK_TEXT), self.theme.scale, []
        x, y = (left := rect.left() + 8 * scale), rect.top() + 0.75 * metrics.height()
        for curve in (curve for curve in self.curves if curve.name):
            width = metrics.horizontalAdvance(curve.name) + 20 * scale
            if x > left and x + width > rect.right():
                x, y = left, y + metrics.height()
            placed.append((curve, QPointF(x, y)))
            x += width + 10 * scale
        return placed

    def _paint_axes(self, painter: QPainter, rect: QRectF, area: QRectF) -> None:
        theme, line = self.theme, text_metrics(self.theme, TICK_TEXT).height()
        gap, centred = 6 * theme.scale, Qt.AlignmentFlag.AlignCenter

        def tick(grid_line: QLineF, box: QRectF, alignment: Qt.AlignmentFlag, text: str) -> None:
            painter.setPen(pen(theme.rule, 0.6))
            painter.drawLine(grid_line)
            painter.setPen(QColor(theme.muted))
            painter.drawText(box, alignment, text)

        for value, text in self.ticks_across(area):
            x = area.left() + area.width() * float(self.across.share(value))
            box = QRectF(x - 100, area.bottom() + gap, 200, line)
            tick(QLineF(x, area.top(), x, area.bottom()), box, centred, text)
        for value, text in self.up.ticks(min(7, area.height() / (1.2 * line))):
            y = area.bottom() - area.height() * float(self.up.share(value))
            box = QRectF(area.left() - gap - 200, y - line / 2, 200, line)
            tick(QLineF(area.left(), y, area.right(), y), box, Qt.AlignmentFlag.AlignRight, text)
        painter.setPen(QColor(theme.ink))
        painter.drawText(
            QRectF(area.left(), rect.bottom() - 1.15 * line, area.width(), line), centred, self.across.title
        )
        painter.save()
        painter.translate(rect.left() + 0.7 * line, area.center().y())
        painter.rotate(-90)
        painter.drawText(QRectF(-rect.height() / 2, -line / 2, rect.height(), line), centred, self.up.title)
        painter.restore()


def _paint_curve(painter: QPainter, curve: Curve, pixels: Floats) -> None:
    painter.setPen(curve.stroke)
    if curve.fill and len(pixels):
        painter.setBrush(curve.fill)
        painter.drawPolygon(polygon(pixels))
        return
    gaps = np.flatnonzero(np.isnan(pixels).any(axis=1)).tolist()
    for before, after in zip([-1, *gaps], [*gaps, len(pixels)], strict=True):
        if after - before > 2:
            painter.drawPolyline(polygon(pixels[before + 1 : after]))


class LinePlot(Plot):
    clicked = Signal(QPointF)

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        assert isinstance(self.figure, LineFigure)
        return self.figure.pixels(self.figure.area(QRectF(self.rect())), x, y)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())
