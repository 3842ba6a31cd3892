"""Cross-validated scores as a heat map over C and γ, or as a curve where there is only C."""

import math
import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from pyqtgraph import colormap
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from svmplayground.phrases import NOTHING, number
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.svm.evaluation.tuning import Cell, Grid
from svmplayground.svm.kernels.standard import sigma_of
from svmplayground.svm.models.params import Params
from svmplayground.ui.canvas.axes import ticks
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Display
from svmplayground.ui.text import fixed, score_text
from svmplayground.ui.theme import RIGHT, tinted
from svmplayground.ui.views.tune.searching import Results
from svmplayground.ui.widgets.cell_grid import CellGrid

_ABOUT = (
    "Each setting is scored by cross-validation, on points that its models never saw. Click one, or use the "
    "arrows and Enter, to apply it. A ring marks the current setting and a star the best."
)
_HINT = prompt("Click to apply  ·") + "  ◯ current  ·  ★ best"
_SPACER = 2.5  # the shortfall from the top score goes as this power of the shade, so top scores differ most
_CELL_TEXT = 0.8


@cache
def _viridis() -> list[QColor]:
    return [QColor(*rgb) for rgb in colormap.get("viridis").getLookupTable(nPts=101, alpha=False).tolist()]


def shade(score: float, span: tuple[float, float]) -> float:
    """From 0 at the lowest score to 1 at the highest."""
    low, high = span
    return 1 - ((high - score) / (high - low)) ** (1 / _SPACER) if high > low else 1.0


class ScoreMap(CellGrid):
    def __init__(self) -> None:
        super().__init__("Cross-validated scores", _ABOUT, _HINT)
        self._results: Results | None = None
        self._display = Display()
        self._current: Params | None = None

    def present(self, results: Results | None, display: Display, current: Params | None) -> None:
        """`current` is None where the results are outdated."""
        self._results, self._display, self._current = results, display, current
        self.hint = _HINT if current else "Outdated"
        grid = results.grid if results else None
        self.lay_out((len(grid.gammas), len(grid.Cs)) if grid else (0, 0), display.theme, current is None)

    def cell(self, row: int, column: int) -> Cell | None:
        """γ rises upwards."""
        return self._results.cells.get((self.shape[0] - 1 - row, column)) if self._results else None

    def setting(self, C: float, gamma: float | None) -> str:
        """In the chosen notation."""
        C_name, gamma_name = self._names
        width = "" if gamma is None else f", {gamma_name} = {self._gamma_text(gamma)}"
        return f"{C_name} = {self._C_text(C)}{width}"

    def current_place(self) -> tuple[float, float] | None:
        """In rows and columns, between cells where it lies between them. None off the map."""
        if (params := self._current) is None:
            return None
        gammas = [gamma for gamma in self._grid.gammas if gamma]
        up = _position(float(params.gamma), gammas) if gammas else 0.0
        across = _position(getattr(params, self._grid.across), self._grid.Cs)
        return None if math.isnan(up + across) else (self.shape[0] - 1 - up, across)

    def describe(self, row: int, column: int) -> str:
        cell, grid = self.cell(row, column), self._grid
        if cell is None:
            score = "not scored"
        elif cell.score is None:
            score = "skipped, a smaller C overfits" if cell.skipped else cell.fault or "did not converge"
        else:
            score = score_text(self._metric, cell.score)
        return f"{self.setting(grid.Cs[column], grid.gammas[-1 - row])}: {score}"

    def plot(self) -> QRectF:
        labels = [self._gamma_text(gamma) if gamma else "99.5%" for gamma in self._grid.gammas]
        line, left = self.line, self.line + max(map(self.width_of, labels)) + 6
        return QRectF(self.rect()).adjusted(left, 1.5 * line, -10, -line * (2.3 if self._is_curve else 3.9))

    def draw(self, painter: QPainter, plot: QRectF) -> None:
        assert self._results
        line, span = self.line, self._results.span or (0.0, 1.0)
        labels, width = [self._C_text(C) for C in self._grid.Cs], plot.width() / self.shape[1]
        every = math.ceil((max(map(self.width_of, labels)) + 2) / width)
        for column in range(0, len(labels), every):
            box = QRectF(plot.left() + (column + 0.5 - every / 2) * width, plot.bottom(), every * width, line)
            overhang = box.center().x() + self.width_of(labels[column]) / 2 - (self.width() - 3)
            if overhang <= 0:
                self.write(painter, box, labels[column])
        self.write_titles(
            painter, plot, self._names[0], self._metric.title if self._is_curve else self._names[1]
        )
        (self._draw_curve if self._is_curve else self._draw_map)(painter, plot, span)

    @property
    def _grid(self) -> Grid:
        assert self._results and self._results.grid
        return self._results.grid

    @property
    def _metric(self) -> Metric:
        assert self._results
        return self._results.metric

    def _short(self, score: float) -> str:
        if self._metric.is_share:
            return score_text(self._metric, score).rstrip("%")
        return re.sub(
            r"^(−?)0\.",
            r"\1.",
            score_text(self._metric, score)
            if score >= 0
            else number(score, 2)
            if score < -1
            else fixed(score, 2),
        )

    @property
    def _is_curve(self) -> bool:
        return self._grid.gammas == (None,)

    @property
    def _as_sigma(self) -> bool:
        return bool(self._results and self._display.shows_sigma(self._results.scene.params))

    @property
    def _names(self) -> tuple[str, str]:
        C = "C" if self._display.with_half else "C′"
        return C if self._grid.across == "C" else "ν", "σ" if self._as_sigma else "γ"

    def _C_text(self, C: float) -> str:
        return number(C if self._display.with_half or self._grid.across != "C" else 2 * C)

    def _gamma_text(self, gamma: float) -> str:
        return number(sigma_of(gamma) if self._as_sigma else gamma)

    def _draw_map(self, painter: QPainter, plot: QRectF, span: tuple[float, float]) -> None:
        assert self._results
        theme, first = self.theme, self.cell_rect(0, 0, plot)
        room = (first.width() - 0.3 * self.line) * (first.height() > 0.7 * self.line)
        roomy = room > self.width_of("88.8", _CELL_TEXT)
        rounded = self._metric.is_share and room > self.width_of("100", _CELL_TEXT)
        for row, gamma in enumerate(reversed(self._grid.gammas)):
            if gamma and row % math.ceil(0.7 * self.line / first.height()) == 0:
                box = QRectF(0, first.top() + row * first.height(), plot.left() - 4, first.height())
                self.write(painter, box, self._gamma_text(gamma), RIGHT)
            for column in range(self.shape[1]):
                cell, box = self.cell(row, column), self.cell_rect(row, column, plot)
                fill, ink, text = tinted(theme.rule, 0.35), theme.muted, NOTHING if cell else ""
                if cell and cell.skipped:
                    text = "skip" if roomy else "·"
                elif cell and cell.score is not None:
                    level = shade(cell.score, span)
                    fill, ink = _viridis()[round(100 * level)], "black" if level > 0.5 else "white"
                    text = self._short(cell.score) if roomy else _whole_percent(cell.score) * rounded
                painter.fillRect(box.adjusted(0.5, 0.5, -0.5, -0.5), fill)
                if cell and cell == self._results.starred:
                    self.write(painter, box, "★", colour=ink, size=1.3)
                elif text:
                    self.write(painter, box, text, colour=ink, size=_CELL_TEXT)
        if place := self.current_place():
            self._ring(painter, self.cell_rect(*place, plot).center(), first.width() / 2, first.height() / 2)
        if self._results.span:
            self._draw_key(painter, plot, span)

    def _draw_key(self, painter: QPainter, plot: QRectF, span: tuple[float, float]) -> None:
        line, (low, high) = self.line, span
        bar = QRectF(plot.left(), plot.bottom() + 2.15 * line, plot.width() - line, 0.5 * line)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for stop in range(0, 101, 10):
            gradient.setColorAt(stop / 100, _viridis()[stop if high > low else -1])
        painter.fillRect(bar, gradient)
        for level in np.linspace(0, 1, 5 if bar.width() > 12 * line else 3).tolist():
            box = QRectF(bar.left() + level * bar.width() - 2 * line, bar.bottom(), 4 * line, line)
            self.write(painter, box, score_text(self._metric, high - (high - low) * (1 - level) ** _SPACER))

    def _draw_curve(self, painter: QPainter, plot: QRectF, span: tuple[float, float]) -> None:
        assert self._results
        theme, line, room = self.theme, self.line, max(0.1 * (span[1] - span[0]), 0.01)
        low, high = 100 * (span[0] - room), 100 * (span[1] + room)

        def height(score: float) -> float:
            return plot.bottom() - plot.height() * (score - low) / (high - low)

        for score, text in ticks(low if span[0] < 0 else max(low, 0), min(high, 100), 5):
            painter.setPen(pen(theme.rule, 1))
            painter.drawLine(QLineF(plot.left(), height(score), plot.right(), height(score)))
            self.write(
                painter,
                QRectF(0, height(score) - line / 2, plot.left() - 4, line),
                f"{text}%" if self._metric.is_share else number(score / 100),
                RIGHT,
            )
        dots = {
            column: QPointF(self.cell_rect(0, column, plot).center().x(), height(100 * cell.score))
            for (_, column), cell in sorted(self._results.cells.items())
            if cell.score is not None
        }
        painter.setPen(pen(theme.accent, 2 * theme.scale))
        painter.setBrush(QColor(theme.accent))
        painter.drawPolyline(list(dots.values()))
        for dot in dots.values():
            painter.drawEllipse(dot, line / 7, line / 7)
        if best := self._results.starred:
            box = QRectF(0, 0, 2 * line, 2 * line)
            box.moveCenter(dots[best.column])
            self.write(painter, box, "★", colour=theme.ink, size=1.5)
        if (place := self.current_place()) and dots and round(place[1]) in dots:
            x = self.cell_rect(*place, plot).center().x()
            y = np.interp(place[1], list(dots), [dot.y() for dot in dots.values()])
            self._ring(painter, QPointF(x, y), 0.7 * line, 0.7 * line)

    def _ring(self, painter: QPainter, centre: QPointF, across: float, up: float) -> None:
        """Light around dark, to show on any colour."""
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, width in (("white", 4.0), ("black", 1.8)):
            painter.setPen(pen(colour, width * self.theme.scale))
            painter.drawEllipse(centre, across + 1, up + 1)


def _position(value: float, steps: Sequence[float]) -> float:
    """On a logarithmic scale, in steps; NaN beyond the ends."""
    if not steps[0] <= value <= steps[-1]:
        return math.nan
    return float(np.interp(np.log(value), np.log(steps), np.arange(len(steps))))


def _whole_percent(share: float) -> str:
    """100 only for a perfect score."""
    return f"{100 * share if share == 1 else min(100 * share, 99):.0f}"
