"""A picture as a PNG, SVG or PDF file, painted by the same code as the canvas."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.scene.scene import Scene
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.painting import paint_picture
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.strokes import paint_label
from svmplayground.ui.store import Display

if TYPE_CHECKING:
    from svmplayground.svm.model import Model

SMALLEST_SIDE, LARGEST_SIDE = 100, 16_000
_LAYOUT_SIZE = (900, 600)  # a larger picture is this one magnified, so that text and lines keep their weight
_application: QGuiApplication | None = None


def _magnification(size: tuple[int, int]) -> float:
    magnified = min(size[0] / _LAYOUT_SIZE[0], size[1] / _LAYOUT_SIZE[1])
    return magnified if magnified > 1 else min(1.0, 1.7 * magnified)


def composed(picture: Picture, size: tuple[int, int]) -> Picture:
    """The picture laid out for export, with a fine frame of its own. It may take a moment; any thread will do."""
    from svmplayground.work.tracing import trace

    if not all(SMALLEST_SIDE <= side <= LARGEST_SIDE for side in size):
        raise InputError(
            f"A picture's sides are {SMALLEST_SIDE} to {LARGEST_SIDE:,} pixels, not {size[0]}x{size[1]}."
        )
    zoom = _magnification(size)
    layout = QSize(*(int(-(-side // zoom)) for side in size))
    picture = replace(picture, size=layout, standalone=True, selection=picture.selection[:0], frame=None)
    fit = picture.fit
    return (
        replace(picture, frame=trace(fit, picture.lens(zoom), True)) if fit and fit.has_boundary else picture
    )


def picture_image(picture: Picture, size: tuple[int, int], overlays: Sequence[Overlay] = ()) -> QImage:
    """For a picture that `composed` made for this size."""
    image = QImage(*size, QImage.Format.Format_RGB32)
    if image.isNull():
        raise InputError(f"There is not enough memory for a picture of {size[0]}x{size[1]}.")
    image.setDevicePixelRatio(_magnification(size))
    _paint(image, picture, overlays)
    image.setDevicePixelRatio(1)
    return image


def picture_bytes(
    picture: Picture, size: tuple[int, int], suffix: str, overlays: Sequence[Overlay] = ()
) -> bytes:
    """For a picture that `composed` made for this size."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        picture_image(picture, size, overlays).save(buffer, "PNG")  # type: ignore[call-overload]
    elif suffix == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, drops clipping
        drawing.setOutputDevice(buffer)
        drawing.setResolution(96)
        drawing.setSize(QSize(*size))
        drawing.setViewBox(QRect(0, 0, picture.size.width(), picture.size.height()))
        drawing.setTitle("Support vector machine")
        drawing.setDescription("Made with SVM Playground")
        _paint(drawing, replace(picture, vector=True), overlays)
    elif suffix == ".pdf":
        page = QPdfWriter(buffer)
        page.setResolution(96)
        points = QSizeF(*size) * 72 / 96
        page.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        page.setPageMargins(QMarginsF())
        _paint(page, replace(picture, vector=True), overlays, _magnification(size))
    else:
        raise InputError(f"A picture's name ends in .png, .svg or .pdf, not {suffix or 'nothing'}.")
    return bytes(buffer.data().data())


def _paint(device: QPaintDevice, picture: Picture, overlays: Sequence[Overlay], zoom: float = 1.0) -> None:
    rect, fit = picture.viewport.rect, picture.fit
    with QPainter(device) as painter:
        painter.scale(zoom, zoom)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        paint_picture(painter, picture)
        painter.setClipRect(rect.toRect())
        for overlay in overlays:
            painter.save()
            overlay.paint(painter, picture)
            painter.restore()
        if fit and fit.findings and not fit.converged:
            top = (rect.topLeft() + rect.topRight()) / 2
            paint_label(painter, picture.theme, fit.findings[0].sentence, top, rect, picture.theme.warning)


def render_picture(scene: Scene, model: "Model", path: Path, size: tuple[int, int]) -> None:
    """For the `render` command, which needs no display."""
    from svmplayground.work.judging import judge

    global _application
    if QGuiApplication.instance() is None:
        # Windows has no fonts offscreen, and always has a desktop.
        _application = QGuiApplication(
            ["svmplayground", *([] if os.name == "nt" else ["-platform", "offscreen"])]
        )
    picture = composed(Picture(scene, QSize(), Display(), judge(scene, model)), size)
    write_atomically(path, picture_bytes(picture, size, path.suffix.lower()))
