"""Exporting the model."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmplayground.ui.background import Background
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.dialogs import ask_to_save, complain, file_stem
from svmplayground.ui.store import Store


class Exporter(QObject):
    def __init__(self, window: QWidget, store: Store, canvas: Canvas) -> None:
        super().__init__(window)
        self._window, self._store, self._canvas = window, store, canvas
        self.background = Background("export", self)
        self.background.failed.connect(lambda reason: complain(window, reason))

    def export(self) -> None:
        ask_to_save(self._window, "Export Model", f"{file_stem(self._store.scene.title)}.json", self._write)

    def _write(self, path: Path) -> None:
        from svmplayground.formats.models import save_model

        if (fit := self._store.current_fit) is None:
            complain(self._window, "Only a converged fit of the current scene can be exported.")
            return
        self.background.run(
            lambda _: save_model(fit.model, path), lambda _: self._store.notice.emit(f"Exported {path.name}.")
        )
