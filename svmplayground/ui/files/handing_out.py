"""Asks where a hand-out goes, and has it made while the window goes on."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmplayground.formats.atomic import write_atomically
from svmplayground.lessons.handout.content import Order
from svmplayground.lessons.handout.of_scene import lesson_of_scene
from svmplayground.lessons.lesson import Lesson
from svmplayground.tables.columns.table import Progress
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_save, complain, file_stem
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.files.waiting import WorkDialog
from svmplayground.ui.handout.child import made_by_a_child
from svmplayground.ui.store import Store
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import one_line


class Publisher(QObject):
    def __init__(self, window: QWidget, store: Store, player: Player, editor: Editor) -> None:
        super().__init__(window)
        self._window, self._store, self._player, self._editor = window, store, player, editor
        self._background = Background("hand-out", self)
        self._waiting = WorkDialog(window, self._background)
        self._background.failed.connect(partial(complain, window))

    def offer(self, answers: bool) -> None:
        if lesson := self._lesson(answers):
            order = Order(lesson, answers, self._player.users_notation)
            name = file_stem(lesson.title) + "_solutions" * answers + ".html"
            ask_to_save(self._window, "Hand Out", name, partial(self._make, order))

    def _lesson(self, answers: bool) -> Lesson | None:
        if self._player.lesson:
            return self._player.lesson
        if self._editor.is_active:
            return self._editor.lesson()
        if len(self._store.scene.data):
            return lesson_of_scene(self._store.scene, answers)
        self._store.notice.emit("There is nothing to hand out yet. Add some points, or open a lesson.")
        return None

    def _make(self, order: Order, path: Path) -> None:
        def make(progress: Progress) -> None:
            write_atomically(path, made_by_a_child(order, progress))

        done = f"Wrote {one_line(path.name)}. It opens in any browser."
        self._waiting.run(
            f"Solving the pictures for {path.name}…", make, lambda _: self._store.notice.emit(done)
        )
