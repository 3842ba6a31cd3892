"""A painted picture whose cells are pointed at and chosen, with the mouse or with the arrows and Enter."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import is_in_figure, without_prompts
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import LEFT, LIGHT, Theme
from svmplayground.ui.widgets.basics import explained
from svmplayground.ui.widgets.plot import Lettering, card

Place = tuple[int, int]  # a row from the top, and a column

_ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


class CellGrid(Lettering, QWidget):
    """The top line holds `hint`, or the description of the cell that is pointed at."""

    chosen = Signal(int, int)

    def __init__(self, name: str, explanation: str, hint: str) -> None:
        super().__init__()
        explained(self, name, explanation)
        self.hint, self.theme = hint, LIGHT
        self.shape = (0, 0)
        self.faded = False
        self.pointed: Place | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def plot(self) -> QRectF:
        """The area that the cells share."""
        raise NotImplementedError

    def draw(self, painter: QPainter, plot: QRectF) -> None:
        raise NotImplementedError

    def describe(self, row: int, column: int) -> str:
        raise NotImplementedError

    def lay_out(self, shape: tuple[int, int], theme: Theme, faded: bool = False) -> None:
        if shape != self.shape:
            self.pointed = None
        self.shape, self.theme, self.faded = shape, theme, faded
        self.setMinimumHeight(round(150 + 30 * theme.scale))
        self.update()

    @property
    def readout(self) -> str:
        return one_line(self.describe(*self.pointed)) if self.pointed else self.hint

    def cell_rect(self, row: float, column: float, plot: QRectF | None = None) -> QRectF:
        plot = plot or self.plot()
        height, width = plot.height() / self.shape[0], plot.width() / self.shape[1]
        return QRectF(plot.left() + column * width, plot.top() + row * height, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        with card(self, theme) as painter:
            if not all(self.shape):
                return
            top_line = QRectF(8, 4, self.width() - 16, self.line)
            pointed = None if is_in_figure(self) else self.pointed
            words = without_prompts(self.hint) if is_in_figure(self) else self.readout
            self.write(painter, top_line, words, LEFT, theme.ink if pointed else theme.muted)
            painter.setOpacity(0.35 if self.faded else 1.0)
            self.draw(painter, self.plot())
            if pointed:
                painter.setPen(pen(theme.ink, 1.5 * theme.scale))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.cell_rect(*pointed))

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
        key, (rows, columns) = Qt.Key(event.key()), self.shape
        if key in _ARROWS and rows and columns:
            (row, column), (down, across) = self.pointed or (0, 0), _ARROWS[key] if self.pointed else (0, 0)
            self._point_at((min(max(row + down, 0), rows - 1), min(max(column + across, 0), columns - 1)))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.pointed:
            self.chosen.emit(*self.pointed)
        else:
            event.ignore()

    def _cell_at(self, at: QPointF) -> Place | None:
        rows, columns = self.shape
        if not (rows and columns and (plot := self.plot()).contains(at)):
            return None
        down, across = (at.y() - plot.top()) / plot.height(), (at.x() - plot.left()) / plot.width()
        return min(int(down * rows), rows - 1), min(int(across * columns), columns - 1)

    def _point_at(self, place: Place | None) -> None:
        self.pointed = place
        self.setCursor(Qt.CursorShape.PointingHandCursor if place else Qt.CursorShape.ArrowCursor)
        self.update()
