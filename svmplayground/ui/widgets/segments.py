"""A row of buttons of which one is down."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from svmplayground.ui.widgets.basics import button, column, row


class Segments(QWidget):
    def __init__(
        self,
        options: Iterable[tuple[Any, str, str]],
        action: Callable[[Any], object],
        most_in_a_row: int = 99,
    ) -> None:
        """Each option is a value, a caption and an explanation. `action` hears only of the user's clicks."""
        super().__init__()
        self._action = action
        self.buttons: dict[Any, QPushButton] = {
            value: button(text, explanation, partial(self._choose, value))
            for value, text, explanation in options
        }
        for each in self.buttons.values():
            each.setCheckable(True)
        buttons = list(self.buttons.values())
        across = math.ceil(len(buttons) / math.ceil(len(buttons) / most_in_a_row))  # rows of like length
        rows = (row(*buttons[first : first + across], spacing=3) for first in range(0, len(buttons), across))
        self.setLayout(column(*rows, spacing=3))
        self.set_value(next(iter(self.buttons)))

    def set_value(self, value: Any) -> None:
        self.value = value
        for own, each in self.buttons.items():
            each.setChecked(own == value)

    def _choose(self, value: Any) -> None:
        self.set_value(value)
        self._action(value)
