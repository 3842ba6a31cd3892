"""Shows the pipeline's work on a terminal, and lets Ctrl+C end it."""

import signal
import threading
from typing import Any, Self

from svmplayground.cli.terminal import ProgressBar
from svmplayground.pipeline.watching import Activity
from svmplayground.svm.base.outcome import Interrupted, Pause, no_limit


class Watcher:
    """While it is entered, Ctrl+C ends the work at its next pause. A second Ctrl+C ends the program."""

    def __init__(self) -> None:
        self.interrupted = False
        self._bar = ProgressBar()
        self._listening = threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Self:
        if self._listening:
            self._previous = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.close()
        if self._listening:
            signal.signal(signal.SIGINT, self._previous)

    def __call__(self, activity: Activity) -> None:
        if self.interrupted:
            raise Interrupted
        self._bar.show(*activity)

    def pause_for(self, title: str, limit: Pause = no_limit) -> Pause:
        """Return a pause for work that is no step of the pipeline."""

        def pause() -> None:
            self(Activity(title))
            limit()

        return pause

    def _interrupt(self, *signal_and_frame: Any) -> None:
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True
