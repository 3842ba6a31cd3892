"""The chosen pair: ringed on the canvas, in its box, and the dual along its segment."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import number, vector
from svmplayground.scene.view import Bounds
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.svm.insight.stepping import Move
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.canvas.tags import Tags
from svmplayground.ui.canvas.viewport import Viewport
from svmplayground.ui.store import Display
from svmplayground.ui.theme import LEFT, RIGHT, tinted
from svmplayground.ui.widgets.basics import explained

_ABOUT = (
    "Left: the two multipliers must stay in their box, and on the segment that keeps the dual's equality. "
    "Right: along that segment the dual is a parabola. SMO goes to its peak, or as near as the box allows. "
    "Where the multipliers have no upper bound, the box has no upper walls."
)
_ZOOM_BELOW = 0.15  # of the box; a step smaller than this share is shown in a corner of it
_FARTHEST_PEAK = 8  # steps; one beyond that is left out, or the step would shrink to a dot
_TEXT = 0.9
_Align = Qt.AlignmentFlag


class PairOverlay(Overlay):
    ids: Ints = NO_ROWS

    def paint(self, painter: QPainter, picture: Picture) -> None:
        pixels, theme = picture.pixels_of(self.ids), picture.theme
        if len(pixels) != 2:  # a larger working set, or none
            painter.setPen(pen(theme.accent, 3 * theme.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for x, y in pixels.tolist():
                painter.drawEllipse(QPointF(x, y), 2 * picture.marker_radius, 2 * picture.marker_radius)
            return
        ends = [QPointF(x, y) for x, y in pixels.tolist()]
        radius, tags = max(2 * picture.marker_radius, 8 * theme.scale), Tags(picture)
        painter.setPen(pen(theme.accent, 1.5 * theme.scale, (3, 3)))
        painter.drawLine(*ends)
        for name, here, other in zip("ij", pixels, pixels[::-1], strict=True):
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for colour, width in ((theme.paper, 5), (theme.accent, 3)):
                painter.setPen(pen(colour, width * theme.scale))
                painter.drawEllipse(QPointF(*here), radius, radius)
            tag = tags.room_for(QSizeF(20, 20) * theme.scale, here, here - other, radius)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(tag)
            painter.setPen(QColor(theme.paper))
            painter.setFont(theme.font(1.1, bold=True))
            painter.drawText(tag, _Align.AlignCenter, name)


class PairDiagram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.step: Move | None = None
        self._display = Display()
        self._stars = ["", ""]
        explained(self, "The pair's box", _ABOUT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight())

    def show_move(self, move: Move | None, display: Display, copies: Sequence[int] = (0, 0)) -> None:
        """`copies` say which of its point's multipliers each is."""
        self.step, self._display, self._stars = move, display, ["*" * copy for copy in copies]
        self.setMinimumHeight(round(140 * display.theme.scale))
        self.setMaximumHeight(round(300 * display.theme.scale))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (move := self.step) is None:
            return
        theme = self._display.theme
        line = text_metrics(theme, _TEXT).height()
        side = min(self.width() / 2 - 0.6 * line, self.height() - 2.8 * line)
        top = (self.height() - side - 2.4 * line) / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setFont(theme.font(_TEXT))
            left, right = (
                QRectF(self.width() * middle - side / 2, top, side, side) for middle in (0.25, 0.75)
            )
            self._paint_box(painter, move, left.adjusted(0.4 * line, 0, 0.4 * line, 0))
            self._paint_parabola(painter, move, right)
            self._paint_key(painter, move, self.height() - 0.75 * line)

    def _paint_box(self, painter: QPainter, move: Move, rect: QRectF) -> None:
        theme, notation = self._display.theme, self._display.notation
        needed = float(max(move.before.max(), move.after.max()))
        whole = needed >= _ZOOM_BELOW * move.bounds.max()
        size = float(move.bounds.max()) if whole else 1.5 * needed or 1.0
        view = Viewport(rect, Bounds(-0.22 * size, 1.22 * size, -0.22 * size, 1.22 * size))
        corner = np.minimum(move.bounds, 2 * size)
        painter.save()
        painter.setClipRect(rect)
        painter.setPen(pen(theme.muted, theme.scale))
        painter.setBrush(QColor(theme.wash))
        painter.drawRect(view.area(Bounds(0.0, corner[0], 0.0, corner[1])))
        low, high = np.clip(move.reach, -3 * size, 3 * size)
        along = np.array([-3 * size, 3 * size, low, high, 0.0, move.taken, min(move.peak, 3 * size)])
        pixels = view.to_pixels(move.before + along[:, None] * move.direction)
        self._paint_path(painter, pixels[:2], pixels[2:4], pixels[4:])
        painter.restore()
        below, above = _Align.AlignHCenter | _Align.AlignTop, _Align.AlignHCenter | _Align.AlignBottom
        left = RIGHT
        # Class weights make the box oblong: each name stands by the middle of its own side.
        across, up = np.minimum(corner, size)
        part = "A corner of the box" if math.isfinite(move.bounds[0]) else "No upper walls"
        caption = "Box and segment" if whole else part
        labels = [
            ("0", view.point((0, 0)) + QPointF(-7, -4), _Align.AlignRight | _Align.AlignTop),
            (
                f"{notation.alpha}ⱼ{self._stars[1]}",
                view.point((0, up / 2)) - QPointF(10 * theme.scale, 0),
                left,
            ),
            (f"{notation.alpha}ᵢ{self._stars[0]}", view.point((across / 2, 0)) + QPointF(0, 2), below),
            (caption, QPointF(rect.center().x(), rect.bottom()), below),
        ]
        if whole:
            right, top = (number(notation.factor * bound) for bound in corner)
            beside = QPointF(5, 0), _Align.AlignLeft | _Align.AlignBottom
            nudge, anchor = beside if across < size else (QPointF(0, 2), below)
            labels.append((right, view.point((across, 0)) + nudge, anchor))
            labels.append((top, view.point((0, up)) - QPointF(0, 2), above))
        for text, at, anchor in labels:
            self._write(painter, text, at, anchor)

    def _paint_parabola(self, painter: QPainter, move: Move, rect: QRectF) -> None:
        far = min(move.peak, _FARTHEST_PEAK * move.taken) or 1.0
        start, end = -0.35 * far, (1.7 if far == move.peak else 1.2) * far
        height = float(move.gain(far)) or 1.0
        view = Viewport(rect, Bounds(start, end, -0.9 * height, 1.35 * height))

        def curve(t: Floats) -> Floats:
            return view.to_pixels(np.column_stack([t, move.gain(t)]))

        painter.save()
        painter.setClipRect(rect)
        low, high = np.clip(move.reach, start, end).tolist()
        painter.fillRect(
            view.area(view.bounds._replace(left=low, right=high, top=1.2 * height)),
            QColor(self._display.theme.wash),
        )
        marks = curve(np.array([0.0, move.taken, min(move.peak, 2 * end)]))
        self._paint_path(
            painter, curve(np.linspace(start, end, 40)), curve(np.linspace(low, high, 40)), marks
        )
        painter.restore()
        below = QPointF(rect.center().x(), rect.bottom())
        self._write(painter, "The dual along the line", below, _Align.AlignHCenter | _Align.AlignTop)

    def _paint_path(self, painter: QPainter, whole: Floats, allowed: Floats, marks: Floats) -> None:
        theme = self._display.theme
        painter.setPen(pen(theme.muted, theme.scale, (4, 3)))
        painter.drawPolyline(polygon(whole))
        painter.setPen(pen(theme.ink, 2.2 * theme.scale))
        painter.drawPolyline(polygon(allowed))
        for kind, (x, y) in zip(("now", "next", "peak"), marks.tolist(), strict=True):
            self._paint_mark(painter, kind, QPointF(x, y))

    def _paint_mark(self, painter: QPainter, kind: str, at: QPointF) -> None:
        theme = self._display.theme
        outline, fill, radius = {
            "now": (theme.ink, QColor(theme.paper), 4.0),
            "next": (theme.accent, QColor(theme.accent), 4.0),
            "peak": (theme.warning, tinted(theme.paper, 0), 7.5),
        }[kind]
        painter.setPen(pen(outline, 1.6 * theme.scale))
        painter.setBrush(fill)
        painter.drawEllipse(at, radius * theme.scale, radius * theme.scale)

    def _paint_key(self, painter: QPainter, move: Move, y: float) -> None:
        theme, factor = self._display.theme, self._display.notation.factor
        texts = {
            "now": f"now {vector(factor * move.before)}",
            "next": f"next {vector(factor * move.after)}",
            **({"peak": "peak"} if move.peak <= _FARTHEST_PEAK * move.taken else {}),
        }
        widths = [
            text_metrics(theme, _TEXT).horizontalAdvance(text) + 28 * theme.scale for text in texts.values()
        ]
        shrink = min(1.0, self.width() / sum(widths))
        painter.translate(self.width() / 2, y)
        painter.scale(shrink, shrink)
        x = 12 * theme.scale - sum(widths) / 2
        for (kind, text), width in zip(texts.items(), widths, strict=True):
            self._paint_mark(painter, kind, QPointF(x, 0))
            self._write(painter, text, QPointF(x + 11 * theme.scale, 0), LEFT)
            x += width

    def _write(self, painter: QPainter, text: str, at: QPointF, anchor: Qt.AlignmentFlag) -> None:
        painter.setPen(QColor(self._display.theme.ink))
        painter.drawText(QRectF(at, at), anchor | Qt.TextFlag.TextDontClip, text)
