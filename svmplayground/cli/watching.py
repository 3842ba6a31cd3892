"""Shows the pipeline's work on a terminal, and lets Ctrl+C end it."""

import signal
import threading
from typing import Any, Self

from svmplayground.cli.terminal import ProgressBar, tell
from svmplayground.pipeline.watching import Activity
from svmplayground.svm.base.engine import compiler
from svmplayground.svm.base.outcome import Interrupted, Pause, no_limit

_FUNCTIONS_WORTH_A_WORD = 12  # a second or two


class Watcher:
    """While it is entered, Ctrl+C ends the work at its next pause. A second Ctrl+C ends the program."""

    def __init__(self) -> None:
        self.interrupted = False
        self._bar, self._compiled = ProgressBar(), 0
        self._listening = threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Self:
        if self._listening:
            self._previous = signal.signal(signal.SIGINT, self._interrupt)
        self._before, compiler.on_compiling = compiler.on_compiling, self._explain_the_wait
        return self

    def __exit__(self, *exception: object) -> None:
        self._bar.close()
        compiler.on_compiling = self._before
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

    def _explain_the_wait(self) -> None:
        self._compiled += 1
        if self._compiled == _FUNCTIONS_WORTH_A_WORD:
            self._bar.close()
            tell("note: Compiling a part of the solver for this computer. Each part is compiled only once.")

    def _interrupt(self, *signal_and_frame: Any) -> None:
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True
