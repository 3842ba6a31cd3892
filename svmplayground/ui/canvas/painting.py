"""Paints a whole picture, layer by layer, onto any device."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from svmplayground.ui.canvas.axes import paint_axes
from svmplayground.ui.canvas.field_layer import paint_field, paint_level_lines
from svmplayground.ui.canvas.graph_paper import steps
from svmplayground.ui.canvas.legend import Entry, legend_entries, paint_caption, paint_legend
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.point_labels import paint_point_labels
from svmplayground.ui.canvas.points_layer import marked_ids, paint_points
from svmplayground.ui.canvas.strokes import pen

_CROWD = 1200


class CachedPainting:
    """A painting on the screen, kept until what it shows changes."""

    def __init__(self) -> None:
        self._of: object = None
        self._pixmap = QPixmap()

    def draw(self, painter: QPainter, size: QSize, of: object, paint: Callable[[QPainter], None]) -> None:
        ratio = painter.deviceTransform().m11()
        if self._of != (of, size, ratio):
            if self._pixmap.size() != size * ratio:
                self._pixmap = QPixmap(size * ratio)
            self._pixmap.setDevicePixelRatio(ratio)
            with QPainter(self._pixmap) as own:
                paint(own)
            self._of = of, size, ratio
        painter.drawPixmap(0, 0, self._pixmap)


def paint_picture(painter: QPainter, picture: Picture, surround: CachedPainting | None = None) -> None:
    """`surround` keeps the axes and the legend, which a drag does not change."""
    marked = marked_ids(picture)
    entries = [] if picture.bare else legend_entries(picture, marked)
    if surround:
        titles = picture.projection.titles, [picture.projection.levels(at) for at in (0, 1)]
        shown = picture.viewport, picture.theme, titles, entries, _grid(picture)
        surround.draw(painter, picture.size, shown, lambda own: _paint_surround(own, picture, entries))
    else:
        _paint_surround(painter, picture, entries)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    try:
        painter.setClipRect(picture.viewport.rect.toRect())
        paint_field(painter, picture)
        crowded = len(picture.scene.data) > _CROWD  # the points would bury the lines
        if not crowded:
            paint_level_lines(painter, picture)
        paint_points(painter, picture, marked)
        if crowded:
            paint_level_lines(painter, picture)
        paint_point_labels(painter, picture)
    finally:  # an export can be stopped among its points
        painter.restore()
    if not picture.bare:
        paint_caption(painter, picture)


def _grid(picture: Picture) -> tuple[float, float]:
    style = picture.scene.style
    return steps(picture.projection) if style.grid or style.origin_axes else (0.0, 0.0)


def _paint_surround(painter: QPainter, picture: Picture, entries: list[Entry]) -> None:
    painter.fillRect(QRect(0, 0, picture.size.width(), picture.size.height()), QColor(picture.theme.paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(picture.theme.rule, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(picture.viewport.rect.adjusted(-0.5, -0.5, 0.5, 0.5))
    if not picture.bare:
        paint_axes(painter, picture.projection, picture.viewport, picture.theme, _grid(picture))
        paint_legend(painter, picture, entries)
