"""Adds named actions to a menu, and keeps their state in step with the store."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from svmplayground.ui.text import tooltip

if TYPE_CHECKING:
    from svmplayground.ui.window import Window

Question = Callable[[], object]


class MenuBuilder:
    def __init__(self, window: "Window", menu: QMenu) -> None:
        self.window, self.store, self.menu = window, window.store, menu

    def add(
        self,
        name: str,
        text: str,
        run: Callable[[], object],
        *keys: str,
        about: str = "",
        checked: Question | None = None,
        enabled: Question | None = None,
    ) -> QAction:
        action = QAction(text, self.window)
        action.setShortcuts([QKeySequence(key) for key in keys])
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(tooltip(f"{action.iconText()}{f' ({shortcut})' if keys else ''}. {about}".strip()))
        action.triggered.connect(lambda: run())
        if checked:
            action.setCheckable(True)
            self.window.action_states.append(lambda: action.setChecked(bool(checked())))
            action.triggered.connect(self.window.update_actions)  # Qt has toggled it, perhaps wrongly
        if enabled:
            self.window.action_states.append(lambda: action.setEnabled(bool(enabled())))
        self.menu.addAction(action)
        self.window.addAction(action)  # so that its shortcut works with the menu bar hidden
        self.window.named_actions[name] = action
        return action

    def add_choices(
        self,
        prefix: str,
        captions: Mapping[Any, str],
        current: Callable[[], Any],
        choose: Callable[[Any], object],
    ) -> None:
        for value, text in captions.items():
            self.add(f"{prefix}-{value}", text, partial(choose, value), checked=partial(_is, current, value))

    def submenu(self, title: str, applies: Question | None = None) -> "MenuBuilder":
        submenu = self.menu.addMenu(title)
        if applies:
            self.only_where(applies, submenu.menuAction())
        return MenuBuilder(self.window, submenu)

    def only_where(self, applies: Question, *actions: QAction) -> None:
        """Elsewhere they are hidden, and their shortcuts do nothing."""
        for action in actions:
            self.window.action_states.append(partial(_offer, action, applies))

    def separate(self) -> None:
        self.menu.addSeparator()


def _is(current: Callable[[], Any], value: Any) -> bool:
    return bool(current() == value)


def _offer(action: QAction, applies: Question) -> None:
    action.setVisible(bool(applies()))
