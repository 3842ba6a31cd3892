"""Opening a scene, table, model or lesson: by dialog, drop, paste or argument. It is read in the background."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from svmplayground.errors import InputError
from svmplayground.formats.models import read_model
from svmplayground.formats.scene_file import is_scene, read_scene
from svmplayground.lessons.lesson import Lesson
from svmplayground.lessons.loading import PREFIX as LESSON_PREFIX
from svmplayground.lessons.loading import load_lesson
from svmplayground.scene.samples import sample_under
from svmplayground.scene.scene import Scene
from svmplayground.tables.columns.table import Progress
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_open, complain, pop_up, remember_folder
from svmplayground.ui.files.drafts import Choices, Draft, make_draft, ready_to_show
from svmplayground.ui.files.import_dialog import ImportDialog
from svmplayground.ui.files.saving import Recent, Saver
from svmplayground.ui.files.sources import TableInput, is_lesson, is_model
from svmplayground.ui.files.waiting import WorkDialog
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line

NextStep = Callable[[], object]  # what a worker leaves for the UI thread to do


class Opener(QObject):
    busy_with = Signal(str)  # a sentence while something is being opened, then nothing
    model_opened = Signal(object, str)  # with its file's name
    lesson_opened = Signal(object)

    def __init__(self, window: QWidget, store: Store, recent: Recent, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._store, self._recent, self._saver = window, store, recent, saver
        self._dialog: ImportDialog | None = None
        self.background = Background("read", self)
        self._work_dialog = WorkDialog(window, self.background)
        self._work_dialog.rejected.connect(lambda: self.busy_with.emit(""))
        self.background.failed.connect(self._refuse)

    def ask(self) -> None:
        ask_to_open(self._window, "Open Data or a Scene", "All files (*)", self.open_path)

    def open_path(self, path: Path) -> None:
        def read(progress: Progress) -> NextStep:
            if is_scene(path):
                return partial(self._show_saved, ready_to_show(read_scene(path, progress)), path)
            if is_model(path):
                return partial(self.model_opened.emit, read_model(path, progress)[0], path.name)
            if is_lesson(path):
                return partial(self._show_lesson, load_lesson(str(path), progress), path)
            return self._read_table(TableInput.file(path), progress)

        self.start(path.name, read)

    def open_lesson(self, source: str) -> None:
        """A path, or lesson:NAME. A bundled lesson is small, so the next key press already finds it open."""
        if source.startswith(LESSON_PREFIX):
            self.lesson_opened.emit(load_lesson(source))
        else:
            self.start(
                Path(source).name,
                lambda progress: partial(self._show_lesson, load_lesson(source, progress), Path(source)),
            )

    def open_sample(self, name: str) -> None:
        self._store.apply(sample_under(name, self._store.scene.params), "Open Sample")

    def recover(self, path: Path) -> None:
        """An autosaved scene, which Save must not write back to."""
        self.start(
            "earlier work",
            lambda progress: partial(self._show, ready_to_show(read_scene(path, progress)), "Recover"),
        )

    def paste(self) -> None:
        """Cells from a spreadsheet, or a file copied in a file manager."""
        clipboard = QGuiApplication.clipboard()
        content = clipboard.mimeData()
        if files := [url.toLocalFile() for url in (content.urls() if content else ()) if url.isLocalFile()]:
            self.open_path(Path(files[0]))
        elif (text := clipboard.text()).strip():
            self.start("the pasted cells", partial(self._read_table, TableInput.pasted(text)))
        else:
            self._store.notice.emit("There is nothing to paste. Copy some cells in a spreadsheet first.")

    def start(self, name: str, read: Callable[[Progress], NextStep]) -> None:
        """Instead of whatever is being opened now."""
        if self._dialog:
            self._dialog.reject()
        sentence = f"Opening {one_line(name)}…"
        self.busy_with.emit(sentence)
        self._work_dialog.run(sentence, read, self._take)

    def _take(self, step: NextStep) -> None:
        step()
        if self._dialog is None:
            self.busy_with.emit("")

    def _refuse(self, reason: str) -> None:
        if self._dialog is None:  # which says so itself
            self.busy_with.emit("")
            complain(self._window, reason)

    def _read_table(self, source: TableInput, progress: Progress) -> NextStep:
        draft = make_draft(source, Choices(), None, progress)
        if draft.table is None and draft.peek is None:
            raise InputError(draft.problem)
        if draft.clean and draft.scene:
            return partial(self._show_table, draft.scene, source)
        return partial(self._confirm, source, draft)

    def _confirm(self, source: TableInput, draft: Draft) -> None:
        def finish(accepted: int) -> None:
            dialog, self._dialog = self._dialog, None
            if accepted and dialog and (scene := dialog.draft.scene):
                still_true = tuple(note for note in scene.notes if note.kind != "guessed_label")
                self._show_table(replace(scene, notes=still_true), source)
            self.busy_with.emit("")

        self._dialog = ImportDialog(self._window, self._store.display.theme, self.background, source, draft)
        self._dialog.finished.connect(finish)
        pop_up(self._dialog)

    def _show_saved(self, scene: Scene, path: Path) -> None:
        self._saver.paths[scene.document] = path
        self._remember(path)
        self._show(scene, "Open")

    def _show_lesson(self, lesson: Lesson, path: Path) -> None:
        self._remember(path)
        self.lesson_opened.emit(lesson)

    def _show_table(self, scene: Scene, source: TableInput) -> None:
        if source.path:
            self._remember(source.path)
        self._show(scene, "Open" if source.path else "Paste")

    def _remember(self, path: Path) -> None:
        self._recent.add(path)
        remember_folder(self._window, path)

    def _show(self, scene: Scene, step: str) -> None:
        store = self._store
        if len(store.scene.data) or store.history.undo_name or store.history.redo_name:
            store.apply(scene, step)
        else:  # an untouched, empty canvas is nothing to go back to
            store.start_with(scene)
