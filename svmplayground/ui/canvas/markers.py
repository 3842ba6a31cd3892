"""The marks drawn at points: a shape for each class, and the rings and crosses that go on top."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPaintEngine, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.theme import Theme, tinted

# Corners, the turn of the first in degrees, the outer radius, and for a star the inner one.
_SHAPES = (
    (0, 0, 1.0, 0), (4, 45, 1.25, 0), (3, 0, 1.4, 0), (4, 0, 1.3, 0), (3, 180, 1.4, 0), (5, 0, 1.45, 0.7),
    (5, 0, 1.15, 0), (4, 0, 1.5, 0.6), (3, 90, 1.4, 0), (3, 270, 1.4, 0), (6, 0, 1.4, 0.8),
)  # fmt: skip
THINNED_ABOVE = 5000
_SPRITES_A_ROW = 32


class Mark(NamedTuple):
    kind: str  # point, test, pile, free, bounded, wrong, selected or flagged
    radius: float  # of the point that it is, or is on
    theme: Theme
    slot: int = 0
    opacity: float = 1.0
    colour: str = ""  # in place of its class's


_icons: dict[Mark, QIcon] = {}


def _shape(slot: int, radius: float) -> QPainterPath:
    corners, turn, outer, inner = _SHAPES[slot % len(_SHAPES)]
    path = QPainterPath()
    if not corners:
        path.addEllipse(QPointF(), radius, radius)
        return path
    reaches = [outer, inner] * corners if inner else [outer] * corners
    angles = np.radians(turn) + np.linspace(0, 2 * np.pi, len(reaches), endpoint=False)
    path.addPolygon(
        QPolygonF(
            [QPointF(math.sin(a), -math.cos(a)) * radius * r for a, r in zip(angles, reaches, strict=True)]
        )
    )
    path.closeSubpath()
    return path


def draw_mark(painter: QPainter, mark: Mark, at: QPointF) -> None:
    kind, radius, theme, slot, *_ = mark
    line = max(0.7, radius / 4.5)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if kind in ("point", "test") and theme.is_print:
        fill = QColor(mark.colour) if mark.colour else slot
        draw_print_marker(painter, theme, _shape(slot, 0.92 * radius), at, fill, kind == "test")
    elif kind in ("point", "test"):
        hollow, colour = kind == "test", QColor(mark.colour or theme.class_colour(slot))
        painter.setPen(pen(colour, 1.5 * line) if hollow else pen(tinted(theme.paper, 0.85), 0.9 * line))
        painter.setBrush(tinted(theme.paper, 0.9) if hollow else colour)
        painter.drawPath(_shape(slot, radius * (0.88 if hollow else 1.05)).translated(at))
    elif kind == "pile":  # for the legend: a marker beside a larger one
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.muted))
        for shift, size in ((-1.2, 0.45), (0.5, 1.0)):
            painter.drawEllipse(at + QPointF(shift * radius, 0), size * radius, size * radius)
    elif kind == "free":
        painter.setPen(pen(theme.ink, min(1.9 * line, max(0.42 * radius, 1.2 * line))))
        painter.drawEllipse(at, 1.5 * radius + 2, 1.5 * radius + 2)
    elif kind == "bounded":
        painter.setPen(pen(tinted(theme.ink, 0.55 if radius > 3 else 0.3), 0.9 * line))
        painter.drawEllipse(at, 1.5 * radius + 1, 1.5 * radius + 1)
    elif kind == "wrong" and theme.is_print:
        draw_open_cross(painter, pen(theme.ink, 1.4 * line), at, radius)
    elif kind == "wrong":
        arm = 0.75 * radius
        painter.setPen(pen(theme.ink, 1.4 * line))
        for lean in (arm, -arm):
            painter.drawLine(QLineF(at - QPointF(arm, lean), at + QPointF(arm, lean)))
    else:
        colour = QColor(theme.accent if kind == "selected" else theme.warning)
        painter.setPen(pen(colour, 1.4 * line))
        painter.setBrush(tinted(colour, 0.25))
        painter.drawEllipse(at, 2 * radius + 4, 2 * radius + 4)


@lru_cache(maxsize=512)
def _sprite(mark: Mark, pixel_ratio: float) -> QPixmap:
    reach = 2.3 * mark.radius + 5.5 if mark.kind in ("selected", "flagged") else 1.75 * mark.radius + 2.6
    side = 2 * math.ceil(reach * pixel_ratio) + 1
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(pixel_ratio, pixel_ratio)
        painter.setOpacity(mark.opacity)
        draw_mark(painter, mark, QPointF())
    return sprite


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def stamp(
    painter: QPainter, mark: Mark, pixels: Floats, vector: bool = False, pause: Pause = lambda: None
) -> None:
    """Draw one mark at many places, in a single call unless `vector`."""
    if vector or is_vector(painter):
        for x, y in pixels:
            pause()
            draw_mark(painter, mark, QPointF(x, y))
        return
    if not len(pixels):
        return
    ratio = painter.deviceTransform().m11()
    sprite, cells = _sprite(mark, ratio), np.floor(pixels * ratio)
    if len(cells) > THINNED_ABOVE:
        cells = _one_to_a_spot(cells, 2 * ratio)
    _copy_sprites(painter, sprite, cells, np.array([0, 0, sprite.width(), sprite.height()]))


def stamp_in_turn(
    painter: QPainter, marks: tuple[Mark, ...], which: Ints, pixels: Floats, vector: bool, pause: Pause
) -> None:
    """Draw `marks[which]` at each place in the order given, in a single call unless `vector`."""
    if vector:
        for number, (x, y) in zip(which.tolist(), pixels.tolist(), strict=True):
            pause()
            painter.setOpacity(marks[number].opacity)
            draw_mark(painter, marks[number], QPointF(x, y))
        painter.setOpacity(1.0)
    elif len(pixels):
        ratio = painter.deviceTransform().m11()
        sheet, boxes = _sheet(marks, ratio)
        _copy_sprites(painter, sheet, np.floor(pixels * ratio), boxes.take(which, 0))


@lru_cache(maxsize=16)
def _sheet(marks: tuple[Mark, ...], pixel_ratio: float) -> tuple[QPixmap, Floats]:
    """Their sprites side by side, and each one's left, top, width and height."""
    sprites = [_sprite(mark, pixel_ratio) for mark in marks]
    sides = np.array([sprite.width() for sprite in sprites])
    row, column = np.divmod(np.arange(len(marks)), _SPRITES_A_ROW)
    boxes = np.column_stack([column * sides.max(), row * sides.max(), sides, sides])
    sheet = QPixmap(*(boxes[:, :2].max(axis=0) + sides.max()).tolist())
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        for sprite, (left, top) in zip(sprites, boxes[:, :2].tolist(), strict=True):
            painter.drawPixmap(left, top, sprite)
    return sheet, boxes.astype(np.float64)


def _copy_sprites(painter: QPainter, sheet: QPixmap, cells: Floats, boxes: Floats) -> None:
    ratio, fragments = painter.deviceTransform().m11(), PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(cells))
    table = fragments.ndarray()
    # On whole device pixels a sprite is copied, not resampled: crisp, and several times faster.
    table[:, :2] = (cells + 0.5) / ratio
    table[:, 2:6] = boxes
    table[:, 6:] = 1 / ratio, 1 / ratio, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), sheet)  # type: ignore[call-arg]


def _one_to_a_spot(cells: Floats, spot: float) -> Floats:
    """Marks that would cover each other are drawn once, which bounds the cost by the screen's size."""
    column, row = (np.clip(cells, -32, 8192).T / spot).astype(np.int64) + 32
    last = np.full((row.max() + 1, column.max() + 1), -1, dtype=np.int32)
    last[row, column] = np.arange(len(cells))
    return cells[np.sort(last[last >= 0])]


def class_icon(theme: Theme, slot: int, hollow: bool = False) -> QIcon:
    mark = Mark("test" if hollow else "point", 7.0, replace(theme, scale=1.0), slot)
    if mark not in _icons:
        _icons[mark] = QIcon(_sprite(mark, 2.0))
    return _icons[mark]


def mark_of(icon: QIcon) -> Mark | None:
    """What a class's icon shows, for drawing it as a path."""
    return next((mark for mark, own in _icons.items() if own.cacheKey() == icon.cacheKey()), None)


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
