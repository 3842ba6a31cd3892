"""Works out why the row under the pointer got its answer, without holding up the window."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.insight.reasons import cost_of_one, reasons_for
from svmplayground.ui.background import Background
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.row_card import cell_text

_AT_ONCE = 3e6  # estimated nanoseconds


class Reasons(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._background = Background("reasons", self)
        self._asked: tuple[object, int] | None = None
        self._found: list[str] = []

    def of(self, picture: Picture, row: int) -> list[str]:
        """Return those that are known by now."""
        fit = picture.fit
        if not (fit and fit.is_scored and fit.scene.data is picture.scene.data):
            return []
        if self._asked == (fit, row):
            return self._found
        data, columns, self._asked, self._found = fit.scene.data, fit.scene.columns, (fit, row), []

        def work(pause: Pause = lambda: None) -> list[str]:
            with suppress(InputError):  # a typed kernel may be undefined between the row and the typical one
                point = data.X[[row]].take(columns, axis=1)
                return reasons_for(
                    fit.model, point, lambda _, at: cell_text(data.feature(columns[at]), row), pause
                )[0]
            return []

        self._background.cancel()
        if cost_of_one(fit.model) < _AT_ONCE:
            self._found = work()
        else:
            self._background.run(lambda job: work(job.pause), self._receive)
        return self._found

    def _receive(self, found: list[str]) -> None:
        self._found = found
        self.arrived.emit()
