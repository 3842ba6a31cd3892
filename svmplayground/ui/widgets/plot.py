"""Shows a chart in pyqtgraph: the wheel zooms, a drag pans, and the pointer reads values off."""

import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsView,
    QScrollArea,
    QSizePolicy,
    QStyleOptionGraphicsItem,
    QWidget,
)

from svmplayground.arrays import Floats
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import in_figure, is_in_figure
from svmplayground.ui.theme import LEFT
from svmplayground.ui.widgets.basics import explained
from svmplayground.ui.widgets.chart import Chart
from svmplayground.ui.widgets.lettering import paint_card
from svmplayground.ui.widgets.plot_items import PlotAxis, PlotLegend

_HOW = " Turn the wheel to zoom, with Ctrl where the panel scrolls. Drag to pan, and double-click to see all."
_SMALLEST_PART = 1e-3
_SLIP = 4  # pixels: a press that moves less is a click


class Plot(pg.GraphicsView):
    """It hides without a chart."""

    clicked = Signal(QPointF)

    def __init__(self, name: str, explanation: str) -> None:
        self.figure: Chart | None = None
        super().__init__(background=None)
        explained(self, name, explanation + _HOW)
        self.faded = False
        self._pressed = QPointF()
        self._reading: tuple[QPointF, str] | None = None
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=_SMALLEST_PART, minYRange=_SMALLEST_PART)
        self.axes = {side: PlotAxis(side, self.box) for side in ("bottom", "left", "right")}
        self._legend, self._content = PlotLegend(), _Content(self)
        for layer, item in enumerate((*self.axes.values(), self.box, self._content, self._legend)):
            self.addItem(item)
            item.setZValue(layer)
        self.show_all()
        self.box.sigRangeChanged.connect(self._arrange)
        self.box.sigRangeChanged.connect(lambda: self._show_reading(None))
        # Zoomed in, a click may turn out to be half of the double click that shows all.
        self._click_soon = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._click_soon.timeout.connect(lambda: self.clicked.emit(self._pressed))
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setStyleSheet("QGraphicsView { background: transparent; border: 0 }")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def whole(self) -> QRectF:
        """The pixels that the chart's axes span. Zoomed in, most of them are out of sight."""
        (left, right), (bottom, top) = self.box.viewRange()
        seen = self.box.geometry()
        width, height = seen.width() / (right - left), seen.height() / (top - bottom)
        return QRectF(seen.left() - left * width, seen.top() - (1 - top) * height, width, height)

    @property
    def readout(self) -> str:
        return self._reading[1] if self._reading else ""

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        assert self.figure
        return self.figure.pixels(self.whole, x, y)

    def present(self, figure: Chart | None, faded: bool = False) -> None:
        before, self.figure = self.figure, figure
        if faded != self.faded:
            for item in self.scene().items():
                item.setOpacity(0.35 if faded and item.parentItem() is None else 1.0)
        self.faded = faded
        self.setVisible(figure is not None)
        self.setMinimumHeight(round(figure.least_height) if figure else 0)
        if figure is None:
            return
        if before is None or (before.across.title, before.up.title) != (figure.across.title, figure.up.title):
            self.show_all()
        self._reading = self._reading if figure is before else None
        self.setAccessibleDescription(figure.described())
        self._arrange()

    def show_all(self) -> None:
        self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)

    def paint_figure(self, painter: QPainter) -> None:
        """Paint it as it is on screen, with no readout, into a picture or a file of any kind."""
        with in_figure(self):
            self.drawBackground(painter, QRectF())
            # Item by item: the clip of `QGraphicsScene.render` is misplaced in an SVG.
            for item in self.scene().items(Qt.SortOrder.AscendingOrder):
                if item.isVisible():
                    option = QStyleOptionGraphicsItem()
                    option.exposedRect = item.boundingRect()
                    painter.save()
                    painter.setTransform(item.sceneTransform(), True)
                    painter.setOpacity(item.effectiveOpacity())
                    item.paint(painter, option, None)
                    painter.restore()
            self.drawForeground(painter, QRectF())

    def close(self) -> bool:
        """As any widget closes. pyqtgraph's own way deletes the items, and the next event crashes on them."""
        return bool(QWidget.close(self))

    def sizeHint(self) -> QSize:
        return QSize(120, self.minimumHeight())

    def minimumSizeHint(self) -> QSize:
        return QSize(60, 0)

    def drawBackground(self, painter: QPainter, _: QRectF) -> None:
        if self.figure:
            paint_card(painter, self, self.figure.theme)

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        """The top line holds the title, or what is pointed at."""
        if (chart := self.figure) is None:
            return
        top_line, reading = (
            QRectF(8, 3, self.width() - 16, chart.line),
            None if is_in_figure(self) else self._reading,
        )
        if reading:
            painter.fillRect(top_line, QColor(chart.theme.paper))
            painter.setPen(pen(chart.theme.ink, 1.5 * chart.theme.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(reading[0], chart.line / 3, chart.line / 3)
        chart.write(painter, top_line, reading[1] if reading else self.heading(), LEFT, chart.theme.ink)

    def paint_content(self, painter: QPainter) -> None:
        if self.figure:
            self.figure.draw(painter, self.whole)

    def heading(self) -> str:
        return self.figure.title if self.figure else ""

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or not _can_scroll(self):
            super().wheelEvent(event)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (event.position() - self._pressed).manhattanLength() < _SLIP
        ):
            if self.whole == self.box.geometry():
                self.clicked.emit(event.position())
            else:
                self._click_soon.start()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.whole == self.box.geometry():
            self.mousePressEvent(event)
        else:
            self._click_soon.stop()
            self._pressed = QPointF(-100, -100)  # so that letting go is no click
            self.show_all()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        at, room = event.position(), 8
        is_inside = self.box.geometry().adjusted(-room, -room, room, room).contains(at)
        self._show_reading(self.figure.reading(self.whole, at) if self.figure and is_inside else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._show_reading(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _show_reading(self, reading: tuple[QPointF, str] | None) -> None:
        if reading != self._reading:
            self._reading = reading
            self.viewport().update()

    def _arrange(self, *_: object) -> None:
        """By hand, since pyqtgraph's own layout follows the labels only after they have been painted once."""
        if (chart := self.figure) is None:
            return
        theme, line, (bottom, left, right) = chart.theme, chart.line, self.axes.values()
        top = 3 + line * bool(self.heading())
        self._legend.setPos(6, top)
        top += self._legend.show_curves([own for own in chart.curves if own.name], theme, self.width() - 12)
        below = 6 + line * (1.95 if chart.across.title else 1.05)
        top, (low, high) = top + line / 2, self.box.viewRange()[1]
        height = max(self.height() - top - below, 10)
        for item, axis in ((bottom, chart.across), (left, chart.up), (right, chart.right or chart.up)):
            item.show_axis(axis, theme)
        before = left.widest(low, high, height) + 7 + 5 * theme.scale + line * bool(chart.up.title)
        after = right.widest(low, high, height) + 7 + 5 * theme.scale if chart.right else line
        seen = QRectF(before, top, max(self.width() - before - after, 10), height)
        right.setVisible(chart.right is not None)
        if seen != self.box.geometry():
            left.setWidth(before - 3)
            right.setWidth(after)
            bottom.setHeight(below - 3)
            self.box.setGeometry(seen)
            left.setGeometry(QRectF(3, top, before - 3, height))
            right.setGeometry(QRectF(seen.right(), top, after, height))
            bottom.setGeometry(QRectF(before, seen.bottom(), seen.width(), below - 3))
            self._content.prepareGeometryChange()
        self.viewport().update()


class _Content(pg.GraphicsObject):
    """All the curves and dots as one item: an item each would be too slow for hundreds of paths in a drag."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        room = 6 * self._plot.figure.theme.scale if self._plot.figure else 0
        return QRectF(self._plot.box.geometry().adjusted(-room, -room, room, room))

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.boundingRect(), Qt.ClipOperation.IntersectClip)
        self._plot.paint_content(painter)


def _can_scroll(widget: QWidget | None) -> bool:
    while widget and not isinstance(widget, QScrollArea):
        widget = widget.parentWidget()
    return isinstance(widget, QScrollArea) and widget.verticalScrollBar().maximum() > 0
