"""Named bars either side of zero, each with its number."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.chart import Axis, Chart, Curve

_HALF_BAR = 0.32


class Bar(NamedTuple):
    name: str
    length: float
    text: str
    colour: QColor
    spread: float = 0.0


class Bars(Chart):
    def __init__(self, title: str, bars: Sequence[Bar], theme: Theme) -> None:
        low = min(0.0, *(bar.length - bar.spread for bar in bars))
        high = max(0.0, *(bar.length + bar.spread for bar in bars))
        self.bars, upwards = bars, bars[::-1]
        curves = []
        for at, bar in enumerate(upwards):
            heights = [at - _HALF_BAR, at - _HALF_BAR, at + _HALF_BAR, at + _HALF_BAR]
            curves.append(
                Curve([0, bar.length, bar.length, 0], heights, QPen(Qt.PenStyle.NoPen), fill=bar.colour)
            )
            if bar.spread:
                curves.append(
                    Curve(
                        [bar.length - bar.spread, bar.length + bar.spread],
                        at,
                        pen(theme.ink, 1.2 * theme.scale),
                    )
                )
        across = Axis("", low, high if high > low else 1.0, marked=[0])  # each bar has its own number
        names, numbers = (
            Axis.of_names("", texts)
            for texts in ([own.name for own in upwards], [own.text for own in upwards])
        )
        super().__init__(theme, across, names, curves, title=title, right=numbers)

    @property
    def least_height(self) -> float:
        return self.line * (1.05 * len(self.bars) + 3.2)

    def reading(self, whole: QRectF, at: QPointF) -> tuple[QPointF, str] | None:
        row = int(np.clip((at.y() - whole.top()) / whole.height() * len(self.bars), 0, len(self.bars) - 1))
        bar = self.bars[row]
        return QPointF(
            *self.pixels(whole, bar.length, len(self.bars) - 1 - row)[0]
        ), f"{bar.name}: {bar.text}"

    def described(self) -> str:
        return f"{self.title}. " + "; ".join(f"{bar.name}: {bar.text}" for bar in self.bars)
