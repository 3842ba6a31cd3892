"""The open view as a figure: its content where the window has it, with the gaps that its controls leave closed."""

import math
import re
from collections.abc import Iterable

from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from svmplayground.errors import InputError
from svmplayground.ui.drawing import Drawing
from svmplayground.ui.figures.pieces import Piece, pieces_of
from svmplayground.ui.views.base import DrawerView

_MARGIN, _GAP = 10, 8
_MAGNIFICATION = 2


class Sheet:
    """It paints from the widgets, so use it at once and on their thread."""

    def __init__(self, view: DrawerView, title: str, canvas: bool = True) -> None:
        """`canvas` lets the canvas stand beside a page that speaks of it."""
        stage, self._theme, self._title = view.bench.stage, view.store.display.theme, title
        shown = stage.currentWidget() or view
        if shown is not view.bench.canvas:
            parts = [shown]
        else:
            parts = [shown, view] if canvas and view.speaks_of_canvas else [view]
        self._placed: list[tuple[QPointF, Piece]] = []
        margin, left = _MARGIN * self._theme.scale, 0.0
        for part in parts:
            if placed := _closed_up(pieces_of(part, self._theme), _GAP * self._theme.scale):
                self._placed += [(at + QPointF(left + margin, margin), piece) for at, piece in placed]
                left += part.width() + margin
        if not self._placed:
            raise InputError(f"“{title}” has nothing to show yet.")
        self.size = QSizeF(left + margin, max(at.y() + piece.height for at, piece in self._placed) + margin)

    def image(self) -> QImage:
        return self._drawing(None, self._placed).image()

    def file_content(self, suffix: str, size: tuple[int, int] | None = None) -> bytes:
        """Without a size it is as large as its content. With one it is scaled to fit, and centred."""
        if suffix != ".svg":
            return self._drawing(size, self._placed).file_content(suffix)
        # Qt's SVG writer misplaces a widget's clipping unless the widget is at the origin.
        own = [(at, piece) for at, piece in self._placed if not piece.is_widget]
        drawing = self._drawing(size, own)
        nested = (
            _nested(piece, at.toPoint() + self._corner(drawing.size, drawing.zoom), number)
            for number, (at, piece) in enumerate(self._placed)
            if piece.is_widget
        )
        return drawing.file_content(suffix).rpartition(b"</svg>")[0] + b"".join(nested) + b"</svg>\n"

    def _corner(self, pixels: tuple[int, int], zoom: float) -> QPoint:
        spare = (QSizeF(*pixels) / zoom - self.size) / 2
        return QPoint(int(spare.width()), int(spare.height()))

    def _drawing(self, size: tuple[int, int] | None, placed: list[tuple[QPointF, Piece]]) -> Drawing:
        width, height = self.size.width(), self.size.height()
        zoom = min(size[0] / width, size[1] / height) if size else _MAGNIFICATION
        pixels = size or (math.ceil(zoom * width), math.ceil(zoom * height))
        whole = QRectF(0, 0, pixels[0] / zoom, pixels[1] / zoom)

        def paint(painter: QPainter) -> None:
            painter.fillRect(whole.adjusted(0, 0, 1, 1), QColor(self._theme.paper))
            painter.translate(self._corner(pixels, zoom))
            for at, piece in placed:
                painter.save()
                painter.translate(at.toPoint())
                piece.paint(painter)
                painter.restore()

        return Drawing(paint, pixels, zoom, self._title)


def _nested(piece: Piece, at: QPoint, number: int) -> bytes:
    width, height = piece.place.size().toSize().width(), round(piece.height)
    content = Drawing(piece.paint, (width, height), 1).file_content(".svg").partition(b"</desc>")[2]
    opening = f'<svg x="{at.x()}" y="{at.y()}" width="{width}" height="{height}">'
    return opening.encode() + re.sub(rb'( id="|="url\(#)', rb"\1part%d-" % number, content)


def _closed_up(pieces: Iterable[Piece], gap: float) -> list[tuple[QPointF, Piece]]:
    """Pieces that are side by side stay so."""
    placed: list[tuple[QPointF, Piece]] = []
    shift = old_bottom = new_bottom = 0.0
    for piece in sorted(pieces, key=lambda piece: piece.place.top()):
        top = piece.place.top()
        if top >= old_bottom:
            shift = new_bottom + min(top - old_bottom, gap) * bool(placed) - top
        placed.append((QPointF(piece.place.left(), top + shift), piece))
        old_bottom = max(old_bottom, piece.place.bottom())
        new_bottom = max(new_bottom, top + shift + piece.height)
    return placed
