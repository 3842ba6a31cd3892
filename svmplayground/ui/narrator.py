"""Keeps a screen reader told of the canvas: its points, the result, and the point that is selected."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from svmplayground.phrases import counted
from svmplayground.ui.speech import announce, described, described_point
from svmplayground.ui.store import Store

_REST_MILLISECONDS = 400  # nothing is said during a drag


class Narrator(QObject):
    def __init__(self, store: Store, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._store, self._canvas = store, canvas
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._describe)
        for signal in (store.scene_changed, store.fit_changed, store.display_changed):
            signal.connect(lambda: self._rest.start())
        store.selection_changed.connect(self._say_the_selection)
        store.notice.connect(lambda sentence: announce(canvas, sentence))
        self._rest.start()

    def _describe(self) -> None:
        store = self._store
        name = f"Canvas. {described(store.scene, None if store.hides_model else store.current_fit)}"
        if name != self._canvas.accessibleName():
            self._canvas.setAccessibleName(name)
            announce(self._canvas, name)

    def _say_the_selection(self) -> None:
        scene, selection = self._store.scene, self._store.selection
        if len(selection) == 1:
            announce(self._canvas, described_point(scene, int(scene.data.rows_of(selection)[0])))
        elif len(selection):
            announce(self._canvas, f"{counted(len(selection), 'point')} selected.")
