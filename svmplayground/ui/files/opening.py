"""Opening a scene or a table: by dialog, drop, paste or argument. Reading happens in the background."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from svmplayground.formats.scene_file import is_scene, read_scene
from svmplayground.formats.tables import read_pasted, read_table, to_dataset
from svmplayground.scene.scene import Scene
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_open, complain
from svmplayground.ui.files.recent import Recent
from svmplayground.ui.files.saving import Saver
from svmplayground.ui.store import Store


class Opener(QObject):
    def __init__(self, window: QWidget, store: Store, recent: Recent, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._store, self._recent, self._saver = window, store, recent, saver
        self.background = Background("read", self)
        self.background.failed.connect(lambda reason: complain(window, reason))

    def ask(self) -> None:
        ask_to_open(self._window, "Open Data or a Scene", "All files (*)", self.open_path)

    def open_path(self, path: Path) -> None:
        def read(_: object) -> Scene:
            if is_scene(path):
                return read_scene(path)
            loaded = to_dataset(read_table(path))
            return Scene.of(loaded.dataset, title=path.name, notes=loaded.notes)

        def show(scene: Scene) -> None:
            if is_scene(path):
                self._saver.paths[scene.document] = path
            self._recent.add(path)
            self._store.apply(scene, "Open")

        self.background.run(read, show)

    def recover(self, path: Path) -> None:
        """An autosaved scene, which Save must not write back to."""
        self.background.run(lambda _: read_scene(path), lambda scene: self._store.apply(scene, "Recover"))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        self.background.run(
            lambda _: Scene.of(to_dataset(read_pasted(text)).dataset, title="Pasted"),
            lambda scene: self._store.apply(scene, "Paste"),
        )
