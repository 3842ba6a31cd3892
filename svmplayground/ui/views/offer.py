"""An obstacle on screen: its sentence, and the button that removes it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from svmplayground.ui.views.base import Obstacle
from svmplayground.ui.widgets.basics import explained, label, row


class WayOut(QPushButton):
    def __init__(self, ask: Callable[[], Obstacle | None], role: str = "") -> None:
        """A click asks for the obstacle again, since the one on show can be an edit behind."""
        super().__init__()
        self._ask = ask
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._take)
        self.present(None)

    def present(self, obstacle: Obstacle | None) -> None:
        self.setText(obstacle.button if obstacle else "")
        explained(self, self.text() or "Make it apply", "Take the step that makes this apply.")
        self.setVisible(bool(obstacle and obstacle.action))

    def _take(self) -> None:
        if (obstacle := self._ask()) and obstacle.action:
            obstacle.action()


class Offer(QWidget):
    """An obstacle to just a part of a view. Hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.obstacle: Obstacle | None = None
        self.reason, self.way_out = label(role="note"), WayOut(lambda: self.obstacle)
        self.setLayout(row(self.reason, self.way_out))
        self.hide()

    def set_obstacle(self, obstacle: Obstacle | None) -> None:
        self.obstacle = obstacle
        self.reason.setText(obstacle.sentence if obstacle else "")
        self.way_out.present(obstacle)
        self.setVisible(obstacle is not None)
