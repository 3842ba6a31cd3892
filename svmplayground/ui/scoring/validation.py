"""Runs cross-validation in the background, and keeps its result."""

from PySide6.QtCore import QObject, Signal

from svmplayground.notes import Note
from svmplayground.pipeline.steps import cross_validated
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.probability import Sigmoids
from svmplayground.ui.background import Background
from svmplayground.work.insight.evidence import Evidence, across_folds, study_of_fit
from svmplayground.work.insight.validity import what_changed
from svmplayground.work.runner import Job


class Validation(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.background = Background("cross-validate", self)
        self.scene: Scene | None = None  # that the running work, or the result, is about
        self.sigmoids: Sigmoids | None = None  # that it was given
        self.running = False
        self.folds = DEFAULT_FOLDS
        self.done, self.total = 0, DEFAULT_FOLDS
        self.notes: tuple[Note, ...] = ()
        self._evidence: Evidence | None = None  # also None where a fold had no solution

    def outdated(self, scene: Scene) -> str:
        return what_changed(self.scene, scene, ("threshold",)) if self.scene else ""

    def is_about(self, scene: Scene) -> bool:
        return self.scene is not None and self.scene.document is scene.document and not self.outdated(scene)

    def evidence(self, scene: Scene) -> Evidence | None:
        """At this scene's threshold."""
        self._evidence = self._evidence and self._evidence.at(scene.params.threshold)
        return self._evidence

    def start(self, scene: Scene, model: Model | None = None, after_seconds: float = 0.0) -> None:
        """`model` is the scene's, if it has arrived."""
        sigmoids = model.sigmoids if model and not model.scheme.is_single else None
        self.scene, self.sigmoids, self.running, self._evidence, self.notes = scene, sigmoids, True, None, ()
        folds = self.folds

        def work(job: Job) -> tuple[Evidence | None, tuple[Note, ...]]:
            job.still_newest_after(after_seconds)
            job.pause()
            study = cross_validated(
                study_of_fit(scene, model), folds, self.background.watch_for(job, self._advance)
            )
            return across_folds(study), study.remarks

        self.background.run(work, self._finish)
        self._advance(0, folds)

    def forget(self) -> None:
        self.background.cancel()
        self.scene = None
        self._finish((None, ()))

    def _advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        self.changed.emit()

    def _finish(self, result: tuple[Evidence | None, tuple[Note, ...]]) -> None:
        self.running, (self._evidence, self.notes) = False, result
        self.changed.emit()
