"""Cross-validated scores as a heat map over C and γ, or as a curve where there is only C."""

import math
import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from pyqtgraph import colormap
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.phrases import NOTHING, number
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.svm.evaluation.tuning import Cell, Grid
from svmplayground.svm.kernels.standard import sigma_of
from svmplayground.svm.models.params import Params
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Display
from svmplayground.ui.text import fixed, score_text
from svmplayground.ui.theme import tinted
from svmplayground.ui.views.tune.searching import Results
from svmplayground.ui.widgets.cell_grid import CellPlot
from svmplayground.ui.widgets.chart import Axis, Chart, Curve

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


class ScoreMap(CellPlot):
    def __init__(self) -> None:
        super().__init__("Cross-validated scores", _ABOUT, _HINT)
        self._results: Results | None = None
        self._display = Display()
        self._current: Params | None = None

    def show_results(self, results: Results | None, display: Display, current: Params | None) -> None:
        """`current` is None where the results are outdated."""
        self._results, self._display, self._current = results, display, current
        self.hint = _HINT if current else "Outdated"
        grid = results.grid if results else None
        chart = (
            self._chart() if grid else Chart(display.theme, Axis.of_names("", [""]), Axis.of_names("", [""]))
        )
        self.lay_out((len(grid.gammas), len(grid.Cs)) if grid else (0, 0), chart, current is None)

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

    def draw(self, painter: QPainter, plot: QRectF) -> None:
        assert self._results
        if self._is_curve:
            self._draw_curve(painter, plot)
        else:
            self._draw_map(painter, plot, self._results.span or (0.0, 1.0))

    def _chart(self) -> Chart:
        assert self._results
        theme, (low, high), metric = self._display.theme, self._results.span or (0.0, 1.0), self._metric
        across = Axis.of_names(self._names[0], [self._C_text(C) for C in self._grid.Cs])
        if self._is_curve:
            room = max(0.15 * (high - low), 0.01)
            up = Axis(
                metric.title,
                low - room,
                high + room,
                worded=lambda score: f"{number(100 * score)}%" if metric.is_share else number(score),
            )
            return Chart(theme, across, up)
        levels = (0, 25, 50, 100) if high > low else (100,)
        keys = [
            Curve.key(
                score_text(metric, high - (high - low) * (1 - level / 100) ** _SPACER), _viridis()[level]
            )
            for level in levels
            if self._results.span
        ]
        return Chart(
            theme,
            across,
            Axis.of_names(self._names[1], [self._gamma_text(own or 1) for own in self._grid.gammas]),
            keys,
        )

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
        return "C" if self._grid.across == "C" else "ν", "σ" if self._as_sigma else "γ"

    def _C_text(self, C: float) -> str:
        return number(C * self._display.notation.factor if self._grid.across == "C" else C)

    def _gamma_text(self, gamma: float) -> str:
        return number(sigma_of(gamma) if self._as_sigma else gamma)

    def _draw_map(self, painter: QPainter, plot: QRectF, span: tuple[float, float]) -> None:
        assert self._results
        theme, first = self.theme, self.cell_rect(0, 0, plot)
        room = (first.width() - 0.3 * self.line) * (first.height() > 0.7 * self.line)
        roomy = room > self.width_of("88.8", _CELL_TEXT)
        rounded = self._metric.is_share and room > self.width_of("100", _CELL_TEXT)
        for row in range(self.shape[0]):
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

    def _draw_curve(self, painter: QPainter, plot: QRectF) -> None:
        assert self._results
        theme, line = self.theme, self.line
        dots = {
            column: QPointF(*self.pixels(column, cell.score)[0])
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
