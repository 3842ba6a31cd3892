"""Bars of y·f(x), stacked by class, over the marks of the boundary and the margin."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from svmplayground.phrases import counted, number
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.svm.models.tasks import Task
from svmplayground.ui.canvas.axes import ticks
from svmplayground.ui.canvas.markers import Mark, draw_mark
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.theme import LEFT, RIGHT, tinted
from svmplayground.ui.views.margins.distribution import Distribution
from svmplayground.ui.widgets.cell_grid import CellGrid

_ABOUT = (
    "Where each point lies by its f. It is exact however many features there are. "
    "Click a bar, or use the arrows and Enter, to select its points."
)


class Histogram(CellGrid):
    def __init__(self) -> None:
        super().__init__("Margin distribution", _ABOUT, prompt("Click a bar to select its points."))
        self.shown: Distribution | None = None
        self.title = ""
        self.marked = NO_ROWS  # the bars that hold a selected point

    @property
    def _classifies(self) -> bool:
        return bool(self.shown and self.shown.request.fit.model.params.task.has_classes)

    def plot(self) -> QRectF:
        assert self.shown
        line = self.line
        left = line + self.width_of(f"{self.shown.counts.sum(axis=0).max():,}0") + 4
        return QRectF(self.rect()).adjusted(left, 2.3 * line, -line, -3.4 * line)

    def describe(self, row: int, column: int) -> str:
        assert self.shown
        bars, counts = self.shown.bars, self.shown.counts[:, column]
        low, high = map(number, bars.edges[column : column + 2].tolist())
        span = f"{low} to {high}"
        if column == 0 and bars.open_below:
            span = f"Below {high}"
        elif column == self.shape[1] - 1 and bars.open_above:
            span = f"{low} and above"
        names, slots = self.shown.request.fit.scene.data.class_names, np.flatnonzero(counts).tolist()
        parts = ", ".join(f"{names[slot]}: {counts[slot]:,}" for slot in slots)
        return f"{span}: {counted(int(counts.sum()), 'point')}" + (
            f" ({parts})" if 0 < len(slots) < 4 and self._classifies else ""
        )

    def draw(self, painter: QPainter, plot: QRectF) -> None:
        assert self.shown
        theme, line, counts = self.theme, self.line, self.shown.counts
        top = 1.05 * max(int(counts.sum(axis=0).max()), 1)
        model = self.shown.request.fit.model
        marks = lines(model.params.task, self.shown.half_width, bool(model.output.threshold))
        unit, zero, one = plot.height() / top, self._x(marks[0].at, plot), self._x(marks[-1].at, plot)
        if model.classes:
            painter.fillRect(
                QRectF(plot.topLeft(), QPointF(zero, plot.bottom())), tinted(theme.warning, 0.07)
            )
        painter.fillRect(QRectF(zero, plot.top(), one - zero, plot.height()), tinted(theme.muted, 0.1))
        self._draw_axes(painter, plot, top)
        tops = counts.cumsum(axis=0)
        for slot, bar in np.argwhere(counts).tolist():
            box = self.cell_rect(0, bar, plot).adjusted(0.5, 0, -0.5, 0)
            box.setTop(plot.bottom() - tops[slot, bar] * unit)
            box.setHeight(max(counts[slot, bar] * unit, 1.0))
            painter.fillRect(box, theme.class_colour(slot))
        for bar in self.marked.tolist():
            box = self.cell_rect(0, bar, plot)
            painter.fillRect(QRectF(box.left(), plot.bottom() + 1, box.width(), 3 * theme.scale), theme.ink)
        for x, mark in zip((zero, one), marks, strict=False):
            painter.setPen(pen(theme.ink, 1.5 * theme.scale, (5.0, 4.0) if mark.dashed else None))
            painter.drawLine(QLineF(x, plot.top() - line / 1.5, x, plot.bottom()))
        above = plot.top() - line
        self.write(painter, QRectF(0, above, zero - 4, line), marks[0].name, RIGHT, theme.ink)
        for mark in marks[1:]:
            self.write(painter, QRectF(one + 4, above, self.width() - one, line), mark.name, LEFT, theme.ink)
        if self._classifies:
            self._draw_key(painter, plot.bottom() + 2.1 * line)

    def _x(self, value: float, plot: QRectF) -> float:
        assert self.shown
        edges = self.shown.bars.edges
        return float(plot.left() + plot.width() * (value - edges[0]) / (edges[-1] - edges[0]))

    def _draw_axes(self, painter: QPainter, plot: QRectF, top: float) -> None:
        assert self.shown
        line, bars = self.line, self.shown.bars
        for count, _ in ticks(0, top, 4):
            if float(count).is_integer():
                y = plot.bottom() - plot.height() * count / top
                painter.setPen(pen(self.theme.rule, 1))
                painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
                self.write(
                    painter, QRectF(0, y - line / 2, plot.left() - 4, line), f"{round(count):,}", RIGHT
                )
        round_ones = [value for value, _ in ticks(bars.edges[0], bars.edges[-1], 5)]
        for value in bars.edges[bars.edges % 1 == 0].tolist() if self._classifies else round_ones:
            text = number(value)
            if value == bars.edges[-1] and bars.open_above:
                text = f"≥{text}"
            elif value == bars.edges[0] and bars.open_below:
                text = f"≤{text}"
            self.write(
                painter, QRectF(self._x(value, plot) - 2 * line, plot.bottom() + 3, 4 * line, line), text
            )
        self.write_titles(painter, plot, self.title, "points")

    def _draw_key(self, painter: QPainter, y: float) -> None:
        assert self.shown
        line, names = self.line, self.shown.request.fit.scene.data.class_names
        slots = np.flatnonzero(self.shown.counts.any(axis=1)).tolist()
        room, x = (self.width() - 16) / max(len(slots), 1) - 1.3 * line, 8.0
        for slot in slots if room > 0.6 * line else []:
            width = min(self.width_of(names[slot]), room)
            mark = Mark("point", 4.5 * self.theme.scale, self.theme, slot)
            draw_mark(painter, mark, QPointF(x + line / 2, y + line / 2))
            self.write(painter, QRectF(x + line, y, width, line), names[slot], LEFT, self.theme.ink)
            x += width + 1.3 * line


class Level(NamedTuple):
    at: float
    name: str
    dashed: bool


def lines(task: Task, half_width: float, has_threshold: bool) -> list[Level]:
    """Return the lines across the histogram. The first is named on its left, and any second on its right."""
    if task.has_target:
        return [Level(-half_width, "−ε", True), Level(half_width, "+ε", True)]
    zero = Level(0.0, "f = 0" if has_threshold else "boundary", False)
    return [zero, Level(1.0, "margin", True)] if task.has_classes else [zero]
