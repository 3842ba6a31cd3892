"""A chart as a value: its axes, curves and dots. `Plot` shows one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmplayground.arrays import Floats
from svmplayground.phrases import number
from svmplayground.ui.canvas.strokes import pen, polygon
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.lettering import Lettering

_FAR = 1e5  # pixels: Qt is slow to dash a longer line


@dataclass(frozen=True)
class _Names:
    """Unlike a lambda it compares by value, so that an axis which has not changed is not laid out again."""

    names: tuple[str, ...]

    def __call__(self, at: float) -> str:
        return self.names[round(at)]


def _in_percent(share: float) -> str:
    return number(100 * share)


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    logarithmic: bool = False
    worded: Callable[[float], str] = number
    marked: Sequence[float] = ()  # the ticks, where round values will not do

    @classmethod
    def around(cls, title: str, values: Floats) -> "Axis":
        """With a little room beyond the finite values."""
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
        room = max((high - low) / 20, abs(high) * 1e-12) if high > low else abs(high) / 10 or 1.0
        return cls(title, low - room, high + room)

    @classmethod
    def of_names(cls, title: str, names: Sequence[str]) -> "Axis":
        """The first name stands at 0, the next at 1, and so on."""
        return cls(title, -0.5, len(names) - 0.5, False, _Names(tuple(names)), range(len(names)))

    @classmethod
    def of_shares(cls, title: str) -> "Axis":
        return cls(f"{title}, %", 0, 1, worded=_in_percent)

    def share(self, values: ArrayLike) -> Floats:
        """Return how far along the axis the values lie, from 0 to 1."""
        along, low, high = (np.asarray(each, dtype=np.float64) for each in (values, self.low, self.high))
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.logarithmic:
                along, low, high = np.log(along), np.log(low), np.log(high)
            return (along - low) / (high - low)

    def value(self, share: float) -> float:
        if self.logarithmic:
            return float(self.low ** (1 - share) * self.high**share)
        return self.low + share * (self.high - self.low)


class Curve(NamedTuple):
    """It breaks at a NaN. One with a name is in the legend, and one with a fill is closed."""

    x: ArrayLike
    y: ArrayLike
    stroke: QPen
    name: str = ""
    fill: QColor | None = None

    @classmethod
    def key(cls, name: str, colour: QColor) -> "Curve":
        """An entry of the legend alone."""
        return cls((), (), pen(colour, 7), name)


class Dots(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    colour: QColor
    radius: float
    rim: QColor | None = None


@dataclass(eq=False)
class Chart(Lettering):
    theme: Theme = field()
    across: Axis
    up: Axis
    curves: Sequence[Curve] = ()
    dots: Sequence[Dots] = ()
    title: str = ""
    right: Axis | None = None  # other labels for the heights

    @property
    def least_height(self) -> float:
        return 150 + 30 * self.theme.scale

    def pixels(self, whole: QRectF, x: ArrayLike, y: ArrayLike) -> Floats:
        """`whole` is what the axes span. Zoomed in, only a part of it is in sight."""
        across = whole.left() + whole.width() * self.across.share(x)
        up = whole.bottom() - whole.height() * self.up.share(y)
        return np.atleast_2d(np.stack(np.broadcast_arrays(across, up), axis=-1).clip(-_FAR, _FAR))

    def draw(self, painter: QPainter, whole: QRectF) -> None:
        for curve in self.curves:
            _draw_curve(painter, curve, self.pixels(whole, curve.x, curve.y))
        for dots in self.dots:
            painter.setPen(pen(dots.rim, self.theme.scale) if dots.rim else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(dots.colour)
            pixels, radius = self.pixels(whole, dots.x, dots.y), dots.radius * self.theme.scale
            for x, y in pixels[np.isfinite(pixels).all(axis=1)].tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)

    def reading(self, whole: QRectF, at: QPointF) -> tuple[QPointF, str] | None:
        """Return the point of a curve or the dot that is nearest to this pixel, and its values."""
        nearest, found = 2 * self.line, None
        for x, y, name in self._series():
            pixels = self.pixels(whole, x, y)
            gaps = np.nan_to_num(np.hypot(*(pixels - (at.x(), at.y())).T), nan=np.inf)
            if len(gaps) and gaps.min() < nearest:
                nearest, index = gaps.min(), int(gaps.argmin())
                values = ((self.across, x[index]), (self.up._replace(title=name), y[index]))
                found = (
                    QPointF(*pixels[index]),
                    "  ·  ".join(f"{axis.title}: {axis.worded(value)}" for axis, value in values),
                )
        return found

    def described(self) -> str:
        """Return it in words, for a screen reader."""
        axes = f"A chart of {self.up.title or 'values'} against {self.across.title or 'names'}."
        return " ".join(
            [axes, *(f"{own}." for own in (self.title, *(own.name for own in self.curves)) if own)]
        )

    def _series(self) -> Iterator[tuple[Floats, Floats, str]]:
        named = [(own.x, own.y, own.name.partition(":")[0]) for own in self.curves]
        for x, y, name in (*named, *((own.x, own.y, "") for own in self.dots)):
            across, up = np.broadcast_arrays(np.atleast_1d(x), np.atleast_1d(y))
            yield across.astype(float), up.astype(float), name or self.up.title


def _draw_curve(painter: QPainter, curve: Curve, pixels: Floats) -> None:
    painter.setPen(curve.stroke)
    if curve.fill and len(pixels):
        painter.setBrush(curve.fill)
        painter.drawPolygon(polygon(pixels))
        return
    gaps = np.flatnonzero(np.isnan(pixels).any(axis=1)).tolist()
    for before, after in zip([-1, *gaps], [*gaps, len(pixels)], strict=True):
        if after - before > 2:
            painter.drawPolyline(polygon(pixels[before + 1 : after]))
