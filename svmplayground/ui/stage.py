"""The middle of the window: the canvas, unless a view has something larger to show."""

from PySide6.QtWidgets import QStackedWidget, QWidget


class Stage(QStackedWidget):
    def __init__(self, canvas: QWidget) -> None:
        super().__init__()
        self.addWidget(canvas)

    def present(self, widget: QWidget | None) -> None:
        """None brings the canvas back."""
        if widget is not None and self.indexOf(widget) < 0:
            self.addWidget(widget)
        self.setCurrentWidget(widget or self.widget(0))  # type: ignore[arg-type]
