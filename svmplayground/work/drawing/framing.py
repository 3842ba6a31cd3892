"""Keeps a frame in step with a fit and a view: a coarse one at once, a fine one when both are at rest."""

import threading
from collections.abc import Callable

from svmplayground.scene.scene import Scene
from svmplayground.scene.view import MODEL_VIEW
from svmplayground.work.drawing.frame import Frame, Lens
from svmplayground.work.drawing.tracing import trace
from svmplayground.work.fit import Fit
from svmplayground.work.runner import Job, Runner

REST_SECONDS = 0.12
LONGEST_WAIT_SECONDS = 0.015


class Framing:
    """Any thread may call it. `publish` is called on the worker, with no frame where there is no boundary."""

    def __init__(self, runner: Runner, publish: Callable[[Fit, Frame | None], None]) -> None:
        self._runner, self._publish = runner, publish
        self._lock = threading.Lock()
        self._fit: Fit | None = None
        self._lens: Lens | None = None
        self._seen = threading.Event()

    @property
    def is_showing(self) -> bool:
        return self._fit is not None

    def show(self, fit: Fit | None) -> None:
        with self._lock:
            if fit is not self._fit:
                self._fit = fit
                self._seen.clear()
                self._submit()

    def mark_as_seen(self, fit: Fit | None) -> None:
        if fit is self._fit:
            self._seen.set()

    def wait_until_seen(self) -> None:
        """For the solver's thread. Fits that came faster than they are painted would only slow the painting."""
        if self._lens and self._fit:
            self._seen.wait(LONGEST_WAIT_SECONDS)

    def look(self, lens: Lens | None) -> None:
        """None while nobody can see the picture."""
        with self._lock:
            if lens != self._lens:
                self._lens = lens
                self._submit()

    def _submit(self) -> None:
        fit, lens = self._fit, self._lens
        if fit and lens and _can_show(fit.scene, lens):
            self._runner.submit(lambda job: self._trace(fit, lens, job))
        else:
            self._runner.cancel()

    def _trace(self, fit: Fit, lens: Lens, job: Job) -> None:
        self._publish(fit, trace(fit, lens, False, job.pause) if fit.has_boundary else None)
        if fit.has_boundary and job.still_newest_after(REST_SECONDS * (4 if fit.running else 1)):
            self._publish(fit, trace(fit, lens, True, job.give_way))


def _can_show(scene: Scene, lens: Lens) -> bool:
    """The fit and the lens arrive apart, so for a moment they can be of different columns."""
    axes = lens.axes
    if scene.data.is_sparse and lens.projection != MODEL_VIEW:
        return False
    if not scene.uses_every_input:
        return set(axes) == set(scene.view.axes)
    return max(axes) < scene.data.n_features and axes != (scene.target,)
