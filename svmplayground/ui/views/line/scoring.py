"""Has the lines scored off the UI thread, once for each question."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from svmplayground.scene.scene import Scene
from svmplayground.ui.background import Background
from svmplayground.ui.store import Store
from svmplayground.ui.views.line.candidates import Contest, UserLine
from svmplayground.work.fit import Fit


class LineScorer:
    def __init__(self, store: Store, parent: QObject, deliver: Callable[[Contest], object]) -> None:
        self._store, self._deliver = store, deliver
        self._asked: object = None
        self._background = Background("lines", parent)
        self._background.failed.connect(store.notice)

    def ask(self, lines: tuple[UserLine, ...], revealed: bool) -> None:
        store = self._store
        scene, fit, machine = store.scene, store.current_fit, store.display.machine or 0
        # In a drag, score on the scene that the solver has answered, so the SVM's column does not blink.
        if fit is None and revealed and (behind := self._fit_of_a_moment_ago()):
            scene, fit = behind.scene, behind
        if (asked := (scene.data, scene.params, scene.encoder, machine, lines, fit)) != self._asked:
            self._asked = asked
            self._background.run(lambda _: Contest.of(scene, machine, lines, fit), self._deliver, False)

    def stop(self) -> None:
        self._asked = None
        self._background.cancel()

    def _fit_of_a_moment_ago(self) -> Fit | None:
        store, fit = self._store, self._store.fit
        usable = fit and fit.converged and not store.late and _only_points_differ(fit.scene, store.scene)
        return fit if usable else None


def _only_points_differ(one: Scene, other: Scene) -> bool:
    same_settings = one.params == other.params and one.encoder is other.encoder
    return same_settings and one.view.axes == other.view.axes and one.problem.classes == other.problem.classes
