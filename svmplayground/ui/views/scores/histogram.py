"""Bars of y·f(x), stacked by class, over the marks of the boundary and the margin."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from svmplayground.phrases import counted, number
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.svm.models.tasks import Task
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.theme import LEFT, RIGHT, Theme, tinted
from svmplayground.ui.views.scores.distribution import Distribution
from svmplayground.ui.widgets.cell_grid import CellPlot
from svmplayground.ui.widgets.chart import Axis, Chart, Curve

_MOST_KEYS = 8
_ABOUT = (
    "Where each point lies by its f. It is exact however many features there are. "
    "Click a bar, or use the arrows and Enter, to select its points."
)


class Histogram(CellPlot):
    def __init__(self) -> None:
        super().__init__("Margin distribution", _ABOUT, prompt("Click a bar to select its points."))
        self.shown: Distribution | None = None
        self.marked = NO_ROWS  # the bars that hold a selected point

    @property
    def _classifies(self) -> bool:
        return bool(self.shown and self.shown.request.fit.model.params.task.has_classes)

    def show_bars(self, shown: Distribution | None, title: str, theme: Theme) -> None:
        self.shown = shown
        if shown is None:
            self.lay_out((1, 0), Chart(theme, Axis(title, 0, 1), Axis("points", 0, 1)))
            return
        bars, names = shown.bars, shown.request.fit.scene.data.class_names
        first, last = bars.edges[[0, -1]].tolist()

        def worded(value: float) -> str:
            return (
                "≥"
                if value == last and bars.open_above
                else "≤"
                if value == first and bars.open_below
                else ""
            ) + number(value)

        top = 1.18 * max(int(shown.counts.sum(axis=0).max()), 1)  # with room for the names of the lines
        across = Axis(
            title,
            first,
            last,
            False,
            worded,
            bars.edges[bars.edges % 1 == 0].tolist() if self._classifies else (),
        )
        up = Axis(
            "points", 0, top, False, lambda count: f"{count:,.0f}", range(int(top) + 1) if top < 8 else ()
        )
        slots = np.flatnonzero(shown.counts.any(axis=1)).tolist() if self._classifies else []
        keys = [
            Curve.key(names[slot], theme.class_colour(slot)) for slot in slots if len(slots) <= _MOST_KEYS
        ]
        self.lay_out((1, shown.counts.shape[1]), Chart(theme, across, up, keys))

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
        assert self.shown and self.figure
        theme, line, counts = self.theme, self.line, self.shown.counts
        model = self.shown.request.fit.model
        marks = lines(model.params.task, self.shown.half_width, bool(model.output.threshold))
        unit, (zero, one) = (
            plot.height() / self.figure.up.high,
            self.pixels([marks[0].at, marks[-1].at], 0)[:, 0].tolist(),
        )
        if model.classes:
            painter.fillRect(
                QRectF(plot.topLeft(), QPointF(zero, plot.bottom())), tinted(theme.warning, 0.07)
            )
        painter.fillRect(QRectF(zero, plot.top(), one - zero, plot.height()), tinted(theme.muted, 0.1))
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
            painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))
        above = self.box.geometry().top()
        self.write(painter, QRectF(0, above, zero - 4, line), marks[0].name, RIGHT, theme.ink)
        for mark in marks[1:]:
            self.write(painter, QRectF(one + 4, above, self.width() - one, line), mark.name, LEFT, theme.ink)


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
