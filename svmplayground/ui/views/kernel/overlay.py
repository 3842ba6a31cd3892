"""K(x, ·) around the cursor, and a disc on each support vector for its share of f there."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter

from svmplayground.phrases import number
from svmplayground.scene.view import COLUMNS
from svmplayground.ui.canvas.field_layer import boundary_pen
from svmplayground.ui.canvas.legend import paint_caption
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.points_layer import marked_ids, paint_points
from svmplayground.ui.canvas.strokes import paint_curve, paint_label, pen
from svmplayground.ui.theme import tinted
from svmplayground.ui.views.kernel.matrix import value_colour, value_image
from svmplayground.work.insight.influence import Influence

MOST_DISCS = 40
_LINKED = 8  # the largest shares are also joined to the cursor


class InfluenceOverlay(Overlay):
    influence: Influence | None = None

    def paint(self, painter: QPainter, picture: Picture) -> None:
        seen, scene = self.influence, picture.scene
        if (
            seen is None
            or seen.fit.scene.document is not scene.document
            or (COLUMNS, seen.axes) != scene.view.shows
        ):
            return
        theme, viewport = picture.theme, picture.viewport
        cursor = viewport.point((seen.place[0], seen.place[1] if len(seen.axes) == 2 else 0.0))
        _paint_kernel(painter, picture, seen)
        _paint_shares(painter, picture, seen, cursor)
        paint_points(painter, picture, marked_ids(picture))
        paint_caption(painter, picture)
        _label_levels(painter, picture, seen)
        painter.setPen(pen(theme.ink, 2 * theme.scale))
        painter.setBrush(tinted(theme.paper, 1.0))
        painter.drawEllipse(cursor, 4.5 * theme.scale, 4.5 * theme.scale)
        paint_label(painter, theme, "x", cursor + QPointF(-17, -17) * theme.scale, viewport.rect)
        legend = "Shading: K(x, ·). Discs: shares of f(x), by area"
        if len(seen.ids) > MOST_DISCS:
            legend += f"; the {MOST_DISCS} largest"
        paint_label(painter, theme, legend, viewport.rect.topLeft(), viewport.rect)


def _paint_kernel(painter: QPainter, picture: Picture, seen: Influence) -> None:
    theme, viewport = picture.theme, picture.viewport
    # The class colours are veiled so as not to mix with the kernel's.
    painter.fillRect(viewport.rect, tinted(theme.paper, 0.6))
    rows, columns = seen.field.shape
    area = viewport.area(seen.bounds)
    across, down = area.width() / (columns - 1) / 2, area.height() / (rows - 1) / 2
    # A polynomial has no natural unit. Other kernels keep one scale as x moves, unless they outgrow it.
    least = 0.0 if seen.fit.model.kernel.polynomial_degree else 1.0
    image = value_image(theme, seen.field[::-1], max(least, float(np.abs(seen.field).max())), 0.5)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(area.adjusted(-across, -down, across, down), image)
    painter.restore()
    strokes = [(pen(value_colour(theme, level), theme.scale), lines) for level, lines in seen.levels]
    for stroke, lines in [*strokes, (boundary_pen(theme), picture.frame.boundary if picture.frame else ())]:
        painter.setPen(stroke)
        for line in lines:
            paint_curve(painter, viewport.to_pixels(line))


def _paint_shares(painter: QPainter, picture: Picture, seen: Influence, cursor: QPointF) -> None:
    theme, shares, sides = picture.theme, seen.shares[:MOST_DISCS], seen.fit.sides(seen.machine)
    rows = picture.scene.data.rows_of(seen.ids[:MOST_DISCS])
    # Against a fixed size, so that the discs shrink as the cursor leaves the vectors.
    full = max(float(np.abs(shares).max(initial=0.0)), float(np.abs(seen.coef).max(initial=0.0)), 1e-300)
    # A few discs have room to be large enough to show from under their markers.
    full_radius = (10 * theme.scale + 2.6 * picture.marker_radius) * (1.7 if len(shares) <= _LINKED else 1)
    for rank, (row, share) in enumerate(zip(rows.tolist(), shares.tolist(), strict=True)):
        if row < 0 or (weight := abs(share) / full) < 0.01:
            continue
        at, colour = QPointF(*picture.pixels[row].tolist()), theme.class_colour(sides[share >= 0])
        if rank < _LINKED:
            painter.setPen(pen(tinted(colour, 0.8), (0.6 + 2.4 * weight) * theme.scale))
            painter.drawLine(QLineF(cursor, at))
        radius = full_radius * weight**0.5
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tinted(colour, 0.4))
        painter.drawEllipse(at, radius, radius)


def _label_levels(painter: QPainter, picture: Picture, seen: Influence) -> None:
    theme, viewport = picture.theme, picture.viewport
    taken: list[QPointF] = []
    for level, lines in seen.levels:
        if lines:
            line = max(lines, key=len)
            closed = np.array_equal(line[0], line[-1])
            at = viewport.point(line[line[:, 1].argmin() if closed else len(line) // 4])
            if all((at - other).manhattanLength() > 34 * theme.scale for other in taken):
                taken.append(at)
                paint_label(painter, theme, number(level), at, viewport.rect, value_colour(theme, level))
