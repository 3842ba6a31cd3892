"""Keeps every document's work on disk, so that quitting, a crash or opening another file loses nothing.

Each document has a file of its own. A window locks the one that it shows, so no other window takes it over.
"""

import time
import uuid
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from svmplayground.errors import InputError
from svmplayground.formats.atomic import make_private_folder, write_atomically
from svmplayground.formats.scene_file import scene_bytes
from svmplayground.scene.scene import Document, Scene
from svmplayground.svm.base.outcome import Interrupted
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import complain, file_stem
from svmplayground.ui.files.writes import BeforeClosing
from svmplayground.ui.store import Store

DELAY_MILLISECONDS = 700
_TURN_SECONDS = 0.004  # of writing, and then of rest
_KEPT = {"edited": 100, "viewed": 3}  # what was only looked at can be opened again from where it came
_OPEN_ELSEWHERE = "Your latest work is open in another window."


@dataclass
class _Record:
    token: str
    edited: bool = False

    def path(self, folder: Path, edited: bool) -> Path:
        return folder / f"{'edited' if edited else 'viewed'}.{self.token}.svmplay"


def _newest_first(folder: Path, kind: str = "*") -> list[tuple[float, Path]]:
    dated = []
    for path in folder.glob(f"{kind}.*.svmplay"):
        try:
            dated.append((path.stat().st_mtime, path))
        except OSError:  # another window has just removed it
            continue
    return sorted(dated, reverse=True)


def _token(path: Path) -> str:
    return path.name.split(".")[1]


def _claim(folder: Path, token: str) -> QLockFile | None:
    """None if another window has this work. A full or read-only disk takes no lock, and hides no work."""
    lock = QLockFile(str(folder / f"{token}.lock"))
    # Qt removes a stale lock only if the system says that no process holds it. So let every lock count as
    # stale: what is written in one may be lost in a crash, or name a host that cannot be asked.
    lock.setStaleLockTime(1)
    return lock if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError else None


class Autosave(QObject):
    def __init__(self, store: Store, folder: Path, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._store, self._folder = window, store, folder
        self._records: WeakKeyDictionary[Document, _Record] = WeakKeyDictionary()
        self._lock: QLockFile | None = None
        self._scene = store.own_scene
        self._unwritten: dict[str, tuple[_Record, Scene]] = {}
        self._complained = self._passed_over = self._hurried = False
        self._turn_ends = 0.0
        self.background = Background("autosave", self)
        self.background.failed.connect(self._complain)
        self._soon = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._soon.timeout.connect(self._write_in_background)
        store.scene_changed.connect(self._note_change)
        BeforeClosing(window, self._warn_of_loss)

    def last_work(self) -> Path | None:
        """The newest file that no window has open."""
        for _, path in _newest_first(self._folder):
            if lock := _claim(self._folder, _token(path)):
                self._lock = lock
                return path
            self._passed_over = True
        self._say_if_passed_over()
        return None

    def carry_on(self, path: Path, scene: Scene) -> None:
        """This scene was read from `last_work`, and goes on being saved there."""
        self._records[scene.document] = _Record(_token(path), path.name.startswith("edited"))
        self._say_if_passed_over()

    def earlier_work(self) -> list[tuple[Path, str, datetime]]:
        """Each file with its name and time."""
        current = self._records.get(self._scene.document)
        return [
            (path, _token(path).rpartition("-")[0], datetime.fromtimestamp(when))
            for when, path in _newest_first(self._folder, "edited")[:25]
            if not current or _token(path) != current.token
        ]

    def finish(self) -> None:
        """Write what is left, now."""
        self._write_now()
        self._lock = None

    def _say_if_passed_over(self) -> None:
        if self._passed_over:  # once the scene is shown, which would clear the notice
            QTimer.singleShot(0, self, lambda: self._store.notice.emit(_OPEN_ELSEWHERE))

    def _write_now(self) -> str:
        """Why it failed, if it did."""
        self._soon.stop()
        self._hurried = True
        self.background.runner.wait()
        try:
            self._write()
        except InputError as error:
            return str(error)
        finally:
            self._hurried = False
        return ""

    def _warn_of_loss(self) -> None:
        """Only someone who has not been told yet, so quitting again always works."""
        reason = self._write_now()
        if reason and not self._complained and any(record.edited for record, _ in self._unwritten.values()):
            self._complained = True
            complain(
                self._window, f"Your work was not autosaved. {reason} Save it, or quit again to lose it."
            )

    def _note_change(self) -> None:
        scene, before = self._store.own_scene, self._scene
        if scene is before:
            return
        self._scene = scene
        if scene.document not in self._records:
            token = f"{file_stem(scene.title)[:40]}-{uuid.uuid4().hex[:12]}"
            self._records[scene.document] = _Record(token)
        record = self._records[scene.document]
        is_changed = not scene.asks_the_same(before) or scene.style != before.style
        record.edited |= before.document is scene.document and is_changed
        self._hold(record.token)
        self._unwritten.pop(record.token, None)
        self._unwritten[record.token] = record, scene  # last, so that it becomes the newest file
        if not self._soon.isActive():
            self._soon.start()

    def _hold(self, token: str) -> None:
        if not (self._lock and self._lock.isLocked() and Path(self._lock.fileName()).stem == token):
            try:
                make_private_folder(self._folder)
            except OSError:
                return  # writing will say why
            self._lock = _claim(self._folder, token)

    def _write_in_background(self) -> None:
        self.background.runner.submit(lambda _: self._write())

    def _write(self) -> None:
        for token, entry in list(self._unwritten.items()):
            record, scene = entry
            edited = record.edited
            content = scene_bytes(scene, partial(self._give_way, token, entry))
            write_atomically(record.path(self._folder, edited), content, is_private=True)
            if edited:
                record.path(self._folder, False).unlink(missing_ok=True)
            if self._unwritten.get(token) is entry:
                self._unwritten.pop(token, None)
        for kind, kept in _KEPT.items():
            for _, path in _newest_first(self._folder, kind)[kept:]:
                if (lock := _claim(self._folder, _token(path))) and lock.isLocked():
                    path.unlink(missing_ok=True)

    def _give_way(self, token: str, entry: tuple[_Record, Scene]) -> None:
        if self._hurried:
            if self._unwritten.get(token) is not entry:
                raise Interrupted  # quitting does not wait for a scene that has been edited since
        elif time.perf_counter() > self._turn_ends:
            # Without a rest, the UI thread would wait for the interpreter after each of its numpy and Qt calls.
            time.sleep(_TURN_SECONDS)
            self._turn_ends = time.perf_counter() + _TURN_SECONDS

    def _complain(self, reason: str) -> None:
        if not self._complained:
            self._complained = True
            self._store.notice.emit(f"Your work is not being autosaved. {reason}")
