"""The plot's place in the picture, its ticks and its axis titles."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmplayground.phrases import number
from svmplayground.svm.encoding.readings import PLAIN, Reading
from svmplayground.ui.canvas.viewport import Viewport
from svmplayground.ui.text import fixed, level_name, one_line
from svmplayground.ui.theme import CENTRE, RIGHT, Theme
from svmplayground.work.drawing.projection import Projection

TICK_TEXT = 0.88
_SHORT_STEPS = [seconds / 86_400 for seconds in (1, 5, 15, 60, 300, 900, 3600, 10_800, 21_600, 43_200)] + [
    1,
    2,
    7,
    14,
]


@lru_cache(maxsize=16)
def text_metrics(theme: Theme, relative_size: float = 1.0) -> QFontMetricsF:
    return QFontMetricsF(theme.font(relative_size))


def lay_out(projection: Projection, size: QSize, theme: Theme, bare: bool) -> Viewport:
    bounds = projection.bounds
    left = top = right = bottom = 1.0
    if not bare:
        line = round(20 * theme.scale)
        measure = text_metrics(theme, TICK_TEXT).horizontalAdvance
        if levels := projection.levels(1):
            widest = min(
                max(measure(level_name(level)) for level in levels[:200]), 7 * line, size.width() / 5
            )
            left = line + round(widest + 2 * measure("0"))
        else:
            labels = ticks(bounds.bottom, bounds.top, 8, projection.reading(1))
            digits = max(3, *(len(label) for _, label in labels), 0)
            left = line + round((digits + 1.5) * measure("0"))
        top, right, bottom = round(1.5 * line), round(0.6 * line), round(2.1 * line)
    rect = QRectF(left, top, max(size.width() - left - right, 8), max(size.height() - top - bottom, 8))
    return Viewport.showing(rect, bounds, projection.equal_aspect)


@lru_cache(maxsize=32)
def ticks(low: float, high: float, most: float, reading: Reading = PLAIN) -> list[tuple[float, str]]:
    """Round values between low and high, with just the digits that tell them apart."""
    if reading.is_moment and (moments := _moment_ticks(low, high, max(most, 1.5), reading)):
        return moments
    rough = (high - low) / max(most, 1.5)
    power = math.floor(math.log10(rough))
    step = next(step for multiple in (1, 2, 5, 10) if (step := multiple * 10.0**power) >= rough * (1 - 1e-9))
    decimals = -math.floor(math.log10(step) + 1e-9)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    digits = math.floor(math.log10(max(abs(low), abs(high)))) + 1 + decimals
    plain = abs(decimals) <= 5 or digits > 5
    return [(value, fixed(value, decimals) if plain else number(value, 6)) for value in values]


def _moment_ticks(low: float, high: float, most: float, reading: Reading) -> list[tuple[float, str]]:
    """Whole years, months, days or times of day. None at all for a span that no calendar has."""
    rough = (high - low) / most
    if not (_SHORT_STEPS[0] / 2 < rough and -700_000 < low < high < 2_900_000):
        return []
    if step := next((own for own in _SHORT_STEPS if own >= rough), None):
        values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
        labels = [*map(reading.moment_text, values)]
        return [(value, label[11:] or label) for value, label in zip(values, labels, strict=True)]
    months = next(
        (own for own in (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200) if own * 30.5 >= rough), 12_000
    )
    first, last = np.array([low, high]).astype("M8[D]").astype("M8[M]").astype(int) + 12 * 1970
    starts = (np.arange(first - first % months, last + 1, months) - 12 * 1970).astype("M8[M]")
    days, length = starts.astype("M8[D]").astype(float).tolist(), 7 if months < 12 else 4
    return [(day, str(start)[:length]) for day, start in zip(days, starts, strict=True) if low <= day <= high]


def bands(levels: tuple[str, ...], low: float, high: float, most: float) -> range:
    """The codes in view; every so many where there is no room for all."""
    first, last = max(0, math.ceil(low)), min(len(levels) - 1, math.floor(high))
    return range(first, last + 1, max(1, math.ceil((high - low) / max(most, 1.5))))


def _labelled(
    projection: Projection, position: int, viewport: Viewport, theme: Theme, finest: float
) -> list[tuple[float, str]]:
    """One axis's ticks."""
    rect, line, metrics = viewport.rect, round(20 * theme.scale), text_metrics(theme, TICK_TEXT)
    low, high = viewport.bounds[2 * position : 2 * position + 2]
    if levels := projection.levels(position):
        codes = bands(
            levels, low, high, rect.height() / (0.8 * line) if position else rect.width() / (2 * line)
        )
        room = rect.left() - line - 7 if position else codes.step * viewport.pixels_per_unit[0] - 6
        elide = Qt.TextElideMode.ElideRight
        return [(code, metrics.elidedText(level_name(levels[code]), elide, min(room, 300))) for code in codes]
    most, reading = (high - low) / finest if finest else math.inf, projection.reading(position)
    if position:
        return ticks(low, high, min(most, rect.height() / (3 * line)), reading)
    widest = max((metrics.horizontalAdvance(label) for _, label in ticks(low, high, 10, reading)), default=0)
    return ticks(low, high, min(most, rect.width() / max(3 * line, widest + 1.5 * line)), reading)


def paint_axes(
    painter: QPainter, projection: Projection, viewport: Viewport, theme: Theme, grid: tuple[float, float]
) -> None:
    """No ticks are closer than the steps of `grid`, so that each is on one of its lines."""
    rect, left, top = viewport.rect, viewport.bounds.left, viewport.bounds.top
    line, metrics = round(20 * theme.scale), text_metrics(theme, TICK_TEXT)
    painter.setFont(theme.font(TICK_TEXT))
    painter.setPen(QPen(QColor(theme.muted), 1))
    per_x, per_y = viewport.pixels_per_unit
    for value, label in _labelled(projection, 0, viewport, theme, grid[0]):
        x = round(rect.left() + (value - left) * per_x) + 0.5
        painter.drawLine(QLineF(x, rect.bottom(), x, rect.bottom() + 4))
        if x + metrics.horizontalAdvance(label) / 2 < rect.right() + 0.6 * line:
            painter.drawText(QRectF(x - 150, rect.bottom() + 3, 300, line), CENTRE, label)
    for value, label in _labelled(projection, 1, viewport, theme, grid[1]):
        y = round(rect.top() + (value - top) * per_y) + 0.5
        painter.drawLine(QLineF(rect.left() - 4, y, rect.left(), y))
        painter.drawText(QRectF(0, y - line / 2, rect.left() - 7, line), RIGHT, label)

    def title(position: int, room: float) -> str:
        return text_metrics(theme).elidedText(
            one_line(projection.titles[position]), Qt.TextElideMode.ElideRight, room
        )

    painter.setFont(theme.font())
    painter.setPen(QColor(theme.ink))
    painter.drawText(
        QRectF(rect.left(), rect.bottom() + line, rect.width(), line), CENTRE, title(0, rect.width())
    )
    painter.save()
    painter.translate(2, rect.bottom())
    painter.rotate(-90)
    painter.drawText(QRectF(0, 0, rect.height(), line), CENTRE, title(1, rect.height()))
    painter.restore()
