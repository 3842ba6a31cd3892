"""Takes a page apart into what a figure keeps of it: labels, tables, canvases and painted widgets."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QRegion
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QProgressBar,
    QWidget,
)

from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.canvas.markers import is_vector
from svmplayground.ui.figures.marks import CONTROL, in_figure, without_prompts
from svmplayground.ui.figures.tables import Table
from svmplayground.ui.render import MOST_EXACT_MARKERS, paint_with_overlays
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.plot import Plot

_CONTROLS = QAbstractButton | QAbstractSlider | QAbstractSpinBox | QComboBox | QProgressBar
_CHILDREN = Qt.FindChildOption.FindDirectChildrenOnly


class Piece(NamedTuple):
    place: QRectF  # on the page
    height: float  # in the figure
    paint: Callable[[QPainter], None]  # from its own corner
    is_widget: bool = False  # it paints through a painter of its own


def pieces_of(page: QWidget, theme: Theme, widget: QWidget | None = None) -> Iterator[Piece]:
    widget = widget or page
    if isinstance(widget, _CONTROLS) or widget.property(CONTROL) or widget.size().isEmpty():
        return
    place = QRectF(widget.mapTo(page, QPoint()), widget.size())
    children = [each for each in widget.findChildren(QWidget, options=_CHILDREN) if not each.isHidden()]
    if isinstance(widget, Canvas):
        yield Piece(place, place.height(), partial(_paint_canvas, widget))
    elif isinstance(widget, Plot):
        yield Piece(place, place.height(), widget.paint_figure, True)
    elif isinstance(widget, QAbstractItemView):
        table = Table(widget, theme)
        yield Piece(place, table.height, table.paint)
    elif isinstance(widget, QLineEdit) or _is_plain_label(widget):
        yield from _text(widget, place)  # type: ignore[arg-type]
    elif widget.layout() is None and type(widget) is not QWidget:
        yield Piece(place, place.height(), partial(_paint_widget, widget), True)
    else:
        for child in children:
            yield from pieces_of(page, theme, child)


def _is_plain_label(widget: QWidget) -> bool:
    return isinstance(widget, QLabel) and widget.textFormat() == Qt.TextFormat.PlainText


def _text(widget: QLabel | QLineEdit, place: QRectF) -> Iterator[Piece]:
    if not (text := without_prompts(widget.text())):
        return
    flags = (widget.alignment() & Qt.AlignmentFlag.AlignHorizontal_Mask) | Qt.TextFlag.TextDontClip
    if isinstance(widget, QLineEdit) or widget.wordWrap():
        flags |= Qt.TextFlag.TextWordWrap
    box = QRectF(0, 0, place.width(), place.height())
    height = QFontMetricsF(widget.font()).boundingRect(box, flags, text).height()
    if widget.alignment() & Qt.AlignmentFlag.AlignVCenter:
        place.translate(0, max(0.0, place.height() - height) / 2)
    place.setHeight(min(height, place.height()))

    def paint(painter: QPainter) -> None:
        painter.setFont(widget.font())
        painter.setPen(widget.palette().color(widget.foregroundRole()))
        painter.drawText(box, flags, text)

    yield Piece(place, height, paint)


def _paint_canvas(canvas: Canvas, painter: QPainter) -> None:
    picture = canvas.picture
    exact = is_vector(painter) or len(picture.scene.data) <= MOST_EXACT_MARKERS
    paint_with_overlays(painter, replace(picture, vector=exact, standalone=True), canvas.overlays)


def _paint_widget(widget: QWidget, painter: QPainter) -> None:
    with in_figure(widget):
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.IgnoreMask)
