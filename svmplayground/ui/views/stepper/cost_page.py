"""Measures the cost of SMO in the background, when asked."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmplayground.svm.insight.growth import Cost, costs
from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import starts_work
from svmplayground.ui.theme import Theme
from svmplayground.ui.views.stepper.charts import Growth
from svmplayground.ui.widgets.basics import SPACER, button, column, row
from svmplayground.work.insight.replay import Replay, machine_problem
from svmplayground.work.runner import Job


class CostPage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.costs: tuple[Cost, ...] = ()
        self.progress = "idle"
        self._replay: Replay | None = None
        self.background = Background("growth", self)
        self.background.failed.connect(self.stop)
        self.growth = Growth()
        self.measure = button(
            "Measure",
            "Solve ever larger samples from the start, and time each.",
            self.start_or_stop,
            "primary",
        )
        self.setLayout(column(self.growth, row(starts_work(self.measure), SPACER)))

    def follow(self, replay: Replay | None) -> None:
        """Measurements of another problem are dropped."""
        if replay is not self._replay:
            self._replay, self.costs = replay, ()
            self.stop()

    def stop(self) -> None:
        self.background.cancel()
        self._reach("idle")

    def refresh(self, theme: Theme) -> None:
        if self._replay:
            self.growth.show_costs(
                self.costs,
                self.progress,
                len(self._replay.recording.sign) // self._replay.posed.copies,
                theme,
            )
        self.measure.setText("Stop" if self.progress == "running" else "Measure")

    def start_or_stop(self) -> None:
        if self.progress == "running" or not (replay := self._replay):
            self.stop()
            return

        def measure(job: Job) -> str:
            for cost in costs(*machine_problem(replay.fit, replay.index), job.pause):
                self.background.post_for(job, self._add, cost)
            return "done"

        self.costs = ()
        self.background.run(measure, self._reach)
        self._reach("running")

    def _add(self, cost: Cost) -> None:
        self.costs += (cost,)
        self.changed.emit()

    def _reach(self, progress: str) -> None:
        self.progress = progress
        self.changed.emit()
