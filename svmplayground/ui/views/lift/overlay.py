"""The plane's cut, brought back down to the canvas, and the names of the two chosen points."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import paint_curve, paint_label, pen
from svmplayground.ui.views.lift.painting import cut_colour, name_pair
from svmplayground.ui.views.lift.wording import is_canvas_model
from svmplayground.work.drawing.frame import Lines
from svmplayground.work.insight.lifting import SURFACE, Lift


class Shadow(NamedTuple):
    lift: Lift
    pair: tuple[int, ...]  # rows of the lift's data
    legend: str


class CutOverlay(Overlay):
    shadow: Shadow | None = None

    def paint(self, painter: QPainter, picture: Picture) -> None:
        if (shadow := self.shadow) is None:
            return
        lift, pair, legend = shadow
        theme, viewport, scene = picture.theme, picture.viewport, picture.scene
        if lift.scene.document is not scene.document or lift.scene.view.axes != scene.view.axes:
            return
        painter.setPen(pen(cut_colour(theme), 3.4 * theme.scale))
        for line in _cut(lift, picture):
            paint_curve(painter, viewport.to_pixels(line))
        pixels = picture.pixels_of(lift.scene.data.ids[np.array(pair)])
        name_pair(painter, theme, pixels, picture.marker_radius, viewport.rect)
        if lift.boundary:
            paint_label(painter, theme, legend, viewport.rect.topLeft(), viewport.rect, cut_colour(theme))


def _cut(lift: Lift, picture: Picture) -> Lines:
    fit, frame = picture.fit, picture.frame
    if not (fit and is_canvas_model(lift)):
        return lift.boundary
    if not fit.scene.asks_the_same(lift.scene):
        return ()  # beside the same model's newer boundary, an older one would be a contradiction
    # A surface ends at the walls of its box, and the canvas's own boundary goes on.
    if frame and lift.kind == SURFACE and picture.machine == lift.machine and not fit.model.scheme.is_joint:
        return frame.boundary
    return lift.boundary
