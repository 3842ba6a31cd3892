"""Short ways to make labels, buttons, choices and rows that are named, explained and safe for users' text."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from svmplayground.ui.text import one_line, tooltip

W = TypeVar("W", bound=QWidget)
SPACER = None  # in a row or a column: takes up the spare room


def explained(widget: W, name: str, explanation: str) -> W:
    """Give a control its accessible name, and a tooltip that explains the idea."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(explanation)
    widget.setToolTip(tooltip(explanation))
    return widget


def set_role(widget: QWidget, role: str, key: str = "role") -> None:
    """Pick one of the looks in style.qss."""
    if widget.property(key) != role:
        widget.setProperty(key, role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Plain text. The roles are heading, note, warning and large."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    if wrap:  # one long word must not widen the panel
        result.setMinimumWidth(40)
    return result


def button(text: str, explanation: str, action: Callable[[], object], role: str = "") -> QPushButton:
    result = explained(QPushButton(text), text, explanation)
    result.setProperty("role", role)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the canvas
    result.clicked.connect(lambda: action())
    return result


def check_box(
    text: str, explanation: str, action: Callable[[bool], object], checked: bool = False
) -> QCheckBox:
    """`action` hears only of the user's clicks."""
    result = explained(QCheckBox(text), text, explanation)
    result.setChecked(checked)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: action(result.isChecked()))
    return result


class Choice(QComboBox):
    """A drop-down of values with captions. `action` hears only of the user's choices."""

    def __init__(
        self,
        name: str,
        explanation: str,
        action: Callable[[Any], object],
        options: Iterable[tuple[Any, str]] = (),
    ) -> None:
        super().__init__()
        explained(self, name, explanation)
        self._options: list[tuple[Any, str]] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(16)
        self.set_options(options)
        self.activated.connect(lambda index: action(self._options[index][0]))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def keep_whole(self) -> None:
        """Never narrower than its longest caption."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumContentsLength(0)

    def set_options(self, options: Iterable[tuple[Any, str]]) -> None:
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([one_line(text) for _, text in options])

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(next((i for i, option in enumerate(self._options) if option[0] == value), -1))


def _filled(layout: QBoxLayout, items: Iterable[QWidget | QLayout | None], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is SPACER:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    layout = QHBoxLayout()
    _filled(layout, items, margin, spacing)
    return layout


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, items, margin, spacing)
    return layout


def holding(layout: QLayout) -> QWidget:
    """A widget around a layout, so that it can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area
