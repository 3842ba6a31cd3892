"""Markers and lines that can be told apart without colour."""

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.theme import Theme

_FILLS = ("#000000", "#ffffff", "#a0a0a0")  # with the 11 shapes, 33 classes differ
_DASHES = ((), (5, 2), (1, 1.5), (5, 1.5, 1, 1.5), (9, 2), (5, 1.5, 1, 1.5, 1, 1.5))  # in widths


def class_pen(theme: Theme, slot: int) -> QPen:
    stroke = pen(theme.ink if theme.is_print else theme.class_colour(slot), 2 * theme.scale)
    if theme.is_print and (dashes := _DASHES[slot % len(_DASHES)]):
        stroke.setDashPattern(dashes)
    return stroke


def draw_open_cross(painter: QPainter, stroke: QPen, at: QPointF, radius: float) -> None:
    """Around the marker, since on a black one it would not show."""
    painter.setPen(stroke)
    for corner in (QPointF(x, y) * radius for x in (-1, 1) for y in (-1, 1)):
        painter.drawLine(QLineF(at + corner * 0.6, at + corner * 1.6))


def draw_print_marker(
    painter: QPainter, theme: Theme, shape: QPainterPath, at: QPointF, fill: QColor | int, is_test: bool
) -> None:
    """`fill` may be a class's slot. A class can be hollow here, so a test point is hollow with a dot."""
    size = shape.boundingRect().width()
    painter.setPen(pen(theme.ink, max(0.7, size / 10)))
    own = QColor(_FILLS[fill % len(_FILLS)]) if isinstance(fill, int) else theme.shown(fill)
    painter.setBrush(QColor(theme.paper) if is_test else own)
    painter.drawPath(shape.translated(at))
    if is_test:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.ink))
        painter.drawEllipse(at, size / 6.5, size / 6.5)
