"""The confusion matrix: a row for each true class and a column for each predicted one."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from svmplayground.phrases import counted
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import RIGHT, Theme, tinted
from svmplayground.ui.widgets.cell_grid import CellGrid
from svmplayground.work.insight.evidence import Evidence

_ABOUT = (
    "Each cell counts the points of one class that were predicted as another; the diagonal holds those that "
    "are right. Click a cell, or use the arrows and Enter, to select its points."
)


class Matrix(CellGrid):
    def __init__(self, store: Store) -> None:
        super().__init__("Confusion matrix", _ABOUT, prompt("Click a cell to select its points."))
        self.evidence: Evidence | None = None
        self._store = store
        self.chosen.connect(self._select)

    def present(self, evidence: Evidence | None, theme: Theme, outdated: bool) -> None:
        self.evidence = evidence
        count = len(evidence.answers.classes) if evidence else 0
        self.lay_out((count, count), theme, outdated)

    def describe(self, row: int, column: int) -> str:
        assert self.evidence
        points, names = (
            counted(int(self.evidence.answers.confusion.counts[row, column]), "point"),
            self.evidence.answers.classes,
        )
        return f"{points} of “{names[row]}” predicted as “{names[column]}”"

    def plot(self) -> QRectF:
        assert self.evidence
        line = self.line
        plot = QRectF(self.rect()).adjusted(line + 6, 1.4 * line, -10, -2.2 * line)
        if self._has_row_names(plot):
            widest = max(self.width_of(one_line(name)) for name in self.evidence.answers.classes)
            plot.setLeft(plot.left() + min(widest, 0.25 * self.width()) + 6)
        return plot

    def draw(self, painter: QPainter, plot: QRectF) -> None:
        assert self.evidence
        theme, line, counts = self.theme, self.line, self.evidence.answers.confusion.counts
        first, totals = self.cell_rect(0, 0, plot), counts.sum(axis=1)
        widest = f"{counts.max():,}"
        fitting = (s for s in (1.25, 1.0, 0.8) if self.width_of(widest, s) + 3 < first.width())
        size = next((s for s in fitting if 0.85 * s * line < first.height()), None)
        for row, column in np.argwhere(counts).tolist():
            box, count = self.cell_rect(row, column, plot), int(counts[row, column])
            strength = (0.14 if size else 0.45) + 0.4 * count / totals[row]
            painter.fillRect(box, tinted(theme.accent if row == column else theme.warning, strength))
            if size:
                self.write(painter, box, f"{count:,}", colour=theme.ink, size=size)
        if size:
            for row, column in np.argwhere(counts == 0).tolist():
                self.write(painter, self.cell_rect(row, column, plot), "0", size=size)
        painter.setPen(pen(theme.rule, 1))
        for index in range(0, len(counts) + 1, 1 if self._has_row_names(plot) else len(counts)):
            corner = self.cell_rect(index, index, plot).topLeft()
            painter.drawLine(QLineF(plot.left(), corner.y(), plot.right(), corner.y()))
            painter.drawLine(QLineF(corner.x(), plot.top(), corner.x(), plot.bottom()))
        for index, name in enumerate(self.evidence.answers.classes if self._has_row_names(plot) else ()):
            box = self.cell_rect(index, index, plot)
            self.write(
                painter, QRectF(line + 6, box.top(), plot.left() - line - 11, box.height()), name, RIGHT
            )
            self.write(painter, QRectF(box.left() + 1, plot.bottom(), box.width() - 2, line), name)
        up = "true class" if plot.height() > self.width_of("true class") else "true"
        self.write_titles(painter, plot, "predicted class", up)

    def _select(self, truth: int, predicted: int) -> None:
        if self.evidence:
            ids = self.evidence.ids_in(truth, predicted)
            self._store.select(ids)

    def _has_row_names(self, plot: QRectF) -> bool:
        return plot.height() / self.shape[0] > 0.6 * self.line
