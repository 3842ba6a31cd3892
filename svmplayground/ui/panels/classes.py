"""A button for each class: it picks the class of new points, and a double click renames it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from svmplayground.ui.canvas.markers import class_icon
from svmplayground.ui.store import Store
from svmplayground.ui.text import caption, one_line
from svmplayground.ui.widgets.basics import explained


class _Chip(QToolButton):
    def __init__(self, parent: QWidget, pick: Callable[[], object], rename: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setCheckable(True)
        self._rename = rename
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("role", "flat")
        self.clicked.connect(lambda: pick())

    def nextCheckState(self) -> None:
        """The store decides which one is down."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._rename()


class ClassBar(QWidget):
    """Names shorten, then vanish, as room runs out. The Edit menu always lists every class."""

    def __init__(self, store: Store, rename: Callable[[], object], add_button: QToolButton) -> None:
        super().__init__()
        self._store, self._rename, self._add = store, rename, add_button
        self._shown: tuple[object, ...] = ()
        self.chips: list[_Chip] = []
        add_button.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(110)
        store.scene_changed.connect(self._refresh)
        store.display_changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        names, display = self._store.scene.data.class_names, self._store.display
        shown = (names, display.slot, display.theme, self.size())
        if shown == self._shown:
            return
        self._shown = shown
        while len(self.chips) < len(names):
            self.chips.append(_Chip(self, partial(self._store.show, slot=len(self.chips)), self._rename))
        side, gap = self.height(), 2
        room = self.width() - side - gap
        count = max(1, min(len(names), room // (side + gap)))
        first = min(max(0, display.slot - count + 1), len(names) - count)
        text_room, x = room // count - side - gap - 12, 0
        for slot, chip in enumerate(self.chips):
            chip.setVisible(first <= slot < first + count)
            if not first <= slot < first + count:
                continue
            chip.ensurePolished()
            metrics, name = chip.fontMetrics(), one_line(names[slot])
            text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, text_room)
            text = "" if text == "…" or metrics.horizontalAdvance(text) > text_room else text
            key = f" (key {slot + 1})" if slot < 9 else ""
            explained(chip, f"Class {name}", f"New points are {name}{key}. Double-click to rename the class.")
            chip.setText(caption(text))
            style = Qt.ToolButtonStyle
            chip.setToolButtonStyle(style.ToolButtonTextBesideIcon if text else style.ToolButtonIconOnly)
            chip.setIcon(class_icon(display.theme, slot))
            chip.setIconSize(QSize(side - 8, side - 8))
            chip.setChecked(slot == display.slot)
            chip.setGeometry(x, 0, side + (metrics.horizontalAdvance(text) + 12 if text else 0), side)
            x += chip.width() + gap
        self._add.setGeometry(x, 0, side, side)
