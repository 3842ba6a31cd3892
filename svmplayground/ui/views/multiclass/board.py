"""The votes as a table of duels, or the scores as bars. A click on one shows its machine alone."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.phrases import number
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.markers import Mark, draw_mark
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.text import fixed, one_line
from svmplayground.ui.theme import CENTRE, LEFT, LIGHT, Theme, tinted
from svmplayground.ui.views.multiclass.tally import Tally
from svmplayground.ui.widgets.basics import explained

MOST_ROWS = 10
_ABOUT = "What each machine says at the cross. Click one to show it alone, and again to show all."


class Cell(NamedTuple):
    rect: QRectF
    machine: int
    own: int  # the class of its row
    f: float  # positive where that class is favoured

    @property
    def text(self) -> str:
        f, size = self.f, abs(self.f)
        digits = fixed(f, 2 if size < 10 else 0) if 0.005 <= size < 1000 else number(f, 1, zero_below=1e-9)
        return "+" * (f > 0 and digits != "0") + digits


class Board(QWidget):
    def __init__(self, choose: Callable[[int | None], object]) -> None:
        super().__init__()
        self._choose = choose
        self._tally: Tally | None = None
        self._chosen: int | None = None
        self._theme = LIGHT
        self._classes: list[int] = []
        explained(self, "Votes and scores", _ABOUT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_tally(self, tally: Tally | None, chosen: int | None, theme: Theme) -> None:
        self._tally, self._chosen, self._theme = tally, chosen, theme
        if tally:
            self._classes = sorted(np.argsort(-tally.scores, kind="stable")[:MOST_ROWS].tolist())
            self.setMinimumHeight(round(20 * theme.scale * (len(self._classes) + 1)))
            self.setMaximumHeight(round(44 * theme.scale * (len(self._classes) + 1)))
        self.update()

    def cells(self) -> list[Cell]:
        if not (tally := self._tally):
            return []
        places = {own: place for place, own in enumerate(self._classes)}
        cells = []
        for index, (machine, f) in enumerate(
            zip(tally.fit.model.machines, tally.decision.tolist(), strict=True)
        ):
            own, other = machine.positive, machine.negative
            if other is None and own in places:
                cells.append(Cell(self._rect(places[own], 0, len(places)), index, own, f))
            elif other is not None and own in places and other in places:
                cells.append(Cell(self._rect(places[own], places[other]), index, own, f))
                cells.append(Cell(self._rect(places[other], places[own]), index, other, -f))
        return cells

    def _rect(self, row: int, column: int, span: int = 1) -> QRectF:
        """Row −1 holds the headings; column −1 the names, and the one after the last the totals."""
        assert self._tally is not None
        count, names = len(self._classes), self._tally.fit.model.classes
        metrics = text_metrics(self._theme)
        longest = max(metrics.horizontalAdvance(one_line(names[own])) for own in self._classes)
        left = min(0.28 * self.width(), longest + 34 * self._theme.scale)
        right = self.width() - metrics.horizontalAdvance("−00.00") - 6
        height, width = self.height() / (count + 1), (right - left) / count
        start = 0 if column < 0 else left + column * width
        end = left if column < 0 else self.width() if column == count else start + span * width
        return QRectF(start, (row + 1) * height, end - start, height).adjusted(1.5, 1.5, -1.5, -1.5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for cell in self.cells():
            if cell.rect.contains(event.position()):
                self._choose(None if cell.machine == self._chosen else cell.machine)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, tally = self._theme, self._tally
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(theme.paper))
            if tally is None:
                return
            cells, count = self.cells(), len(self._classes)
            duels = tally.fit.model.scheme.by_votes
            totals = (
                {own: f"{tally.scores[own]:.0f}" for own in self._classes}
                if duels
                else {c.own: c.text for c in cells}
            )
            for place, own in enumerate(self._classes):
                self._paint_name(painter, tally, own, self._rect(place, -1), True)
                self._write(painter, totals[own], self._rect(place, count), bold=own == tally.winner)
                if duels:
                    self._paint_name(painter, tally, own, self._rect(-1, place), False)
            self._write(painter, "votes" if duels else "f", self._rect(-1, count))
            if duels:
                self._paint_duels(painter, tally, cells)
            else:
                self._paint_bars(painter, tally, cells)
            painter.setPen(pen(theme.accent, 2.5 * theme.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects([cell.rect for cell in cells if cell.machine == self._chosen])

    def _paint_duels(self, painter: QPainter, tally: Tally, cells: list[Cell]) -> None:
        theme = self._theme
        for cell in cells:
            machine = tally.fit.model.machines[cell.machine]
            won = (tally.decision[cell.machine] >= 0) == (machine.positive == cell.own)
            colour = tinted(theme.class_colour(_slot(tally, cell.own)), 0.5)
            painter.fillRect(cell.rect, colour if won else QColor(theme.panel))
            if text_metrics(theme, 0.9).horizontalAdvance("+0.00") < cell.rect.width():
                self._write(painter, cell.text, cell.rect, 0.9, theme.ink if won else theme.muted)

    def _paint_bars(self, painter: QPainter, tally: Tally, cells: list[Cell]) -> None:
        theme, reach = self._theme, max(2.0, *(abs(cell.f) for cell in cells))
        for cell in cells:
            rect, inset = cell.rect, 0.18 * cell.rect.height()
            painter.fillRect(rect, QColor(theme.panel))
            length = cell.f / reach * (rect.width() / 2 - 3)
            bar = QRectF(rect.center().x(), rect.top() + inset, length, rect.height() - 2 * inset)
            strong = cell.own in tally.claimants or cell.own == tally.winner
            painter.fillRect(
                bar.normalized(), tinted(theme.class_colour(_slot(tally, cell.own)), 1 if strong else 0.45)
            )
        heading = self._rect(-1, 0, len(cells))
        painter.setPen(pen(theme.ink, theme.scale))
        painter.drawLine(QLineF(heading.center().x(), heading.bottom(), heading.center().x(), self.height()))
        text = "← no    0    yes →" if tally.fit.model.scheme.by_claims else "0"
        self._write(painter, text, heading, 0.9, theme.muted)

    def _paint_name(self, painter: QPainter, tally: Tally, own: int, rect: QRectF, of_row: bool) -> None:
        theme, name = self._theme, one_line(tally.fit.model.classes[own])
        room, width = 22 * theme.scale, text_metrics(theme).horizontalAdvance(name) + 4
        fits = of_row or room + width <= rect.width()
        left = rect.left() if of_row else rect.center().x() - (room + width * fits) / 2
        mark = Mark("point", 5 * theme.scale, theme, _slot(tally, own))
        draw_mark(painter, mark, QPointF(left + room / 2, rect.center().y()))
        if fits:
            beside = QRectF(QPointF(left + room, rect.top()), rect.bottomRight())
            self._write(painter, name, beside, bold=of_row and own == tally.winner, align=LEFT)

    def _write(
        self,
        painter: QPainter,
        text: str,
        rect: QRectF,
        size: float = 1.0,
        colour: str = "",
        bold: bool = False,
        align: Qt.AlignmentFlag = CENTRE,
    ) -> None:
        font = self._theme.font(size, bold)
        painter.setFont(font)
        painter.setPen(QColor(colour or self._theme.ink))
        fitted = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, rect.width() + 4)
        painter.drawText(rect, align | Qt.TextFlag.TextDontClip, fitted)


def _slot(tally: Tally, own: int) -> int:
    return int(tally.fit.scene.problem.slots[own])
