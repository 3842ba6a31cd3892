"""Keeps a table's held-out score up to date, and says what is wrong with it."""

from PySide6.QtCore import QObject, Signal

from svmplayground.notes import Note
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.advice import held_out_findings
from svmplayground.ui.scoring.ranking import Ranking
from svmplayground.ui.scoring.validation import Validation
from svmplayground.ui.store import Store, is_table
from svmplayground.work.fit import Fit
from svmplayground.work.insight.evidence import FOLDS, TEST, TRAINING, Evidence
from svmplayground.work.insight.validity import can_be_scored, is_modest, same_solve, what_changed

REST_SECONDS = 0.4  # a fit must stand for this long before anything is worked out unasked
_FEWEST_TO_FOLD = 10  # without one of its four points XOR scores 0%, which is no news about the model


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
        return FOLDS if len(scene.data) >= _FEWEST_TO_FOLD else None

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
        if self._judged[0] != (question := (evidence, metric, params)):
            self._judged = question, next(iter(held_out_findings(evidence.said, metric, params)), None)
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
