"""The points, and what the model says about each."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.markers import Mark, stamp, stamp_in_turn
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.theme import tinted
from svmplayground.work.drawing.regression import height_colours, height_steps, target_range

_FULL_STRENGTH = {"free": 300, "flagged": 300, "bounded": 1000, "wrong": 1000}
_ALPHA_SIZES = 8  # few sizes, so that each is stamped in one call
_PILE_SIZES, _PILE_GROWTH = np.array([2, 4, 10, 100]), np.array([1.0, 1.25, 1.5, 1.8, 2.2])
_MOST_COUNTED, _COUNTED_RADIUS, _ROOM_TO_COUNT, _COUNT_TEXT = 200, 4.5, 13, 0.85
_HALOS = ("flagged", "selected")
_FADED = 0.25
OUTLIER_SHAPE = 3
HEIGHTS = tuple(QColor(*colour).name() for colour in height_colours(24).astype(int).tolist())
_TURN = 360 * 16  # in Qt's angles


def marked_ids(picture: Picture) -> dict[str, Ints]:
    """The points that get each kind of mark."""
    fit = picture.fit
    if fit is None:
        return {}
    free, bounded = fit.support_ids(picture.machine) if fit.has_boundary else (NO_ROWS, NO_ROWS)
    flagged = np.concatenate(
        [NO_ROWS, *(fit.ids_of(finding.rows) for finding in fit.findings if len(finding.rows))]
    )
    return {
        "flagged": flagged,
        "bounded": bounded,
        "free": free,
        "wrong": fit.misclassified_ids(picture.machine),
        "outlier": fit.outlier_ids(),
    }


def paint_points(painter: QPainter, picture: Picture, marked: dict[str, Ints]) -> None:
    data, theme, crowd = picture.scene.data, picture.theme, picture.crowd
    if not len(crowd.rows):
        return
    counted = NO_ROWS if picture.bare else crowd.lone_piles(_ROOM_TO_COUNT * theme.scale, _MOST_COUNTED)
    radii, size_of = _radii(picture, counted)

    def annotate(kind: str, ids: Ints) -> None:
        """Once to a spot, and fainter the more there are in view, or thousands would merge into one blot."""
        if not len(ids):
            return
        rows = data.rows_of(ids)
        rows = rows[rows >= 0]
        if kind == "wrong":  # a cross on another class's marker would tell against that class
            rows = rows[crowd.leads(rows)]
        has_mark = np.zeros(len(crowd.rows) + 1, dtype=bool)
        has_mark[crowd.spots_of(rows)] = True
        spots = np.flatnonzero(has_mark[:-1])
        painter.setOpacity(min(1.0, max(0.06, _FULL_STRENGTH.get(kind, np.inf) / (1 + len(spots)))))
        for size, radius in enumerate(radii):
            if kind in _HALOS:  # wide already, they need to grow less
                radius = min(radius, (radius + picture.marker_radius) / 2 + 1)
            own = spots[size_of[spots] == size] if len(radii) > 1 else spots
            stamp(
                painter, Mark(kind, radius, theme), crowd.pixels.take(own, 0), picture.vector, picture.pause
            )
        painter.setOpacity(1.0)

    annotate("selected", picture.selection)
    # Where f runs across, all free vectors lie on two lines, and their rings would bury them.
    is_ruled = picture.projection.is_striped and not picture.projection.is_graph
    for kind in ("flagged", "bounded", "free") if is_ruled else ("flagged", "bounded"):
        annotate(kind, marked.get(kind, NO_ROWS))
    order = crowd.order
    if len(counted):
        counts = crowd.class_counts(counted)
        is_mixed = np.count_nonzero(counts, axis=1) > 1
        mixed = counted[is_mixed]
        _paint_pies(painter, picture, mixed, np.take(radii, size_of[mixed]), counts[is_mixed])
        order = order[~np.isin(order, mixed)]
    _paint_markers(painter, picture, order, radii, size_of, marked.get("outlier", NO_ROWS))
    for kind in ("wrong",) if is_ruled else ("free", "wrong"):
        annotate(kind, marked.get(kind, NO_ROWS))
    if len(counted):
        _paint_counts(painter, picture, counted, np.take(radii, size_of[counted]))


def _styles(picture: Picture, rows: Ints, outliers: Ints) -> tuple[list[tuple[int, str]], Ints]:
    """The shapes and colours that markers can have, and which of them each row has."""
    scene, data = picture.scene, picture.scene.data
    if scene.params.task.has_classes:
        return [(slot, "") for slot in range(len(data.class_names))], data.y[rows]
    if picture.is_surface:
        steps = height_steps(data.X[rows, scene.target], target_range(scene), len(HEIGHTS))
        return [(0, colour) for colour in HEIGHTS], steps
    is_outlier = np.zeros(len(data) + 1, dtype=np.int64)
    is_outlier[data.rows_of(outliers)] = 1
    return [(0, ""), (OUTLIER_SHAPE, picture.theme.warning)], is_outlier[rows]


def _paint_markers(
    painter: QPainter, picture: Picture, spots: Ints, radii: list[float], size_of: Ints, outliers: Ints
) -> None:
    data, rows, faded = picture.scene.data, picture.crowd.rows[spots], picture.faded_slots
    styles, style_of = _styles(picture, rows, outliers)
    looks = (style_of * 2 + data.held_out[rows]) * len(radii) + size_of[spots]
    is_used, marks = np.bincount(looks) > 0, []
    for look in np.flatnonzero(is_used).tolist():
        (style, is_test), size = divmod(look // len(radii), 2), look % len(radii)
        slot, colour = styles[style]
        opacity = _FADED if slot in faded else 1.0
        marks.append(Mark("test" if is_test else "point", radii[size], picture.theme, slot, opacity, colour))
    which, pixels = (is_used.cumsum() - 1)[looks], picture.crowd.pixels.take(spots, 0)
    stamp_in_turn(painter, tuple(marks), which, pixels, picture.vector, picture.pause)


def _radii(picture: Picture, counted: Ints) -> tuple[list[float], Ints]:
    """The few radii in use, and which of them each spot has: by α, or else by the number of rows in its place."""
    crowd = picture.crowd
    if picture.display.size_by_alpha and (by_alpha := _radii_by_alpha(picture)) is not None:
        radii = np.zeros(len(crowd.rows) + 1)
        np.maximum.at(radii, crowd.spots_of(slice(None)), by_alpha)
        distinct, size_of = np.unique(radii[:-1], return_inverse=True)
        return distinct.tolist(), size_of
    size_of = np.zeros(len(crowd.rows), dtype=np.int64)
    if not crowd.has_piles:
        return [picture.marker_radius], size_of
    size_of += _PILE_SIZES.searchsorted(crowd.sizes, "right")
    size_of[counted] += len(_PILE_GROWTH)
    bases = picture.marker_radius, max(picture.marker_radius, _COUNTED_RADIUS * picture.theme.scale)
    return np.outer(bases, _PILE_GROWTH).ravel().tolist(), size_of


def _paint_pies(painter: QPainter, picture: Picture, spots: Ints, radii: Floats, counts: Ints) -> None:
    """The largest class comes first, clockwise from the top."""
    theme = picture.theme
    for (x, y), radius, own in zip(picture.crowd.pixels[spots].tolist(), radii.tolist(), counts, strict=True):
        disc, start = QRectF(x - 1.1 * radius, y - 1.1 * radius, 2.2 * radius, 2.2 * radius), _TURN // 4
        painter.setPen(Qt.PenStyle.NoPen)
        for slot in np.argsort(-own, kind="stable")[: np.count_nonzero(own)].tolist():
            span = round(_TURN * own[slot] / own.sum())
            painter.setBrush(tinted(theme.class_colour(slot), _FADED if slot in picture.faded_slots else 1.0))
            painter.drawPie(disc, start, -span)
            start -= span


def _paint_counts(painter: QPainter, picture: Picture, spots: Ints, radii: Floats) -> None:
    """Under each pile, on a patch of paper."""
    theme, crowd, metrics = picture.theme, picture.crowd, text_metrics(picture.theme, _COUNT_TEXT)
    painter.setFont(theme.font(_COUNT_TEXT))
    painter.setBrush(tinted(theme.paper, 0.85))
    for (x, y), radius, size in zip(crowd.pixels[spots].tolist(), radii, crowd.sizes[spots], strict=True):
        width = metrics.horizontalAdvance(text := f"{size:,}") + 6
        box = QRectF(x - width / 2, y + 1.3 * radius + 2, width, metrics.capHeight() + 5)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(QColor(theme.ink))
        painter.drawText(box.bottomLeft() + QPointF(3, -2.5), text)


def _radii_by_alpha(picture: Picture) -> Floats | None:
    """A marker's area grows with its α."""
    fit, data = picture.fit, picture.scene.data
    if fit is None or picture.machine is None or not len(fit.model.machines[picture.machine].coef):
        return None
    machine = fit.model.machines[picture.machine]
    rows, alpha = data.rows_of(fit.ids_of(machine.support)), np.abs(machine.coef)
    share = np.zeros(len(data))
    share[rows[rows >= 0]] = (alpha / alpha.max())[rows >= 0]
    return picture.marker_radius * (0.55 + 1.35 * np.ceil(np.sqrt(share) * _ALPHA_SIZES) / _ALPHA_SIZES)
