"""Paints a whole picture, layer by layer, onto any device."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.ui.canvas.axes import paint_axes
from svmplayground.ui.canvas.field_layer import paint_field
from svmplayground.ui.canvas.legend import legend_entries, paint_caption, paint_legend
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.points_layer import marked_ids, paint_points
from svmplayground.ui.canvas.strokes import pen


def paint_picture(painter: QPainter, picture: Picture) -> None:
    rect, marked = picture.viewport.rect, marked_ids(picture)
    painter.fillRect(QRect(0, 0, picture.size.width(), picture.size.height()), QColor(picture.theme.paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    painter.setClipRect(rect.toRect())
    paint_field(painter, picture)
    paint_points(painter, picture, marked)
    painter.restore()
    painter.setPen(pen(picture.theme.rule, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5))
    if not picture.bare:
        paint_axes(painter, picture.scene, picture.viewport, picture.theme)
        paint_legend(painter, picture, legend_entries(picture, marked))
        paint_caption(painter, picture)
