"""Runs cross-validation in the background, and keeps its result."""

from PySide6.QtCore import QObject, Signal

from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.crossval import cross_validate
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.ui.background import Background
from svmplayground.ui.views.scores.tally import Tally
from svmplayground.work.insight.validity import what_changed
from svmplayground.work.runner import Job


class Validation(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.background = Background("cross-validate", self)
        self.background.failed.connect(self.forget)
        self.scene: Scene | None = None  # that the running work, or the result, is about
        self.running = False
        self.done, self.folds = 0, DEFAULT_FOLDS
        self.tally: Tally | None = None  # also None where a fold had no solution
        self.notes: tuple[str, ...] = ()

    def outdated(self, scene: Scene) -> str:
        return what_changed(self.scene, scene) if self.scene else ""

    def start(self, scene: Scene, folds: int) -> None:
        self.scene, self.running, self.tally, self.notes = scene, True, None, ()
        problem = scene.problem

        def work(job: Job) -> tuple[Tally | None, tuple[str, ...]]:
            result = cross_validate(
                problem.X,
                problem.y,
                problem.classes,
                scene.unresolved_params,
                folds,
                pause=job.pause,
                on_fold=lambda done, total: self.background.post_for(job, self._advance, done, total),
                weights=problem.weights,
                levels=problem.encoder.levels,
            )
            if result.predicted is None:
                return None, result.notes
            return Tally.of(scene, problem.rows, problem.slots[result.predicted]), result.notes

        self.background.run(work, self._finish)
        self._advance(0, folds)

    def forget(self) -> None:
        self.background.cancel()
        self.scene = None
        self._finish((None, ()))

    def _advance(self, done: int, folds: int) -> None:
        self.done, self.folds = done, folds
        self.changed.emit()

    def _finish(self, result: tuple[Tally | None, tuple[str, ...]]) -> None:
        self.running, (self.tally, self.notes) = False, result
        self.changed.emit()
