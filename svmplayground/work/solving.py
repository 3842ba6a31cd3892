"""Keeps a model in step with an edited scene."""

import time
from collections.abc import Callable

from svmplayground.scene.scene import Scene
from svmplayground.svm.outcome import Interrupted, Stop
from svmplayground.svm.train import Trainer
from svmplayground.svm.warmup import load_the_solver
from svmplayground.work.assessment import finished_fit, glimpse
from svmplayground.work.fit import Fit
from svmplayground.work.runner import Job, Runner

# A solve this short is finished even though a newer edit waits: cancelling each one would starve a drag.
# A longer one shows a glimpse of itself this often, and gives way to the newer edit then.
GLIMPSE_SECONDS = 0.15


class Solving:
    """`publish` is called on the worker with each glimpse and each result."""

    def __init__(self, runner: Runner, publish: Callable[[Fit], None]) -> None:
        self._runner, self._publish = runner, publish
        self._trainer: Trainer | None = None
        self._document: object = None
        self._newest: Job | None = None
        self._to_stop: Job | None = None

    def request(self, scene: Scene, abandon_running: bool = False) -> None:
        self._newest = self._runner.submit(lambda job: self._solve(scene, job), abandon_running)

    def stop(self) -> None:
        """End the solve, and publish where it got to. A new request resumes from there."""
        self._to_stop = self._newest

    def _solve(self, scene: Scene, job: Job) -> None:
        if len(scene.problem.classes) < 2:
            return
        load_the_solver()  # numba is imported here, on the worker, so that the window never waits for it
        if self._trainer is None or scene.document is not self._document:
            self._trainer, self._document = Trainer(), scene.document
        trainer, start = self._trainer, time.perf_counter()
        next_glimpse = start + GLIMPSE_SECONDS

        def pause() -> None:
            nonlocal next_glimpse
            job.pause()
            if self._to_stop is job:
                raise Interrupted
            if (now := time.perf_counter()) > next_glimpse:
                self._publish(glimpse(scene, trainer.snapshot(), now - start, trainer.progress[0]))
                next_glimpse = time.perf_counter() + GLIMPSE_SECONDS + 4 * (time.perf_counter() - now)
                job.give_way()

        self._trainer = None  # an exception must not leave a half-updated trainer for the next solve
        model = scene.problem.solve(trainer, pause)
        self._trainer = trainer
        if model.stop is Stop.UNFINISHED and job.outdated:
            return
        fit = finished_fit(scene, model, time.perf_counter() - start, job.pause)
        job.pause()
        self._publish(fit)
