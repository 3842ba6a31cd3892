"""Paints any table or list from its model, in whole rows. Qt's own painting would cut a row and add bitmaps."""

from PySide6.QtCore import QLineF, QModelIndex, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyleOptionViewItem, QTableView

from svmplayground.ui.canvas.markers import draw_mark, mark_of
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import in_figure, without_prompts
from svmplayground.ui.theme import Theme

MOST_ROWS = 30  # of a longer table, those in sight
_ROLE = Qt.ItemDataRole
_ACROSS = Qt.Orientation.Horizontal


class Table:
    def __init__(self, view: QAbstractItemView, theme: Theme) -> None:
        self._view, self._theme, self._model = view, theme, view.model()
        self._grid = grid = view if isinstance(view, QTableView) else None
        count = self._model.rowCount() - getattr(self._model, "rows_to_type_in", 0)
        self._line = max(1, grid.rowHeight(0) if grid else view.sizeHintForRow(0))
        self._top = grid.horizontalHeader().height() if grid else 0
        self._rows = range(count)
        if count > MOST_ROWS:
            first = max(0, view.indexAt(view.viewport().rect().topLeft()).row())
            self._rows = self._rows[first : first + max(1, view.viewport().height() // self._line)]
        self._bottom = self._top + len(self._rows) * self._line
        self._margin = grid.verticalHeader().width() if grid and not grid.verticalHeader().isHidden() else 0
        fields = (
            [at for at in range(self._model.columnCount()) if not grid.isColumnHidden(at)] if grid else []
        )
        self._fields = [
            at
            for at in fields
            if grid
            and 0 <= grid.columnViewportPosition(at) <= grid.width() - self._margin - grid.columnWidth(at)
        ]
        rows, notes = self._rows, []
        if len(rows) < count:
            notes.append(f"Rows {rows[0] + 1:,} to {rows[-1] + 1:,} of {count:,}.")
        if len(self._fields) < len(fields):
            notes.append(f"{len(self._fields)} of {len(fields):,} columns.")
        self._left_out = " ".join(notes)
        self.height = self._bottom + bool(notes) * 22 * theme.scale

    def paint(self, painter: QPainter) -> None:
        theme, rows, width = self._theme, self._rows, self._view.width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.rule, 1))
        for y in {self._top, self._bottom}:
            painter.drawLine(QLineF(0, y, width, y))
        if self._grid:
            self._paint_grid(painter, self._grid)
        else:
            for place, row in enumerate(rows):
                option = QStyleOptionViewItem()
                option.rect = QRect(0, place * self._line, width, self._line)
                with in_figure(self._view):
                    self._view.itemDelegate().paint(painter, option, self._model.index(row, 0))
        if self._left_out:
            painter.setFont(theme.font(0.92))
            painter.setPen(QColor(theme.muted))
            box = QRectF(0, self._bottom, width, self.height - self._bottom)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self._left_out)

    def _paint_grid(self, painter: QPainter, grid: QTableView) -> None:
        model, margin = self._model, self._margin
        painter.setFont(grid.font())
        for place, row in enumerate(self._rows if margin else ()):
            box = QRectF(0, self._top + place * self._line, margin, self._line)
            self._write(painter, box, model.headerData(row, Qt.Orientation.Vertical), None, self._theme.muted)
        for field in self._fields:
            left, width = margin + grid.columnViewportPosition(field), grid.columnWidth(field)
            title, side = (
                model.headerData(field, _ACROSS, role)
                for role in (_ROLE.DisplayRole, _ROLE.TextAlignmentRole)
            )
            side = side or grid.horizontalHeader().defaultAlignment()
            self._write(painter, QRectF(left, 0, width, self._top), title, side, self._theme.muted)
            for place, row in enumerate(self._rows):
                box = QRectF(left, self._top + place * self._line, width, self._line)
                self._paint_cell(painter, box, model.index(row, field))

    def _paint_cell(self, painter: QPainter, box: QRectF, index: QModelIndex) -> None:
        if ground := index.data(_ROLE.BackgroundRole):
            painter.fillRect(box, QBrush(ground))
        if (icon := index.data(_ROLE.DecorationRole)) and (mark := mark_of(icon)):
            radius = 4 * self._theme.scale
            draw_mark(
                painter, mark._replace(radius=radius), QPointF(box.left() + 2.5 * radius, box.center().y())
            )
            box = box.adjusted(4 * radius, 0, 0, 0)
        ink = QBrush(index.data(_ROLE.ForegroundRole) or QColor(self._theme.ink)).color()
        self._write(painter, box, index.data(), index.data(_ROLE.TextAlignmentRole), ink)

    def _write(
        self, painter: QPainter, box: QRectF, text: object, side: int | None, ink: str | QColor
    ) -> None:
        box, metrics = box.adjusted(3, 0, -3, 0), QFontMetricsF(painter.font())
        words = without_prompts("" if text is None else str(text))
        if words and str(text).startswith(" "):
            box.setLeft(box.left() + metrics.horizontalAdvance("  "))
        painter.setPen(QColor(ink))
        painter.drawText(
            box,
            int(side or 0) | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip,
            metrics.elidedText(words, Qt.TextElideMode.ElideRight, box.width() + 2),
        )
