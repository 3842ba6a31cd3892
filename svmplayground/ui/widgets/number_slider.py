"""A slider with a box beside it for typing an exact value, which may lie beyond the slider's ends."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QToolTip, QWidget

from svmplayground.ui.text import parse_number, tooltip
from svmplayground.ui.widgets.basics import explained, row


class Entry(QLineEdit):
    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            and (event.key() in _OF_THE_WINDOW or (event.key() in _OF_THE_SCENE and not self.isModified()))
        ):
            return False
        return super().event(event)


class JumpSlider(QSlider):
    """A click anywhere on it takes the handle there."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(50)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            handle = 16
            along = round(event.position().x()) - handle // 2
            position = QStyle.sliderValueFromPosition(
                self.minimum(), self.maximum(), along, self.width() - handle
            )
            self.setSliderPosition(position)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)


class _Entry(Entry):
    _select_on_click = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._select_on_click = event.reason() == Qt.FocusReason.MouseFocusReason

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._select_on_click:  # so that typing replaces the number
            self._select_on_click = False
            self.selectAll()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            self.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00000") + 18)
        return super().event(event)


class NumberSlider(QWidget):
    """`action(value, gesture)` hears only of the user's changes; one drag keeps one gesture object."""

    def __init__(
        self,
        name: str,
        explanation: str,
        action: Callable[[float, object], object],
        low: float,
        high: float,
        logarithmic: bool = False,
        steps: int = 200,
    ) -> None:
        super().__init__()
        self._action, self._logarithmic = action, logarithmic
        self._low, self._high, self._value = low, high, low
        self._gesture = object()
        self.slider = explained(JumpSlider(), name, explanation)
        self.entry = explained(_Entry(), f"{name} value", explanation)
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.slider.setRange(0, steps)
        self.slider.setSingleStep(max(1, steps // 90))
        self.slider.setPageStep(max(1, steps // 9))
        self.slider.actionTriggered.connect(self._slid)
        self.slider.sliderPressed.connect(self._begin_gesture)
        self.entry.editingFinished.connect(self._typed)
        self.entry.returnPressed.connect(self._hand_back_the_keys)
        self.setLayout(row(self.slider, self.entry))

    def set_range(self, low: float, high: float) -> None:
        self._low, self._high = low, high

    def set_value(self, value: float) -> None:
        self._value = value
        low, high, here = (
            self._along(x) for x in (self._low, self._high, min(max(value, self._low), self._high))
        )
        if not self.slider.isSliderDown():
            self.slider.setValue(round((here - low) / (high - low) * self.slider.maximum()))
        if not self.entry.isModified():
            self.entry.setText(_short(value))
            self.entry.setCursorPosition(0)

    def _along(self, value: float) -> float:
        return math.log10(value) if self._logarithmic else value

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _slid(self) -> None:
        low, high = self._along(self._low), self._along(self._high)
        here = low + (high - low) * self.slider.sliderPosition() / self.slider.maximum()
        # Rounded, so that the number shown is the number used.
        digits = 6 - min(0, math.floor(math.log10(high - low)))
        self._action(float(f"{10**here:.2g}") if self._logarithmic else round(here, digits), self._gesture)

    def _typed(self) -> None:
        if not self.entry.isModified():
            return
        typed = self.entry.text()
        self.entry.setModified(False)
        if (value := parse_number(typed)) is None:
            below = self.entry.mapToGlobal(self.entry.rect().bottomLeft())
            QToolTip.showText(below, tooltip(f"“{typed}” is not a number."), self.entry)
        else:
            self._action(value, None)
        self.set_value(self._value)

    def _hand_back_the_keys(self) -> None:
        self.window().setFocus()


def _short(value: float) -> str:
    """Seven characters at most, since a clipped number reads as another."""
    if math.isinf(value):
        return "∞"
    whole = [f"{value:.0f}"] if 1000 <= abs(value) < 1e6 else []
    wordings = [re.sub(r"e\+?(-?)0*", r"e\1", f"{value:.{digits}g}") for digits in (4, 3, 2, 1)]
    return next(text for text in whole + wordings if len(text) <= 7).replace("-", "−")


_OF_THE_WINDOW = (Qt.Key.Key_E, Qt.Key.Key_U)  # on X11 they would go to the line's end, and erase the line
_OF_THE_SCENE = (Qt.Key.Key_Z, Qt.Key.Key_Y)  # unless there is typing to undo
