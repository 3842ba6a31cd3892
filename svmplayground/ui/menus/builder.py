"""Adds named actions to a menu, and keeps their state up to date."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from svmplayground.ui.text import tooltip

Question = Callable[[], object]


class Actions:
    """Every action of a window, by name."""

    def __init__(self) -> None:
        self.named: dict[str, QAction] = {}
        self.updates: list[Callable[[], None]] = []

    def update(self) -> None:
        """Tick, enable and offer each as things stand now."""
        for update in self.updates:
            update()


class MenuBuilder:
    def __init__(self, menu: QMenu, actions: Actions, owner: QWidget) -> None:
        """`owner` has the shortcuts, and dialogs open over it."""
        self.menu, self.actions, self.owner = menu, actions, owner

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
        action = QAction(text, self.owner)
        action.setShortcuts([QKeySequence(key) for key in keys])
        shortcut = f" ({shortcut_text(action)})" if keys else ""
        action.setToolTip(tooltip(f"{action.iconText()}{shortcut}. {about}".strip()))
        action.triggered.connect(lambda: run())
        if checked:
            action.setCheckable(True)
            self.actions.updates.append(lambda: action.setChecked(bool(checked())))
            action.triggered.connect(self.actions.update)  # Qt has toggled it, perhaps wrongly
        if enabled:
            self.actions.updates.append(lambda: action.setEnabled(bool(enabled())))
        self.menu.addAction(action)
        self.owner.addAction(action)  # so that its shortcut works with the menu bar hidden
        self.actions.named[name] = action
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
            self.actions.updates.append(partial(_offer, submenu.menuAction(), applies))
        return MenuBuilder(submenu, self.actions, self.owner)

    def only_where(self, applies: Question, *names: str) -> None:
        """Elsewhere they are hidden, and their shortcuts do nothing."""
        for name in names:
            self.actions.updates.append(partial(_offer, self.actions.named[name], applies))

    def separate(self) -> None:
        self.menu.addSeparator()


def shortcut_text(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def _is(current: Callable[[], Any], value: Any) -> bool:
    return bool(current() == value)


def _offer(action: QAction, applies: Question) -> None:
    action.setVisible(bool(applies()))
