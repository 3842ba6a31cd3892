"""A picture as a PNG, SVG or PDF file, painted by the same code as the canvas."""

import hashlib
import math
import os
import re
import uuid
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontInfo,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.scene.scene import Scene
from svmplayground.svm.outcome import Pause
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.legend import Entry, class_entries, paint_legend
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.painting import paint_picture
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.store import Display
from svmplayground.ui.theme import LIGHT, tinted
from svmplayground.work.drawing.tracing import trace
from svmplayground.work.fit import Fit

SMALLEST_SIDE, LARGEST_SIDE = 100, 16_000
_LAYOUT_SIZE = (900, 600)  # a larger picture is this one magnified, so that text and lines keep their weight
MOST_EXACT_MARKERS = 5000  # more are stamped, on whole pixels
_WIDEST_STAMPED = 8000  # stamping thins out markers on a grid no wider than a screen
_KEY_ROW, _ROOM_FOR_MARKS = 20, 440  # of the legend, in the layout's pixels
_MOST_KEY_ROWS = 4
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PDF_DATES = re.compile(rb'/(?:Creation|Mod)Date \(D:[^)]*\)|xmp:(?:Create|Modify|Metadata)Date="[^"]*"')
_application: QApplication | None = None


def _magnification(size: tuple[int, int]) -> float:
    magnified = min(size[0] / _LAYOUT_SIZE[0], size[1] / _LAYOUT_SIZE[1])
    return magnified if magnified > 1 else min(1.0, 1.7 * magnified)


def preview_size(size: tuple[int, int]) -> tuple[int, int]:
    """The smallest size with the same layout."""
    zoom = max(1.0, _magnification(size))
    return round(size[0] / zoom), round(size[1] / zoom)


def composed(picture: Picture, size: tuple[int, int], pause: Pause = lambda: None) -> Picture:
    """The picture laid out for export, with a fine frame of its own. It may take a moment; any thread will do."""
    if not all(SMALLEST_SIDE <= side <= LARGEST_SIDE for side in size):
        raise InputError(
            f"A picture's sides are {SMALLEST_SIDE} to {LARGEST_SIDE:,} pixels, not {size[0]}x{size[1]}."
        )
    zoom = _magnification(size)
    layout = QSize(*(math.ceil(side / zoom - 1e-6) for side in size))
    fit = None if picture.display.hides_model(picture.scene) else picture.fit
    picture = replace(picture, size=layout, standalone=True, fit=fit, frame=None, pause=pause)
    if rows := _class_rows(picture):
        picture = replace(picture, size=layout - QSize(0, len(rows) * _KEY_ROW), standalone=False)
    return (
        replace(picture, frame=trace(fit, picture.lens(zoom), True, pause))
        if fit and fit.has_boundary
        else picture
    )


def _class_rows(picture: Picture) -> list[list[Entry]]:
    """The classes on lines of their own, where the legend's one line has no room for them."""
    entries = class_entries(picture)
    metrics, room = text_metrics(picture.theme, 0.95), picture.viewport.rect.width()
    rows: list[list[Entry]] = [[]]
    used = 0.0
    for entry in entries:
        width = metrics.horizontalAdvance(entry.label) + 37
        if rows[-1] and used + width > room:
            rows.append([])
            used = 0.0
        rows[-1].append(entry)
        used += width
    return [] if len(rows) == 1 and used + _ROOM_FOR_MARKS <= room else rows[:_MOST_KEY_ROWS]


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


def picture_image(picture: Picture, size: tuple[int, int], overlays: Sequence[Overlay] = ()) -> QImage:
    """For a picture that `composed` made for this size."""
    return _drawing(picture, size, ".png", overlays).image()


def picture_bytes(
    picture: Picture, size: tuple[int, int], suffix: str, overlays: Sequence[Overlay] = ()
) -> bytes:
    """For a picture that `composed` made for this size."""
    return _drawing(picture, size, suffix, overlays).file_content(suffix)


def _drawing(picture: Picture, size: tuple[int, int], suffix: str, overlays: Sequence[Overlay]) -> Drawing:
    exact = suffix != ".png" or len(picture.scene.data) <= MOST_EXACT_MARKERS or max(size) > _WIDEST_STAMPED
    picture = replace(picture, vector=exact)
    return Drawing(
        lambda painter: paint_with_overlays(painter, picture, overlays), size, _magnification(size)
    )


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


def paint_with_overlays(painter: QPainter, picture: Picture, overlays: Sequence[Overlay]) -> None:
    rect, fit = picture.viewport.rect, picture.fit
    if not picture.standalone:
        _paint_class_rows(painter, picture)
    paint_picture(painter, picture)
    painter.setClipRect(rect.toRect())
    for overlay in overlays:
        painter.save()
        overlay.paint(painter, picture)
        painter.restore()
    if fit and fit.findings and not fit.converged and not picture.bare:
        _paint_warning(painter, picture, fit.findings[0].sentence)


def _paint_class_rows(painter: QPainter, picture: Picture) -> None:
    """It leaves the painter's origin below them."""
    rows, top = _class_rows(picture), picture.viewport.rect.top()
    painter.fillRect(0, 0, picture.size.width(), len(rows) * _KEY_ROW + 2, QColor(picture.theme.paper))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for entries in rows:
        painter.save()
        painter.translate(0, (_KEY_ROW - top) / 2 + 3)
        paint_legend(painter, picture, entries)
        painter.restore()
        painter.translate(0, _KEY_ROW)


def _paint_warning(painter: QPainter, picture: Picture, sentence: str) -> None:
    """At the top of the plot, on as many lines as it takes."""
    theme, room = picture.theme, picture.viewport.rect.adjusted(16, 12, -16, 0)
    flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
    painter.setFont(theme.font())
    painter.setPen(pen(theme.warning, 1))
    painter.setBrush(tinted(theme.paper, 0.88))
    painter.drawRoundedRect(painter.boundingRect(room, flags, sentence).adjusted(-8, -4, 8, 4), 5, 5)
    painter.setPen(QColor(theme.warning))
    painter.drawText(room, flags, sentence)


def start_qt() -> None:
    """For commands, which need no display."""
    global _application
    if QApplication.instance() is None:
        # Windows has no fonts offscreen, and always has a desktop.
        _application = QApplication(
            ["svmplayground", *([] if os.name == "nt" else ["-platform", "offscreen"])]
        )
        _application.setStyle("Fusion")


def fit_picture(
    fit: Fit, size: tuple[int, int], suffix: str, pause: Pause, shown: Scene | None = None
) -> bytes:
    """With no display options or overlays. It needs no screen."""
    start_qt()
    return picture_bytes(
        composed(Picture(shown or fit.scene, QSize(), Display(), fit), size, pause), size, suffix
    )


def render_picture(fit: Fit, path: Path, size: tuple[int, int], pause: Pause = lambda: None) -> None:
    write_atomically(path, fit_picture(fit, size, path.suffix.lower(), pause))
