"""One background thread with one job running and at most one waiting: finish, then take the newest."""

import threading
import time
from collections.abc import Callable

from svmplayground.svm.base.outcome import Interrupted, Pause

_LINGER_SECONDS = 2.0  # an idle thread ends after this long, and the next job starts a new one


class Job:
    """What running work knows about its future."""

    def __init__(self) -> None:
        self.cancelled = False
        self._outdated = threading.Event()

    @property
    def outdated(self) -> bool:
        """A newer job is waiting, or this one was cancelled."""
        return self._outdated.is_set()

    def outdate(self, cancel: bool) -> None:
        self.cancelled |= cancel
        self._outdated.set()

    def pause(self) -> None:
        """Call often: ends the work once it is cancelled."""
        if self.cancelled:
            raise Interrupted

    def give_way(self) -> None:
        """A pause that ends the work as soon as a newer job waits."""
        if self.outdated:
            raise Interrupted

    def give_way_after(self, seconds: float, when_slow: Callable[[], object]) -> Pause:
        """A pause that lets short work finish. Longer work calls `when_slow` once, and from then on gives way."""
        slow_from, slow = time.perf_counter() + seconds, False

        def pause() -> None:
            nonlocal slow
            self.pause()
            if not slow and time.perf_counter() > slow_from:
                slow = True
                when_slow()
            if slow:
                self.give_way()

        return pause

    def still_newest_after(self, seconds: float) -> bool:
        return not self._outdated.wait(seconds)


Work = Callable[[Job], None]


class Runner:
    def __init__(self, name: str, on_error: Callable[[Exception], None]) -> None:
        self._name, self._on_error = name, on_error
        self._changed = threading.Condition()
        self._running: Job | None = None
        self._waiting: tuple[Job, Work] | None = None
        self._latest: Job | None = None  # its result may still be on its way when it is cancelled
        self._thread: threading.Thread | None = None
        self._closed = False

    @property
    def busy(self) -> bool:
        with self._changed:
            return bool(self._running or self._waiting)

    def submit(self, work: Work, cancel_running: bool = False) -> Job:
        job = Job()
        with self._changed:
            if self._closed:
                return job
            for earlier in filter(None, (self._running, self._latest)):
                earlier.outdate(cancel_running)
            self._latest, self._waiting = job, (job, work)
            if self._thread is None:
                self._thread = threading.Thread(target=self._serve, name=self._name, daemon=True)
                self._thread.start()
            self._changed.notify_all()
        return job

    def cancel(self) -> None:
        with self._changed:
            for job in filter(None, (self._running, self._latest)):
                job.outdate(cancel=True)
            self._waiting = None

    def wait(self, seconds: float | None = None) -> bool:
        """Block until there is nothing left to do."""
        with self._changed:
            return self._changed.wait_for(lambda: not (self._running or self._waiting), seconds)

    def close(self, seconds: float = 1.0) -> None:
        """Cancel, and wait for the thread. Only compiling, which cannot be interrupted, outlasts the wait."""
        with self._changed:
            self._closed, thread = True, self._thread
            self.cancel()
            self._changed.notify_all()
        if thread:
            thread.join(seconds)

    def _serve(self) -> None:
        while self._run_next():
            pass

    def _run_next(self) -> bool:
        with self._changed:
            self._running = None
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting or self._closed, _LINGER_SECONDS)
            if self._waiting is None:
                self._thread = None
                return False
            (job, work), self._waiting = self._waiting, None
            self._running = job
        try:
            work(job)
        except Interrupted:
            pass
        except Exception as error:
            if not self._closed:
                self._on_error(error)
        return True
