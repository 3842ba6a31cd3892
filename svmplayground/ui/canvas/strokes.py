"""Pens, polylines from arrays, and labels that stay readable over the picture."""

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from svmplayground.arrays import Floats
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.theme import Theme, tinted

_LONGEST_THICK_LINE = 30_000  # pixels


def pen(colour: str | QColor, width: float, dashes: tuple[float, float] | None = None) -> QPen:
    """`dashes` is the length of a dash and of a gap, in pixels."""
    result = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)
    if dashes:
        result.setDashPattern([length / width for length in dashes])
    return result


def polygon(pixels: Floats) -> QPolygonF:
    """Filled through its memory: a QPointF for each vertex would cost more than the drawing."""
    result: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):  # an empty polygon has no memory to write to
        ndarray_from_qpolygonf(result)[:] = pixels
    return result


def paint_curve(painter: QPainter, pixels: Floats) -> None:
    """A tangle is drawn as a hairline: with a wider pen, Qt's time grows with the square of its crossings."""
    if not _is_tangled(pixels, painter):
        painter.drawPolyline(polygon(pixels))
        return
    usual = painter.pen()
    painter.setPen(QPen(usual.color(), 0))
    painter.drawPolyline(polygon(pixels))
    painter.setPen(usual)


def _is_tangled(pixels: Floats, painter: QPainter) -> bool:
    room = painter.window().width(), painter.window().height()
    if len(pixels) * sum(room) < _LONGEST_THICK_LINE:
        return False
    return bool(np.abs(np.diff(pixels.clip(0, room), axis=0)).sum() > _LONGEST_THICK_LINE)


def label_box(theme: Theme, text: str) -> QRectF:
    metrics = text_metrics(theme)
    return QRectF(
        0, 0, metrics.horizontalAdvance(text) + 12 * theme.scale, metrics.height() + 5 * theme.scale
    )


def paint_label(
    painter: QPainter,
    theme: Theme,
    text: str,
    centre: QPointF,
    within: QRectF,
    colour: str | QColor | None = None,
) -> None:
    """Text on a patch of paper, moved as little as keeps it inside `within`."""
    text = text_metrics(theme).elidedText(
        text, Qt.TextElideMode.ElideRight, within.width() - 24 * theme.scale
    )
    box = label_box(theme, text)
    box.moveCenter(centre)
    box.moveLeft(max(within.left() + 5, min(box.left(), within.right() - box.width() - 5)))
    box.moveTop(max(within.top() + 5, min(box.top(), within.bottom() - box.height() - 5)))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tinted(theme.paper, 0.88))
    painter.drawRoundedRect(box, 5, 5)
    painter.setFont(theme.font())
    painter.setPen(QColor(colour or theme.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
