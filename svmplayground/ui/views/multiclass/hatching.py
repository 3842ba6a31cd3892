"""Hatches the contested regions on the canvas, with a key, and marks the place that the board is about."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.theme import Theme, tinted
from svmplayground.work.contested import Regions, contested
from svmplayground.work.frame import Frame

QUICK_VALUES = 130_000  # as many as a frame in motion has; more would hold up the painting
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
        if picture.standalone:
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
            _hatch(painter, path, path.boundingRect() & viewport.rect, kind, theme)
        if regions:
            _paint_key(painter, regions, viewport.rect, theme)
        if (place := self.place) and not picture.standalone:
            at, arm = viewport.point(place), 7 * theme.scale
            for colour, width in ((theme.paper, 4.0), (theme.ink, 1.6)):
                painter.setPen(pen(colour, width * theme.scale))
                for reach in (QPointF(arm, 0), QPointF(0, arm)):
                    painter.drawLine(at - reach, at + reach)


def _hatch(painter: QPainter, path: QPainterPath, box: QRectF, kind: str, theme: Theme) -> None:
    if box.isEmpty():
        return
    gap, top, bottom = round(12 * theme.scale), box.top(), box.bottom()
    lines = []
    for lean in _STYLES[kind][1]:
        # Each line is x + lean·y = a multiple of the gap, so the pattern stays still while the region moves.
        first, last = (
            box.left() + min(lean * top, lean * bottom),
            box.right() + max(lean * top, lean * bottom),
        )
        for level in np.arange(first // gap * gap, last, gap).tolist():
            lines.append(QLineF(level - lean * top, top, level - lean * bottom, bottom))
    painter.save()
    painter.setClipPath(path, Qt.ClipOperation.IntersectClip)
    painter.setPen(pen(tinted(theme.ink, 0.45), 1))
    painter.drawLines(lines)
    painter.restore()
    painter.strokePath(path, pen(tinted(theme.ink, 0.8), 1))


def _paint_key(painter: QPainter, regions: Regions, rect: QRectF, theme: Theme) -> None:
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
        _hatch(painter, path, swatch, kind, theme)
        painter.setPen(QColor(theme.ink))
        painter.drawText(swatch.adjusted(side + space, 0, width, 0), Qt.AlignmentFlag.AlignVCenter, text)
