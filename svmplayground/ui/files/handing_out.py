"""Asks where a hand-out goes, and has it made while the window goes on."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.document_limits import Progress
from svmplayground.lessons.lesson import Lesson
from svmplayground.lessons.wording import Notation
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_save, complain, file_stem
from svmplayground.ui.files.waiting import WorkDialog
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line


class Publisher(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self.background = Background("hand-out", self)
        self.waiting = WorkDialog(window, self.background)
        self.background.failed.connect(partial(complain, window))

    def offer_scene(self, answers: bool, notation: Notation) -> None:
        from svmplayground.lessons.handout.of_scene import lesson_of_scene

        if len(self._store.scene.data):
            self.offer(lesson_of_scene(self._store.scene, answers), answers, notation)
        else:
            self._store.notice.emit("There is nothing to hand out yet. Add some points, or open a lesson.")

    def offer(self, lesson: Lesson, answers: bool, notation: Notation) -> None:
        name = file_stem(lesson.title) + "_answers" * answers + ".html"
        ask_to_save(self._window, "Hand Out", name, partial(self._make, lesson, answers, notation))

    def _make(self, lesson: Lesson, answers: bool, notation: Notation, path: Path) -> None:
        from svmplayground.lessons.handout.content import Order
        from svmplayground.ui.handout.child import made_by_a_child

        def make(progress: Progress) -> None:
            write_atomically(path, made_by_a_child(Order(lesson, answers, notation), progress))

        done = f"Wrote {one_line(path.name)}. It opens in any browser."
        self.waiting.run(f"Solving the pictures for {path.name}…", make, lambda _: self._store.notice.emit(done))
