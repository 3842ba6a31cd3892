"""The canvas from the keyboard: a crosshair that places and picks points, nudging, and panning."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from svmplayground.ui.canvas import tools
from svmplayground.ui.canvas.graph_paper import moved_together, snaps, steps
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.store import Store

_ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}
_ACT = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
STEP, FINE_STEP, PAN_STEP = 16, 2, 60  # pixels


def _step(picture: Picture, direction: QPointF, fine: bool) -> QPointF:
    """In pixels. While points snap, it is a cell of the grid."""
    at = int(direction.y() != 0)
    cell = snaps(picture) and steps(picture.projection)[at] * abs(picture.viewport.pixels_per_unit[at])
    return direction * (FINE_STEP if fine else cell or STEP)


class Keys:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._nudging = object()  # nudges of one selection are one step to undo
        self.crosshair: QPointF | None = None
        store.selection_changed.connect(self._start_anew)

    def _start_anew(self) -> None:
        self._nudging = object()

    def press(self, event: QKeyEvent, picture: Picture) -> bool:
        """False for a key that means nothing here."""
        store, viewport, key = self._store, picture.viewport, Qt.Key(event.key())
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            tools.look_at(store, picture, viewport.panned(_ARROWS[key] * -PAN_STEP))
        elif key in _ARROWS and len(store.selection) and not store.is_protected:
            if tools.refuses_places(store, picture):
                return True
            step = _step(picture, _ARROWS[key], shift)
            places = picture.scene.shown(picture.scene.data.rows_of(store.selection))
            by = np.divide((step.x(), step.y()), viewport.pixels_per_unit)
            moved = places + by if shift else moved_together(picture, places, 0, by)
            tools.shift_points(store, store.selection, moved, self._nudging)
            self.crosshair = None
        elif key in _ARROWS:
            self._aim(picture, _step(picture, _ARROWS[key], shift))
        elif key in _ACT and self.crosshair is None:
            store.select([])
            self._aim(picture, QPointF())
        elif key in _ACT and self.crosshair is not None:
            tools.begin(store, picture, self.crosshair, Qt.MouseButton.LeftButton, shift).release(picture)
        else:
            return False
        return True

    def _aim(self, picture: Picture, step: QPointF) -> None:
        rect, cursor = picture.viewport.rect, self._store.cursor
        start = self.crosshair or (picture.viewport.point(cursor) if cursor else rect.center())
        target = (start if rect.contains(start) else rect.center()) + step
        self.crosshair = target if rect.contains(target) else target - step
        x, y = picture.viewport.place(self.crosshair).tolist()
        self._store.point_at((x, y))

    def paint(self, painter: QPainter, picture: Picture) -> None:
        if at := self.crosshair:
            painter.setPen(pen(picture.theme.accent, 2 * picture.theme.scale))
            for direction in _ARROWS.values():
                arm = direction * picture.theme.scale
                painter.drawLine(QLineF(at + arm * 5, at + arm * 15))
