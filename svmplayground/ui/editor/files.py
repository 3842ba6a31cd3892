"""Opens lessons for editing, saves them, and keeps every unsaved draft on disk."""

import json
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from svmplayground.errors import InputError
from svmplayground.formats.atomic import make_private_folder, write_atomically
from svmplayground.formats.schema import checked
from svmplayground.lessons.draft import Draft
from svmplayground.lessons.loading import PREFIX, SUFFIX, load_document
from svmplayground.lessons.versions import VERSION, upgraded
from svmplayground.svm.base.outcome import Pause
from svmplayground.tables.columns.table import Progress
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import ask_to_open, ask_to_save, complain, file_stem
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.files.autosave import DELAY_MILLISECONDS
from svmplayground.ui.files.opening import NextStep, Opener
from svmplayground.ui.files.writes import BeforeClosing, Writes
from svmplayground.ui.text import one_line

_MOST_LISTED = 25
_WHERE = "Find it under Lessons > Write a Lesson > Continue a Draft."


class _KeptDraft(Struct):
    title: str
    steps: Annotated[tuple[dict[str, Any], ...], Meta(min_length=1)]
    index: int
    path: str | None
    version: int = 2
    head: dict[str, Any] = {}


@dataclass
class _Record:
    path: Path | None = None  # the user's file
    saved: Draft | None = None  # what can be opened again without the autosave
    folder: Path | None = None  # that the paths of other lessons start from
    token: str = field(default_factory=lambda: uuid.uuid4().hex)


class DraftFiles(QObject):
    saved = Signal(object)  # the path

    def __init__(self, window: QWidget, editor: Editor, opener: Opener, writes: Writes, folder: Path) -> None:
        super().__init__(window)
        self._window, self._editor, self._opener, self._writes = window, editor, opener, writes
        self._folder, self._record, self._complained = folder, _Record(), False
        self._background = Background("draft", self)
        self._background.failed.connect(
            lambda reason: editor.store.notice.emit(f"Your lesson is not being autosaved. {reason}")
        )
        self._soon = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._soon.timeout.connect(self._keep_in_background)
        editor.changed.connect(lambda: self._soon.isActive() or self._soon.start())
        BeforeClosing(window, self._keep_now)

    def mention_a_draft(self) -> None:
        """Say so if the last run left a draft behind, and nobody has been told of it."""
        told = self._folder / "told"
        with suppress(OSError):
            drafts = self.drafts()
            if drafts and not (told.exists() and told.stat().st_mtime >= drafts[0][0].stat().st_mtime):
                told.touch()
                self._editor.store.notice.emit(
                    f"You have a lesson that is not saved: {drafts[0][1]}. {_WHERE}"
                )

    @property
    def path(self) -> Path | None:
        return self._record.path

    @property
    def is_saved(self) -> bool:
        return self._editor.revisions is None or self._editor.draft == self._record.saved

    def new(self) -> None:
        draft = self._editor.blank()
        self._begin(draft, _Record(saved=draft))

    def ask_to_open(self) -> None:
        filters = f"Lessons (*{SUFFIX});;All files (*)"
        ask_to_open(self._window, "Edit Lesson", filters, lambda path: self.open(str(path)))

    def open(self, source: str, step: int = 0) -> None:
        """A path, or lesson:NAME, which is never written back to."""

        def read(progress: Progress) -> NextStep:
            draft = Draft.of(load_document(source, progress)[1])
            path = None if source.startswith(PREFIX) else Path(source)
            draft = draft.at(min(step, len(draft.steps) - 1))
            return partial(self._begin, draft, _Record(path, draft, path and path.absolute().parent))

        self._opener.start(Path(source).name, read)

    def drafts(self) -> list[tuple[Path, str]]:
        """The newest first, each with a caption."""
        dated, entries = [], []
        for file in self._folder.glob("*.json"):
            with suppress(OSError):  # another window has just taken it
                if not (self._editor.revisions and file.stem == self._record.token):
                    dated.append((file.stat().st_mtime, file))
        for when, file in sorted(dated, reverse=True)[:_MOST_LISTED]:
            title = "A damaged draft"
            with suppress(InputError):
                title = one_line(_read_kept(file).title, 60)
            entries.append((file, f"{title}, {datetime.fromtimestamp(when):%d %b %H:%M}"))
        return entries

    def resume(self, file: Path) -> None:
        """It goes on under a new name, so that two windows never write to one file."""
        try:
            kept = _read_kept(file)
        except InputError as error:
            complain(self._window, str(error))
            return
        steps = tuple(upgraded({"version": kept.version, "step": kept.steps})["step"])
        draft = Draft(kept.title, steps, min(max(kept.index, 0), len(steps) - 1), kept.head)
        if self._begin(draft, _Record(Path(kept.path) if kept.path else None)):
            with suppress(InputError, OSError):  # the old file stays, and the next autosave says why
                self._keep(self._record, draft)
                file.unlink()

    def save(self) -> None:
        if self.path:
            self._write(self.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        if self._editor.lesson():
            name = self.path.name if self.path else file_stem(self._editor.draft.title) + SUFFIX
            ask_to_save(self._window, "Save Lesson", name, self._write)

    def close(self) -> None:
        if self._keep_now():
            was_saved = self.is_saved
            self._editor.close()
            if not was_saved and not self._complained:
                self._editor.store.notice.emit(f"The draft is kept. {_WHERE}")

    def _begin(self, draft: Draft, record: _Record) -> bool:
        if not self._keep_now():
            return False
        self._record, self._complained = record, False
        self._editor.start(draft)
        return True

    def _write(self, path: Path) -> None:
        if not (self._editor.revisions and self._editor.lesson()):
            return
        record, draft = self._record, self._editor.draft

        def write(_: Pause) -> None:
            from svmplayground.lessons.writing import lesson_bytes

            is_in_its_folder = record.folder == path.absolute().parent
            write_atomically(path, lesson_bytes(draft.file_document(is_in_its_folder)))
            self._background.post(self._note_saved, record, draft, path)

        self._writes.add(path, write)

    def _note_saved(self, record: _Record, draft: Draft, path: Path) -> None:
        record.path, record.saved = path, draft
        self._keep_in_background()
        self.saved.emit(path)

    def _keep_in_background(self) -> None:
        if self._editor.revisions:
            record, draft = self._record, self._editor.draft
            self._background.runner.submit(lambda _: self._keep(record, draft))

    def _keep_now(self) -> bool:
        """False the first time that it fails, so that trying again always works."""
        self._editor.catch_up()
        self._soon.stop()
        self._background.runner.wait()
        try:
            if self._editor.revisions:
                self._keep(self._record, self._editor.draft)
        except InputError as error:
            if not self._complained:
                self._complained = True
                complain(
                    self._window, f"Your lesson was not autosaved. {error} Save it, or go on to lose it."
                )
                return False
        return True

    def _keep(self, record: _Record, draft: Draft) -> None:
        """As JSON, since a draft may hold what is not yet a lesson."""
        file = self._folder / f"{record.token}.json"
        if draft == record.saved:
            with suppress(OSError):
                file.unlink()
            return
        with suppress(OSError):  # writing will say why
            make_private_folder(self._folder)
        path = record.path and str(record.path.absolute())
        kept = {"title": draft.title, "steps": draft.steps, "index": draft.index, "path": path}
        kept |= {"version": VERSION, "head": draft.head}
        write_atomically(file, json.dumps(kept, default=str).encode(), is_private=True)


def _read_kept(file: Path) -> _KeptDraft:
    try:
        return checked(json.loads(file.read_bytes()), _KeptDraft)
    except (OSError, ValueError, InputError) as error:
        raise InputError(f"The draft {file} cannot be read, and was left as it is. {error}") from None
