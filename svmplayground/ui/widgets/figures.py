"""A small table of live numbers. It is painted, so it is cheap to change and shrinks rather than clips."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.ui.theme import LIGHT, RIGHT, Theme
from svmplayground.ui.widgets.basics import explained

_ROW_HEIGHT, _GAP = 22, 12


class Figures(QWidget):
    """Each row is a name and then its values, all plain text."""

    def __init__(self, name: str, explanation: str) -> None:
        super().__init__()
        explained(self, name, explanation)
        self.rows: list[tuple[str, ...]] = []
        self._theme = LIGHT
        self._heading_colours: Sequence[str] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_rows(
        self, theme: Theme, rows: Iterable[Sequence[str]], heading_colours: Sequence[str] = ()
    ) -> None:
        """With a colour for each column of values, the first row is a heading."""
        shown = [tuple(cells) for cells in rows]
        if (theme, shown, heading_colours) == (self._theme, self.rows, self._heading_colours):
            return
        before = self.sizeHint()
        self._theme, self.rows, self._heading_colours = theme, shown, heading_colours
        self.setAccessibleDescription("; ".join(" ".join(cells) for cells in shown))
        if self.sizeHint() != before:
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, round(len(self.rows) * _ROW_HEIGHT * self._theme.scale) + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        theme, height = self._theme, _ROW_HEIGHT * self._theme.scale
        metrics = QFontMetricsF(theme.font(bold=bool(self._heading_colours)))
        names, *values = (
            max(map(metrics.horizontalAdvance, cells)) for cells in zip(*self.rows, strict=True)
        )
        needed = [width + _GAP for width in values]
        if names + len(needed) * max(needed) <= self.width():  # even columns keep still as numbers change
            needed = [max(needed)] * len(needed)
        shrink = min(1.0, self.width() / (names + sum(needed)))
        spare = (self.width() - shrink * (names + sum(needed))) / len(needed)
        _, *edges = accumulate((shrink * width + spare for width in needed), initial=shrink * names)
        size = 1.0 if shrink == 1 else 0.96 * shrink
        with QPainter(self) as painter:
            for line, cells in enumerate(self.rows):
                heading, top = line == 0 and bool(self._heading_colours), line * height
                painter.setFont(theme.font(size, bold=heading))
                painter.setPen(QColor(theme.rule))
                painter.drawLine(QLineF(0, top + height, self.width(), top + height))
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    QRectF(0, top, self.width(), height), Qt.AlignmentFlag.AlignVCenter, cells[0]
                )
                for place, text in enumerate(cells[1:]):
                    painter.setPen(QColor(self._heading_colours[place] if heading else theme.ink))
                    box = QRectF(0, top, edges[place] - 2, height)
                    painter.drawText(box, RIGHT, text)
