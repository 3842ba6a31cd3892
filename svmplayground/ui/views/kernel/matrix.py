"""The Gram matrix as a picture whose cells can be picked, with the classes along its edges."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import number
from svmplayground.svm.insight.gram import Gram
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.theme import LIGHT, Theme
from svmplayground.ui.widgets.basics import explained

Cell = tuple[int, int]
_MOVES = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}
_ABOUT = (
    "K for every pair of training points, sorted by any classes and then by the first column. Points that are alike "
    "make a block. Click a cell, or use the arrow keys, to select its two points."
)


class Matrix(QWidget):
    picked = Signal(int, int)  # row and column

    def __init__(self) -> None:
        super().__init__()
        self._gram: Gram | None = None
        self._slots: Ints = np.empty(0, dtype=np.int64)
        self._cell: Cell | None = None
        self._theme = LIGHT
        explained(self, "Gram matrix", _ABOUT)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 130)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_gram(self, gram: Gram | None, slots: Ints, cell: Cell | None, theme: Theme) -> None:
        if (gram, cell, theme) != (self._gram, self._cell, self._theme):
            self._gram, self._slots, self._cell, self._theme = gram, slots, cell, theme
            self.update()

    def cell_rect(self, row: int, column: int) -> QRectF:
        square = self._square
        side = square.width() / len(self._slots)
        return QRectF(square.left() + column * side, square.top() + row * side, side, side)

    @property
    def _square(self) -> QRectF:
        edge, key = 9 * self._theme.scale, 84 * self._theme.scale
        side = max(20.0, min(self.width() - key, self.height() - 2) - edge)
        return QRectF(round(edge + max(0.0, self.width() - key - edge - side) / 2), round(edge), side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (gram := self._gram) is None:
            return
        theme, square = self._theme, self._square
        full = float(np.abs(gram.matrix).max())
        with QPainter(self) as painter:
            painter.fillRect(square, QColor(theme.paper))
            painter.drawImage(square, value_image(theme, gram.matrix, full, 1.0))
            self._paint_classes(painter)
            self._paint_key(painter, float(gram.matrix.min()), float(gram.matrix.max()), full)
            if square.width() / len(self._slots) >= 32 * theme.scale:
                painter.setFont(theme.font(0.8))
                for (row, column), value in np.ndenumerate(gram.matrix):
                    painter.setPen(QColor(theme.paper if abs(value) > 0.6 * full else theme.ink))
                    text = f"{value:.2f}".replace("-", "−") if 0.1 < full < 10 else number(value, 2)
                    if painter.fontMetrics().horizontalAdvance(text) < square.width() / len(self._slots):
                        painter.drawText(self.cell_rect(row, column), Qt.AlignmentFlag.AlignCenter, text)
            painter.setPen(pen(theme.accent if self.hasFocus() else theme.rule, 1))
            painter.drawRect(square)
            if self._cell:
                painter.setPen(pen(theme.ink, 2))
                box = self.cell_rect(*self._cell)
                grow = max(0.0, 4 - box.width() / 2)
                painter.drawRect(box.adjusted(-grow, -grow, grow, grow))

    def _paint_classes(self, painter: QPainter) -> None:
        square, slots, band = self._square, self._slots, 6 * self._theme.scale
        starts = np.flatnonzero(np.diff(slots, prepend=-1)).tolist()
        for start, end in zip(starts, [*starts[1:], len(slots)], strict=True):
            block = self.cell_rect(start, start).united(self.cell_rect(end - 1, end - 1))
            colour = self._theme.class_colour(int(slots[start]))
            painter.fillRect(QRectF(block.left(), square.top() - band - 2, block.width(), band), colour)
            painter.fillRect(QRectF(square.left() - band - 2, block.top(), band, block.height()), colour)

    def _paint_key(self, painter: QPainter, low: float, high: float, full: float) -> None:
        theme, square = self._theme, self._square
        bar = QRectF(square.right() + 8 * theme.scale, square.top(), 9 * theme.scale, square.height())
        low, high = min(low, 0.0), max(high, 0.0)
        painter.fillRect(bar, QColor(theme.paper))
        painter.drawImage(bar, value_image(theme, np.linspace(high, low, 64)[:, None], full, 1.0))
        painter.setFont(theme.font(0.85))
        beside = QRectF(bar.topRight() + QPointF(4, 0), QPointF(self.width(), bar.bottom()))
        for value, end in ((high, Qt.AlignmentFlag.AlignTop), (low, Qt.AlignmentFlag.AlignBottom)):
            painter.setPen(value_colour(theme, value))
            painter.drawText(beside, end, number(value, 2))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        square, at = self._square, event.position()
        if self._gram and event.buttons() & Qt.MouseButton.LeftButton and square.contains(at):
            along = (at - square.topLeft()) * (len(self._slots) / square.width())
            self._pick(int(along.y()), int(along.x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gram and (move := _MOVES.get(Qt.Key(event.key()))):
            self._pick(*(np.add(self._cell, move).tolist() if self._cell else (0, 0)))
        else:
            event.ignore()

    def _pick(self, row: int, column: int) -> None:
        row, column = np.clip([row, column], 0, len(self._slots) - 1).tolist()
        self._cell = row, column
        self.update()
        self.picked.emit(row, column)


def value_colour(theme: Theme, value: float) -> QColor:
    """Purple above 0 and brown below: no colour of the first seven classes."""
    return theme.class_colour(8 if value < 0 else 7)


def value_image(theme: Theme, values: Floats, full: float, opacity: float) -> QImage:
    """A pixel for each value: clear at 0, and as opaque as asked at ±`full`."""
    negative, positive = (value_colour(theme, sign).rgb() & 0xFFFFFF for sign in (-1, 1))
    alpha = (255 * opacity * np.minimum(np.abs(values) / (full or 1.0), 1.0)).astype(np.uint32)
    pixels = np.ascontiguousarray(np.where(values < 0, negative, positive).astype(np.uint32) | alpha << 24)
    rows, columns = pixels.shape
    return QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_ARGB32).copy()
