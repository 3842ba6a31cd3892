"""The answer's boundary and margins on the canvas, the points' numbers, and rings where a condition breaks."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from svmplayground.arrays import Floats
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Bounds
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.point_labels import MOST_LABELS, paint_labels, rows_to_label
from svmplayground.ui.canvas.strokes import paint_curve, pen
from svmplayground.ui.views.check.marking import Marking
from svmplayground.ui.views.one_machine import to_scaled
from svmplayground.work.drawing.contours import level_lines

_MOST_NUMBERED, _MOST_RINGS = 30, 200
_KERNEL_VALUES = 300_000  # for one tracing, which the painting waits for


def can_draw(scene: Scene) -> bool:
    return not scene.is_slice and scene.problem.encoder.keeps_columns


def curves(marking: Marking, bounds: Bounds) -> list[list[Floats]]:
    """Where the answer's f is −1, 0 and 1, as places in the picture."""
    assert marking.verdict is not None
    scene, exercise, working = marking.question.scene, marking.exercise, marking.verdict.working
    signed = np.zeros(0) if working.alpha is None else exercise.dual.sign * working.alpha
    support = np.flatnonzero(signed)
    side = 3 if working.w is not None else min(160, math.isqrt(_KERNEL_VALUES // (len(support) + 1)))
    low, high = np.array([bounds.left, bounds.bottom]), np.array([bounds.right, bounds.top])
    places = np.stack(np.meshgrid(*np.linspace(low, high, side).T), axis=-1).reshape(-1, 2)
    grid = (
        to_scaled(scene, places) if len(scene.view.axes) > 1 else scene.problem.encoder.apply(places[:, :1])
    )
    with np.errstate(all="ignore"):
        if working.w is not None:
            f = grid @ working.w + working.b
        else:
            f = exercise.model.kernel.matrix(grid, exercise.points[support]) @ signed[support] + working.b
    levels = level_lines(f.reshape(side, side), -1.0, 0.0, 1.0)
    return [[low + line * (high - low) / (side - 1) for line in lines] for lines in levels]


class AnswerOverlay(Overlay):
    def __init__(self) -> None:
        self.marking: Marking | None = None  # the last that had a verdict, while the text has a mistake
        self._traced: tuple[object, list[list[Floats]]] = None, []

    def paint(self, painter: QPainter, picture: Picture) -> None:
        if (marking := self.marking) is None:
            return
        theme, verdict, asked = picture.theme, marking.verdict, marking.question.scene
        if verdict and can_draw(asked) and asked.view.axes == picture.scene.view.axes:
            if self._traced[0] != (key := (marking, picture.viewport.bounds)):
                self._traced = key, curves(*key)
            colour, scale = theme.success if verdict.is_right else theme.ink, theme.scale
            for level, lines in enumerate(self._traced[1], -1):
                painter.setPen(
                    pen(colour, 1.2 * scale, (6 * scale, 4 * scale)) if level else pen(colour, 2.6 * scale)
                )
                for line in lines:
                    paint_curve(painter, picture.viewport.to_pixels(line))
        broken = marking.ids[verdict.broken_places] if verdict else marking.ids[:0]
        radius = picture.marker_radius + 5 * theme.scale
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(theme.warning, 2.2 * theme.scale))
        for x, y in picture.pixels_of(broken[:_MOST_RINGS]).tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)
        few = len(marking.ids) <= _MOST_NUMBERED
        named = marking.ids if few else np.union1d(broken[:6], picture.selection[:_MOST_NUMBERED])
        rows = picture.scene.data.rows_of(named)
        if not (picture.scene.style.numbered and len(rows_to_label(picture)) <= MOST_LABELS):
            paint_labels(painter, picture, rows[rows >= 0], numbered=True)
