"""Finds room for what an overlay writes beside a place, clear of the points, their numbers and each other."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from svmplayground.arrays import Floats
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.point_labels import MOST_LABELS, laid_out, least_covering, rows_to_label
from svmplayground.ui.canvas.strokes import label_box, paint_label

_MOST_AVOIDED = 1200  # among more there is no room anyway
_GAPS = np.array([8, 22, 36])
_TURNS = np.radians([0, 45, -45, 90, -90, 135, -135, 180])


class Tags:
    """For one painting."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        points = picture.pixels[: _MOST_AVOIDED * (len(picture.pixels) <= _MOST_AVOIDED)]
        points, reach = points[np.isfinite(points).all(axis=1)], 1.5 * picture.marker_radius
        self._taken = np.hstack([points - reach, points + reach])
        if 0 < len(rows := rows_to_label(picture)) <= MOST_LABELS:
            for _, box in laid_out(picture, rows, picture.scene.style.numbered):
                self._take(box)

    def room_for(self, size: QSizeF, at: Floats, towards: Floats, *gaps: float) -> QRectF:
        """One of these gaps from a place: the least, on the side wanted, unless another covers less."""
        angles = math.atan2(towards[1], towards[0]) + _TURNS
        ways, half = np.column_stack([np.cos(angles), np.sin(angles)]), np.array(size.toTuple()) / 2
        middles = np.vstack([at + gap * ways + half * np.clip(2.5 * ways, -1, 1) for gap in gaps])
        middle = middles[least_covering(middles, half, self._taken, self._picture.viewport.rect)]
        box = QRectF(QPointF(*(middle - half)), size)
        self._take(box)
        return box

    def write(
        self, painter: QPainter, text: str, at: Floats, towards: Floats, colour: str | None = None
    ) -> None:
        theme, rect = self._picture.theme, self._picture.viewport.rect
        if rect.contains(QPointF(*at)):
            box = self.room_for(label_box(theme, text).size(), at, towards, *_GAPS * theme.scale)
            paint_label(painter, theme, text, box.center(), rect, colour)

    def keep_clear(self, line: QLineF) -> None:
        along = np.linspace(line.p1().toTuple(), line.p2().toTuple(), 30)
        reach = self._picture.marker_radius / 2
        self._taken = np.vstack([self._taken, np.hstack([along - reach, along + reach])])

    def _take(self, box: QRectF) -> None:
        self._taken = np.vstack([self._taken, box.getCoords()])  # type: ignore[list-item]
