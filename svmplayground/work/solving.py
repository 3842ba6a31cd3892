"""Keeps a model in step with an edited scene."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from svmplayground.pipeline.watching import Activity
from svmplayground.scene.problem import SceneProblem
from svmplayground.scene.scene import Scene
from svmplayground.svm.base import engine
from svmplayground.svm.base.outcome import Interrupted, Stop
from svmplayground.svm.models.model import Model
from svmplayground.svm.startup.warmup import load_the_solver
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.assessment import finished_fit, glimpse
from svmplayground.work.fit import Fit
from svmplayground.work.insight.evidence import same_solve
from svmplayground.work.runner import Job, Runner

# A solve this short is finished even though a newer edit waits: cancelling each one would starve a drag.
# A longer one shows a glimpse of itself this often, and gives way to the newer edit then.
GLIMPSE_SECONDS = 0.15

# Plain SMO solves this much in a fraction of a second.
_MOST_PLAIN_POINTS, _MOST_PLAIN_CELLS, _MOST_PLAIN_CLASSES = 2000, 40_000, 10


def suits_plain_numpy(problem: SceneProblem) -> bool:
    return (
        len(problem.y) <= _MOST_PLAIN_POINTS
        and problem.X.size <= _MOST_PLAIN_CELLS
        and len(problem.classes) <= _MOST_PLAIN_CLASSES
    )


class Solving:
    """`publish` is called on the worker with each glimpse and each result."""

    def __init__(self, runner: Runner, publish: Callable[[Fit], None]) -> None:
        self._runner, self._publish = runner, publish
        self._trainer: Trainer | None = None
        self._document: object = None
        self._solved: tuple[Scene, Model, float] | None = None  # the last to converge, with its seconds
        self._newest: Job | None = None
        self._to_stop: Job | None = None
        self.is_waiting = False  # for the compiled loops

    def request(self, scene: Scene, abandon_running: bool = False) -> None:
        self._newest = self._runner.submit(lambda job: self._solve(scene, job), abandon_running)

    def stop(self) -> None:
        """End the solve or the scoring, and publish where it got to. A new request resumes from there."""
        self._to_stop = self._newest

    def _solve(self, scene: Scene, job: Job) -> None:
        if not scene.problem.is_solvable:
            return
        if self._solved and same_solve(self._solved[0], scene):
            _, model, seconds = self._solved
            sigmoids = model.sigmoids if scene.params.probability else None
            self._conclude(scene, replace(model, params=scene.params, sigmoids=sigmoids), seconds, job)
            return
        self._solved = None
        if not suits_plain_numpy(scene.problem):
            self._wait_for_compiled_loops(job)
        while not self._attempt(scene, job):
            self._wait_for_compiled_loops(job)

    def _wait_for_compiled_loops(self, job: Job) -> None:
        """Stop ends the wait, and then the solve at its first pause."""

        def pause() -> None:
            if job.outdated or self._to_stop is job:
                raise Interrupted

        self.is_waiting = True
        with suppress(Interrupted):
            engine.wait_for_change_over(pause)
        self.is_waiting = False
        if engine.is_standing_in():
            job.give_way()

    def _attempt(self, scene: Scene, job: Job) -> bool:
        """False where plain numpy began it, and the compiled solver must go on from there."""
        if not (plain := engine.is_standing_in()):
            load_the_solver()
        if self._trainer is None or scene.document is not self._document:
            self._trainer, self._document = Trainer(), scene.document
        trainer, start = self._trainer, time.perf_counter()
        next_glimpse = start + GLIMPSE_SECONDS

        def pause() -> None:
            nonlocal next_glimpse
            job.pause()
            if self._to_stop is job or (plain and not engine.is_standing_in()):
                raise Interrupted
            if (now := time.perf_counter()) > next_glimpse:
                self._publish(glimpse(scene, trainer.snapshot(), now - start, trainer.progress[0]))
                next_glimpse = time.perf_counter() + GLIMPSE_SECONDS + 4 * (time.perf_counter() - now)
                job.give_way()

        self._trainer = None  # an exception must not leave a half-updated trainer for the next solve
        model = scene.problem.solve(trainer, pause)
        self._trainer = trainer
        if model.stop is Stop.UNFINISHED and job.outdated:
            return True
        # The compiled solver has shortcuts for problems that plain SMO gives up on.
        if plain and model.stop not in (Stop.CONVERGED, Stop.NOT_SEPARABLE) and self._to_stop is not job:
            return False
        self._conclude(scene, model, time.perf_counter() - start, job)
        return True

    def _conclude(self, scene: Scene, model: Model, seconds: float, job: Job) -> None:
        fit = self._assess(scene, model, seconds, job)
        self._solved = (scene, fit.model, seconds) if fit.converged else None
        job.pause()
        if not (job.outdated and fit.is_cut_short):
            self._publish(fit)

    def _assess(self, scene: Scene, model: Model, seconds: float, job: Job) -> Fit:
        """Slow scoring shows the model first, says what it is doing, and gives way to a newer edit."""
        slow_from, shown = time.perf_counter() + GLIMPSE_SECONDS, ""

        def watch(activity: Activity) -> None:
            nonlocal shown
            job.pause()
            if self._to_stop is job:
                raise Interrupted
            if time.perf_counter() > slow_from:
                fold = f", fold {min(activity.done + 1, activity.total)} of {activity.total}"
                if shown != (phase := activity.title + (fold if activity.total > 1 else "")):
                    shown = phase
                    self._publish(glimpse(scene, model, seconds, phase=shown))
                job.give_way()

        return finished_fit(scene, model, seconds, watch)
