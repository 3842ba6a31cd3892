"""Asks where a hand-out goes, and has it made while the window goes on, and marks what comes back."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.lessons.handout.content import Made, Order
from svmplayground.lessons.handout.of_scene import lesson_of_scene
from svmplayground.lessons.homework.variants import graded_steps
from svmplayground.lessons.lesson import Lesson
from svmplayground.phrases import counted
from svmplayground.tables.columns.table import Progress
from svmplayground.ui.background import Background
from svmplayground.ui.child import made_by_a_child
from svmplayground.ui.dialogs import ask_for_a_folder, ask_to_save, complain, file_stem, inform, pop_up
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.files.waiting import WorkDialog
from svmplayground.ui.store import Store
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import one_line

_MOST_REMARKS = 15


class Publisher(QObject):
    def __init__(self, window: QWidget, store: Store, player: Player, editor: Editor) -> None:
        super().__init__(window)
        self._window, self._store, self._player, self._editor = window, store, player, editor
        self._background = Background("hand-out", self)
        self._waiting = WorkDialog(window, self._background)
        self._background.failed.connect(partial(complain, window))

    def offer(self, answers: bool = False, graded: bool = False) -> None:
        if lesson := self._graded_lesson() if graded else self._lesson(answers):
            order = Order(lesson, answers, self._player.users_notation, graded)
            name = (
                file_stem(lesson.title) + ("_solutions" if answers else "_graded" if graded else "") + ".html"
            )
            ask_to_save(self._window, "Hand Out", name, partial(self._make, order))

    def offer_film(self, drawer: Drawer) -> None:
        from svmplayground.ui.films.dialog import FilmDialog

        pop_up(FilmDialog(self._window, self._store, self._player, drawer, self._waiting))

    def offer_marking(self) -> None:
        def ask_where(lesson: Lesson, folder: Path) -> None:
            name = f"{file_stem(lesson.title)}_marks.csv"
            ask_to_save(self._window, "Save the Marks", name, partial(self._mark, lesson, folder))

        if lesson := self._graded_lesson():
            ask_for_a_folder(self._window, "The Folder of Handed-in Files", partial(ask_where, lesson))

    def _graded_lesson(self) -> Lesson | None:
        if not (self._player.lesson or self._editor.is_active):
            self._store.notice.emit("First open the lesson that has the questions.")
        elif lesson := self._lesson(answers=False):
            try:
                graded_steps(lesson)
            except InputError as error:
                complain(self._window, str(error))
            else:
                return lesson
        return None

    def _mark(self, lesson: Lesson, folder: Path, path: Path) -> None:
        def mark(progress: Progress) -> str:
            from svmplayground.lessons.homework.marks import files_in, marked, marks_csv

            files = [file for file in files_in([folder]) if file != path]
            lines = marked(lesson, files, progress)
            write_atomically(path, marks_csv(lesson, lines).encode("utf-8-sig", "replace"))
            count = sum(bool(line.marks) for line in lines)
            return f"Marked {count:,} of {counted(len(lines), 'file')}, and wrote {one_line(path.name)}."

        self._waiting.run("Marking…", mark, self._store.notice.emit)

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
        def make(progress: Progress) -> list[str]:
            made: Made = made_by_a_child("svmplayground.ui.handout.making:make_handout", order, progress)
            write_atomically(path, made.page)
            return made.remarks

        def tell(remarks: list[str]) -> None:
            done = f"Wrote {one_line(path.name)}. It opens in any browser."
            more = [f"There are {len(remarks) - _MOST_REMARKS} more."] if len(remarks) > _MOST_REMARKS else []
            if remarks:
                inform(self._window, "\n\n".join([done, "\n".join([*remarks[:_MOST_REMARKS], *more])]))
            else:
                self._store.notice.emit(done)

        self._waiting.run(f"Solving the pictures for {path.name}…", make, tell)
