"""Lists a few columns or thousands, and offers each its roles."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from svmplayground.scene.cells import Role
from svmplayground.ui.columns.describing import Columns
from svmplayground.ui.columns.painting import LINE_HEIGHT, paint_line, role_box
from svmplayground.ui.figures.marks import is_in_figure
from svmplayground.ui.text import tooltip
from svmplayground.ui.theme import Theme
from svmplayground.ui.vocabulary import ROLES, role_title
from svmplayground.ui.widgets.basics import explained
from svmplayground.ui.widgets.item_models import ROOT, Index

_ABOUT = "Each column with its values by class; gaps are in the dashed frame. Click one, or press Space, for its role."


class ColumnList(QListView):
    """Its owner places `filter` too. `chosen` hears of a column's position and the role wanted for it."""

    offered = Signal(int)  # a column's menu is about to open, and its owner may add to it

    def __init__(self, theme: Theme, chosen: Callable[[int, Role], object]) -> None:
        super().__init__(uniformItemSizes=True)
        explained(self, "Columns", _ABOUT)
        self.theme, self._chosen = theme, chosen
        self.columns: Columns | None = None
        self.listed: list[int] = []
        self.filter = explained(
            QLineEdit(placeholderText="Find a column"), "Find a column", "List only the names that hold this."
        )
        self.filter.textChanged.connect(self._relist)
        self.menu = QMenu(self, toolTipsVisible=True)
        self._lines = _Lines(self)
        self.setModel(self._lines)
        self.setItemDelegate(_Painter(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._offer_roles)

    def show_columns(self, columns: Columns | None, theme: Theme) -> None:
        is_same = self.columns and columns and self.columns.titles == columns.titles and theme == self.theme
        self.columns, self.theme = columns, theme
        if not is_same:
            self.menu.close()
            self._relist()
        self.viewport().update()

    def summary(self) -> str:
        roles = self.columns.roles if self.columns else ()
        return f"Features: {roles.count(Role.FEATURE) + roles.count(Role.TIME):,} of {len(roles):,} columns"

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._offer_roles(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _relist(self) -> None:
        wanted, titles = self.filter.text().strip().casefold(), self.columns.titles if self.columns else ()
        self._lines.beginResetModel()
        self.listed = [at for at, title in enumerate(titles) if wanted in title.casefold()]
        self._lines.endResetModel()

    def _offer_roles(self, index: Index) -> None:
        assert self.columns
        at = self.listed[index.row()]
        self.menu.clear()
        for role, (_, about) in ROLES.items():
            action = self.menu.addAction(
                mnemonic(role_title(role, self.columns.task), role), partial(self._chosen, at, role)
            )
            action.setToolTip(tooltip(about))
            action.setCheckable(True)
            action.setChecked(role is self.columns.roles[at])
        self.offered.emit(at)
        corner = role_box(QRectF(self.visualRect(index)), self.theme).bottomLeft().toPoint()
        self.menu.popup(self.viewport().mapToGlobal(corner))


def mnemonic(title: str, role: Role) -> str:
    """Time and Target start alike."""
    return title.replace("m", "&m") if role is Role.TIME else f"&{title}"


class _Lines(QAbstractListModel):
    """In words, for tooltips and screen readers."""

    def __init__(self, view: ColumnList) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._view.listed)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        columns, at = self._view.columns, self._view.listed[index.row()]
        if columns and role == Qt.ItemDataRole.DisplayRole:
            return columns.titles[at]
        if columns and role in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            use = role_title(columns.roles[at], columns.task)
            words = f"{columns.titles[at]}: {columns.describe(at).words}. {use}."
            return tooltip(words) if role == Qt.ItemDataRole.ToolTipRole else words
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: ColumnList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, round(LINE_HEIGHT * self._view.theme.scale))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(option.rect, QColor(view.theme.wash))
        if view.columns:
            painter.save()
            paint_line(
                painter,
                QRectF(option.rect),
                view.columns,
                view.listed[index.row()],
                view.theme,
                not is_in_figure(view),
            )
            painter.restore()
