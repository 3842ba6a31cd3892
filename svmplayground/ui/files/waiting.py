"""Progress and a way out, for work that the user waits for."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from svmplayground.tables.columns.table import Progress
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import APP_NAME
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import SPACER, button, column, label, row
from svmplayground.work.runner import Job

T = TypeVar("T")

_PATIENCE_MILLISECONDS = 300  # quicker work shows no dialog


class Meter(QProgressBar):
    """It shows a percentage, and mere activity before the first and after the last."""

    def __init__(self) -> None:
        super().__init__(maximum=0, textVisible=False)
        self.setAccessibleName("Progress")

    def follow(
        self, background: Background, work: Callable[[Progress], T], then: Callable[[T], object]
    ) -> None:
        """Run the work instead of any earlier work. Its reports of progress end it once it is cancelled."""

        def reporting(job: Job) -> T:
            shown = 0

            def report(fraction: float) -> None:
                nonlocal shown
                job.pause()
                if (percent := int(100 * fraction)) != shown:
                    shown = percent
                    background.post_for(job, self._show, percent)

            return work(report)

        self._show(0)
        background.run(reporting, then)

    def _show(self, percent: int) -> None:
        self.setMaximum(100 if 0 < percent < 100 else 0)
        self.setValue(percent)


class WaitDialog(QDialog):
    """Cancel and Escape reject it."""

    def __init__(self, window: QWidget, sentence: str = "") -> None:
        super().__init__(window)
        self.setWindowTitle(APP_NAME)
        self.text, self.meter = label(sentence), Meter()
        self.cancel = button("Cancel", "Stop waiting, and leave everything as it is.", self.reject)
        self.cancel.setAutoDefault(False)  # an Enter typed ahead must not cancel
        self.setLayout(column(self.text, self.meter, row(SPACER, self.cancel), margin=14, spacing=10))
        self.setMinimumWidth(380)


class WorkDialog(WaitDialog):
    """One piece of background work at a time. The dialog appears only if the work takes a while."""

    def __init__(self, window: QWidget, background: Background) -> None:
        super().__init__(window)
        self._background = background
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self.open)
        self.rejected.connect(background.cancel)
        background.failed.connect(self._end)

    def run(self, sentence: str, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        def finish(result: T) -> None:
            self._end()
            then(result)

        self.text.setText(one_line(sentence))
        self._patience.start()
        self.meter.follow(self._background, work, finish)

    def _end(self) -> None:
        self._patience.stop()
        if self.isVisible():
            self.accept()
