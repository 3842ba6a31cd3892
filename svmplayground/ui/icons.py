"""The bundled line icons, in the theme's ink."""

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from svmplayground.assets import resource


def icon(name: str, colour: str = "#000000") -> QIcon:
    drawing = resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    renderer, result = QSvgRenderer(QByteArray(drawing)), QIcon()
    for side in (20, 30, 40, 64, 128) if name == "app" else (20, 40, 60):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, QRectF(pixmap.rect()))
        result.addPixmap(pixmap)
    return result
