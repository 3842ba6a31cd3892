"""A wrapping text with typeset maths, and terms that explain themselves. All else stays plain text."""

import html
import math
from collections.abc import Iterable
from urllib.parse import quote, unquote

from PySide6.QtCore import QBuffer, QByteArray, QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QCursor, QImage, QPainter, QPalette
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLabel, QToolTip

from svmplayground.lessons.wording import Piece, as_text
from svmplayground.ui.background import Background
from svmplayground.ui.speech import spoken
from svmplayground.ui.text import tooltip
from svmplayground.ui.widgets.formula import INK, SIZE, typeset_if_latex

_MOST_PIXELS = 4000


class Prose(QLabel):
    maths_arrived = Signal()

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)
        self.setMinimumWidth(40)
        self._pieces: list[Piece] = []
        self._drawings: dict[str, bytes] = {}
        self._images: dict[tuple[str, int, str], str] = {}
        self._background = Background("prose", self)
        self.linkHovered.connect(self._explain)
        self.linkActivated.connect(self._explain)

    def prepare(self, pieces: Iterable[Piece]) -> None:
        """Typeset the maths of all that may be shown next. Until then, and where it is no LaTeX, its source shows."""
        if wanted := {piece.latex for piece in pieces if piece.is_maths}:
            self._background.run(lambda _: {latex: typeset_if_latex(latex) for latex in wanted}, self._take)

    def set_pieces(self, pieces: list[Piece]) -> None:
        self._pieces = pieces
        is_rich = any(piece.is_maths or piece.meaning for piece in pieces)
        self.setTextFormat(Qt.TextFormat.RichText if is_rich else Qt.TextFormat.PlainText)
        text = f"<span>{''.join(map(self._markup, pieces))}</span>" if is_rich else as_text(pieces)
        self.setText(text.replace(" = ", "\u00a0=\u00a0"))  # an equation is not broken over two lines
        self.setAccessibleName("".join(spoken(own.text) if own.is_maths else own.text for own in pieces))
        self.setAccessibleDescription(" ".join(f"{own.text}: {own.meaning}" for own in pieces if own.meaning))

    def height_for(self, wordings: Iterable[list[Piece]], width: int) -> int:
        """That of the tallest."""
        shown, heights = self._pieces, []
        for pieces in wordings:
            self.set_pieces(pieces)
            heights.append(self.heightForWidth(width))
        self.set_pieces(shown)
        return max(heights)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and self.text():
            self.set_pieces(self._pieces)

    def _explain(self, link: str) -> None:
        QToolTip.showText(QCursor.pos(), link and tooltip(unquote(link)), self)

    def _take(self, drawings: dict[str, bytes]) -> None:
        self._drawings, self._images = drawings, {}
        self.set_pieces(self._pieces)
        self.maths_arrived.emit()

    def _markup(self, piece: Piece) -> str:
        ink = self.palette().color(QPalette.ColorRole.WindowText).name()
        if piece.meaning:
            return f'<a href="{quote(piece.meaning)}" style="color:{ink}">{html.escape(piece.text)}</a>'
        if not (piece.is_maths and self._drawings.get(piece.latex)):
            return html.escape(piece.text)
        key = piece.latex, self.fontInfo().pixelSize(), ink
        if key not in self._images:
            self._images[key] = self._image(*key)
        return self._images[key]

    def _image(self, latex: str, font_size: int, ink: str) -> str:
        renderer = QSvgRenderer(QByteArray(self._drawings[latex].replace(INK.encode(), ink.encode())))
        box, scale, ratio = renderer.viewBoxF(), 1.1 * font_size / SIZE, self.devicePixelRatioF()
        # Qt centres a picture a quarter of an x above the baseline, and the drawing has its baseline at y = 0.
        lift = self.fontMetrics().xHeight() / 4
        half = math.ceil(max(-box.top() * scale - lift, box.bottom() * scale + lift))
        size = QSize(math.ceil(box.width() * scale), 2 * half)
        if size.isEmpty() or max(size.width(), size.height()) > _MOST_PIXELS:
            return html.escape(latex)
        image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as painter:
            painter.scale(ratio, ratio)
            renderer.render(painter, QRectF(QPointF(0, half + lift + box.top() * scale), box.size() * scale))
        buffer = QBuffer()
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        source = f"data:image/png;base64,{buffer.data().toBase64().toStdString()}"
        return f'<img src="{source}" width="{size.width()}" height="{size.height()}" align="middle">'
