"""A regression's tube: its band, each point's slack beyond it, and the drag that sets its width."""

from collections.abc import Callable

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from svmplayground.arrays import Floats
from svmplayground.ui.canvas.overlay import Drag
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.store import Store
from svmplayground.ui.theme import Theme, tinted

_REACH, _STILL_A_CLICK = 5, 4  # pixels
_FEW_SLACKS, _MOST_SLACKS = 40, 500  # more would only be a blot


def slack_pen(theme: Theme, lines: int = 1) -> QPen:
    """Fainter among many, or they would hide the points."""
    own = pen(theme.warning, 1.3 * theme.scale)
    own.setColor(tinted(theme.warning, min(1.0, (_FEW_SLACKS / lines) ** 0.7)))
    return own


def paint_band(painter: QPainter, picture: Picture) -> None:
    """The frame's margins are the lower and the upper edge of each stretch in turn."""
    assert picture.frame is not None
    edges = picture.frame.margins
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the edges' lines cover its steps
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tinted(picture.theme.class_colour(0), 0.16))
    for lower, upper in zip(edges[::2], edges[1::2], strict=True):
        painter.drawPolygon(polygon(picture.viewport.to_pixels(np.concatenate([lower, upper[::-1]]))))
    painter.restore()


def slack_lines(picture: Picture) -> Floats:
    """Lines × 4, in pixels: from each training point outside the tube to its edge."""
    fit, projection, none = picture.fit, picture.projection, np.empty((0, 4))
    if not (fit and picture.frame and projection.is_exact) or fit.f is None or projection.target_axis is None:
        return none
    problem = fit.scene.problem
    residual = problem.y - fit.f[problem.rows]
    outside = np.flatnonzero(np.abs(residual) > problem.epsilon)
    if len(outside) > _MOST_SLACKS:
        return none
    rows = picture.scene.data.rows_of(fit.ids_of(outside))
    outside, lines = outside[rows >= 0], np.tile(picture.pixels[rows[rows >= 0]], 2)
    edge = fit.f[problem.rows[outside]] + np.copysign(problem.epsilon, residual[outside])
    up = projection.target_axis
    lines[:, 2 + up] = picture.viewport.to_pixels(np.column_stack([edge, edge]))[:, up]
    return lines[np.abs(lines[:, up] - lines[:, 2 + up]) > 1]


def paint_slack(painter: QPainter, picture: Picture) -> None:
    if len(ends := slack_lines(picture)):
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(ends))
        lines.ndarray()[:] = ends
        painter.setPen(slack_pen(picture.theme, len(ends)))
        painter.drawLines(*lines.drawargs())


def is_on_edge(picture: Picture, at: QPointF) -> bool:
    if picture.frame is None or picture.projection.target_axis is None:
        return False
    for edge in picture.frame.margins:
        corners = picture.viewport.to_pixels(edge) - (at.x(), at.y())
        starts, steps = corners[:-1], np.diff(corners, axis=0)
        share = (-(starts * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-9)).clip(0, 1)
        if np.hypot(*(starts + share[:, None] * steps).T).min() <= _REACH:
            return True
    return False


class Widen(Drag):
    """ε follows the pointer's distance from the curve as it was at the press. A mere click is the tool's."""

    def __init__(self, store: Store, picture: Picture, at: QPointF, click: Callable[[], Drag]) -> None:
        assert picture.frame is not None
        assert picture.projection.target_axis is not None
        self._store, self._click, self._pressed_at, self._moving = store, click, at, False
        self._up, self._curve = picture.projection.target_axis, np.concatenate(picture.frame.boundary)

    def move(self, picture: Picture, to: QPointF) -> None:
        self._moving |= (to - self._pressed_at).manhattanLength() > _STILL_A_CLICK
        if self._moving:
            place, up = picture.viewport.place(to), self._up
            f = np.interp(place[1 - up], self._curve[:, 1 - up], self._curve[:, up])
            self._store.set_params(self, epsilon=float(f"{abs(place[up] - f):.3g}"))

    def release(self, picture: Picture) -> None:
        if not self._moving:
            self._click().release(picture)
