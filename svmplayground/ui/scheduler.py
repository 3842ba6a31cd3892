"""Starts a solve for each edit, and hands the results to the store and the canvas."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from svmplayground.scene.scene import Scene
from svmplayground.svm.base import engine
from svmplayground.svm.base.outcome import Interrupted
from svmplayground.svm.kernels.parsing import FormulaError
from svmplayground.svm.startup.warmup import warm_up
from svmplayground.ui.background import Background
from svmplayground.ui.store import Store
from svmplayground.work.fit import Fit
from svmplayground.work.runner import Job
from svmplayground.work.solving import Solving, suits_plain_numpy

LATE_MILLISECONDS = 250


class Scheduler(QObject):
    def __init__(
        self, store: Store, draw: Callable[[Fit], None], wait: Callable[[], None], parent: QObject
    ) -> None:
        """`draw` is called on the worker, so that tracing a frame need not wait for the UI thread. `wait` then
        holds the next solve until that frame is painted."""
        super().__init__(parent)
        self._store, self._draw, self._wait = store, draw, wait
        self._asked: Scene | None = None
        self._warmed_up = False
        self.background = Background("solve", self)
        self._spare = Background("warm-up", self)
        self._solving = Solving(self.background.runner, self._publish)
        self._patience = QTimer(self, interval=LATE_MILLISECONDS)
        self._patience.timeout.connect(self._be_late)
        self.background.failed.connect(self._give_up)
        store.scene_changed.connect(self._follow)
        self._follow()

    @property
    def is_held_up_by_compiling(self) -> bool:
        return engine.is_compiling() and (self._solving.is_waiting or engine.is_compiled())

    def stop(self) -> None:
        self._solving.stop()

    def resume(self) -> None:
        self._asked = None
        self._follow()

    def _follow(self) -> None:
        scene, before = self._store.scene, self._asked
        if before and scene.asks_the_same(before):
            return
        self._asked = scene
        solvable = scene.problem.is_solvable
        unrelated = (
            not before
            or before.document is not scene.document
            or before.params.kernel_kind != scene.params.kernel_kind
            or before.params.task != scene.params.task
        )
        self._solving.request(scene, abandon_running=unrelated or not solvable)
        if not (solvable and suits_plain_numpy(scene.problem)):
            self._warm_up()  # otherwise the first picture goes first
        if not solvable:
            self._patience.stop()
            self._store.set_fit(None, late=False)
        elif not self._patience.isActive():
            self._patience.start()

    def _publish(self, fit: Fit) -> None:
        if self._store.stand_in is None:
            self._draw(fit)
        self.background.post(self._receive, fit)
        if not fit.running:
            self._wait()

    def _receive(self, fit: Fit) -> None:
        store = self._store
        if not store.is_relevant(fit):
            return
        if not fit.running:
            if fit.scene.asks_the_same(store.scene):
                self._patience.stop()
            else:
                self._patience.start()
            self._warm_up()
        store.set_fit(fit, late=fit.running)

    def _be_late(self) -> None:
        self._warm_up()
        self._store.set_fit(self._store.fit, late=True)

    def _give_up(self, reason: str) -> None:
        self._warm_up()
        self._patience.stop()
        store, error = self._store, self.background.error
        if isinstance(error, FormulaError):
            store.set_fit(store.fit if store.fit and not store.fit.running else None, False, error)
        else:
            store.set_fit(None, late=False)
            store.notice.emit(reason)

    def _warm_up(self) -> None:
        if not self._warmed_up:
            self._warmed_up = True
            self._spare.runner.submit(_warm_up)


def _warm_up(job: Job) -> None:
    if not engine.is_standing_in():
        warm_up()
        return
    try:
        from svmplayground.svm.startup.changeover import load_or_compile  # and with it numba

        load_or_compile(job.pause)
    except Interrupted:
        raise
    except Exception as error:  # the window goes on with plain numpy, and its next fit says so
        engine.compiler.give_up(error)
    finally:
        if not job.cancelled:  # also after a fault, or a large problem would wait for ever
            engine.change_over()
