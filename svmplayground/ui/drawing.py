"""Any painting as a PNG, SVG or PDF file, with the same bytes each time."""

import hashlib
import re
import uuid
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QFontInfo, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from svmplayground.errors import InputError
from svmplayground.ui.theme import LIGHT

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PDF_DATES = re.compile(rb'/(?:Creation|Mod)Date \(D:[^)]*\)|xmp:(?:Create|Modify|Metadata)Date="[^"]*"')


class Drawing(NamedTuple):
    """Any painting as a file of this size, in which each of the painter's pixels is `zoom` wide."""

    paint: Callable[[QPainter], None]
    size: tuple[int, int]
    zoom: float
    title: str = "Support vector machine"

    def image(self) -> QImage:
        image = QImage(*self.size, QImage.Format.Format_RGB32)
        if image.isNull():
            raise InputError(f"There is not enough memory for a picture of {self.size[0]}x{self.size[1]}.")
        image.setDevicePixelRatio(self.zoom)
        self._paint_on(image)
        image.setDevicePixelRatio(1)
        return image

    def file_content(self, suffix: str) -> bytes:
        buffer, size = QBuffer(), QSize(*self.size)
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".png":
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
            return bytes(buffer.data().data())
        if suffix == ".svg":
            drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, drops clipping
            drawing.setOutputDevice(buffer)
            drawing.setResolution(96)
            drawing.setSize(size)
            drawing.setViewBox(QRectF(0, 0, size.width() / self.zoom, size.height() / self.zoom))
            drawing.setTitle(self.title)
            drawing.setDescription("Made with SVM Playground")
            self._paint_on(drawing)
            return _portable(bytes(buffer.data().data()))
        if suffix == ".pdf":
            page = QPdfWriter(buffer)
            page.setResolution(96)
            page.setCreator("SVM Playground")
            points = QSizeF(size) * 72 / 96
            page.setPageSize(
                QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
            )
            page.setPageMargins(QMarginsF())
            self._paint_on(page, self.zoom)
            return _timeless(bytes(buffer.data().data()))
        raise InputError(f"A picture's name ends in .png, .svg or .pdf, not {suffix or 'nothing'}.")

    def _paint_on(self, device: QPaintDevice, zoom: float = 1.0) -> None:
        with QPainter(device) as painter:
            painter.scale(zoom, zoom)
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self.paint(painter)


def _portable(svg: bytes) -> bytes:
    """Qt names the font by an alias that only it knows, and passes on characters that XML forbids."""
    font = LIGHT.font()
    real = re.sub(r"[^\w .-]", "", QFontInfo(font).family())
    families = f"'{real}', Helvetica, Arial, sans-serif"
    text = svg.decode().replace(f'font-family="{font.family()}"', f'font-family="{families}"')
    text = text.replace(
        'image-rendering="optimizeSpeed"', 'style="image-rendering:pixelated"'
    )  # a matrix's cells
    return _NOT_XML.sub("\ufffd", text).encode()


def _timeless(pdf: bytes) -> bytes:
    """Without the dates, and with an id made from the content. Lengths are kept, since a PDF lists offsets."""
    pdf = _PDF_DATES.sub(lambda date: b" " * len(date[0]), pdf)
    if found := re.search(rb"uuid:([0-9a-f-]{36})", pdf):
        random, spelled = found[1], found[1].hex().encode()
        digest = hashlib.sha256(pdf.replace(random, b"").replace(spelled, b"")).digest()
        own = str(uuid.UUID(bytes=digest[:16])).encode()
        pdf = pdf.replace(random, own).replace(spelled, own.hex().encode())
    return pdf
