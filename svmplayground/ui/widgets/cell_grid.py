"""A painted picture whose cells are pointed at and chosen, with the mouse or with the arrows and Enter."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal, SignalInstance
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import is_in_figure, without_prompts
from svmplayground.ui.speech import announce
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import LEFT, Theme
from svmplayground.ui.widgets.basics import explained
from svmplayground.ui.widgets.chart import Chart
from svmplayground.ui.widgets.lettering import Lettering, card
from svmplayground.ui.widgets.plot import Plot

Place = tuple[int, int]  # a row from the top, and a column

_ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class _Cells(Lettering):
    """The top line holds `hint`, or the description of the cell that is pointed at."""

    hint, faded = "", False
    shape = (0, 0)
    pointed: Place | None = None

    def plot(self) -> QRectF:
        """Return the area that the cells share."""
        raise NotImplementedError

    def draw(self, painter: QPainter, plot: QRectF) -> None:
        raise NotImplementedError

    def describe(self, row: int, column: int) -> str:
        raise NotImplementedError

    @property
    def readout(self) -> str:
        return one_line(self.describe(*self.pointed)) if self.pointed else self.hint

    def cell_rect(self, row: float, column: float, plot: QRectF | None = None) -> QRectF:
        plot = plot or self.plot()
        height, width = plot.height() / self.shape[0], plot.width() / self.shape[1]
        return QRectF(plot.left() + column * width, plot.top() + row * height, width, height)

    def _point_at(self, place: Place | None) -> None:
        raise NotImplementedError

    def _take_shape(self, shape: tuple[int, int], theme: Theme, faded: bool) -> None:
        self.pointed = self.pointed if shape == self.shape else None
        self.shape, self.theme, self.faded = shape, theme, faded

    def _draw_with_pointer(self, painter: QPainter, plot: QRectF, shows_pointer: bool) -> None:
        self.draw(painter, plot)
        if self.pointed and shows_pointer:
            painter.setPen(pen(self.theme.ink, 1.5 * self.theme.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.cell_rect(*self.pointed))

    def _follow_key(self, event: QKeyEvent, chosen: SignalInstance) -> None:
        key, (rows, columns) = Qt.Key(event.key()), self.shape
        if key in _ARROWS and rows and columns:
            (row, column), (down, across) = self.pointed or (0, 0), _ARROWS[key] if self.pointed else (0, 0)
            self._point_at((min(max(row + down, 0), rows - 1), min(max(column + across, 0), columns - 1)))
            announce(self, self.readout)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.pointed:
            chosen.emit(*self.pointed)
        else:
            event.ignore()

    def _cell_at(self, at: QPointF) -> Place | None:
        rows, columns = self.shape
        if not (rows and columns and (plot := self.plot()).contains(at)):
            return None
        down, across = (at.y() - plot.top()) / plot.height(), (at.x() - plot.left()) / plot.width()
        return min(int(down * rows), rows - 1), min(int(across * columns), columns - 1)


class CellGrid(_Cells, QWidget):
    """Cells that paint their own labels, as a table does."""

    chosen = Signal(int, int)

    def __init__(self, name: str, explanation: str, hint: str) -> None:
        super().__init__()
        explained(self, name, explanation)
        self.hint = hint
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def lay_out(self, shape: tuple[int, int], theme: Theme, faded: bool = False) -> None:
        self._take_shape(shape, theme, faded)
        self.setMinimumHeight(round(150 + 30 * theme.scale))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, is_live = self.theme, not is_in_figure(self)
        with card(self, theme) as painter:
            if all(self.shape):
                words = self.readout if is_live else without_prompts(self.hint)
                colour = theme.ink if self.pointed and is_live else theme.muted
                self.write(painter, QRectF(8, 4, self.width() - 16, self.line), words, LEFT, colour)
                painter.setOpacity(0.35 if self.faded else 1.0)
                self._draw_with_pointer(painter, self.plot(), is_live)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (place := self._cell_at(event.position())):
            self.setFocus()
            self._point_at(place)
            self.chosen.emit(*place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._follow_key(event, self.chosen)

    def _point_at(self, place: Place | None) -> None:
        self.pointed = place
        self.setCursor(Qt.CursorShape.PointingHandCursor if place else Qt.CursorShape.ArrowCursor)
        self.update()


class CellPlot(_Cells, Plot):
    """Cells between a plot's axes."""

    chosen = Signal(int, int)

    def __init__(self, name: str, explanation: str, hint: str) -> None:
        super().__init__(name, explanation)
        self.hint = hint
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._choose)

    def lay_out(self, shape: tuple[int, int], chart: Chart, faded: bool = False) -> None:
        self._take_shape(shape, chart.theme, self.faded)
        Plot.present(self, chart, faded)

    def plot(self) -> QRectF:
        return self.whole

    def heading(self) -> str:
        return (without_prompts(self.hint) if is_in_figure(self) else self.readout) or " "

    def paint_content(self, painter: QPainter) -> None:
        if all(self.shape):
            self._draw_with_pointer(painter, self.whole, not is_in_figure(self))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point_at(self._cell_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._follow_key(event, self.chosen)

    def _cell_at(self, at: QPointF) -> Place | None:
        return super()._cell_at(at) if self.box.geometry().contains(at) else None

    def _choose(self, at: QPointF) -> None:
        if place := self._cell_at(at):
            self.setFocus()
            self._point_at(place)
            self.chosen.emit(*place)

    def _point_at(self, place: Place | None) -> None:
        self.pointed = place
        self.setCursor(Qt.CursorShape.PointingHandCursor if place else Qt.CursorShape.ArrowCursor)
        self.viewport().update()
