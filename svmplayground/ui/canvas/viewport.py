"""The map between the data's units and pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from svmplayground.arrays import Floats
from svmplayground.scene.view import Bounds

_FAR = 1e6  # pixels: Qt's rasteriser overflows somewhere beyond


@dataclass(frozen=True)
class Viewport:
    rect: QRectF  # the plot's area, in the widget's pixels
    bounds: Bounds  # exactly what that area shows

    @classmethod
    def showing(cls, rect: QRectF, wanted: Bounds, equal_aspect: bool) -> "Viewport":
        """At equal aspect one direction shows more than was asked for."""
        left, right, bottom, top = wanted
        if equal_aspect:
            unit = max((right - left) / rect.width(), (top - bottom) / rect.height())
            x, y = left / 2 + right / 2, bottom / 2 + top / 2
            across, up = unit * rect.width() / 2, unit * rect.height() / 2
            left, right, bottom, top = x - across, x + across, y - up, y + up
        return cls(rect, Bounds(left, right, bottom, top))

    @property
    def pixels_per_unit(self) -> tuple[float, float]:
        """Across and down; the second is negative."""
        left, right, bottom, top = self.bounds
        return self.rect.width() / (right - left), self.rect.height() / (bottom - top)

    def to_pixels(self, places: ArrayLike) -> Floats:
        """For one place, or for rows of them."""
        with np.errstate(over="ignore"):
            pixels = np.subtract(places, (self.bounds.left, self.bounds.top)) * self.pixels_per_unit
        pixels += (self.rect.left(), self.rect.top())
        return np.minimum(np.maximum(pixels, -_FAR, out=pixels), _FAR, out=pixels)

    def to_data(self, pixels: ArrayLike) -> Floats:
        offset = np.subtract(pixels, (self.rect.left(), self.rect.top()))
        return offset / self.pixels_per_unit + (self.bounds.left, self.bounds.top)

    def point(self, place: ArrayLike) -> QPointF:
        return QPointF(*self.to_pixels(place).tolist())

    def place(self, point: QPointF) -> Floats:
        return self.to_data((point.x(), point.y()))

    def area(self, bounds: Bounds) -> QRectF:
        return QRectF(self.point((bounds.left, bounds.top)), self.point((bounds.right, bounds.bottom)))

    def panned(self, by: QPointF) -> Bounds:
        return self._bounds_of(self.rect.translated(-by))

    def zoomed(self, factor: float, about: QPointF) -> Bounds:
        """Closer for a factor over 1, for as long as float64 can tell the pixels apart."""
        rect = self.rect
        bounds = self._bounds_of(QRectF(about + (rect.topLeft() - about) / factor, rect.size() / factor))
        spans = (bounds.left, bounds.right), (bounds.bottom, bounds.top)
        usable = all(max(1e-12 * abs(low), 1e-100) < high - low < 1e100 for low, high in spans)
        return bounds if usable else self.bounds

    def _bounds_of(self, rect: QRectF) -> Bounds:
        (left, top), (right, bottom) = (
            self.place(rect.topLeft()).tolist(),
            self.place(rect.bottomRight()).tolist(),
        )
        return Bounds(left, right, bottom, top)
