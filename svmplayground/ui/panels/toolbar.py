"""The row above the canvas: tools, classes, undo and export."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from svmplayground.ui.canvas.tools import TOOLS
from svmplayground.ui.icons import icon
from svmplayground.ui.panels.classes import ClassBar
from svmplayground.ui.store import Store, is_table
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.basics import row


class Toolbar(QFrame):
    def __init__(self, store: Store, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._store = store
        self._theme: Theme | None = None
        self.buttons = {
            name: _button(actions[name]) for name in (*TOOLS, "add-class", "undo", "redo", "fit", "export")
        }
        self.classes = ClassBar(store, actions["rename-class"].trigger, self.buttons["add-class"])
        rule = QWidget(minimumWidth=14)
        left, right = (
            (self.buttons[name] for name in TOOLS),
            (self.buttons[n] for n in ("undo", "redo", "fit", "export")),
        )
        self.setLayout(row(*left, rule, self.classes, *right, margin=4, spacing=2))
        store.display_changed.connect(self._restyle)
        store.scene_changed.connect(self._offer_selecting)
        store.display_changed.connect(self._offer_selecting)
        self._restyle()
        self._offer_selecting()

    def _offer_selecting(self) -> None:
        """Drawn points need no such tool: the Points tool selects them too."""
        store = self._store
        self.buttons["select"].setVisible(is_table(store.scene.data) or store.display.tool == "select")

    def _restyle(self) -> None:
        if (theme := self._store.display.theme) != self._theme:
            self._theme, side = theme, round(20 * theme.scale)
            for name, button in self.buttons.items():
                button.defaultAction().setIcon(icon(name, theme.ink))
                button.setIconSize(QSize(side, side))


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    action.setIconVisibleInMenu(False)
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    button.setProperty("role", "flat")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
