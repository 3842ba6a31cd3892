"""Kernel values as colours, the same on the canvas and in the matrix."""

import numpy as np
from PySide6.QtGui import QColor, QImage

from svmplayground.arrays import Floats
from svmplayground.ui.theme import Theme


def value_colour(theme: Theme, value: float) -> QColor:
    """Purple above 0 and brown below: no colour of the first seven classes."""
    return theme.class_colour(8 if value < 0 else 7)


def value_image(theme: Theme, values: Floats, full: float, opacity: float) -> QImage:
    """A pixel for each value: clear at 0, and as opaque as asked at ±`full`."""
    negative, positive = (value_colour(theme, sign).rgb() & 0xFFFFFF for sign in (-1, 1))
    alpha = (255 * opacity * np.minimum(np.abs(values) / (full or 1.0), 1.0)).astype(np.uint32)
    pixels = np.ascontiguousarray(np.where(values < 0, negative, positive).astype(np.uint32) | alpha << 24)
    rows, columns = pixels.shape
    return QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_ARGB32).copy()
