"""Writes files in the background, in order. None gives way to a later one."""

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import complain
from svmplayground.ui.files.closing import BeforeClosing, finish_and_report
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line
from svmplayground.work.runner import Job

Write = Callable[[], Sequence[str] | None]  # it returns any caveats


class Writes(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._queue: deque[tuple[Path, Write]] = deque()
        self.background = Background("export", self)
        self.background.failed.connect(self._fail)
        BeforeClosing(window, lambda: finish_and_report(self.background))

    def add(self, path: Path, write: Write) -> None:
        self._store.notice.emit(f"Writing {one_line(path.name)}…")
        self._queue.append((path, write))
        self.background.runner.submit(self._write_next)

    def _write_next(self, _: Job) -> None:
        if not self._queue:
            return
        path, write = self._queue.popleft()
        try:
            self.background.post(self._report, path, write())
        finally:
            if self._queue:
                self.background.runner.submit(self._write_next)

    def _report(self, path: Path, caveats: Sequence[str] | None) -> None:
        done = f"Wrote {one_line(path.name)}."
        self._store.notice.emit(done)
        if caveats:
            complain(self._window, "\n\n".join([done, *caveats]))

    def _fail(self, reason: str) -> None:
        self._store.notice.emit("")
        complain(self._window, reason)
