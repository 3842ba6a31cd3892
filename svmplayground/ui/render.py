"""A picture as a PNG, SVG or PDF file, painted by the same code as the canvas."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QApplication

from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.legend import Entry, class_entries, paint_legend
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.painting import paint_picture
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.drawing import Drawing
from svmplayground.ui.store import Display
from svmplayground.ui.theme import tinted
from svmplayground.work.drawing.tracing import trace
from svmplayground.work.fit import Fit

SMALLEST_SIDE, LARGEST_SIDE = 100, 16_000
_LAYOUT_SIZE = (900, 600)  # a larger picture is this one magnified, so that text and lines keep their weight
PHONE_SIZE = (780, 840)  # laid out as wide as a phone's screen
MOST_EXACT_MARKERS = 5000  # more are stamped, on whole pixels
_WIDEST_STAMPED = 8000  # stamping thins out markers on a grid no wider than a screen
_KEY_ROW, _ROOM_FOR_MARKS = 20, 440  # of the legend, in the layout's pixels
_MOST_KEY_ROWS = 4
_application: QApplication | None = None


def _magnification(size: tuple[int, int]) -> float:
    if size is PHONE_SIZE:
        return 2.0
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


def places_in(picture: Picture, size: tuple[int, int]) -> tuple[tuple[float, float], ...]:
    """Where each point lies in a picture that `composed` made for this size, as shares of that size."""
    below_the_key = 0 if picture.standalone else len(_class_rows(picture)) * _KEY_ROW
    shares = np.add(picture.pixels, (0, below_the_key)) * _magnification(size) / size
    return tuple((round(x, 4), round(y, 4)) for x, y in shares.tolist())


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
