"""Paints a lift from back to front: what lies beyond the plane, the plane, and what lies before it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.ui.canvas.field_layer import margin_pen
from svmplayground.ui.canvas.markers import Mark, stamp
from svmplayground.ui.canvas.strokes import paint_curve, paint_label, pen, polygon
from svmplayground.ui.theme import RIGHT, Theme, tinted
from svmplayground.ui.views.base import slots_of
from svmplayground.ui.views.lift.camera import Camera, section
from svmplayground.ui.views.lift.wording import axis_titles
from svmplayground.work.drawing.undefined import kept_stretches
from svmplayground.work.insight.lift_maps import BOX, Rising
from svmplayground.work.insight.lifting import SURFACE, Lift

_DEPTHS = 5  # points are stamped in this many layers on each side of the plane
_PLANE_APPEARS = 0.8  # of the rise
_LIGHT = np.array([-0.45, -0.35, 0.82])


@dataclass(frozen=True, eq=False)
class Shot:
    """Everything that one painting needs."""

    lift: Lift
    pair: tuple[int, ...]  # the rows of x and z
    theme: Theme
    camera: Camera
    rise: float
    rect: QRectF

    def project(self, places: Floats) -> Floats:
        edge = 14 * self.theme.scale
        if self.lift.is_flat:
            half = np.array([self.rect.width() / 2 - 2.5 * edge, 1.6 * edge - self.rect.height() / 2, 0.0])
            return (places / BOX)[..., [0, 2, 1]] * half + (self.rect.center().x(), self.rect.center().y(), 0)
        return self.camera.project(places, self.rect.adjusted(2 * edge, edge / 2, -2 * edge, -edge))

    @cached_property
    def rows(self) -> Ints:
        return np.union1d(self.lift.drawn, np.array(self.pair, dtype=np.int64))

    @cached_property
    def places(self) -> Floats:
        flat, risen = self.lift.points
        return Rising(flat[self.rows], risen[self.rows]).at(self.rise)

    @cached_property
    def pixels(self) -> Floats:
        return self.project(self.places)

    @property
    def radius(self) -> float:
        count = len(self.rows)
        size = min(1.35, max(0.85, self.rect.height() / self.theme.scale / 400))
        return round((6.0 if count <= 30 else 4.0 if count <= 300 else 2.6) * size * self.theme.scale, 1)

    def is_beyond(self, places: Floats) -> Bools:
        """Whether the plane lies between the eye and each place."""
        plane = self.lift.plane
        if plane is None:
            return np.zeros(places.shape[:-1], dtype=bool)
        return (places @ plane[:3] + plane[3] > 0) != (self.camera.axes[2] @ plane[:3] > 0)


def paint_shot(painter: QPainter, shot: Shot) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    marks = _marks(shot)
    if shot.lift.is_flat:
        _paint_flat_ground(painter, shot)
        _paint_points(painter, shot, marks, np.ones(len(shot.rows), dtype=bool))
        _paint_pair(painter, shot)
        return
    _paint_box(painter, shot)
    for beyond in (True, False):
        _paint_sheet(painter, shot, beyond)
        if not beyond:
            _paint_cuts(painter, shot)
        _paint_points(painter, shot, marks, shot.is_beyond(shot.places) == beyond)
        if beyond:
            _paint_plane(painter, shot)
    _paint_titles(painter, shot)
    _paint_pair(painter, shot)


def _paint_flat_ground(painter: QPainter, shot: Shot) -> None:
    """The curve that the number line becomes, and the straight boundary with its margins."""
    lift, theme = shot.lift, shot.theme
    (left, top, _), (right, bottom, _) = shot.project(BOX * [[-1, 0, 1], [1, 0, -1]]).tolist()
    frame = QRectF(QPointF(left, top), QPointF(right, bottom))
    painter.setPen(pen(theme.rule, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(frame)
    painter.setPen(pen(theme.muted, 1.5 * theme.scale))
    curve = lift.sheet.at(shot.rise)[0]
    for piece in kept_stretches(curve, (np.abs(curve) < 1.001 * BOX).all(axis=1)):
        paint_curve(painter, shot.project(piece)[:, :2])
    if lift.plane is not None and shot.rise > _PLANE_APPEARS:
        painter.setOpacity((shot.rise - _PLANE_APPEARS) / (1 - _PLANE_APPEARS))
        for level in (0.0, -1.0, 1.0):
            ends = section(lift.plane, level)
            painter.setPen(margin_pen(theme) if level else pen(cut_colour(theme), 2.6 * theme.scale))
            painter.drawPolyline(polygon(shot.project(ends[ends[:, 1] > 0])[:, :2]))
        painter.setOpacity(1.0)
    across, _, up = axis_titles(lift, shot.rise)
    for title, spot in ((across, QPointF(right, bottom + 12)), (up, QPointF(left, top - 12))):
        if title:
            paint_label(painter, theme, title, spot, shot.rect, theme.muted)


def _paint_box(painter: QPainter, shot: Shot) -> None:
    """The floor and the two far walls."""
    far = np.where(shot.camera.axes[2] > 0, -1.0, 1.0)
    far[2] = -1.0
    painter.setPen(pen(shot.theme.rule, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for axis in range(3):
        wall = np.insert([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]], axis, far[axis], axis=1)
        painter.drawPolygon(polygon(shot.project(wall * BOX)[:, :2]))


def _paint_titles(painter: QPainter, shot: Shot) -> None:
    right, _, eye = shot.camera.axes
    near, left = np.where(eye > 0, 1.0, -1.0), np.where(right > 0, -1.0, 1.0)
    spots = np.array([[0, 1.2 * near[1], -1.05], [1.2 * near[0], 0, -1.05], [left[0], left[1], 1.14]]) * BOX
    titles = axis_titles(shot.lift, shot.rise)
    for title, (x, y, _) in zip(titles, shot.project(spots).tolist(), strict=True):
        if title:
            paint_label(painter, shot.theme, title, QPointF(x, y), shot.rect, shot.theme.muted)
    if shot.lift.kind == SURFACE and (plane := shot.lift.plane) is not None and shot.rise == 1:
        levels = [round(level) for level in shot.lift.levels]
        ticks = shot.project(np.array([[*left[:2], (level - plane[3]) / plane[2]] for level in levels]))
        painter.setFont(shot.theme.font(0.9))
        painter.setPen(QColor(shot.theme.ink))
        for level, (x, y, _) in zip(levels, ticks.tolist(), strict=True):
            if not level or abs(y - ticks[0, 1]) > 11 * shot.theme.scale:
                painter.drawText(QRectF(x - 65, y - 20, 60, 40), RIGHT, ("0", "+1", "−1")[level])


def _paint_sheet(painter: QPainter, shot: Shot, beyond: bool) -> None:
    lift, theme = shot.lift, shot.theme
    mesh = lift.sheet.at(shot.rise)
    quads = _corners(mesh)
    kept = (shot.is_beyond(quads.mean(axis=1)) == beyond) & ((np.abs(quads) < 1.02 * BOX).all(axis=(1, 2)))
    quads = quads[kept]
    if not len(quads):
        return
    f = np.zeros(len(quads)) if lift.sheet_f is None else _corners(lift.sheet_f)[kept].mean(axis=1)
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    shadow = 1 - np.abs(normals @ _LIGHT) / np.maximum(np.linalg.norm(normals, axis=1), 1e-300)
    # Pale where f is near 0, which also hides the steps where the mesh crosses the plane.
    opacity = (0.04 + 0.13 * np.minimum(np.abs(f), 1.0)) * (0.75 + 0.8 * shadow)
    negative, positive = (theme.class_colour(slot).rgb() & 0xFFFFFF for slot in lift.sides)
    colours = np.where(f < 0, negative, positive) | (255 * opacity).astype(np.int64) << 24
    pixels = shot.project(quads)
    order = np.argsort(pixels[..., 2].sum(axis=1))
    corners = polygon(pixels[order, :, :2].reshape(-1, 2))
    # Without smoothing, neighbours meet exactly and no seam shows through.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    for index, colour in enumerate(colours[order].tolist()):
        painter.setBrush(QColor.fromRgba(colour))
        painter.drawConvexPolygon(corners.mid(4 * index, 4))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(tinted(theme.muted, 0.16), 1))
    painter.drawLines(polygon(pixels[:, [1, 2, 2, 3], :2].reshape(-1, 2)).toList())


def _corners(mesh: Floats) -> Floats:
    """The four corners of each cell, going round."""
    cells = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2)
    return cells.reshape(-1, *cells.shape[2:])


def _paint_plane(painter: QPainter, shot: Shot) -> None:
    plane, theme = shot.lift.plane, shot.theme
    if plane is None or shot.rise <= _PLANE_APPEARS or not len(corners := section(plane, 0.0)):
        return
    painter.setOpacity((shot.rise - _PLANE_APPEARS) / (1 - _PLANE_APPEARS))
    painter.setPen(pen(theme.muted, 1))
    painter.setBrush(tinted(theme.muted, 0.2))
    painter.drawConvexPolygon(polygon(shot.project(corners)[:, :2]))
    painter.setOpacity(1.0)


def cut_colour(theme: Theme) -> QColor:
    """Unlike the first seven classes and the canvas's own boundary."""
    return theme.class_colour(7)


def _paint_cuts(painter: QPainter, shot: Shot) -> None:
    theme = shot.theme
    for level, line in shot.lift.cuts:
        painter.setPen(margin_pen(theme) if level else pen(cut_colour(theme), 2.6 * theme.scale))
        paint_curve(painter, shot.project(line.at(shot.rise))[:, :2])


def _marks(shot: Shot) -> list[tuple[Mark, Bools]]:
    """Each mark, and which of the shot's rows get it."""
    lift, rows = shot.lift, shot.rows
    slots, held_out = slots_of(lift.scene, rows), lift.scene.data.held_out[rows]
    found = [
        (kind, slot, (slots == slot) & (held_out == (kind == "test")))
        for slot in np.unique(slots).tolist()
        for kind in ("test", "point")
    ]
    if lift.model and lift.f is not None:
        own = lift.model.machines[lift.machine]
        support, bounded = lift.scene.problem.rows[own.support], lift.model.at_bound(own)
        marked = {"bounded": support[bounded], "free": support[~bounded], "wrong": lift.wrong}
        found += [(kind, 0, np.isin(rows, own_rows)) for kind, own_rows in marked.items()]
    return [(Mark(kind, shot.radius, shot.theme, slot), which) for kind, slot, which in found if which.any()]


def _paint_points(painter: QPainter, shot: Shot, marks: list[tuple[Mark, Bools]], chosen: Bools) -> None:
    indices = np.flatnonzero(chosen)
    for layer in np.array_split(indices[np.argsort(shot.pixels[indices, 2])], _DEPTHS):
        for mark, which in marks:
            stamp(painter, mark, shot.pixels[layer[which[layer]], :2])


def _paint_pair(painter: QPainter, shot: Shot) -> None:
    indices = np.searchsorted(shot.rows, shot.pair)
    below = shot.places[indices] * (1, 1, 0) - (0, 0, BOX[2])
    painter.setPen(pen(shot.theme.muted, 1, (2, 3)))
    for stem in np.stack([shot.pixels[indices], shot.project(below)], axis=1):
        painter.drawPolyline(polygon(stem[:, :2]))
    name_pair(painter, shot.theme, shot.pixels[indices, :2], shot.radius, shot.rect)


def name_pair(painter: QPainter, theme: Theme, pixels: Floats, radius: float, within: QRectF) -> None:
    stamp(painter, Mark("selected", radius, theme), pixels, vector=True)
    for name, (x, y) in zip("xz", pixels.tolist(), strict=False):
        if within.contains(QPointF(x, y)):
            above = QPointF(x, y - 2 * radius - 16 * theme.scale)
            paint_label(painter, theme, name, above, within, theme.accent)
