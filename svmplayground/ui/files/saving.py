"""Saves scenes, and lists the files that were opened or saved lately."""

import json
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.scene_file import scene_bytes
from svmplayground.scene.scene import Document, Scene
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_save, complain, file_stem
from svmplayground.ui.files.writes import BeforeClosing, finish_and_report
from svmplayground.ui.store import Store


class Recent:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        try:
            return [Path(name) for name in json.loads(str(self._settings.value("recent", "[]")))]
        except (ValueError, TypeError):
            return []

    def add(self, path: Path) -> None:
        path = path.absolute()
        newest_first = [path, *(other for other in self.paths() if other != path)][:_MOST]
        self._settings.setValue("recent", json.dumps([str(each) for each in newest_first]))


class Saver(QObject):
    def __init__(self, window: QWidget, store: Store, recent: Recent) -> None:
        super().__init__(window)
        self._window, self._store, self._recent = window, store, recent
        self.paths: WeakKeyDictionary[Document, Path] = WeakKeyDictionary()  # the scene file of each document
        self.background = Background("save", self)
        self.background.failed.connect(lambda reason: complain(window, reason))
        BeforeClosing(window, lambda: finish_and_report(self.background))

    def save(self) -> None:
        if path := self.paths.get(self._store.scene.document):
            self._write(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        ask_to_save(self._window, "Save Scene", f"{file_stem(self._store.scene.title)}.svmplay", self._write)

    def hand_on(self, document: Document, successor: Document) -> None:
        if path := self.paths.get(document):
            self.paths[successor] = path

    def _write(self, path: Path) -> None:
        scene = self._store.scene

        def write() -> None:
            write_atomically(path, scene_bytes(scene))
            self.background.post(self._saved, scene, path)

        self.background.run_in_turn(write)

    def _saved(self, scene: Scene, path: Path) -> None:
        self.paths[scene.document] = path
        self._recent.add(path)
        self._store.notice.emit(f"Saved {path.name}.")


_MOST = 10
