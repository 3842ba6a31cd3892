"""An unexpected exception is logged and shown with copyable details, and the window carries on."""

import contextlib
import platform
import sys
import traceback
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from svmplayground import __version__
from svmplayground.ui.dialogs import APP_NAME
from svmplayground.ui.widgets.basics import SPACER, button, column, label, row

_LONGEST_LOG = 1_000_000


class FaultReporter(QObject):
    """Set `sys.excepthook` to its `report`."""

    _caught = Signal(str)

    def __init__(self, window: QWidget, log: Path) -> None:
        super().__init__(window)
        self._log = log
        self._seen: set[str] = set()
        self.dialog = QDialog(window)
        self.dialog.setWindowTitle(APP_NAME)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("Details")
        self.copy = button("Copy Details", "Copy the details, for a bug report.", self._copy)
        sentence = f"Something went wrong inside {APP_NAME}. Your work is safe, and you can carry on."
        buttons = row(
            SPACER, self.copy, button("Close", "Go back to the window.", self.dialog.close, "primary")
        )
        logged = label(f"The details are also in {log}.", "note")
        self.dialog.setLayout(column(label(sentence), self.details, logged, buttons, margin=12, spacing=8))
        self.dialog.resize(640, 380)
        # Queued, since the fault may be on another thread or in the middle of painting.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        place = "".join(traceback.format_tb(trace))
        if place in self._seen:  # a fault in painting would come back with every frame
            return
        self._seen.add(place)
        system = f"{APP_NAME} {__version__}, Python {platform.python_version()}, {platform.platform()}"
        text = f"{datetime.now():%Y-%m-%d %H:%M:%S} {system}\n{''.join(traceback.format_exception(kind, error, trace))}"
        print(text, file=sys.stderr)
        with contextlib.suppress(OSError):
            self._log.parent.mkdir(parents=True, exist_ok=True)
            full = self._log.exists() and self._log.stat().st_size > _LONGEST_LOG
            with self._log.open("w" if full else "a", encoding="utf-8") as file:
                file.write(text + "\n")
        self._caught.emit(text)

    def _show(self, text: str) -> None:
        self.details.setPlainText(text)
        self.dialog.show()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
