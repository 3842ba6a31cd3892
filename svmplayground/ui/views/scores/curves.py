"""The ROC and precision-recall curves, side by side, with a handle on each at the threshold."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from svmplayground.arrays import Floats
from svmplayground.svm.evaluation.curves import Sweep, sweeps
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.basics import explained, row
from svmplayground.ui.widgets.chart import Axis, Chart, Curve, Dots
from svmplayground.ui.widgets.plot import Plot
from svmplayground.work.insight.evidence import Evidence

MOST_CURVES = 10
_KEY_STEPS = 50  # presses of an arrow from one end of the curve to the other
_ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}
_ABOUT = (
    "Each point of a curve is one threshold on f. Recall is the share of the class that is found, false alarms "
    "the share of the other rows that is flagged, and precision the share of the flagged rows that is right. The "
    "dashed line is guessing. With two classes, drag the dot or use the arrows to move the threshold."
)


class Curves:
    def __init__(self, evidence: Evidence, theme: Theme) -> None:
        self.theme, self.evidence = theme, evidence
        self.sweeps = sorted(sweeps(evidence.answers), key=lambda sweep: -sweep.found[-1])[:MOST_CURVES]

    @property
    def movable(self) -> Sweep | None:
        """The curve that the threshold moves along."""
        return self.sweeps[0] if self.sweeps and len(self.evidence.answers.classes) == 2 else None

    @property
    def step(self) -> int:
        assert self.movable
        return self.movable.step_at(self.evidence.threshold or 0.0)

    def chart(self, is_roc: bool) -> Chart:
        theme, only, dashes = self.theme, self.movable, pen(self.theme.muted, 1, (4.0, 4.0))
        curves = (
            [Curve([0, 1], [0, 1], dashes)]
            if is_roc
            else [Curve([0, 1], only.prevalence, dashes)]
            if only
            else []
        )
        dots = []
        for sweep in self.sweeps:
            (across, up), drawn = _shares(sweep, is_roc), sweep.drawn()
            colour = theme.class_colour(int(self.evidence.slots[sweep.own]))
            curves.append(Curve(across[drawn], up[drawn], pen(colour, 2 * theme.scale)))
            dots += [Dots(across[self.step], up[self.step], colour, 6, QColor(theme.ink))] if only else []
        axes = map(Axis.of_shares, ("false alarms", "recall") if is_roc else ("recall", "precision"))
        title = f"ROC, AUC {self.evidence.answers.auc:.3f}" if is_roc else "Precision-recall"
        return Chart(theme, next(axes), next(axes), curves, dots, title)


def _shares(sweep: Sweep, is_roc: bool) -> tuple[Floats, Floats]:
    return (sweep.false_alarm_rate, sweep.recall) if is_roc else (sweep.recall, sweep.precision)


def round_threshold(sweep: Sweep, step: int) -> float:
    """The shortest number that gives this step."""
    exact = sweep.threshold_at(step)
    return next(
        (own for digits in range(12) if sweep.step_at(own := round(exact, digits) + 0.0) == step), exact
    )


class _CurvePlot(Plot):
    """Where the threshold can be moved, the left button moves it and the middle one pans."""

    def __init__(self, pair: "CurvesPlot", is_roc: bool) -> None:
        super().__init__("ROC curve" if is_roc else "Precision-recall curve", _ABOUT)
        self._pair, self._is_roc = pair, is_roc
        self._gesture: object = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._pair.curves:
            self._gesture = object()
            self._pair.setFocus()
            self.mouseMoveEvent(event)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture and (curves := self._pair.curves) and (sweep := curves.movable):
            away = self.pixels(*_shares(sweep, self._is_roc)) - event.position().toTuple()
            self._pair.moved.emit(round_threshold(sweep, int(np.hypot(*away.T).argmin())), self._gesture)
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._gesture = None
        super().mouseReleaseEvent(event)


class CurvesPlot(QWidget):
    moved = Signal(float, object)  # the threshold, and the gesture that it is part of

    def __init__(self) -> None:
        super().__init__()
        explained(self, "ROC and precision-recall curves", _ABOUT)
        self.figure: Curves | None = None
        self.faded = False
        self.roc, self.precision = _CurvePlot(self, True), _CurvePlot(self, False)
        self.setLayout(row(self.roc, self.precision, spacing=4))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def curves(self) -> Curves | None:
        """Where the threshold can be moved."""
        return self.figure if self.figure and self.figure.movable and not self.faded else None

    def present(self, figure: Curves | None, faded: bool = False) -> None:
        if (figure, faded) != (self.figure, self.faded):
            self.figure, self.faded = figure, faded
            for plot in (self.roc, self.precision):
                plot.present(figure.chart(plot is self.roc) if figure else None, faded)
        self.setVisible(figure is not None)
        self.setCursor(Qt.CursorShape.PointingHandCursor if self.curves else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            (way := _ARROWS.get(Qt.Key(event.key())))
            and (curves := self.curves)
            and (sweep := curves.movable)
        ):
            last = len(sweep.scores)
            step = min(max(curves.step + way * (last // _KEY_STEPS + 1), 0), last)
            self.moved.emit(round_threshold(sweep, step), None)
        else:
            event.ignore()
