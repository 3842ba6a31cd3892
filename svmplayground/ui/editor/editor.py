"""Holds the draft that is being written, and keeps it and the canvas in step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from svmplayground.errors import InputError
from svmplayground.lessons.draft import Draft, Mistake, Revisions
from svmplayground.lessons.lesson import Lesson
from svmplayground.lessons.loading import lesson_of
from svmplayground.lessons.scenes import scene_tables
from svmplayground.scene.scene import Scene
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.editor.staging import Screen, Staging
from svmplayground.ui.store import Store
from svmplayground.ui.teaching.live import check_views
from svmplayground.ui.teaching.player import Player

_REST_MILLISECONDS = 80  # a drag is written into the step only when it pauses
_UNTITLED = "My lesson"


class Editor(QObject):
    """While a lesson plays, its own or another, it waits out of sight."""

    toggled = Signal()  # it has come on show, or gone
    changed = Signal()  # the draft, the step, or whether it is recording
    updated = Signal()  # the live values
    refused = Signal(object)  # the mistake that keeps the lesson from being played or saved

    def __init__(self, store: Store, drawer: Drawer, player: Player, parent: QObject) -> None:
        super().__init__(parent)
        self.store, self._drawer, self._player = store, drawer, player
        self.staging = Staging(store, drawer)
        self.revisions: Revisions | None = None
        self.is_active = self.is_recording = False
        self.canvas_problem = ""  # why what is on the canvas is not in the step
        self._unread: tuple[Screen, object] | None = None  # with its gesture
        self._is_staging = False
        self._soon = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._soon.timeout.connect(self.catch_up)
        changes = (store.scene_changed, store.fit_changed, store.selection_changed, store.display_changed)
        for signal in (*changes, drawer.refreshed):
            signal.connect(self._watch)
        player.stepped.connect(self._follow_the_player)

    @property
    def draft(self) -> Draft:
        assert self.revisions
        return self.revisions.current

    @property
    def refresh_is_due(self) -> bool:
        return self._soon.isActive()

    def blank(self) -> Draft:
        """One step, with the scene that is on screen if a lesson can hold it."""
        try:
            return Draft(_UNTITLED, (self.staging.first_step(),))
        except InputError as error:
            sentence = f"The lesson starts on an empty canvas. {error}"
            QTimer.singleShot(0, self, partial(self.store.notice.emit, sentence))
            return Draft(_UNTITLED, (scene_tables(Scene.empty()) | {"text": ""},))

    def start(self, draft: Draft) -> None:
        self.close()
        self.revisions = Revisions(draft)
        self._come_on_show()

    def close(self) -> None:
        self.catch_up()
        self.is_active, self.revisions = False, None
        self._player.leave()
        self.staging.end()
        self.toggled.emit()

    def edit(self, change: Callable[[Draft], Draft], gesture: object = None) -> None:
        self._revise(lambda revisions: revisions.record(change(revisions.current), gesture))

    def set(self, gesture: object = None, **keys: Any) -> None:
        """Keys of the step. None takes one out."""
        self.edit(lambda draft: draft.changed(**keys), gesture)

    def undo(self) -> None:
        self._revise(Revisions.undo)

    def redo(self) -> None:
        self._revise(Revisions.redo)

    def record(self, on: bool) -> None:
        """While on, the canvas shows the step as Page Down leaves it, and edits go into `perform`."""
        self.catch_up()
        self.is_recording = on
        self._stage()
        self.changed.emit()

    def mistake(self) -> Mistake | None:
        """The first of this step, in the loader's words."""
        try:
            self._read(replace(self.draft, steps=(self.draft.step,)).document())
        except InputError as error:
            return Mistake.of(str(error).removeprefix(": "))._replace(step=self.draft.index)
        return None

    def lesson(self) -> Lesson | None:
        """Or None, and then the step with the first mistake is on show."""
        self.catch_up()
        try:
            return self._read(self.draft.document())
        except InputError as error:
            mistake = Mistake.of(str(error).removeprefix(": "))
        self._player.leave()
        self.edit(lambda draft: draft.at(draft.index if mistake.step is None else mistake.step))
        self.refused.emit(mistake)
        return None

    def try_out(self) -> None:
        if lesson := self.lesson():
            self._player.start(lesson, self.draft.index)

    def catch_up(self) -> None:
        """Write what has been done on the canvas into the step."""
        self._soon.stop()
        unread, self._unread = self._unread, None
        if unread is None or self.revisions is None:
            return
        screen, gesture = unread
        before = self.draft, self.canvas_problem
        try:
            changes = self.staging.changes(self.draft.step, screen, self.is_recording)
            self.revisions.record(self.draft.changed(**changes), gesture)
            self.canvas_problem = ""
        except InputError as error:
            self.canvas_problem = str(error)
        (self.updated if before == (self.draft, self.canvas_problem) else self.changed).emit()

    def _read(self, document: dict[str, Any]) -> Lesson:
        lesson = lesson_of(document, "")
        check_views(lesson, self._drawer)
        return lesson

    def _revise(self, revise: Callable[[Revisions], object]) -> None:
        self.catch_up()
        if not (self.revisions and self.is_active):
            return
        place = self._place()
        if revise is Revisions.undo and self.canvas_problem:  # what is undone never reached the draft
            place = ()
        else:
            revise(self.revisions)
            self.is_recording &= place == self._place()
        is_elsewhere = place != self._place()
        if is_elsewhere or not self.staging.shows(self.draft.step, self.is_recording):
            self._stage()
        self.changed.emit()

    def _place(self) -> tuple[object, ...]:
        """Return what, once it has changed, needs the step to be put on the canvas anew."""
        return self.draft.index, len(self.draft.steps), self.draft.symbols

    def _stage(self) -> None:
        self._is_staging, self.canvas_problem = True, ""
        try:
            self.staging.show(self.draft.step, self.draft.title, self.is_recording, self.draft.symbols)
        finally:
            self._is_staging = False

    def _come_on_show(self) -> None:
        self.is_active, self.is_recording = True, False
        self._stage()
        self.toggled.emit()
        self.changed.emit()

    def _watch(self) -> None:
        if not self.is_active or self._is_staging or self._player.lesson:
            return
        screen, history = self.staging.look(), self.store.history
        before = self._unread[0] if self._unread else self.staging.known
        if screen.scene is before.scene:
            gesture = self._unread[1] if self._unread else None
        elif screen.scene.asks_the_same(before.scene) and screen.scene.style == before.scene.style:
            gesture = "look"
        else:
            gesture = history.gesture
            if self._unread and before.scene is not self.staging.known.scene and gesture is None:
                self.catch_up()  # two quick clicks are two edits to undo
        self._unread = screen, gesture
        self._soon.start()

    def _follow_the_player(self) -> None:
        if self.revisions is None or self.is_active == (self._player.lesson is None):
            return
        if self.is_active:
            self.catch_up()
            self.is_active = False
            self.toggled.emit()
        else:
            self._come_on_show()
