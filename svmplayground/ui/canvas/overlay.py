"""What a view draws on the canvas, and how it takes the mouse."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

if TYPE_CHECKING:
    from svmplayground.ui.canvas.picture import Picture


class Drag:
    """One press of a mouse button, until its release."""

    def move(self, picture: "Picture", to: QPointF) -> None:
        pass

    def release(self, picture: "Picture") -> None:
        pass

    def paint(self, painter: QPainter, picture: "Picture") -> None:
        pass


class Overlay:
    def paint(self, painter: QPainter, picture: "Picture") -> None:
        """Over the finished picture, in pixels, clipped to the plot. Also called for exports."""

    def press(self, picture: "Picture", at: QPointF) -> Drag | None:
        """A drag, to take this left click away from the tool."""
        return None
