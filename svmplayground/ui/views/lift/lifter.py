"""Keeps a lift of the store's points up to date, off the UI thread."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Bounds
from svmplayground.ui.background import Background
from svmplayground.ui.store import Store
from svmplayground.work.fit import Fit
from svmplayground.work.insight.lift_maps import PlaneTrainer
from svmplayground.work.insight.lifting import SURFACE, Lift, lift_by_f, lift_by_map
from svmplayground.work.runner import Job
from svmplayground.work.solving import GLIMPSE_SECONDS

_BEYOND_THE_CANVAS = 0.25  # of its size, on each side: an exported picture of another shape shows more


class Lifter(QObject):
    changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.lift: Lift | None = None
        self.failure = ""
        self._asked: tuple[object, ...] = ()
        self._trainer = PlaneTrainer()
        self._background = Background("lift", self)
        self._background.failed.connect(self._fail)

    def stop(self) -> None:
        self._background.cancel()
        self._asked, self.lift, self.failure = (), None, ""

    def ask(self, kind: str, shown: Bounds) -> None:
        """A lift of other data, or by another map, is dropped at once."""
        store = self._store
        scene, machine = store.scene, store.display.machine or 0
        if kind == SURFACE:
            fit = store.fit
            assert fit is not None
            question: tuple[object, ...] = kind, machine, fit, scene.view.axes
            work = partial(_surface, fit, scene, fit.machine_index(machine) or 0)
        else:
            question = kind, machine, scene, shown
            work = partial(self._train, scene, kind, machine, _widened(shown))
        if question != self._asked:
            another_map = question[:1] != self._asked[:1]
            self._asked = question
            self._background.run(work, self._receive, cancel_running=another_map)
        if lift := self.lift:
            subject = lift.kind, lift.scene.document, lift.scene.view.axes, lift.scene.params.task
            self.lift = (
                lift if subject == (kind, scene.document, scene.view.axes, scene.params.task) else None
            )

    def _train(self, scene: Scene, kind: str, machine: int, bounds: Bounds, job: Job) -> Lift:
        """On the worker. A slow solve takes the old plane away, and gives way to a newer edit."""

        def drop_the_plane() -> None:
            self._background.post_for(job, self._receive, lift_by_map(scene, kind, None, 0, bounds))

        pause = job.give_way_after(GLIMPSE_SECONDS, drop_the_plane)
        model = self._trainer.train(scene, kind, pause)
        pause()
        return lift_by_map(scene, kind, model, min(machine, len(model.machines) - 1), bounds)

    def _receive(self, lift: Lift) -> None:
        self.lift, self.failure = lift, ""
        self.changed.emit()

    def _fail(self, sentence: str) -> None:
        self.lift, self.failure = None, sentence
        self.changed.emit()


def _widened(shown: Bounds) -> Bounds:
    left, right, bottom, top = shown
    across, up = _BEYOND_THE_CANVAS * (right - left), _BEYOND_THE_CANVAS * (top - bottom)
    return Bounds(left - across, right + across, bottom - up, top + up)


def _surface(fit: Fit, scene: Scene, machine: int, job: Job) -> Lift:
    return lift_by_f(fit, scene, machine, job.pause)
