"""Runs the solver under a time limit and Ctrl+C."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from svmplayground.cli.terminal import progress_bar
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Interrupted, Pause, Stop, time_limit
from svmplayground.svm.evaluation.calibration import calibrated
from svmplayground.svm.models.model import Model
from svmplayground.svm.training.trainer import Trainer


class Interrupter:
    """While it is entered, Ctrl+C ends the work at its next pause. A second Ctrl+C ends the program."""

    def __init__(self, seconds: float | None) -> None:
        self.interrupted = False
        self._seconds = seconds
        self._listening = threading.current_thread() is threading.main_thread()

    def __enter__(self) -> Self:
        if self._listening:
            self._previous = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._listening:
            signal.signal(signal.SIGINT, self._previous)

    def check(self) -> None:
        """A pause without the time limit."""
        if self.interrupted:
            raise Interrupted

    def timed(self) -> Pause:
        """A pause with a time limit of its own."""
        limit = time_limit(self._seconds)

        def pause() -> None:
            self.check()
            limit()

        return pause

    def _interrupt(self, *signal_and_frame: Any) -> None:
        if self.interrupted:
            raise KeyboardInterrupt
        self.interrupted = True


@contextmanager
def phase(title: str, limit: Pause = lambda: None) -> Iterator[Pause]:
    """Names the work on a terminal. The pause that it gives keeps the clock there running."""
    with progress_bar(title) as show:

        def pause() -> None:
            limit()
            show(0, 1)

        yield pause


def solve(scene: Scene, limit: Pause, seed: int = 0) -> Model:
    """With probabilities if they are asked for, unless the limit strikes first."""
    trainer = Trainer(warm=False)
    with progress_bar("Training") as show:

        def pause() -> None:
            limit()
            show(*trainer.progress)

        model = scene.problem.solve(trainer, pause)
    if not scene.params.wants_probabilities or model.stop is not Stop.CONVERGED:
        return model
    problem = scene.problem
    with suppress(Interrupted), progress_bar("Fitting probabilities") as show:
        model = calibrated(model, problem.X, problem.y, problem.weights, seed, limit, show)
    return model
