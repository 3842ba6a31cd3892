"""The primal and the dual closing, and the cost of SMO against the number of points."""

import math

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from svmplayground.arrays import Floats
from svmplayground.phrases import number
from svmplayground.svm.insight.growth import PATIENCE_SECONDS, SIZES, Cost, exponent
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.store import Display
from svmplayground.ui.text import fixed
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.basics import column, label, row
from svmplayground.ui.widgets.chart import Axis, Chart, Curve, Dots
from svmplayground.ui.widgets.plot import Plot
from svmplayground.work.insight.replay import Replay

_MOST_DRAWN = 300
_ABOUT_GROWTH = "Both scales are logarithmic, so the slope is the power of n."


def _positive(values: ArrayLike) -> Floats:
    """NaN, which leaves a gap in a curve, for what a log scale cannot show."""
    values = np.asarray(values, dtype=float)
    return np.where((values > 0) & np.isfinite(values), values, np.nan)


def _log_axis(title: str, values: Floats) -> Axis:
    logs = np.log10(values[np.isfinite(values)]).clip(-300, 300)
    low, high = (float(logs.min()) - 0.15, float(logs.max()) + 0.15) if len(logs) else (0.0, 1.0)
    multiples = (1, 2, 3, 5, 7) if high - low < 1 else (1, 2, 5) if high - low < 2.2 else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1)
    ticks = (multiple * 10.0**power for power in powers for multiple in multiples)
    return Axis(
        title, 10**low, 10**high, True, marked=[tick for tick in ticks if low <= math.log10(tick) <= high]
    )


class Closing(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart = Plot("The primal and the dual at each step", "The dashed line is the step on show.")
        self.note = label(role="note")
        self.setLayout(column(self.chart, self.note))

    def show_step(self, replay: Replay, step: int, display: Display) -> None:
        theme, factor = display.theme, display.notation.factor
        recording, indefinite = replay.recording, replay.fit.model.indefinite
        stride = recording.steps // _MOST_DRAWN + 1
        steps = np.r_[0 : recording.steps : stride, recording.steps]
        primal, dual = (
            factor * recording.primal[steps] * (np.nan if indefinite else 1),
            factor * recording.dual[steps],
        )
        if recording.start.any():  # the optimum is then below 0
            up = Axis.around("objective", np.r_[primal, dual])
        else:
            primal, dual = _positive(primal), _positive(dual)
            up = _log_axis("objective", np.r_[primal, dual])
        series = (("primal", primal, theme.warning), ("dual", dual, theme.accent))
        across = Axis("step", 0, max(1, recording.steps), marked=steps.tolist() * (recording.steps < 10))
        curves = [Curve(steps, values, pen(colour, 2 * theme.scale), name) for name, values, colour in series]
        curves.append(Curve(step, [up.low, up.high], pen(theme.ink, theme.scale, (4, 3))))
        dots = [Dots(steps, y, QColor(colour), 3) for _, y, colour in series if np.isfinite(y).sum() < 30]
        self.chart.present(Chart(theme, across, up, curves, dots))
        note = "The dual never falls. The primal can jump, but stays above it, and they meet at the optimum."
        if indefinite:
            note = "The dual never falls. This kernel is indefinite here, so the primal and the gap have no meaning."
        elif replay.fit.model.params.hard_margin:
            note = "The dual never falls. The primal is infeasible while any point is inside the hard margin."
        self.note.setText(note + (f" One step in {stride} is drawn." if stride > 1 else ""))


class Growth(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.steps = Plot("SMO steps against the number of points", _ABOUT_GROWTH)
        self.time = Plot("SMO time against the number of points", _ABOUT_GROWTH)
        self.note = label(role="note")
        self._drawn: tuple[object, ...] = ()
        self.setLayout(column(row(self.steps, self.time), self.note))

    def show_costs(self, costs: tuple[Cost, ...], progress: str, own_size: int, theme: Theme) -> None:
        """`progress` is idle, running or done."""
        if (shown := (costs, progress, own_size, theme)) == self._drawn:
            return
        self._drawn = shown
        sizes, steps, seconds = np.reshape(costs, (-1, 3)).T
        across = Axis("points, n", SIZES[0] / 1.5, 1.5 * SIZES[-1], True, marked=SIZES[::3])
        for chart, title, values in (
            (self.steps, "steps", steps),
            (self.time, "milliseconds", 1000 * seconds),
        ):
            y = _positive(values)
            curve, dots = (
                Curve(sizes, y, pen(theme.accent, 2 * theme.scale)),
                Dots(sizes, y, QColor(theme.accent), 3.5),
            )
            chart.present(Chart(theme, across, _log_axis(title, y), [curve], [dots]))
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
