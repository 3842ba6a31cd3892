"""The lines on the canvas, with their bands and handles, and the construction of w, the offset and a distance."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import number
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.svm.insight.lines import Hyperplane
from svmplayground.ui.canvas.markers import Mark, stamp
from svmplayground.ui.canvas.overlay import Drag, Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.canvas.tags import Tags
from svmplayground.ui.canvas.tools import point_under
from svmplayground.ui.theme import tinted
from svmplayground.ui.views.line.candidates import Place, UserLine
from svmplayground.ui.views.one_machine import to_pixels, to_scaled

_HANDLE, _REACH, _SHORTEST, _ROOM_FOR_A_CAPTION = 9, 12, 12, 110  # pixels


class Shown(NamedTuple):
    plane: Hyperplane
    colour: str
    banded: bool
    place: int | None = None  # among the user's lines
    line: UserLine | None = None


@dataclass(frozen=True)
class Drawing:
    shown: tuple[Shown, ...] = ()  # the chosen one last
    probe: Place | None = None  # with it, the last line's geometry is drawn
    probe_is_a_point: bool = False
    factor: float = 1.0
    wrong: Ints = field(
        default_factory=lambda: NO_ROWS
    )  # the ids of the points that the chosen line gets wrong


class _Pull(Drag):
    def __init__(self, at: QPointF, moved: Callable[[Picture, Floats], None]) -> None:
        self._at, self._moved = at, moved

    def move(self, picture: Picture, to: QPointF) -> None:
        self._moved(picture, picture.viewport.place(to) - picture.viewport.place(self._at))


class LineOverlay(Overlay):
    def __init__(
        self, move_line: Callable[[int, UserLine], None], move_probe: Callable[[Place], None]
    ) -> None:
        self.drawing = Drawing()
        self._move_line, self._move_probe = move_line, move_probe

    def press(self, picture: Picture, at: QPointF) -> Drag | None:
        """Handles come before the points, and the points before a line's body."""
        drawing, viewport, scale = self.drawing, picture.viewport, picture.theme.scale
        here, grip = np.array([at.x(), at.y()]), (_HANDLE + 3) * scale
        probe = None if drawing.probe_is_a_point else drawing.probe
        if probe and math.dist(viewport.to_pixels(probe), here) <= grip:
            return _Pull(at, lambda _, by: self._move_probe((probe[0] + by[0], probe[1] + by[1])))
        lines = [(s.place, s.line) for s in reversed(drawing.shown) if s.line and s.place is not None]
        for index, line in lines:
            held = np.hypot(*(viewport.to_pixels(line) - here).T) <= grip
            if held.any():
                return self._take(at, index, line, np.eye(2)[held.argmax()])
        if picture.display.tool not in ("points", "select") or point_under(picture, at) is not None:
            return None
        for index, line in lines:
            start, end = viewport.to_pixels(line)
            (a, b), (c, d) = end - start, here - start
            off = np.hypot(*(np.array([start, end]) - here).T)
            if off.min() <= 3 * grip:  # a near miss must not add a point, and so change the puzzle
                return self._take(at, index, line, np.eye(2)[off.argmin()])
            if abs(a * d - b * c) <= _REACH * scale * math.hypot(a, b):
                return self._take(at, index, line, np.ones(2))
        return None

    def _take(self, at: QPointF, index: int, line: UserLine, moving: Floats) -> Drag:
        self._move_line(index, line)
        return _Pull(at, partial(self._pull, index, line, moving))

    def _pull(self, index: int, line: UserLine, moving: Floats, picture: Picture, by: Floats) -> None:
        places = np.add(line, np.outer(moving, by))
        if moving.all() or math.dist(*picture.viewport.to_pixels(places)) >= _SHORTEST:
            self._move_line(index, UserLine.through(places))

    def paint(self, painter: QPainter, picture: Picture) -> None:
        drawing = self.drawing
        if len(picture.scene.view.axes) < 2:
            return
        if picture.theme.is_print:  # their handles are numbered
            drawing = replace(
                drawing, shown=tuple(own._replace(colour=picture.theme.ink) for own in drawing.shown)
            )
        for shown in drawing.shown:
            _paint_line(painter, picture, shown, shown is drawing.shown[-1])
        halo = Mark("flagged", picture.marker_radius, picture.theme)
        stamp(painter, halo, picture.pixels_of(drawing.wrong), picture.vector, picture.pause)
        if drawing.probe and drawing.shown:
            _paint_geometry(painter, picture, drawing)
        for shown in drawing.shown:
            _paint_handles(painter, picture, shown, shown is drawing.shown[-1])


def _paint_line(painter: QPainter, picture: Picture, shown: Shown, chosen: bool) -> None:
    plane, scale = shown.plane, picture.theme.scale
    left, right, bottom, top = picture.viewport.bounds
    low, high = to_scaled(picture.scene, [(left, bottom), (right, top)])
    middle, radius = low / 2 + high / 2, math.dist(low, high) / 2
    span = np.outer((-radius, radius), (plane.normal[1], -plane.normal[0]))

    def parallel(distance: float) -> Floats:
        """It is drawn just beyond the picture where it lies further off."""
        across = np.clip(distance - plane.distance(middle), -1.1 * radius, 1.1 * radius)
        return to_pixels(picture, middle + across * plane.normal + span)

    if shown.banded:
        below, above = parallel(-plane.margin / 2), parallel(plane.margin / 2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the dashes cover its edges
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tinted(shown.colour, 0.16 if chosen else 0.08))
        painter.drawConvexPolygon(polygon(np.vstack([below, above[::-1]])))
        painter.restore()
        painter.setPen(pen(tinted(shown.colour, 0.9 if chosen else 0.55), scale, (6 * scale, 4 * scale)))
        painter.drawPolyline(polygon(below))
        painter.drawPolyline(polygon(above))
    painter.setPen(pen(shown.colour, (2.6 if chosen else 1.8) * scale))
    painter.drawPolyline(polygon(parallel(0.0)))


def _paint_handles(painter: QPainter, picture: Picture, shown: Shown, chosen: bool) -> None:
    if shown.line is None or shown.place is None:
        return
    theme, radius = picture.theme, _HANDLE * picture.theme.scale
    painter.setFont(theme.font(0.9, bold=True))
    for place in shown.line:
        at = picture.viewport.point(place)
        painter.setPen(pen(shown.colour, 2 * theme.scale))
        painter.setBrush(QColor(shown.colour if chosen else theme.paper))
        painter.drawEllipse(at, radius, radius)
        painter.setPen(QColor(theme.paper if chosen else shown.colour))
        box = polygon(np.add((at.x(), at.y()), [(-radius, -radius), (radius, radius)])).boundingRect()
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(shown.place + 1))


def _paint_geometry(painter: QPainter, picture: Picture, drawing: Drawing) -> None:
    theme, shown = picture.theme, drawing.shown[-1]
    assert drawing.probe is not None
    plane, scale = shown.plane, theme.scale
    along = np.array([plane.normal[1], -plane.normal[0]])

    def heading(direction: Floats, at: Floats) -> Floats:
        """One pixel's worth of a direction of the model's space."""
        step = np.ptp(to_scaled(picture.scene, np.reshape(picture.viewport.bounds, (2, 2)).T), axis=0).min()
        start, end = to_pixels(picture, [at, at + direction * step / 100])
        unit: Floats = (end - start) / (math.dist(start, end) or 1.0)
        return unit

    write = partial(Tags(picture).write, painter)
    origin, probe = np.zeros(2), to_scaled(picture.scene, drawing.probe)
    left, right, bottom, top = picture.viewport.bounds
    middle = plane.foot(to_scaled(picture.scene, (left / 2 + right / 2, bottom / 2 + top / 2)))
    forward, sideways = heading(plane.normal, middle), heading(along, middle)
    for point, colour, name, caption in (
        (origin, theme.ink, "origin", f"−b/‖w‖ = {number(plane.offset)}"),
        (probe, theme.accent, "x", f"distance {number(abs(float(plane.distance(probe))))}"),
    ):
        start, foot = to_pixels(picture, [point, plane.foot(point)])
        away = forward * (1 if plane.distance(point) >= 0 else -1)
        painter.setPen(pen(colour, 2 * scale))
        painter.drawPolyline(polygon(np.array([start, foot])))
        painter.setPen(pen(colour, scale))
        painter.drawPolyline(polygon(foot + 9 * scale * np.array([away, away + sideways, sideways])))
        painter.setBrush(QColor(colour))
        painter.drawEllipse(QPointF(*foot), 2.5 * scale, 2.5 * scale)
        painter.setPen(pen(colour, 2 * scale))
        grip = point is probe and not drawing.probe_is_a_point
        painter.setBrush(QColor(theme.paper) if grip else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(
            QPointF(*start), (7 if point is probe else 4) * scale, (7 if point is probe else 4) * scale
        )
        other = origin if point is probe else probe
        beside = sideways if (point - other) @ along >= 0 else -sideways
        if math.dist(start, foot) < _ROOM_FOR_A_CAPTION * scale:
            write(f"{name}: {caption}", start, away + beside, colour)
        else:
            write(caption, (start + foot) / 2, beside, colour)
            write(name, start, away, colour)

    # Only w's direction and its growth are to scale: its true length can be far off the picture.
    tail = to_pixels(picture, middle) - 75 * scale * sideways * np.sign(probe @ along or 1.0)
    tip = tail + forward * scale * min(max(64 * drawing.factor, 16), 260)
    barb, neck = 5 * scale * np.array([forward[1], -forward[0]]), tip - 13 * scale * forward
    painter.setPen(pen(shown.colour, 2.6 * scale))
    painter.drawPolyline(polygon(np.array([tail, neck])))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(shown.colour))
    painter.drawConvexPolygon(polygon(np.array([tip, neck + barb, neck - barb])))
    write("w", tip, forward, shown.colour)
