"""The widget that shows a lift, turns with the mouse or the keys, and picks points."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QWidget

from svmplayground.ui.canvas.strokes import paint_label
from svmplayground.ui.theme import LIGHT, Theme
from svmplayground.ui.views.lift.camera import Camera
from svmplayground.ui.views.lift.painting import Shot, paint_shot
from svmplayground.ui.widgets.basics import explained
from svmplayground.ui.widgets.lettering import card
from svmplayground.work.insight.lifting import Lift

_DEGREES_A_PIXEL = 0.45
_TURNS = {Qt.Key.Key_Left: (6, 0), Qt.Key.Key_Right: (-6, 0), Qt.Key.Key_Up: (0, -5), Qt.Key.Key_Down: (0, 5)}
_ABOUT = (
    "Drag or use the arrow keys to turn it; Home turns it back. Click a point to make it x. "
    "Each axis has its own scale, so planes stay planes but angles are not true."
)


class Space(QWidget):
    turned = Signal()
    picked = Signal(int)  # a point's id

    def __init__(self) -> None:
        super().__init__()
        self.camera, self.rise = Camera(), 1.0
        self._shown: tuple[Lift | None, tuple[int, ...], Theme, str] = None, (), LIGHT, ""
        self._press: tuple[QPointF, Camera] | None = None
        self._dragged = False
        explained(self, "3D view", _ABOUT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setMinimumSize(120, 170)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_lift(self, lift: Lift | None, pair: tuple[int, ...], theme: Theme, caption: str) -> None:
        if (lift, pair, theme, caption) != self._shown:
            self._shown = lift, pair, theme, caption
            self.update()

    def turn_to(self, camera: Camera) -> None:
        self.camera = camera
        self.update()
        self.turned.emit()

    @property
    def shot(self) -> Shot | None:
        lift, pair, theme, _ = self._shown
        return Shot(lift, pair, theme, self.camera, self.rise, QRectF(self.rect())) if lift else None

    def paintEvent(self, event: QPaintEvent) -> None:
        *_, theme, caption = self._shown
        rect = QRectF(self.rect())
        with card(self, theme) as painter:
            painter.setClipRect(self.rect().adjusted(1, 1, -1, -1))
            if shot := self.shot:
                paint_shot(painter, shot)
            if caption:
                paint_label(painter, theme, caption, rect.topRight(), rect)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._press, self._dragged = (event.position(), self.camera), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press:
            start, camera = self._press
            moved = event.position() - start
            self._dragged |= moved.manhattanLength() > QApplication.startDragDistance() / 2
            if self._dragged:
                self.turn_to(camera.turned(-moved.x() * _DEGREES_A_PIXEL, moved.y() * _DEGREES_A_PIXEL))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if press and not self._dragged and (shot := self.shot):
            distances = np.hypot(*(shot.pixels[:, :2] - (press[0].x(), press[0].y())).T)
            if distances.min() <= shot.radius + 6:
                self.picked.emit(int(shot.lift.scene.data.ids[shot.rows[distances.argmin()]]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Home:
            self.turn_to(Camera())
        elif turn := _TURNS.get(Qt.Key(event.key())):
            self.turn_to(self.camera.turned(*turn))
        else:
            event.ignore()
