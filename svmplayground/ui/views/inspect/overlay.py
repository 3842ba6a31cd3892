"""Slack as segments, and a hard margin's hulls with the shortest segment between them."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import number
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.canvas.tags import Tags
from svmplayground.ui.theme import tinted
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.one_machine import to_pixels

MOST_SEGMENTS = 200
_MOST_BOLD, _MOST_LABELS = 40, 4


class Drawing(NamedTuple):
    slack: bool = False
    hulls: Findings | None = None


class Slack(NamedTuple):
    ids: Ints
    sign: Floats
    amounts: Floats
    ends: Floats  # points × (the point, its own margin) × scaled features


def slack_segments(picture: Picture) -> Slack | None:
    """From the canvas's own fit, so that they end on the margins drawn. An even sample, and the selection's."""
    fit = picture.fit
    if fit is None or picture.machine is None or not fit.converged:
        return None
    machine = fit.model.machines[picture.machine]
    w, f, support = (
        machine.w if fit.model.kernel.has_weights else None,
        machine.solution.f,
        machine.solution.support,
    )
    if w is None or f is None or len(w) != 2 or fit.model.margin(machine) is None:
        return None
    sign = np.sign(machine.coef)
    amounts = 1 - sign * f[support]
    params = fit.model.params
    uncapped = not (params.hard_margin or params.formulation.caps_alpha)
    slack = np.flatnonzero((fit.model.at_bound(machine) | uncapped) & (amounts > 1e-9))
    ids = fit.ids_of(machine.support)
    selected = slack[np.isin(ids[slack], picture.selection[:_MOST_LABELS])]
    kept = np.union1d(slack[:: len(slack) // (MOST_SEGMENTS + 1) + 1], selected)
    starts = fit.model.vectors_of(machine)[kept]
    ends = starts + np.outer((sign * amounts)[kept], w / (w @ w))
    scale = params.formulation.own_scale(machine.subproblem) if machine.subproblem else 1.0
    return Slack(ids[kept], sign[kept], scale * amounts[kept], np.stack([starts, ends], axis=1))


class SolutionOverlay(Overlay):
    def __init__(self) -> None:
        self.drawing = Drawing()

    def paint(self, painter: QPainter, picture: Picture) -> None:
        drawing, scene = self.drawing, picture.scene
        if len(scene.view.axes) < 2 or scene.is_slice:
            return
        if drawing.slack and picture.fit and picture.fit.scene.encoder is scene.encoder:
            _paint_slack(painter, picture)
        found = drawing.hulls
        if found and (found.fit.scene.encoder, found.fit.scene.columns) == (scene.encoder, scene.columns):
            _paint_hulls(painter, picture, found)


def _paint_slack(painter: QPainter, picture: Picture) -> None:
    if (slack := slack_segments(picture)) is None:
        return
    theme, data = picture.theme, picture.scene.data
    pixels, rows = to_pixels(picture, slack.ends), data.rows_of(slack.ids)
    lines = [QLineF(*ends) for ends in pixels.reshape(-1, 4).tolist()]
    slots = np.where(rows >= 0, data.y[rows], -1)
    width = (2 if len(lines) <= _MOST_BOLD else 1) * theme.scale
    for slot in np.unique(slots[slots >= 0]).tolist():
        painter.setPen(pen(theme.class_colour(slot), width))
        painter.drawLines([lines[index] for index in np.flatnonzero(slots == slot)])
    few, tags = len(lines) <= _MOST_LABELS, Tags(picture)
    for index in np.flatnonzero(few | np.isin(slack.ids, picture.selection[:_MOST_LABELS])):
        if not few:
            painter.setPen(pen(theme.ink, 2.5 * theme.scale))
            painter.drawLine(lines[index])
        _write_beside(painter, tags, f"ξ = {number(slack.amounts[index])}", lines[index])


def _paint_hulls(painter: QPainter, picture: Picture, found: Findings) -> None:
    if found.hulls is None or found.segment is None:
        return
    theme = picture.theme
    for slot, corners in zip(found.fit.sides(found.machine), found.hulls, strict=True):
        painter.setPen(pen(theme.class_colour(slot), 1.5 * theme.scale))
        painter.setBrush(tinted(theme.class_colour(slot), 0.16))
        painter.drawPolygon(polygon(to_pixels(picture, corners)))
    line = QLineF(*to_pixels(picture, found.segment).ravel().tolist())
    painter.setPen(pen(theme.warning, 3 * theme.scale))
    painter.drawLine(line)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.warning))
    for end in (line.p1(), line.p2()):
        painter.drawEllipse(end, 3.5 * theme.scale, 3.5 * theme.scale)
    _write_beside(
        painter, Tags(picture), f"shortest: {number(math.dist(*found.segment))}", line, theme.warning
    )


def _write_beside(painter: QPainter, tags: Tags, text: str, line: QLineF, colour: str | None = None) -> None:
    if line.length():
        tags.keep_clear(line)
        tags.write(
            painter, text, np.array(line.center().toTuple()), np.array([line.dy(), -line.dx()]), colour
        )
