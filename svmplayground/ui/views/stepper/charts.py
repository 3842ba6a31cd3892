"""The primal and the dual closing, and the cost of SMO against the number of points."""

import math

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmplayground.svm.insight.growth import PATIENCE_SECONDS, SIZES, Cost, exponent
from svmplayground.ui.store import Display
from svmplayground.ui.text import fixed, number
from svmplayground.ui.theme import Theme
from svmplayground.ui.views.notation import Notation
from svmplayground.ui.widgets.basics import column, label, row
from svmplayground.ui.widgets.chart import Chart
from svmplayground.work.insight.replay import Replay

_MOST_DRAWN = 300


def _logarithm(values: ArrayLike) -> np.ndarray:
    """NaN, which leaves a gap in a curve, for what is not positive."""
    values = np.asarray(values, dtype=float)
    return np.log10(np.where(values > 0, values, np.nan))


def _fit_log_axis(chart: Chart, logs: np.ndarray) -> None:
    """Show these logarithms upwards, with round values as ticks."""
    logs = logs[np.isfinite(logs)]
    low, high = (float(logs.min()) - 0.15, float(logs.max()) + 0.15) if len(logs) else (0.0, 1.0)
    multiples = (1, 2, 3, 5, 7) if high - low < 1 else (1, 2, 5) if high - low < 2.2 else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1, 1 + int(high - low) // 7)
    ticks = [multiple * 10.0**power for power in powers for multiple in multiples]
    chart.getAxis("left").setTicks([[(math.log10(tick), number(tick)) for tick in ticks]])
    chart.setYRange(low, high, padding=0)


class Closing(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = Chart("The primal and the dual at each step", "step", "objective", 200)
        self.note = label(role="note")
        self._key = self.chart.addLegend(offset=(-8, 2), colCount=2)
        self.primal, self.dual = self.chart.plot(name="primal"), self.chart.plot(name="dual")
        self._now = pg.InfiniteLine()
        self.chart.addItem(self._now, ignoreBounds=True)
        self._drawn: tuple[Replay, Display] | None = None
        self.setLayout(column(self.chart, self.note))

    def show_step(self, replay: Replay, step: int, display: Display) -> None:
        if (replay, display) != self._drawn:
            self._drawn = replay, display
            self._draw(replay, display.theme, Notation.of(display).factor)
        self._now.setPos(step)

    def _draw(self, replay: Replay, theme: Theme, factor: float) -> None:
        recording, indefinite = replay.recording, replay.fit.model.indefinite
        stride = recording.steps // _MOST_DRAWN + 1
        steps = np.r_[0 : recording.steps : stride, recording.steps]
        primal = _logarithm(factor * recording.primal[steps] * (not indefinite))
        dual = _logarithm(factor * recording.dual[steps])
        self.chart.set_theme(theme)
        for curve, values, colour in ((self.primal, primal, theme.warning), (self.dual, dual, theme.accent)):
            known = np.isfinite(values)
            dots = {"symbolSize": 6 * theme.scale, "symbolBrush": colour, "symbolPen": None}
            line = pg.mkPen(colour, width=2 * theme.scale)
            symbol = "o" if known.sum() < 30 else None
            joined = np.append(np.diff(np.flatnonzero(known)) == 1, False)[: known.sum()]
            curve.setData(steps[known], values[known], pen=line, symbol=symbol, connect=joined, **dots)
        for _, name in self._key.items:
            name.setText(name.text, color=theme.ink, size=f"{round(12 * theme.scale)}px")
        self._now.setPen(pg.mkPen(theme.ink, width=theme.scale, style=Qt.PenStyle.DashLine))
        self.chart.setXRange(0, max(1, recording.steps), padding=0.03)
        whole_steps = [[(step, str(step)) for step in steps.tolist()]] if recording.steps < 10 else None
        self.chart.getAxis("bottom").setTicks(whole_steps)
        _fit_log_axis(self.chart, np.r_[primal, dual])
        note = "The dual never falls. The primal can jump, but stays above it, and they meet at the optimum."
        if indefinite:
            note = "The dual never falls. This kernel is indefinite here, so the primal and the gap have no meaning."
        elif replay.fit.model.params.hard_margin:
            note = "The dual never falls. The primal is infeasible while any point is inside the hard margin."
        self.note.setText(note + (f" One step in {stride} is drawn." if stride > 1 else ""))


class Growth(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.steps = Chart("SMO steps against the number of points", "points, n", "steps", 150)
        self.time = Chart("SMO time against the number of points", "points, n", "milliseconds", 150)
        self.note = label(role="note")
        self._curves = self.steps.plot(), self.time.plot()
        self._drawn: tuple[object, ...] = ()
        for chart in (self.steps, self.time):
            chart.setMinimumWidth(100)
            chart.getAxis("bottom").setTicks([[(math.log10(size), f"{size:,}") for size in SIZES[::3]]])
            chart.setXRange(math.log10(SIZES[0]), math.log10(SIZES[-1]), padding=0.14)
        self.setLayout(column(row(self.steps, self.time), self.note))

    def show_costs(self, costs: tuple[Cost, ...], progress: str, own_size: int, theme: Theme) -> None:
        """`progress` is idle, running or done."""
        if (shown := (costs, progress, own_size, theme)) == self._drawn:
            return
        self._drawn = shown
        sizes, steps, seconds = np.reshape(costs, (-1, 3)).T
        look = {"symbol": "o", "symbolSize": 7 * theme.scale, "symbolBrush": theme.accent, "symbolPen": None}
        for chart, curve, values in zip(
            (self.steps, self.time), self._curves, (steps, 1000 * seconds), strict=True
        ):
            chart.set_theme(theme)
            curve.setData(
                np.log10(sizes), _logarithm(values), pen=pg.mkPen(theme.accent, width=2 * theme.scale), **look
            )
            _fit_log_axis(chart, _logarithm(values))
        powers = exponent(sizes.tolist(), steps.tolist()), exponent(sizes.tolist(), seconds.tolist())
        note = f"Plain SMO on {SIZES[0]} to {SIZES[-1]:,} points drawn from this machine's {own_size:,}."
        if own_size < SIZES[-1]:
            note += " Extra ones are made up near them."
        if progress == "done" and len(costs) < len(SIZES):
            note += (
                f" {SIZES[len(costs)]:,} points took over {number(PATIENCE_SECONDS)} s, so it stops there."
            )
        if progress == "done" and powers[0] is not None and powers[1] is not None:
            of_steps, of_time = fixed(powers[0], 1), fixed(powers[1], 1)
            note += f" At the large end steps grow as n to the power {of_steps}, and time to {of_time}."
        self.note.setText(note)
