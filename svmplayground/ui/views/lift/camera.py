"""Looks at the box from afar: a rotation and a parallel projection."""

import math
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from svmplayground.arrays import Floats
from svmplayground.work.insight.lift_maps import BOX

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3))) * BOX
_EDGES = np.array([pair for pair in combinations(_CORNERS, 2) if (pair[0] != pair[1]).sum() == 1])


class Camera(NamedTuple):
    yaw: float = 28.0  # degrees round the upright axis
    pitch: float = 20.0  # degrees above the floor; from 90 the floor looks like the canvas

    def turned(self, yaw: float, pitch: float) -> "Camera":
        return Camera((self.yaw + yaw + 180) % 360 - 180, min(max(self.pitch + pitch, -30.0), 90.0))

    @property
    def axes(self) -> Floats:
        """Rows: the screen's right, its down, and the way to the eye."""
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        right, back = np.array([[math.cos(yaw), math.sin(yaw), 0], [-math.sin(yaw), math.cos(yaw), 0]])
        up = np.array([0.0, 0.0, 1.0])
        sine, cosine = math.sin(pitch), math.cos(pitch)
        return np.array([right, -sine * back - cosine * up, sine * up - cosine * back])

    def project(self, places: Floats, rect: QRectF) -> Floats:
        """Pixels across and down, and nearness. The box stays inside `rect` however it is turned."""
        pitch, diagonal = math.radians(self.pitch), math.sqrt(2)
        height = diagonal * abs(math.sin(pitch)) + BOX[2] * math.cos(pitch)
        scale = min(rect.width() / diagonal, rect.height() / height) / 2
        return places @ (scale * self.axes.T) + (rect.center().x(), rect.center().y(), 0.0)


def section(plane: Floats, level: float) -> Floats:
    """The corners, in order, of the part of the box where plane[:3]·place + plane[3] = level."""
    start, end = (_EDGES @ plane[:3] + plane[3] - level).T
    crossed = (start < 0) != (end < 0)
    along = (start[crossed] / (start - end)[crossed])[:, None]
    corners = _EDGES[crossed, 0] * (1 - along) + _EDGES[crossed, 1] * along
    if not len(corners):
        return corners
    seen_along_normal = np.delete(corners - corners.mean(axis=0), np.abs(plane[:3]).argmax(), axis=1)
    return corners[np.argsort(np.arctan2(*seen_along_normal.T))]
