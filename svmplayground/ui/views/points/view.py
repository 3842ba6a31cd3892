"""The table of points, with the model's verdict on each."""

from PySide6.QtCore import QTimer

from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import control
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench, needs_solution
from svmplayground.ui.views.points.table import PointsTable
from svmplayground.ui.views.points.verdicts import Verdicts, verdicts
from svmplayground.ui.widgets.basics import column, label, set_role
from svmplayground.work.fit import Fit

_HINT = "Type a point into the last row, with Tab between the cells and Enter to add it. Delete removes rows."
_PROTECTED = "The table stays as it is. To type into it, take the Points tool (P)."


class PointsView(DrawerView):
    SERVES_SPARSE = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._asked: tuple[Fit, int | None] | None = None
        self._verdicts: Verdicts | None = None
        self.background = Background("verdicts", self)
        self.background.failed.connect(self.store.notice)
        self.table = PointsTable(bench)
        self.table.complained.connect(self._tell)
        self.table.horizontalHeader().sectionClicked.connect(lambda: self.changed.emit())
        self.message = control(label(_HINT, "note"))
        self.setLayout(column(self.table, self.message))

    def state(self) -> dict[str, bool | int | float | str]:
        return {"typed": self.table.typist.added, "sorted": self.table.sheet.sorting is not None}

    def obstacle(self) -> Obstacle | None:
        return None

    def activate(self) -> None:
        self._tell("")
        QTimer.singleShot(0, self, self._take_focus)

    def deactivate(self) -> None:
        self._forget()

    def refresh(self) -> None:
        store, asked = self.store, self._asked
        fit = None if needs_solution(store) else store.fit
        if fit is None:
            self._forget()
        elif (wanted := (fit, fit.machine_index(store.display.machine))) != asked:
            if asked and (asked[1] != wanted[1] or not store.is_relevant(asked[0])):
                self._forget()
            self._asked = wanted
            self.background.run(lambda job: verdicts(*wanted, job.pause), self._receive, cancel_running=False)
        self.table.follow(self._verdicts)
        if self.message.text() in (_HINT, _PROTECTED):
            self.message.setText(_PROTECTED if store.is_protected else _HINT)

    def _take_focus(self) -> None:
        if self.isVisible():
            self.table.setFocus()
            self.table.scrollTo(self.table.currentIndex())

    def _forget(self) -> None:
        self.background.cancel()
        self._asked = self._verdicts = None

    def _receive(self, found: Verdicts) -> None:
        self._verdicts = found
        self.changed.emit()

    def _tell(self, complaint: str) -> None:
        self.message.setText(complaint or _HINT)
        set_role(self.message, "warning" if complaint else "note")
        self.changed.emit()
