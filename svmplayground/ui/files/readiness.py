"""Whether the current scene has its answer yet, and waiting until it has."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmplayground.scene.scene import Scene
from svmplayground.ui.dialogs import complain, pop_up
from svmplayground.ui.files.waiting import WaitDialog
from svmplayground.ui.scheduler import Scheduler
from svmplayground.ui.store import Store
from svmplayground.work.fit import Fit

WAITING = "Waiting for the solver to finish…"


class Readiness(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, store: Store, scheduler: Scheduler) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._failure: tuple[Scene, str] | None = None
        scheduler.background.failed.connect(self._note_failure)
        store.scene_changed.connect(self._note_change)
        store.fit_changed.connect(self.changed)

    @property
    def fit(self) -> Fit | None:
        """Of exactly the current scene, once its solve has ended, however it did."""
        store, fit = self._store, self._store.fit
        return (
            fit if fit and not (fit.running or store.late) and fit.scene.asks_the_same(store.scene) else None
        )

    @property
    def solving(self) -> bool:
        return self.fit is None and not self.objection

    @property
    def objection(self) -> str:
        """Why no model will come of this scene, if none will."""
        fit = self.fit
        if not self._store.scene.problem.is_solvable:
            return f"There is no model yet: it needs {self._store.scene.params.task.needs}."
        if fit is None:
            return f"There is no model. {self._failure[1]}" if self._failure else ""
        reasons = [finding.sentence for finding in fit.findings[:1]]
        return "" if fit.converged else " ".join(["There is no converged model.", *reasons])

    def when_solved(self, then: Callable[[], object]) -> None:
        """At once, or when the solve of whatever scene is current by then has ended."""
        if not self.solving:
            then()
            return
        dialog = _SolverWait(self._window, self)
        dialog.accepted.connect(then)
        pop_up(dialog)

    def with_converged_fit(self, then: Callable[[Fit], object]) -> None:
        def go_on() -> None:
            if (fit := self.fit) and fit.converged:
                then(fit)
            else:
                complain(self._window, f"Nothing was written. {self.objection}")

        self.when_solved(go_on)

    def _note_failure(self, reason: str) -> None:
        self._failure = self._store.scene, reason
        self.changed.emit()

    def _note_change(self) -> None:
        if self._failure and not self._failure[0].asks_the_same(self._store.scene):
            self._failure = None
        self.changed.emit()


class _SolverWait(WaitDialog):
    def __init__(self, window: QWidget, readiness: Readiness) -> None:
        super().__init__(window, WAITING)
        self._readiness = readiness
        readiness.changed.connect(self._check)

    def _check(self) -> None:
        if self.isVisible() and not self._readiness.solving:
            self.accept()
