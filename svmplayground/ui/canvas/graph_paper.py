"""The grid, snapping to it, and axes through the origin."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.arrays import Floats
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.edits import move_points
from svmplayground.scene.scene import Scene
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.theme import tinted
from svmplayground.work.drawing.columns import Columns
from svmplayground.work.drawing.projection import Projection

_FEWEST_CELLS, _WIDEST_SHAPE, _NARROWEST_CELL = 5, 2.5, 3


def steps(projection: Projection) -> tuple[float, float]:
    """Across and up; 0 along text. They go by the view and not by pixels, so an export has the screen's grid."""
    left, right, bottom, top = projection.bounds
    spans = right - left, top - bottom
    if projection.equal_aspect:
        spans = (max(min(spans), max(spans) / _WIDEST_SHAPE),) * 2
    across, up = (0.0 if projection.levels(at) else _round_step(spans[at]) for at in (0, 1))
    return across, up


def _round_step(span: float) -> float:
    """1 or 5 times a power of ten. With 2 among them, a whole number would often be off the grid."""
    most = span / _FEWEST_CELLS * (1 + 1e-9)
    power = math.floor(math.log10(most))
    return float(f"{5 if 5 * 10.0**power <= most else 1}e{power}")


def snaps(picture: Picture) -> bool:
    style = picture.scene.style
    return style.grid and style.snap and not picture.projection.refusal


def snapped(picture: Picture, place: Floats) -> Floats:
    """The nearest crossing in view, as it would be typed: 0.3, and not 3 × 0.1."""
    if not snaps(picture):
        return place
    result = place.copy()
    for at, step in enumerate(steps(picture.projection)):
        if len(lines := _lines(picture, at, step)):
            nearest = lines[np.abs(lines - place[at]).argmin()]
            result[at] = round(float(nearest), -math.floor(math.log10(step))) + 0.0
    return result


def moved_together(picture: Picture, places: Floats, leader: int, by: Floats) -> Floats:
    """One of them snaps, and the others keep their places beside it."""
    if not snaps(picture):
        return places + by
    moved = snapped(picture, places[leader] + by) + (places - places[leader])
    for at, step in enumerate(steps(picture.projection)):
        if step:  # those that were on the grid stay exactly on it
            tidy = np.round(moved[:, at], -math.floor(math.log10(step)))
            moved[:, at] = np.where(np.abs(tidy - moved[:, at]) < 1e-9 * step, tidy + 0.0, moved[:, at])
    return moved


def on_the_grid(scene: Scene) -> Dataset:
    """With each point on its nearest crossing. The same object if they all are."""
    data = scene.data
    for column, step in zip(scene.view.axes, steps(Columns(scene)), strict=False):
        if step:
            nearest = np.round(np.rint(data.X[:, column] / step) * step, -math.floor(math.log10(step)))
            data = move_points(data, data.ids, (column,), nearest + 0.0)
    return data


def _lines(picture: Picture, at: int, step: float) -> Floats:
    """The multiples of the step that one axis shows; none where they would run together."""
    low, high = picture.viewport.bounds[2 * at : 2 * at + 2]
    if step * abs(picture.viewport.pixels_per_unit[at]) < _NARROWEST_CELL:
        return np.empty(0)
    first = math.ceil(low / step)
    return (float(first) + np.arange(math.floor(high / step) + 1 - first)) * step


def paint_graph_paper(painter: QPainter, picture: Picture) -> None:
    style, theme, rect = picture.scene.style, picture.theme, picture.viewport.rect
    if not (style.grid or style.origin_axes):
        return
    xs, ys = (
        picture.viewport.to_pixels(_lines(picture, at, step)[:, None])[:, at].tolist()
        for at, step in enumerate(steps(picture.projection))
    )
    if style.grid:
        painter.setPen(pen(tinted(theme.ink, 0.17), 1))
        for x in xs:
            painter.drawLine(QLineF(x, rect.top(), x, rect.bottom()))
        for y in ys:
            painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
    if style.origin_axes and has_origin(picture):
        x0, y0 = picture.viewport.to_pixels((0.0, 0.0)).tolist()
        _paint_axis(painter, picture, (rect.left(), y0), (rect.right(), y0), [(x, y0) for x in xs])
        _paint_axis(painter, picture, (x0, rect.bottom()), (x0, rect.top()), [(x0, y) for y in ys])


def has_origin(picture: Picture) -> bool:
    """Whether the place (0, 0) is where the shown columns are 0."""
    projection = picture.projection
    return isinstance(projection, Columns) and not (projection.levels(0) or projection.levels(1))


def _paint_axis(
    painter: QPainter,
    picture: Picture,
    start: tuple[float, float],
    tip: tuple[float, float],
    ticks: list[tuple[float, float]],
) -> None:
    theme = picture.theme
    along = np.subtract(tip, start) / math.dist(tip, start) * theme.scale
    aside = 3.5 * along[::-1]
    painter.setPen(pen(theme.muted, 1.2 * theme.scale))
    painter.drawLine(QLineF(QPointF(*start), QPointF(*(tip - 8 * along))))
    for tick in ticks:
        if math.dist(tick, tip) > 14 * theme.scale:
            painter.drawPolyline(polygon(np.array([tick - aside, tick + aside])))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.muted))
    painter.drawPolygon(polygon(np.array([tip, tip - 11 * along + aside, tip - 11 * along - aside])))
