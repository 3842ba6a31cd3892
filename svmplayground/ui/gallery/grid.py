"""One shelf's cards in rows, with their pictures filling in."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from svmplayground.ui.background import Background
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.gallery.pictures import SHAPE, Preview, preview
from svmplayground.ui.gallery.shelves import Card, Shelf
from svmplayground.ui.text import one_line, tooltip
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.basics import explained
from svmplayground.ui.widgets.item_models import Index
from svmplayground.work.runner import Job

_NARROWEST, _MOST_ACROSS, _PADDING = 190, 5, 7


class Grid(QListWidget):
    chosen = Signal(object)  # a card

    def __init__(self, shelf: Shelf, theme: Theme) -> None:
        super().__init__()
        self.cards, self.theme = shelf.cards, theme
        self.previews: dict[int, Preview] = {}
        self.background = Background("gallery", self)
        self._begun = False
        explained(self, shelf.title, shelf.about)
        for card in self.cards:
            item = QListWidgetItem(one_line(card.title), self)
            item.setToolTip(tooltip(", ".join(filter(None, (card.title, card.note)))))
        self.setObjectName("gallery")
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setItemDelegate(_CardPainter(self))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCurrentRow(0)
        self.clicked.connect(lambda index: self.chosen.emit(self.cards[index.row()]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.cards:
            self.chosen.emit(self.cards[self.currentRow()])
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # The scroll bar's room is always left, or its coming would change the rows that called for it.
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2
        width = room // max(1, min(_MOST_ACROSS, int(room / (_NARROWEST * self.theme.scale))))
        words = 2 * QFontMetrics(self.theme.font()).height() + 4
        self.setGridSize(QSize(width, round((width - 2 * _PADDING) / SHAPE) + words + 2 * _PADDING))
        super().resizeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._begun:
            self._begun = True
            width = round((self.gridSize().width() - 2 * _PADDING) * self.devicePixelRatioF())
            self.background.runner.submit(lambda job: self._make_pictures(width, job))

    def _make_pictures(self, width: int, job: Job) -> None:
        for place, card in enumerate(self.cards):
            self.background.post_for(job, self._show, place, preview(card, self.theme, width, job.pause))

    def _show(self, place: int, made: Preview) -> None:
        self.previews[place] = made
        self.item(place).setData(Qt.ItemDataRole.AccessibleDescriptionRole, made.excuse or made.note)
        self.update(self.model().index(place, 0))


class _CardPainter(QStyledItemDelegate):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, theme = self._grid, self._grid.theme
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        is_current = index.row() == grid.currentRow() and grid.hasFocus()
        if is_current or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(pen(theme.accent if is_current else theme.wash, 1.5))
            painter.setBrush(QColor(theme.wash))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), 7, 7)
        inside = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        _paint_card(
            painter, inside, grid.cards[index.row()], grid.previews.get(index.row(), Preview()), theme
        )
        painter.restore()


def _paint_card(painter: QPainter, inside: QRect, card: Card, made: Preview, theme: Theme) -> None:
    frame = QRect(inside.topLeft(), QSize(inside.width(), round(inside.width() / SHAPE)))
    if made.image:
        painter.drawImage(frame, made.image)
    else:
        painter.fillRect(frame, QColor(theme.paper))
        painter.setFont(theme.font())
        painter.setPen(QColor(theme.muted))
        painter.drawText(frame, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, made.excuse)
    painter.setPen(pen(theme.rule, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(frame).adjusted(0.5, 0.5, -0.5, -0.5))
    line = QRect(inside.left(), frame.bottom() + 4, inside.width(), QFontMetrics(theme.font()).height())
    for text, size, colour, cut in (
        (card.title, 1.0, theme.ink, Qt.TextElideMode.ElideRight),
        (card.note or made.note, 0.92, theme.muted, Qt.TextElideMode.ElideLeft),  # a folder's end says most
    ):
        painter.setFont(theme.font(size))
        painter.setPen(QColor(colour))
        fitted = painter.fontMetrics().elidedText(one_line(text), cut, line.width())
        painter.drawText(line, Qt.AlignmentFlag.AlignLeft, fitted)
        line.translate(0, line.height())
