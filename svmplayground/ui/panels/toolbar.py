"""The row above the canvas: tools, the task, classes or a target, undo, the gallery and export."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QWidget

from svmplayground.scene.dataset import is_table
from svmplayground.ui.canvas.tools import TOOLS, current_target, round_target, target_range
from svmplayground.ui.panels.classes import ClassBar
from svmplayground.ui.store import Store
from svmplayground.ui.tasks import ABOUT_TASK, OFFERS, choose_task, offer_of
from svmplayground.ui.text import LARGEST_TYPED
from svmplayground.ui.theme import Theme, icon
from svmplayground.ui.widgets.basics import Choice, holding, label, row
from svmplayground.ui.widgets.number_slider import NumberSlider

_ON_THE_RIGHT = ("undo", "redo", "fit", "new", "gallery", "export")
_WORDED = ("new", "gallery")  # a newcomer looks for these, and would not know an icon
_SPARE = (
    "gallery",
    "new",
    "redo",
    "fit",
    "export",
)  # the menus have them too, so the last go as room runs out
_SPACING = 2
_ABOUT_TARGET = "The target that new points get, and those that the Relabel tool passes over."


class Toolbar(QFrame):
    def __init__(self, store: Store, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._store = store
        self._theme: Theme | None = None
        self._unwanted: tuple[str, ...] = ()
        self.buttons = {name: _button(actions[name]) for name in (*TOOLS, "add-class", *_ON_THE_RIGHT)}
        self.classes = ClassBar(store, actions["rename-class"].trigger, self.buttons["add-class"])
        titles = [(name, offer.title) for name, offer in OFFERS.items()]
        self.task = Choice("Task", ABOUT_TASK, self._choose_task, titles)
        self.task.keep_whole()
        self.task.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.target = NumberSlider("Target", _ABOUT_TARGET, self._choose_target, 0.0, 1.0)
        self._target_row = holding(row(label("Target", wrap=False), self.target))
        self._gap = QWidget()  # in place of the classes
        self._gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        rule = QWidget(minimumWidth=8)
        left, right = ((self.buttons[name] for name in TOOLS), (self.buttons[n] for n in _ON_THE_RIGHT))
        self.setLayout(
            row(
                *left,
                rule,
                self.task,
                QWidget(minimumWidth=4),
                self._target_row,
                self.classes,
                self._gap,
                *right,
                margin=4,
                spacing=_SPACING,
            )
        )
        store.display_changed.connect(self._restyle)
        store.scene_changed.connect(self._offer_what_applies)
        store.display_changed.connect(self._offer_what_applies)
        self._restyle()
        self._offer_what_applies()

    def keep_to_editing(self, is_editing: bool) -> None:
        """Beside the lesson editor, the classes need the room."""
        self._unwanted = ("new", "gallery", "export") if is_editing else ()
        self._show_what_fits()

    def minimumSizeHint(self) -> QSize:
        shown = sum(self._room_for(name) for name in _SPARE if not self.buttons[name].isHidden())
        return super().minimumSizeHint() - QSize(shown, 0)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._show_what_fits()
        return super().event(event)

    def _show_what_fits(self) -> None:
        room = self.width() - self.minimumSizeHint().width()
        for name in _SPARE:
            room -= 0 if name in self._unwanted else self._room_for(name)
            self.buttons[name].setVisible(room >= 0 and name not in self._unwanted)

    def _room_for(self, name: str) -> int:
        return self.buttons[name].sizeHint().width() + _SPACING

    def _choose_task(self, offer: str) -> None:
        choose_task(self._store, offer)
        self._offer_what_applies()  # it may have been refused

    def _choose_target(self, value: float, gesture: object) -> None:
        """A typed one is taken as it is."""
        if abs(value) > LARGEST_TYPED:
            self._store.notice.emit("That is too large for a target.")
        else:
            self._store.show(target=value if gesture is None else round_target(self._store.scene, value))

    def _offer_what_applies(self) -> None:
        """Drawn points need no Select tool: the Points tool selects them too."""
        store, params = self._store, self._store.scene.params
        self.task.set_value(offer_of(params))
        self.classes.setVisible(params.task.has_classes)
        self._gap.setVisible(not params.task.has_classes)
        self.buttons["relabel"].setVisible(store.scene.has_labels)
        self._target_row.setVisible(sets_target := store.scene.is_surface and not store.is_protected)
        if sets_target:
            self.target.set_range(*target_range(store.scene))
            self.target.set_value(current_target(store))
        self.buttons["select"].setVisible(is_table(store.scene.data) or store.display.tool == "select")

    def _restyle(self) -> None:
        if (theme := self._store.display.theme) != self._theme:
            self._theme, side = theme, round(20 * theme.scale)
            for name, button in self.buttons.items():
                if name in _WORDED:
                    continue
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
