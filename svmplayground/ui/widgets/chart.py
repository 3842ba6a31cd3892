"""A pyqtgraph plot that follows the theme and stays still."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QSizePolicy

from svmplayground.ui.theme import Theme


class _Axis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [text.replace("-", "−") for text in super().tickStrings(values, scale, spacing)]


class Chart(pg.PlotWidget):
    """Axis titles are markup: escape any text of the user's."""

    def __init__(self, name: str, x_title: str = "", y_title: str = "", height: int = 170) -> None:
        super().__init__(enableMenu=False, axisItems={side: _Axis(side) for side in ("bottom", "left")})
        self._titles, self._height = (x_title, y_title), height
        self._theme: Theme | None = None
        self.setAccessibleName(name)
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(round(0.75 * height))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.getPlotItem().layout.setContentsMargins(2, 8, 10, 2)

    def sizeHint(self) -> QSize:
        return QSize(200, self._height)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()  # it scrolls the drawer

    def set_theme(self, theme: Theme) -> None:
        """Cheap when nothing has changed, so call it on every refresh."""
        if theme != self._theme:
            self._theme = theme
            self._restyle()

    def _restyle(self) -> None:
        if (theme := self._theme) is None:
            return
        self.setBackground(theme.paper)
        for side, title in zip(("bottom", "left"), self._titles, strict=True):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.rule)
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=theme.font(0.85), maxTickLevel=1)
            axis.setLabel(title or None, **{"color": theme.ink, "font-size": f"{round(12 * theme.scale)}px"})
