"""A line of short statements that gives up its last ones as room runs out, so that no number is cut in half."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from svmplayground.ui.widgets.basics import explained

_BETWEEN = "   ·   "


class PartsLine(QLabel):
    def __init__(self, name: str, explanation: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._name, self._explanation = name, explanation
        self._parts: list[str] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    @property
    def whole(self) -> str:
        return _BETWEEN.join(self._parts)

    def set_parts(self, parts: list[str]) -> None:
        self._parts = parts
        self._fit()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        metrics, room, text = self.fontMetrics(), self.contentsRect().width(), self.whole
        for kept in range(len(self._parts) - 1, 0, -1):
            if metrics.horizontalAdvance(text) > room:
                text = _BETWEEN.join([*self._parts[:kept], "…"])
        self.setText(metrics.elidedText(text, Qt.TextElideMode.ElideRight, room))
        left_out = "" if self.text() == self.whole else f"{self.whole}\n\n"
        explained(self, self._name, left_out + self._explanation)
