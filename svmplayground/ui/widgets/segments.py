"""A row of buttons of which one is down."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from svmplayground.ui.widgets.basics import button, row


class Segments(QWidget):
    def __init__(self, options: Iterable[tuple[Any, str, str]], action: Callable[[Any], object]) -> None:
        """Each option is a value, a caption and an explanation. `action` hears only of the user's clicks."""
        super().__init__()
        self._action = action
        self.buttons: dict[Any, QPushButton] = {
            value: button(text, explanation, partial(self._choose, value))
            for value, text, explanation in options
        }
        for each in self.buttons.values():
            each.setCheckable(True)
        self.setLayout(row(*self.buttons.values(), spacing=3))
        self.set_value(next(iter(self.buttons)))

    def set_value(self, value: Any) -> None:
        self.value = value
        for own, each in self.buttons.items():
            each.setChecked(own == value)

    def _choose(self, value: Any) -> None:
        self.set_value(value)
        self._action(value)
