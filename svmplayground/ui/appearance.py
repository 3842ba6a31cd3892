"""The theme, the notation and presenting: how the window looks, and what of that is remembered."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from svmplayground.svm.formulations.notation import NOTATIONS, USUAL
from svmplayground.ui.store import Store
from svmplayground.ui.theme import apply_theme, theme_for

LOW_WINDOW = 620  # such as 1080 lines at 200%, where text is large already and room is short
_SLIDE = (1040, 585)  # presenting magnifies a window of this size: 13 px of text are 24 at 1920 × 1080


class Appearance(QObject):
    def __init__(self, window: QMainWindow, store: Store, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._store, self._settings = window, store, settings
        self.theme_choice = str(settings.value("theme", "system"))
        self._before_presenting = window.geometry(), Qt.WindowState.WindowNoState
        notation = NOTATIONS.get(str(settings.value("notation")), USUAL)
        store.show(notation=notation.switched(with_sigma=bool(settings.value("with_sigma", False, bool))))
        window.installEventFilter(self)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)
        self._restyle()

    def choose_theme(self, choice: str) -> None:
        """light, dark or system."""
        self.theme_choice = choice
        self._settings.setValue("theme", choice)
        self._restyle()

    def toggle_presenting(self) -> None:
        window, presenting = self._window, not self._store.display.presenting
        if presenting:
            self._before_presenting = window.geometry(), window.windowState()
        self._store.show(presenting=presenting)
        self._restyle()
        if presenting:
            window.showFullScreen()
        else:
            geometry, state = self._before_presenting
            window.setWindowState(state)
            if state == Qt.WindowState.WindowNoState:
                window.setGeometry(geometry)

    def remember(self) -> None:
        notation = self._store.display.notation
        self._settings.setValue("notation", notation.name)
        self._settings.setValue("with_sigma", notation.with_sigma)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._store.display.presenting:
            QTimer.singleShot(0, self, self._restyle)
        return False

    def _restyle(self) -> None:
        theme = theme_for(self.theme_choice)
        if self._store.display.presenting:
            width, height = self._window.width(), self._window.height()
            room = min(width / _SLIDE[0], height / _SLIDE[1])
            scale = round(max(room, 1.0 if height < LOW_WINDOW else 1.1), 2)
            theme = replace(theme, scale=scale, least_text=round(13 * room))
        apply_theme(theme)
        self._store.show(theme=theme)
