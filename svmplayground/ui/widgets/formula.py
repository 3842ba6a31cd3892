"""A typeset formula. Typesetting is slow, so it happens in the background and is remembered."""

import threading
from functools import lru_cache, partial

from PySide6.QtCore import QByteArray, QEvent, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.ui.background import Background
from svmplayground.ui.speech import spoken

SIZE, INK = 24.0, "#010203"  # of a drawing, which is scaled and recoloured
_LONGEST_MATHS = 5000  # with its macros
_ONE_AT_A_TIME = threading.Lock()  # ziamath's fonts are shared and not thread-safe


@lru_cache(maxsize=256)
def typeset(latex: str) -> bytes:
    with _ONE_AT_A_TIME:
        import ziamath

        ziamath.config.svg2 = False  # Qt reads only SVG 1
        ziamath.config.minsizefraction = 0.7  # an index of an index is no smaller, for the back of the room
        drawing = str(ziamath.Latex(latex, size=SIZE, color=INK).svg())
    return drawing.replace("<svg ", '<svg stroke-width="0" ', 1).encode()  # or Qt's SVG writer outlines it


def typeset_if_latex(text: str) -> bytes:
    """For a user's text. Empty if it is no LaTeX."""
    try:
        return typeset(text) if len(text) <= _LONGEST_MATHS else b""
    except Exception:  # the typesetter has no one kind of error for bad LaTeX
        return b""


class Formula(QWidget):
    """Left-aligned, in the text's colour, shrunk where it would not fit. Not for numbers that change."""

    def __init__(self, latex: str = "", title: str = "") -> None:
        super().__init__()
        self.latex, self._drawn, self._drawing = "", "", b""
        self._renderer = QSvgRenderer(self)
        self._background = Background("typeset", self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.set_latex(latex, title)

    def set_latex(self, latex: str, title: str = "") -> None:
        if latex != self.latex:
            self.latex = latex
            self.setAccessibleName(title or spoken(latex))
            self.setAccessibleDescription(spoken(latex) if title else "")
            self._background.run(lambda _: typeset(latex) if latex else b"", partial(self._load, latex))
            self.update()

    @property
    def outdated(self) -> bool:
        """Whether the drawing is still that of an earlier formula. It is faded then."""
        return self._drawn != self.latex

    def _load(self, latex: str, drawing: bytes) -> None:
        self._drawn, self._drawing = latex, drawing
        if drawing:
            ink = self.palette().color(QPalette.ColorRole.WindowText).name()
            self._renderer.load(QByteArray(drawing.replace(INK.encode(), ink.encode())))
        self.updateGeometry()
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._load(self._drawn, self._drawing)

    def sizeHint(self) -> QSize:
        if not self._drawing:
            return QSize(0, self.fontMetrics().height())
        return (
            self._renderer.viewBoxF().size() * (1.2 * self.fontInfo().pixelSize() / SIZE)
        ).toSize() + QSize(1, 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._drawing:
            natural = self.sizeHint()
            shrink = min(1.0, self.width() / natural.width())
            height = natural.height() * shrink
            with QPainter(self) as painter:
                painter.setOpacity(0.2 if self.outdated else 1.0)
                self._renderer.render(
                    painter, QRectF(0, (self.height() - height) / 2, natural.width() * shrink, height)
                )
