"""f(x) added up line by line: the largest shares with their factors, the others together, and b."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.phrases import number
from svmplayground.svm.formulations.statement import Letters, Statement
from svmplayground.ui.canvas.markers import Mark, draw_mark
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.store import Display
from svmplayground.ui.theme import LEFT, RIGHT, tinted
from svmplayground.ui.views.base import slots_of
from svmplayground.ui.widgets.basics import explained
from svmplayground.work.insight.influence import Influence

_MOST_VECTORS, _FEWEST_VECTORS, _OTHER_LINES = 16, 3, 5
_RIGHT_EDGES = (0.37, 0.58, 0.79)  # of the columns of numbers, as parts of the width; the bars follow


class LedgerLine(NamedTuple):
    name: str
    share: float
    coef: float | None = None
    similarity: float | None = None
    slot: int | None = None


class Ledger(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._seen: Influence | None = None
        self._display = Display()
        explained(self, "Shares of f", "A support vector's share is its weight times its likeness to x.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_influence(self, seen: Influence | None, display: Display) -> None:
        if (seen, display) != (self._seen, self._display):
            self._seen, self._display = seen, display
            self.setMinimumHeight((_FEWEST_VECTORS + _OTHER_LINES) * self._line_height)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(120, self.minimumHeight())

    @property
    def _line_height(self) -> int:
        return round(22 * self._display.theme.scale)

    @property
    def headings(self) -> tuple[str, str, str]:
        assert self._seen
        weight = "½" * (not self._display.notation.with_half) + "".join(
            f"{each}ᵢ" for each in self._said.term.split(" · ")
        )
        return "weight" if self._seen.fit.model.scheme.is_joint else weight, "K(xᵢ, x)", "share"

    @property
    def _said(self) -> Statement:
        assert self._seen
        return self._seen.fit.model.params.formulation.statement(Letters(self._display.notation))

    def lines(self) -> list[LedgerLine]:
        """As many as there is room for. The last is f(x), the sum of the others."""
        if (seen := self._seen) is None:
            return []
        model, data, shares = seen.fit.model, seen.fit.scene.data, seen.shares
        count = min(_MOST_VECTORS, max(_FEWEST_VECTORS, self.height() // self._line_height - _OTHER_LINES))
        rows = data.rows_of(seen.ids[:count])
        lines = [
            LedgerLine(f"{row + 1}", shares[rank], seen.coef[rank], seen.similarity[rank], slot)
            for rank, (row, slot) in enumerate(
                zip(rows.tolist(), slots_of(seen.fit.scene, rows).tolist(), strict=True)
            )
        ]
        if len(shares) > count:
            lines.append(LedgerLine(f"{len(shares) - count:,} more, together", shares[count:].sum()))
        bias = model.machines[seen.machine].bias
        if model.scheme.is_joint and model.kernel.has_weights:  # trained on centred columns
            lines.append(LedgerLine("from centring the columns", seen.f - bias - shares.sum()))
        name, _, sign = self._said.bias
        return [*lines, LedgerLine("−" * (sign < 0) + name, bias), LedgerLine("f(x)", seen.f)]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, lines, height = self._display.theme, self.lines(), self._line_height
        if self._seen is None:
            return
        width, sides = self.width(), self._seen.fit.sides(self._seen.machine)
        largest = max(abs(line.share) for line in lines) or 1.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.rule, 1))
            painter.setBrush(QColor(theme.paper))
            painter.drawRect(QRectF(0.5, 0.5, width - 1, (len(lines) + 1) * height))
            for y in (height + 0.5, len(lines) * height + 0.5):
                painter.drawLine(QLineF(0, y, width, y))
            size = min(1.0, width / theme.scale / 400)
            painter.setFont(theme.font(size))
            painter.setPen(QColor(theme.muted))
            self._write(painter, 0, 6, "point", self.headings)
            for index, line in enumerate(lines, 1):
                top, indent = index * height, 6 if line.slot is None else 22 * theme.scale
                reach = 0.085 * width * line.share / largest
                bar = QRectF(0.895 * width, top + 0.25 * height, reach, 0.5 * height).normalized()
                painter.fillRect(bar, tinted(theme.class_colour(sides[int(line.share >= 0)]), 0.85))
                if line.slot is not None:
                    at = QPointF(12 * theme.scale, top + height / 2)
                    draw_mark(painter, Mark("point", 4.5 * theme.scale, theme, line.slot), at)
                painter.setFont(theme.font(size, bold=index == len(lines)))
                painter.setPen(QColor(theme.ink))
                factors = ("" if value is None else number(value) for value in (line.coef, line.similarity))
                self._write(
                    painter, top, indent, line.name, (*factors, number(line.share, 3, 1e-13 * largest))
                )

    def _write(self, painter: QPainter, top: float, indent: float, name: str, cells: tuple[str, ...]) -> None:
        width, height = self.width(), self._line_height
        painter.drawText(QRectF(indent, top, width, height), LEFT, name)
        for edge, cell in zip(_RIGHT_EDGES, cells, strict=True):
            painter.drawText(QRectF(0, top, edge * width, height), RIGHT, cell)
