"""One line of the list: a column's name and kind, its values by class, and its role."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.scene.cells import APART, Role
from svmplayground.svm.insight.portraits import Portrait
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.columns.describing import Columns
from svmplayground.ui.theme import LEFT, Theme
from svmplayground.ui.vocabulary import role_title

_SMALL = 0.88
LINE_HEIGHT = 38


def role_box(line: QRectF, theme: Theme) -> QRectF:
    width, height = text_metrics(theme).horizontalAdvance("Feature") + 32 * theme.scale, 24 * theme.scale
    return QRectF(line.right() - width - 6, line.center().y() - height / 2, width, height)


def paint_line(
    painter: QPainter, line: QRectF, columns: Columns, at: int, theme: Theme, is_live: bool
) -> None:
    """`is_live` makes the role look like a drop-down."""
    role, (words, portrait) = columns.roles[at], columns.describe(at)
    is_used, box = role not in (Role.CARRIED, Role.IGNORED), role_box(line, theme)
    width = min(0.4 * (box.left() - line.left()), 130 * theme.scale)
    picture = QRectF(box.left() - width - 10, line.top() + 6, width, line.height() - 12)
    room, half = picture.left() - line.left() - 14, line.height() / 2
    for text, size, top, ink in (
        (columns.titles[at], 1.0, 2, theme.ink if is_used else theme.muted),
        (words, _SMALL, half - 2, theme.muted),
    ):
        painter.setFont(theme.font(size))
        painter.setPen(QColor(ink))
        shown = text_metrics(theme, size).elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter.drawText(QRectF(line.left() + 8, line.top() + top, room, half), LEFT, shown)
    painter.setOpacity(1.0 if is_used else 0.45)
    _paint_portrait(painter, picture, portrait, theme, columns.has_classes)
    painter.setOpacity(1.0)
    _paint_role(painter, box, role, role_title(role, columns.task), is_used, theme, is_live)


def _paint_portrait(
    painter: QPainter, area: QRectF, portrait: Portrait, theme: Theme, coloured: bool
) -> None:
    """Stacked bars. The gaps stand apart at the right, in a dashed frame."""
    bars, gaps = portrait
    tallest = max(1, int(bars.sum(axis=1).max(initial=0)), int(gaps.sum()))
    for_gaps = area.width() / 9
    step = min((area.width() - for_gaps - 5) / max(1, len(bars)), area.width() / 4)
    stacks = [(area.left() + at * step, max(1.0, step - 1), counts) for at, counts in enumerate(bars)]
    for left, width, counts in [*stacks, (area.right() - for_gaps, for_gaps, gaps)]:
        if not (total := int(counts.sum())):
            continue
        unit, bottom = max(area.height() / tallest, 1.5 / total), area.bottom()  # a rare value still shows
        for slot in np.flatnonzero(counts).tolist():
            height = unit * int(counts[slot])
            bottom -= height
            painter.fillRect(
                QRectF(left, bottom, width, height), theme.class_colour(slot if coloured else -1)
            )
    if gaps.any():
        painter.setPen(pen(theme.muted, 1, (2, 2)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(area.right() - for_gaps - 1, area.top() - 1, for_gaps + 1, area.height() + 1))


def _paint_role(
    painter: QPainter, box: QRectF, role: Role, title: str, is_used: bool, theme: Theme, is_live: bool
) -> None:
    stands_out = role in (Role.LABEL, Role.WEIGHT, *APART)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if is_live:
        painter.setPen(pen(theme.accent if stands_out else theme.rule, 1))
        painter.setBrush(QColor(theme.wash if stands_out else theme.paper if is_used else theme.panel))
        painter.drawRoundedRect(box, 5, 5)
        tip, arm = QPointF(box.right() - 11 * theme.scale, box.center().y() + 2), 3.5 * theme.scale
        painter.setPen(pen(theme.muted, 1.3))
        painter.drawPolyline([tip + QPointF(-arm, -arm), tip, tip + QPointF(arm, -arm)])
    painter.setFont(theme.font())
    painter.setPen(QColor(theme.ink if is_used else theme.muted))
    painter.drawText(box.adjusted(8 * theme.scale, 0, 0, 0), LEFT, title)
