"""The theme, the notation and presenting: how the window looks, and what of that is remembered."""

from dataclasses import replace

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from svmplayground.ui.store import Store
from svmplayground.ui.theme import apply_theme, theme_for

_REMEMBERED = ("with_half", "with_sigma")


class Appearance(QObject):
    def __init__(self, window: QMainWindow, store: Store, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._store, self._settings = window, store, settings
        self.theme_choice = str(settings.value("theme", "system"))
        self._before_presenting = window.geometry(), Qt.WindowState.WindowNoState
        store.show(**{key: settings.value(key, getattr(store.display, key), bool) for key in _REMEMBERED})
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
        window.menuBar().setVisible(not presenting)
        if presenting:
            window.showFullScreen()
        else:
            geometry, state = self._before_presenting
            window.setWindowState(state)
            if state == Qt.WindowState.WindowNoState:
                window.setGeometry(geometry)

    def remember(self) -> None:
        for key in _REMEMBERED:
            self._settings.setValue(key, getattr(self._store.display, key))

    def _restyle(self) -> None:
        theme = theme_for(self.theme_choice)
        if self._store.display.presenting:  # as large as the screen has room for
            screen = self._window.screen().size()
            theme = replace(
                theme, scale=round(min(max(min(screen.height() / 560, screen.width() / 990), 1.1), 1.8), 1)
            )
        apply_theme(theme)
        self._store.show(theme=theme)
