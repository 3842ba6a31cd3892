"""The class regions, the margins and the boundary."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage, QPainter, QPen

from svmplayground.ui.canvas.graph_paper import paint_graph_paper
from svmplayground.ui.canvas.markers import class_pen
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import paint_curve, pen, polygon
from svmplayground.ui.canvas.tube import paint_band, paint_slack
from svmplayground.ui.theme import Theme, tinted
from svmplayground.work.drawing.frame import SMALL_CELL, Frame, Lines

_NARROWEST_BAND = 8  # pixels


def boundary_pen(theme: Theme) -> QPen:
    return pen(theme.ink, 2.2 * theme.scale)


def margin_pen(theme: Theme) -> QPen:
    return pen(tinted(theme.ink, 0.75), theme.scale, (6 * theme.scale, 4 * theme.scale))


def even_pen(theme: Theme) -> QPen:
    return pen(theme.accent, 2 * theme.scale, (2.5 * theme.scale, 2.5 * theme.scale))


def paint_field(painter: QPainter, picture: Picture) -> None:
    frame, theme, is_shaded = picture.frame, picture.theme, picture.scene.style.shading
    if frame:
        painter.setOpacity(0.45 if picture.provisional else 1.0)
        if frame.projection.target_axis is None:
            if is_shaded:
                paint_cells(painter, picture, frame, frame.image)
            _paint_lines(
                painter, picture, frame.contours, pen(tinted(theme.ink, 0.25 if is_shaded else 0.7), 1)
            )
        else:
            if is_shaded:
                paint_band(painter, picture)
            paint_slack(painter, picture)
        painter.setOpacity(1.0)
    _paint_band_edges(painter, picture)
    paint_graph_paper(painter, picture)
    if picture.projection.is_graph:
        _paint_number_line(painter, picture)
    for slot, corners in picture.fit.hulls if picture.fit else ():
        painter.setPen(class_pen(theme, slot))
        painter.setBrush(tinted(theme.class_colour(slot), 0.18))
        painter.drawPolygon(polygon(picture.viewport.to_pixels(corners)))


def paint_level_lines(painter: QPainter, picture: Picture) -> None:
    frame, theme = picture.frame, picture.theme
    if frame:
        painter.setOpacity(0.45 if picture.provisional else 1.0)
        _paint_lines(painter, picture, frame.margins, margin_pen(theme))
        _paint_lines(painter, picture, frame.boundary, boundary_pen(theme))
        _paint_lines(painter, picture, frame.even, even_pen(theme))
        for slot, curve in frame.curves:
            stroke = pen(theme.accent, 2 * theme.scale) if slot < 0 else class_pen(theme, slot)
            _paint_lines(painter, picture, (curve,), stroke)
        painter.setOpacity(1.0)


def paint_cells(
    painter: QPainter, picture: Picture, frame: Frame, colours: np.ndarray, opaque: bool = True
) -> None:
    """0xAARRGGBB for each point of the frame's grid, smoothed, wherever the view has moved to since."""
    rows, columns = colours.shape
    upright = np.ascontiguousarray(colours[::-1])
    kind = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32
    image = QImage(upright.data, columns, rows, 4 * columns, kind)
    if opaque and picture.theme.is_print:
        image = image.convertToFormat(QImage.Format.Format_Grayscale8).convertToFormat(kind)
    area = picture.viewport.area(frame.lens.bounds)
    across, down = area.width() / (columns - 1) / 2, area.height() / (rows - 1) / 2
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, frame.fine or 2 * across > SMALL_CELL)
    painter.drawImage(area.adjusted(-across, -down, across, down), image.copy() if picture.vector else image)
    painter.restore()


def _paint_lines(painter: QPainter, picture: Picture, lines: Lines, stroke: QPen) -> None:
    painter.setPen(stroke)
    for line in lines:
        paint_curve(painter, picture.viewport.to_pixels(line))


def _paint_band_edges(painter: QPainter, picture: Picture) -> None:
    """Each value of a text axis has a band, within which the position means nothing."""
    viewport, rect = picture.viewport, picture.viewport.rect
    for at, per_band in enumerate(viewport.pixels_per_unit):
        levels = picture.projection.levels(at)
        if not levels or abs(per_band) < _NARROWEST_BAND:
            continue
        low, high = viewport.bounds[2 * at : 2 * at + 2]
        gap = pen(picture.theme.paper, min(5.0 * picture.theme.scale, abs(per_band) / 8))
        painter.setPen(gap if picture.frame and picture.scene.style.shading else pen(picture.theme.rule, 1))
        for edge in range(max(1, math.floor(low)), min(len(levels) - 1, math.ceil(high)) + 1):
            x, y = viewport.to_pixels((edge - 0.5, edge - 0.5)).tolist()
            painter.drawLine(
                QLineF(rect.left(), y, rect.right(), y) if at else QLineF(x, rect.top(), x, rect.bottom())
            )


def _paint_number_line(painter: QPainter, picture: Picture) -> None:
    rect: QRectF = picture.viewport.rect
    theme = picture.theme
    for level in (0, -1, 1) if picture.frame and picture.frame.margins else (0,):
        y = picture.viewport.point((picture.viewport.bounds.left, level)).y()
        painter.setPen(pen(tinted(theme.muted, 0.6), 1, (2, 3)) if level else pen(theme.muted, 1.5))
        painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
