"""pyqtgraph's axis and legend, dressed in the theme. Its view always spans 0 to 1, whatever the chart's units."""

import html
import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.phrases import number
from svmplayground.ui.canvas.axes import TICK_TEXT, text_metrics
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import LIGHT, Theme
from svmplayground.ui.widgets.chart import Axis, Curve

_LONGEST_NAME = 28


class PlotAxis(pg.AxisItem):
    picture: Any  # here what there is to draw, or None once that is outdated

    def __init__(self, side: str, view: pg.ViewBox) -> None:
        self.axis, self._theme = Axis("", 0, 1), LIGHT
        self._texts: dict[float, str] = {}
        super().__init__(side, linkView=view, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self.setStyle(autoExpandTextSpace=False, hideOverlappingLabels=False, maxTickLevel=0, tickAlpha=255)
        self.setGrid(side != "right" and 255)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self._dressed: object = None
        self._widest: tuple[object, float] = None, 0

    def show_axis(self, axis: Axis, theme: Theme) -> None:
        if axis != self.axis or theme != self._theme:
            self.axis, self._theme, self.picture = axis, theme, None
            self.update()
        if self._dressed != (axis.title, theme):
            self._dressed = axis.title, theme
            self.setPen(pen(theme.rule, 0.6))
            self.setTickPen(pen(theme.rule, 0.6))
            self.setTextPen(QColor(theme.muted))
            self.setStyle(tickTextOffset=round(5 * theme.scale))
            self.setTickFont(theme.font(TICK_TEXT))
            self.label.setFont(theme.font(TICK_TEXT))
            self.label.document().setDocumentMargin(5)
            self.setLabel(html.escape(one_line(axis.title, 60)), color=theme.ink)

    def widest(self, low: float, high: float, size: float) -> float:
        """Return the width of the longest label that this part of the axis has."""
        if self._widest[0] != (asked := (self.axis, self._theme, low, high, size)):
            self.tickValues(low, high, size)
            widths = map(text_metrics(self._theme, TICK_TEXT).horizontalAdvance, self._texts.values())
            self._widest = asked, max(widths, default=0)
        return self._widest[1]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        axis, metrics = self.axis, text_metrics(self._theme, TICK_TEXT)
        low, high = sorted((low, high))
        values = [
            own
            for own in axis.marked or self._round_values(low, high, size)
            if low - 1e-9 <= axis.share(own) <= high + 1e-9
        ]
        texts = [one_line(axis.worded(value), _LONGEST_NAME) for value in values]
        if len(set(texts)) < len(texts) and not axis.marked:  # three digits are too few here
            digits = math.ceil(math.log10(max(map(abs, values)) / (values[1] - values[0]))) + 1
            texts = [
                number(value, digits) if axis.worded is number else text
                for value, text in zip(values, texts, strict=True)
            ]
        needed = 0.9 * metrics.height()
        if self.orientation == "bottom":
            needed = max(map(metrics.horizontalAdvance, texts), default=0) + metrics.height() / 3
        gap = (
            size * abs(float(axis.share(values[1]) - axis.share(values[0]))) / (high - low)
            if len(values) > 1
            else size
        )
        every = math.ceil(needed / max(gap, 1e-3)) or 1
        self._texts = dict(zip(axis.share(values[::every]).tolist(), texts[::every], strict=True))
        return [(1.0, list(self._texts))]

    def boundingRect(self) -> QRectF:
        """With room for the labels at its two ends, which pyqtgraph would leave out."""
        return QRectF(super().boundingRect().adjusted(-30, -15, 30, 15))

    def tickStrings(self, shares: Sequence[float], *_: object) -> list[str]:
        return [self._texts[share] for share in shares]

    def paint(self, painter: QPainter, *_: object) -> None:
        """Straight onto the painter: a QPicture would be replayed at the wrong size in a PDF."""
        if self.picture is None:
            self.picture = self.generateDrawSpecs(painter) or ()
            for stroke, *_ends in self.picture[1] if self.picture else ():
                stroke.setCosmetic(False)  # so that the grid keeps its weight in an enlarged figure
        if self.picture:
            self.drawPicture(painter, *self.picture)

    def _round_values(self, low: float, high: float, size: float) -> list[float]:
        first, last = self.axis.value(low), self.axis.value(high)
        if not (first < last and math.isfinite(last - first) and size > 0):
            return []
        if self.axis.logarithmic and last > 20 * first:
            return [
                10.0**power for power in range(math.floor(math.log10(first)), math.ceil(math.log10(last)) + 1)
            ]
        return [own + 0.0 for own in super().tickValues(first, last, 1.5 * size / self._theme.scale)[0][1]]


class PlotLegend(pg.LegendItem):
    """In rows above the plot."""

    def __init__(self) -> None:
        super().__init__(frame=False, horSpacing=2, verSpacing=0)
        self.layout.setContentsMargins(0, 0, 0, 0)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self._look: object = None

    def show_curves(self, curves: Sequence[Curve], theme: Theme, width: float) -> float:
        """Return the height that it needs."""
        names, metrics = [one_line(curve.name, 40) for curve in curves], text_metrics(theme, TICK_TEXT)
        needs = [metrics.horizontalAdvance(name) + 34 for name in names]
        fitting = (n for n in range(len(names), 1, -1) if sum(max(needs[at::n]) for at in range(n)) <= width)
        columns = next(fitting, 1)
        if self._look != (look := ([curve.stroke for curve in curves], theme, columns)):
            self._look = look
            self.clear()
            self.setColumnCount(columns)
            for curve in curves:
                self.addItem(_Sample(curve), "")
                self.items[-1][1].item.setFont(theme.font(TICK_TEXT))
                self.items[-1][1].item.document().setDocumentMargin(1)
        for (_, label), name in zip(self.items, map(html.escape, names), strict=True):
            if label.text != name:
                label.opts.pop("size", None)  # it would overrule the font, and come out smaller in a PDF
                label.setText(name, color=theme.ink, justify="left")
        self.layout.activate()
        self.resize(self.layout.minimumSize())
        return float(self.geometry().height()) if curves else 0.0

    def mouseDragEvent(self, event: Any) -> None:
        event.ignore()


class _Sample(pg.ItemSample):
    def __init__(self, curve: Curve) -> None:
        super().__init__(pg.PlotCurveItem())
        self._stroke = curve.stroke

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setPen(self._stroke)
        painter.drawLine(QLineF(4, self.height() / 2, 17, self.height() / 2))

    def mouseClickEvent(self, event: Any) -> None:
        event.ignore()
