"""The ROC and precision-recall curves, side by side, with a handle on each at the threshold."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from svmplayground.arrays import Floats
from svmplayground.svm.evaluation.curves import Sweep, sweeps
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.theme import LEFT, Theme
from svmplayground.ui.widgets.plot import Figure, Plot, place
from svmplayground.work.insight.evidence import Evidence

MOST_CURVES = 10
_KEY_STEPS = 50  # presses of an arrow from one end of the curve to the other
_ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}
_ABOUT = (
    "Each point of a curve is one threshold on f. Recall is the share of the class that is found, false alarms "
    "the share of the other rows that is flagged, and precision the share of the flagged rows that is right. The "
    "dashed line is guessing. With two classes, drag the dot or use the arrows to move the threshold."
)


class Curves(Figure):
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

    def pixels(self, sweep: Sweep, rect: QRectF, is_roc: bool) -> Floats:
        """Of every step."""
        plot = self.square_in(_half(rect, is_roc))
        across, up = (sweep.false_alarm_rate, sweep.recall) if is_roc else (sweep.recall, sweep.precision)
        return np.column_stack([plot.left() + across * plot.width(), plot.bottom() - up * plot.height()])

    def paint(self, painter: QPainter, rect: QRectF) -> None:
        theme, only = self.theme, self.movable
        for is_roc in (True, False):
            half = _half(rect, is_roc)
            titles = ("false alarms, %", "recall, %") if is_roc else ("recall, %", "precision, %")
            plot = self.paint_shares(painter, half, *titles)
            heading = f"ROC, AUC {self.evidence.answers.auc:.3f}" if is_roc else "Precision-recall"
            box = QRectF(plot.left(), half.top() + 4, plot.width() + 10, self.line)
            self.write(painter, box, heading, LEFT, theme.ink)
            painter.setPen(pen(theme.muted, 1, (4.0, 4.0)))
            if is_roc:
                painter.drawLine(plot.bottomLeft(), plot.topRight())
            elif only:
                painter.drawLine(place(plot, 0, only.prevalence), place(plot, 1, only.prevalence))
            for sweep in self.sweeps:
                pixels = self.pixels(sweep, rect, is_roc)
                colour = theme.class_colour(int(self.evidence.slots[sweep.own]))
                painter.setPen(pen(colour, 2 * theme.scale))
                painter.drawPolyline(polygon(pixels[sweep.drawn()]))
                if only:
                    painter.setPen(pen(theme.ink, 2 * theme.scale))
                    painter.setBrush(colour)
                    painter.drawEllipse(QPointF(*pixels[self.step]), self.line / 3, self.line / 3)


def _half(rect: QRectF, is_left: bool) -> QRectF:
    return QRectF(rect.left() if is_left else rect.center().x(), rect.top(), rect.width() / 2, rect.height())


def round_threshold(sweep: Sweep, step: int) -> float:
    """The shortest number that gives this step."""
    exact = sweep.threshold_at(step)
    return next(
        (own for digits in range(12) if sweep.step_at(own := round(exact, digits) + 0.0) == step), exact
    )


class CurvesPlot(Plot):
    moved = Signal(float, object)  # the threshold, and the gesture that it is part of

    def __init__(self) -> None:
        super().__init__("ROC and precision-recall curves", _ABOUT)
        self._drag: tuple[bool, object] | None = None  # whether on the ROC curve, and the gesture
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def curves(self) -> Curves | None:
        """Where the threshold can be moved."""
        figure = self.figure
        return figure if isinstance(figure, Curves) and figure.movable and not self.faded else None

    def present(self, figure: Figure | None, faded: bool = False) -> None:
        super().present(figure, faded)
        self.setCursor(Qt.CursorShape.PointingHandCursor if self.curves else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag = event.position().x() < self.width() / 2, object()
            self.setFocus()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and (curves := self.curves) and (sweep := curves.movable):
            (is_roc, gesture), at = self._drag, event.position()
            away = curves.pixels(sweep, QRectF(self.rect()), is_roc) - (at.x(), at.y())
            self.moved.emit(round_threshold(sweep, int(np.hypot(*away.T).argmin())), gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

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
