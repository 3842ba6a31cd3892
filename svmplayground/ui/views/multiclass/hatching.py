"""Hatches the contested regions on the canvas, with a key, and marks the place that the board is about."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath

from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.theme import Theme, tinted
from svmplayground.work.drawing.frame import Frame
from svmplayground.work.insight.contested import Regions, contested

QUICK_VALUES = 70_000  # more would hold up the painting
_STYLES = {  # the key's words, and which ways the lines lean
    "tie": ("the vote is tied", (1, -1)),
    "several": ("several machines claim it", (1, -1)),
    "none": ("no machine claims it", (1,)),
}


class Hatching(Overlay):
    def __init__(self) -> None:
        self.wanted = True
        self.place: tuple[float, float] | None = None
        self.traced: tuple[Frame, Regions] | None = None

    def regions(self, picture: Picture) -> Regions:
        frame, traced = picture.frame, self.traced
        if not (self.wanted and frame and frame.fit.converged):
            return {}
        if _is_export(picture):
            return contested(frame)
        if not traced or traced[0] is not frame:
            self.traced = traced = frame, contested(frame, QUICK_VALUES)
        return traced[1]

    def paint(self, painter: QPainter, picture: Picture) -> None:
        regions, theme, viewport = self.regions(picture), picture.theme, picture.viewport
        for kind, rings in regions.items():
            path = QPainterPath()
            for ring in rings:
                path.addPolygon(polygon(viewport.to_pixels(ring)))
            _hatch(painter, path, kind, picture)
        if regions:
            _paint_key(painter, regions, picture)
        if (place := self.place) and not _is_export(picture):
            at, arm = viewport.point(place), 7 * theme.scale
            for colour, width in ((theme.paper, 4.0), (theme.ink, 1.6)):
                painter.setPen(pen(colour, width * theme.scale))
                for reach in (QPointF(arm, 0), QPointF(0, arm)):
                    painter.drawLine(at - reach, at + reach)


def _is_export(picture: Picture) -> bool:
    return picture.standalone or picture.vector


def _hatch(painter: QPainter, path: QPainterPath, kind: str, picture: Picture) -> None:
    theme = picture.theme
    painter.save()
    if _is_export(picture):  # lines stay sharp at any size
        painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
        _paint_lines(painter, path.boundingRect() & picture.viewport.rect, kind, theme)
    else:  # a pattern is several times faster
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillPath(path, _pattern(kind, theme, painter.device().devicePixelRatioF()))
    painter.restore()
    if picture.vector:  # Qt's SVG writer forgets a clip path only for another path
        whole = QPainterPath()
        whole.addRect(picture.viewport.rect)
        painter.setClipPath(whole)
    painter.strokePath(path, pen(tinted(theme.ink, 0.8), 1))


def _gap(theme: Theme) -> int:
    return 4 * round(3 * theme.scale)  # a whole number of pixels also on a screen scaled by quarters


@lru_cache(maxsize=8)
def _pattern(kind: str, theme: Theme, pixel_ratio: float) -> QBrush:
    side = 8 * _gap(theme)
    image = QImage(QSize(side, side) * pixel_ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(pixel_ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_lines(painter, QRectF(-2, -2, side + 4, side + 4), kind, theme)
    return QBrush(image)


def _paint_lines(painter: QPainter, box: QRectF, kind: str, theme: Theme) -> None:
    """Each line is x + lean·y = a multiple of the gap, so that a pattern of them joins up."""
    gap, top, bottom = _gap(theme), box.top(), box.bottom()
    painter.setPen(pen(tinted(theme.ink, 0.45), 1))
    for lean in _STYLES[kind][1]:
        least, most = sorted((lean * top, lean * bottom))
        for level in np.arange((box.left() + least) // gap * gap, box.right() + most, gap).tolist():
            painter.drawLine(QLineF(level - lean * top, top, level - lean * bottom, bottom))


def _paint_key(painter: QPainter, regions: Regions, picture: Picture) -> None:
    rect, theme = picture.viewport.rect, picture.theme
    metrics, space = text_metrics(theme), 7 * theme.scale
    texts = {
        kind: _STYLES[kind][0] + ("" if rings else " (nowhere in view)") for kind, rings in regions.items()
    }
    side = metrics.height() + space / 2
    width = side + max(map(metrics.horizontalAdvance, texts.values())) + 3 * space
    box = QRectF(rect.left() + 5, rect.top() + 5, width, len(texts) * (side + space) + space)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tinted(theme.paper, 0.92))
    painter.drawRoundedRect(box, 5, 5)
    painter.setFont(theme.font())
    for place, (kind, text) in enumerate(texts.items()):
        swatch, path = (
            QRectF(box.left() + space, box.top() + space + place * (side + space), side, side),
            QPainterPath(),
        )
        path.addRect(swatch)
        _hatch(painter, path, kind, picture)
        painter.setPen(QColor(theme.ink))
        painter.drawText(swatch.adjusted(side + space, 0, width, 0), Qt.AlignmentFlag.AlignVCenter, text)
