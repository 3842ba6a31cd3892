"""Keeps a table's held-out score up to date, and says what is wrong with it."""

from PySide6.QtCore import QObject, Signal

from svmplayground.notes import Note
from svmplayground.pipeline.steps import cross_validated, with_giveaway
from svmplayground.pipeline.study import GIVEAWAY, is_modest, wants_folds
from svmplayground.scene.dataset import is_table
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.advice import held_out_findings
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.probability import Sigmoids
from svmplayground.ui.background import Background
from svmplayground.ui.store import Store
from svmplayground.work.fit import Fit
from svmplayground.work.insight.evidence import (
    FOLDS,
    TEST,
    TRAINING,
    Evidence,
    across_folds,
    can_be_scored,
    counted,
    ranked,
    rows_of,
    same_solve,
    study_of_fit,
    what_changed,
)
from svmplayground.work.runner import Job

REST_SECONDS = 0.4  # a fit must stand for this long before anything is worked out unasked


class Examiner(QObject):
    changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._declined: Scene | None = None  # whose cross-validation was cancelled, or failed
        self._judged: tuple[object, Note | None] = (None, None)
        self.validation = Validation(self)
        self.rankings = {source: Ranking(source, self) for source in (TRAINING, TEST)}
        parts: list[Validation | Ranking] = [self.validation, *self.rankings.values()]
        for part in parts:
            part.changed.connect(self.changed)
            part.background.failed.connect(store.notice)
        self.validation.background.failed.connect(self.cancel)
        store.scene_changed.connect(self._follow)
        store.fit_changed.connect(self._follow)

    @property
    def fit(self) -> Fit | None:
        """The converged fit of this scene, though its threshold may be a move behind."""
        fit = self._store.fit
        return fit if fit and fit.converged and same_solve(fit.scene, self._store.scene) else None

    @property
    def leading_source(self) -> str | None:
        """None for points drawn in a plane, or the few of a textbook's problem: the picture says it all."""
        scene = self._store.scene
        if not is_table(scene.data) or not can_be_scored(scene):
            return None
        if scene.data.held_out.any():
            return TEST
        return FOLDS if wants_folds(scene) else None

    @property
    def lead(self) -> Evidence | None:
        """The score to trust, and only ever that of the present points and settings."""
        scene, source = self._store.scene, self.leading_source
        if source is None or (fit := self.fit) is None:
            return None
        if source == FOLDS:
            return self.validation.evidence(scene) if self.validation.is_about(scene) else None
        evidence = self.rankings[TEST].evidence(fit, scene.params.threshold, REST_SECONDS)
        return evidence if evidence and evidence.threshold in (None, scene.params.threshold) else None

    def finding(self, evidence: Evidence | None) -> Note | None:
        if evidence is None or evidence.source == TRAINING:
            return None
        metric, params = self._store.metric, self._store.scene.params
        leaks = [note for note in self.validation.notes if note.kind == GIVEAWAY and evidence.folds]
        if self._judged[0] != (question := (evidence, metric, params)):
            self._judged = (
                question,
                next(iter(held_out_findings(evidence.said, metric, params) + leaks), None),
            )
        return self._judged[1]

    def validate(self, after_seconds: float = 0.0) -> None:
        scene, fit, self._declined = self._store.scene, self.fit, None
        if can_be_scored(scene):
            self.validation.start(scene, fit.model if fit else None, after_seconds)

    def cancel(self) -> None:
        self._declined = self._store.scene
        self.validation.forget()

    def _follow(self) -> None:
        scene, validation = self._store.scene, self.validation
        if (then := validation.scene) and (
            (then.document, then.params.task, then.target)
            != (scene.document, scene.params.task, scene.target)
            or (validation.running and validation.outdated(scene))
        ):
            validation.forget()
        if self.leading_source != FOLDS or not self._store.current_fit or not is_modest(scene):
            return
        if self._declined and not what_changed(self._declined, scene, ("threshold",)):
            return
        if not validation.is_about(scene):
            self.validate(REST_SECONDS)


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
            study = with_giveaway(study, lambda _: job.pause())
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


_AT_ONCE = 2e6  # estimated nanoseconds; so little is done on the spot, and curves do not blink in a drag


class Ranking(QObject):
    changed = Signal()

    def __init__(self, source: str, parent: QObject) -> None:
        super().__init__(parent)
        self._source = source
        self.background = Background(f"rank {source} rows", self)
        self._fit: Fit | None = None
        self._evidence: Evidence | None = None

    def evidence(self, fit: Fit, threshold: float, after_seconds: float = 0.0) -> Evidence | None:
        """Only the counts until the rows are ranked. None where there are no rows, or none were scored."""
        last, source = self._fit, self._source
        if not fit.model.params.task.has_classes:  # the fit holds every f, and there is nothing to rank
            if fit is not last:
                self.forget()
                self._fit = fit
                self._evidence = counted(fit, source) if fit.estimates(source == TEST) else None
            return self._evidence
        same = (
            last and last.model.machines is fit.model.machines and last.model.sigmoids is fit.model.sigmoids
        )
        if not (same and self._evidence):
            self.forget()
            if fit.predicted is None or not (rows := len(rows_of(fit.scene, source))):
                return None
            self._fit, model = fit, fit.model
            if rows * (model.cost_per_row + 50 * len(model.machines)) < _AT_ONCE:
                self._evidence = ranked(fit, source)
            else:
                self._evidence = counted(fit, source)
                self.background.run(
                    lambda job: (
                        ranked(fit, source, job.pause) if job.still_newest_after(after_seconds) else None
                    ),
                    self._receive,
                )
        elif self._evidence.answers.ranking is None and fit is not last and fit.predicted is not None:
            self._fit, self._evidence = fit, counted(fit, source)
        self._evidence = self._evidence.at(threshold)
        return self._evidence

    def forget(self) -> None:
        self.background.cancel()
        self._fit = self._evidence = None

    def _receive(self, evidence: Evidence | None) -> None:
        self._evidence = evidence
        self.changed.emit()
