"""The row above the canvas: tools, the task, classes, undo, the gallery and export."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QWidget

from svmplayground.ui.canvas.tools import TOOLS
from svmplayground.ui.icons import icon
from svmplayground.ui.panels.classes import ClassBar
from svmplayground.ui.store import Store, is_table
from svmplayground.ui.tasks import ABOUT_TASK, OFFERS, choose_task, offer_of
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.basics import Choice, row

_ON_THE_RIGHT = ("undo", "redo", "fit", "gallery", "export")


class Toolbar(QFrame):
    def __init__(self, store: Store, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._store = store
        self._theme: Theme | None = None
        self.buttons = {name: _button(actions[name]) for name in (*TOOLS, "add-class", *_ON_THE_RIGHT)}
        self.classes = ClassBar(store, actions["rename-class"].trigger, self.buttons["add-class"])
        titles = [(name, offer.title) for name, offer in OFFERS.items()]
        self.task = Choice("Task", ABOUT_TASK, self._choose_task, titles)
        self.task.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.task.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.task.setMinimumWidth(70)
        keeps_room = self.classes.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        self.classes.setSizePolicy(keeps_room)
        rule = QWidget(minimumWidth=8)
        left, right = (
            (self.buttons[name] for name in TOOLS),
            (self.buttons[n] for n in _ON_THE_RIGHT),
        )
        self.setLayout(
            row(*left, rule, self.task, QWidget(minimumWidth=4), self.classes, *right, margin=4, spacing=2)
        )
        store.display_changed.connect(self._restyle)
        store.scene_changed.connect(self._offer_what_applies)
        store.display_changed.connect(self._offer_what_applies)
        self._restyle()
        self._offer_what_applies()

    def keep_to_editing(self, is_narrow: bool) -> None:
        """Beside the lesson editor, the classes need the room."""
        for name in ("gallery", "export"):
            self.buttons[name].setVisible(not is_narrow)

    def _choose_task(self, offer: str) -> None:
        choose_task(self._store, offer)
        self._offer_what_applies()  # it may have been refused

    def _offer_what_applies(self) -> None:
        """Drawn points need no Select tool: the Points tool selects them too."""
        store, params = self._store, self._store.scene.params
        self.task.set_value(offer_of(params))
        self.classes.setVisible(params.classifies)
        self.buttons["relabel"].setVisible(params.classifies)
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
