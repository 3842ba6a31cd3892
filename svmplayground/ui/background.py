"""Joins a background runner to the UI thread."""

import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal

from svmplayground.errors import InputError
from svmplayground.pipeline.watching import Activity, Watch
from svmplayground.work.runner import Job, Runner

T = TypeVar("T")


class Background(QObject):
    """Give it a parent inside the window, which closes every one that it finds."""

    failed = Signal(str)  # for the user: bad input, too little memory, or a fault that has been logged
    _posted = Signal(object)
    _every: ClassVar["WeakSet[Background]"] = WeakSet()

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner(name, lambda error: self.post(self._report, error))
        self._closed = False
        self._every.add(self)
        self._queue: deque[Callable[[], object]] = deque()
        self.error: Exception | None = None  # what `failed` last spoke of
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(self, work: Callable[[Job], T], then: Callable[[T], object], cancel_running: bool = True) -> None:
        """`then` gets the result on the UI thread, unless the job was cancelled."""
        self.runner.submit(lambda job: self.post_for(job, then, work(job)), cancel_running)

    def run_in_turn(self, work: Callable[[], object]) -> None:
        """For work that no later work may replace, such as writing a file."""
        self._queue.append(work)
        self.runner.submit(self._run_the_next)

    def post(self, function: Callable[..., object], *arguments: Any) -> None:
        """From any thread: call this on the UI thread."""
        if not self._closed:
            self._posted.emit(partial(function, *arguments))

    def post_for(self, job: Job, function: Callable[..., object], *arguments: Any) -> None:
        """The same, unless the job is cancelled by then."""
        self.post(lambda: job.cancelled or function(*arguments))

    def watch_for(self, job: Job, advance: Callable[[int, int], object]) -> Watch:
        """Return a watch for a step of the pipeline. It ends a cancelled job, and posts the parts that are done."""
        shown = None

        def watch(activity: Activity) -> None:
            nonlocal shown
            job.pause()
            if activity != shown:
                shown = activity
                self.post_for(job, advance, int(activity.done), activity.total)

        return watch

    def others(self) -> list[Runner]:
        """All that can compete with this one for the processor."""
        return [each.runner for each in self._every if each is not self and not each._closed]

    def cancel(self) -> None:
        self.runner.cancel()

    def close(self, seconds: float = 1.0) -> None:
        self._closed = True
        self.runner.close(seconds)

    def _run_the_next(self, _: Job) -> None:
        try:
            if self._queue:
                self._queue.popleft()()
        finally:
            if self._queue:
                self.runner.submit(self._run_the_next)

    def _call(self, function: Callable[[], object]) -> None:
        if not self._closed:
            function()

    def _report(self, error: Exception) -> None:
        self.error = error
        if isinstance(error, InputError):
            self.failed.emit(str(error))
        elif isinstance(error, MemoryError):
            self.failed.emit("There is not enough memory for this.")
        else:
            sys.excepthook(type(error), error, error.__traceback__)
            self.failed.emit("Something went wrong there. Your work is unchanged.")
