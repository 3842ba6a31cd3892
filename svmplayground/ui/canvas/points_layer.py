"""The points, and what the model says about each."""

import numpy as np
from PySide6.QtGui import QPainter

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.outcome import NO_ROWS
from svmplayground.ui.canvas.markers import Mark, stamp
from svmplayground.ui.canvas.picture import Picture

_FULL_STRENGTH = {"free": 300, "flagged": 300, "bounded": 1000, "wrong": 1000}
_CROWD = 50_000  # so many marks are thinned out before their places are even gathered
_ALPHA_SIZES = 8  # few sizes, so that each is stamped in one call


def marked_ids(picture: Picture) -> dict[str, Ints]:
    """The points that get each kind of mark."""
    fit = picture.fit
    if fit is None:
        return {}
    free, bounded = fit.support_ids(picture.machine) if fit.has_boundary else (NO_ROWS, NO_ROWS)
    flagged = np.concatenate([NO_ROWS, *(fit.ids_of(finding.rows) for finding in fit.findings)])
    return {
        "flagged": flagged,
        "bounded": bounded,
        "free": free,
        "wrong": fit.misclassified_ids(picture.machine),
    }


def paint_points(painter: QPainter, picture: Picture, marked: dict[str, Ints]) -> None:
    data, theme, visible = picture.scene.data, picture.theme, picture.placement.visible
    radii = _radii_by_alpha(picture) if picture.display.size_by_alpha else None

    def paint(kind: str, rows: Ints, slot: int = 0) -> None:
        if not len(rows) or not len(data):
            return
        if len(rows) > _CROWD and radii is None and not picture.vector:
            rows = picture.placement.one_to_a_spot(rows[rows >= 0])
        rows = rows[(rows >= 0) & visible[rows]]
        if radii is None:
            stamp(
                painter,
                Mark(kind, picture.marker_radius, theme, slot),
                picture.pixels.take(rows, 0),
                picture.vector,
                picture.pause,
            )
            return
        for radius in np.unique(radii[rows]).tolist():
            stamp(
                painter,
                Mark(kind, radius, theme, slot),
                picture.pixels[rows[radii[rows] == radius]],
                picture.vector,
                picture.pause,
            )

    def annotate(kind: str) -> None:
        """Fainter the more there are in view, or thousands would merge into one blot."""
        rows = data.rows_of(marked.get(kind, NO_ROWS))
        in_view = np.count_nonzero(visible[rows]) if len(data) else 0
        painter.setOpacity(min(1.0, max(0.06, _FULL_STRENGTH[kind] / (1 + in_view))))
        paint(kind, rows)
        painter.setOpacity(1.0)

    paint("selected", data.rows_of(picture.selection))
    annotate("flagged")
    annotate("bounded")
    faded = _outside_the_machine(picture)
    for slot in np.argsort(-data.class_counts(), kind="stable").tolist():  # small classes end up on top
        members = data.y == slot
        painter.setOpacity(0.25 if slot in faded else 1.0)
        paint("test", np.flatnonzero(members & data.held_out), slot)
        paint("point", np.flatnonzero(members & ~data.held_out), slot)
    painter.setOpacity(1.0)
    annotate("free")
    annotate("wrong")


def _outside_the_machine(picture: Picture) -> list[int]:
    """The classes that the chosen one-vs-one machine never saw."""
    if picture.fit is None or picture.machine is None or not picture.fit.model.scheme.by_votes:
        return []
    machine, slots = picture.fit.model.machines[picture.machine], picture.fit.scene.problem.slots.tolist()
    return [slot for number, slot in enumerate(slots) if number not in (machine.positive, machine.negative)]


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
