"""The widget that shows the scene with a fit, and passes mouse and keys to the tools."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from svmplayground.scene.dataset import is_table
from svmplayground.scene.view import COLUMNS
from svmplayground.ui.background import Background
from svmplayground.ui.canvas import tools
from svmplayground.ui.canvas.graph_paper import snapped
from svmplayground.ui.canvas.keys import Keys
from svmplayground.ui.canvas.legend import caption
from svmplayground.ui.canvas.overlay import Drag, Overlay
from svmplayground.ui.canvas.painting import CachedPainting, paint_picture
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.readout import readout
from svmplayground.ui.canvas.reasons import Reasons
from svmplayground.ui.canvas.row_card import paint_card
from svmplayground.ui.canvas.strokes import label_box, paint_label, pen
from svmplayground.ui.store import Store
from svmplayground.work.drawing.frame import Frame
from svmplayground.work.drawing.framing import Framing
from svmplayground.work.fit import Fit

# An edit waits this long for its frame, so that a quick solve costs one painting and not two.
_FRAME_WAIT_MILLISECONDS = 12


class Canvas(QWidget):
    """It shows whichever fit it is given, so that several can show different models of the store's scene."""

    frame_arrived = Signal()

    def __init__(self, store: Store, bare: bool = False) -> None:
        super().__init__()
        self._store, self._bare = store, bare
        self.overlays: list[Overlay] = []
        self._fit: Fit | None = None
        self._frame: Frame | None = None
        self._late = False
        self._picture: Picture | None = None
        self._whole, self._surround = CachedPainting(), CachedPainting()
        self._drag: tuple[Drag, Qt.MouseButton, object] | None = None  # with the document that it began in
        self._mouse: QPointF | None = None
        self._keys = Keys(store)
        self.reasons = Reasons(self)
        self.reasons.arrived.connect(self.update)
        self.background = Background("frame", self)
        self._framing = Framing(
            self.background.runner, lambda *done: self.background.post(self._receive, *done)
        )
        self._frame_wait = QTimer(self, singleShot=True, interval=_FRAME_WAIT_MILLISECONDS)
        self._frame_wait.setTimerType(Qt.TimerType.PreciseTimer)
        self._frame_wait.timeout.connect(self.update)
        self.setAccessibleName("Canvas")
        self.setAccessibleDescription(
            "Arrow keys move a crosshair or the selected points; Space places or picks one."
        )
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(120, 100)
        self.background.failed.connect(store.notice)
        for signal in (store.scene_changed, store.selection_changed, store.display_changed):
            signal.connect(self._refresh)

    def show_fit(self, fit: Fit | None) -> None:
        """Any thread may pass a fit; it appears together with its frame."""
        self._framing.show(fit)
        if fit is None:
            self._fit = self._frame = None
            self._refresh()

    @property
    def has_fit(self) -> bool:
        return self._framing.is_showing

    def wait_until_painted(self) -> None:
        """For a worker, and only for a moment."""
        self._framing.wait_until_seen()

    def set_late(self, late: bool) -> None:
        """Whether the fit shown has been outdated for long enough to fade it."""
        if late != self._late:
            self._late = late
            self._refresh()

    def set_leisurely(self, leisurely: bool) -> None:
        """Whether edits may wait longer to be painted, while another canvas has the user's attention."""
        self._frame_wait.setInterval(_FRAME_WAIT_MILLISECONDS * (10 if leisurely else 1))

    @property
    def picture(self) -> Picture:
        if self._picture is None:
            store = self._store
            fit, frame = (None, None) if store.hides_model else (self._fit, self._frame)
            if fit and not store.is_relevant(fit):
                fit = frame = None
            if frame and (frame.lens.projection, frame.lens.axes) != store.scene.view.shows:
                frame = None
            unfinished = self._late or bool(fit and not fit.converged)
            provisional = unfinished and store.stand_in is None
            self._picture = Picture(
                store.scene, self.size(), store.display, fit, frame, store.selection, provisional, self._bare
            )
        return self._picture

    def readout(self) -> str:
        """The text in the corner: where the pointer is, and what the model says there."""
        cursor, pointing = self._store.cursor, self._mouse or self._keys.crosshair
        if not (cursor and pointing) or self._drag:
            return ""
        picture = self.picture
        if (
            picture.display.tool not in tools.BRUSHES
            and (point := tools.point_under(picture, pointing)) is not None
        ):
            row = int(picture.scene.data.rows_of(point))
            x, y = picture.projection.places(slice(row, row + 1))[0].tolist()
            cursor = x, y
        elif picture.display.tool == "points":  # where a click would put one
            cursor = tuple(snapped(picture, np.array(cursor)).tolist())
        return readout(picture, cursor) + "   drag to set ε" * tools.grabs_tube(picture, pointing)

    def row_pointed_at(self) -> int | None:
        """The row of a table that gets a card: the one under the pointer, or else the one that is selected."""
        picture, at = self.picture, self._keys.crosshair or self._mouse
        data, is_brushing = picture.scene.data, picture.display.tool in tools.BRUSHES
        if self._drag or self._bare or is_brushing or not is_table(data):
            return None
        point = None if at is None else tools.point_under(picture, at)
        if point is None and len(picture.selection) == 1 and not self.overlays:
            point = int(picture.selection[0])
        return None if point is None else int(data.rows_of(point))

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        viewport = self.picture.viewport
        bounds = viewport.zoomed(factor, about or viewport.rect.center())
        tools.look_at(self._store, self.picture, bounds)

    def _refresh(self) -> None:
        self._picture = None
        if self.isVisible():
            self._framing.look(self.picture.lens(self.devicePixelRatioF()))
        if not self._frame_wait.isActive():
            self._frame_wait.start()

    def _receive(self, fit: Fit, frame: Frame | None) -> None:
        if self._store.is_relevant(fit) and self._framing.is_showing:
            self._fit, self._frame, self._picture = fit, frame, None
            # A blend of columns comes with its frame, and its bounds and labels need a new layout.
            if frame and frame.lens.projection != COLUMNS and self.isVisible():
                self._framing.look(self.picture.lens(self.devicePixelRatioF()))
            self._frame_wait.stop()
            self.update()
            self.frame_arrived.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = self.picture
        with QPainter(self) as painter:
            if self._drag and not self.overlays:  # each picture is painted once, so a copy would be wasted
                paint_picture(painter, picture, self._surround)
            else:
                paint = partial(paint_picture, picture=picture, surround=self._surround)
                self._whole.draw(painter, picture.size, picture, paint)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(picture.viewport.rect.toRect())
            layers: list[Overlay | Drag | Keys] = [
                *self.overlays,
                self._drag[0] if self._drag else self._keys,
            ]
            for layer in layers:
                painter.save()
                layer.paint(painter, picture)
                painter.restore()
            self._paint_pointer(painter, picture)
        self._framing.mark_as_seen(self._fit)

    def _paint_pointer(self, painter: QPainter, picture: Picture) -> None:
        tool, theme, rect = picture.display.tool, picture.theme, picture.viewport.rect
        at = self._keys.crosshair or self._mouse
        if at and tool in tools.BRUSHES:
            radius = tools.brush_radius(picture, tool)
            slot = picture.display.slot * picture.scene.params.task.has_classes
            painter.setPen(pen(theme.ink if tool == "erase" else theme.class_colour(slot), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(at, radius, radius)
        if (row := self.row_pointed_at()) is not None:
            paint_card(painter, picture, row, self.reasons.of(picture, row))
        elif text := self.readout():
            above_caption = bool(caption(picture))
            lift = label_box(theme, text).height() * (1.9 if above_caption else 0)
            paint_label(painter, theme, text, rect.bottomLeft() - QPointF(0, lift), rect)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def showEvent(self, event: QEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QEvent) -> None:
        self._framing.look(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        picture, at, button = self.picture, event.position(), event.button()
        if self._drag or not picture.viewport.rect.contains(at):
            return
        self._keys.crosshair = None
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        offers = (
            o.press(picture, at) for o in reversed(self.overlays) if button == Qt.MouseButton.LeftButton
        )
        drag = next(filter(None, offers), None) or tools.begin(self._store, picture, at, button, shift)
        self._drag = drag, button, _subject(picture)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        picture, at = self.picture, event.position()
        self._mouse, self._keys.crosshair = at if picture.viewport.rect.contains(at) else None, None
        if self._drag and (self._drag[2] != _subject(picture) or not event.buttons()):
            self._drag = None  # other data was opened under the mouse, or a dialog took the release
        if self._drag:
            self._drag[0].move(picture, at)
        else:
            self._choose_cursor(picture, at)
        if self._mouse:
            x, y = picture.viewport.place(at).tolist()
            self._store.point_at((x, y))
        if not self._frame_wait.isActive():
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.button() == self._drag[1]:
            drag, self._drag = self._drag[0], None
            drag.release(self.picture)
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._mouse = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._keys.press(event, self.picture):
            self.update()
        else:
            event.ignore()

    def _choose_cursor(self, picture: Picture, at: QPointF) -> None:
        shape, tool = Qt.CursorShape, picture.display.tool
        if tools.grabs_tube(picture, at):
            self.setCursor(shape.SizeVerCursor if picture.projection.target_axis else shape.SizeHorCursor)
            return
        if picture.projection.refusal and tool == "points":
            tool = "select"
        grabs = tool == "pan" or (tool == "points" and tools.point_under(picture, at) is not None)
        is_plain = not self._mouse or tool == "select"
        self.setCursor(
            shape.ArrowCursor if is_plain else shape.OpenHandCursor if grabs else shape.CrossCursor
        )


def _subject(picture: Picture) -> object:
    """A drag ends when this changes under it."""
    scene = picture.scene
    return scene.document, scene.view.axes, scene.params.task, picture.projection.name


class Stage(QStackedWidget):
    def __init__(self, canvas: QWidget) -> None:
        super().__init__()
        self.addWidget(canvas)

    def present(self, widget: QWidget | None) -> None:
        """None brings the canvas back."""
        if widget is not None and self.indexOf(widget) < 0:
            self.addWidget(widget)
        self.setCurrentWidget(widget or self.widget(0))  # type: ignore[arg-type]
