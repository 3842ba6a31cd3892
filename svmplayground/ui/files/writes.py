"""Writes files in the background, in order. None gives way to a later one."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from svmplayground.notes import Note
from svmplayground.svm.base.outcome import Interrupted, Pause
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import complain
from svmplayground.ui.store import BackgroundWork, Store
from svmplayground.ui.text import one_line

Write = Callable[[Pause], Sequence[Note] | None]  # it returns any caveats


class Writes(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._unfinished: deque[Path] = deque()
        self._to_stop: Path | None = None
        self.background = Background("export", self)
        self.background.failed.connect(self._fail)
        BeforeClosing(window, lambda: finish_and_report(self.background))

    def add(self, path: Path, write: Write) -> None:
        self._unfinished.append(path)
        self._show_chore()
        self.background.run_in_turn(partial(self._write, path, write))

    def _show_chore(self) -> None:
        first = self._unfinished[0] if self._unfinished else None
        self._store.set_background_work(
            BackgroundWork(f"Writing {one_line(first.name)}…", self._stop) if first else None
        )

    def _stop(self) -> None:
        """Only the file that the banner names. Those behind it are still written."""
        self._to_stop = self._unfinished[0]

    def _write(self, path: Path, write: Write) -> None:
        def pause() -> None:
            if self._to_stop is path:
                raise Interrupted

        try:
            self.background.post(self._report, path, write(pause))
        except Interrupted:
            self.background.post(self._store.notice.emit, f"Stopped. {one_line(path.name)} was not written.")
        finally:
            self.background.post(self._end)

    def _end(self) -> None:
        self._unfinished.popleft()
        self._to_stop = None
        self._show_chore()

    def _report(self, path: Path, caveats: Sequence[Note] | None) -> None:
        done = f"Wrote {one_line(path.name)}."
        self._store.notice.emit(done)
        if caveats:
            complain(self._window, "\n\n".join([done, *(note.worded() for note in caveats)]))

    def _fail(self, reason: str) -> None:
        self._store.notice.emit("")
        complain(self._window, reason)


def finish_and_report(background: Background) -> None:
    """Wait for the work, and deliver its result or failure now."""
    background.runner.wait()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)


class BeforeClosing(QObject):
    """Calls `finish` before the window closes, and calls the closing off if that puts up a message."""

    def __init__(self, window: QWidget, finish: Callable[[], object]) -> None:
        super().__init__(window)
        self._finish = finish
        window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Close:
            return False
        before = window.findChildren(QMessageBox)
        self._finish()
        if all(message in before for message in window.findChildren(QMessageBox)):
            return False
        event.ignore()
        return True
