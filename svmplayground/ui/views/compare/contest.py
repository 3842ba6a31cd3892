"""Tunes each kernel in the background, and lists them beside a simpler model and the baseline."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from svmplayground.formats.report.words import comparison
from svmplayground.pipeline.searches import compared
from svmplayground.pipeline.study import Study
from svmplayground.pipeline.watching import Activity
from svmplayground.scene.scene import Scene
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import starts_work
from svmplayground.ui.store import Store
from svmplayground.ui.widgets.basics import SPACER, button, column, label, row
from svmplayground.ui.widgets.figures import Figures
from svmplayground.work.insight.evidence import study_of_fit, what_changed
from svmplayground.work.runner import Job

_SEARCHED = ("kernel", "C", "nu", "gamma", "degree", "coef0", *TYPED)
_ABOUT = "Each kernel at its best C and γ, on the same folds. Models that differ by less than the ± are about equal."


class TunedKernels(QWidget):
    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._asked: tuple[Scene, object] | None = None  # with its metric
        self.study: Study | None = None
        self.background = Background("contest", self)
        self.background.failed.connect(store.notice)
        self.background.failed.connect(self.stop)
        self.start = starts_work(button("Tune and compare", _ABOUT, self._start, "primary"))
        self.cancel = button("Cancel", "Stop the comparison.", self.stop)
        self.use = button("Use the best SVM", "Take its kernel, C and γ.", self._use, "primary")
        self.table, self.note = Figures("Tuned kernels", _ABOUT), label(role="note")
        self.setLayout(column(self.table, self.note, row(self.start, self.cancel, self.use, SPACER)))

    def present(self) -> None:
        scene, theme = self._store.scene, self._store.display.theme
        if self._asked and (
            what_changed(self._asked[0], scene, _SEARCHED) or self._asked[1] is not self._store.metric
        ):
            self.stop()
        study, is_running = self.study, self._asked is not None and self.study is None
        self.table.set_rows(theme, [own[:3] for own in comparison(study)] if study else [], [theme.ink] * 2)
        if study and study.search:
            self.note.setText(
                f"Held out in {study.search.folds.how}." if study.comparison else "No setting converged."
            )
            self.use.setEnabled(study.shown.tuned != scene.tuned or scene.expected(study.metric) is None)
        self.start.setVisible(self._asked is None)
        self.cancel.setVisible(is_running)
        self.use.setVisible(bool(study and study.comparison))
        self.note.setVisible(self._asked is not None)

    def stop(self) -> None:
        self.background.cancel()
        self._asked = self.study = None
        self.changed.emit()

    def _start(self) -> None:
        scene, metric = self._asked = self._store.scene, self._store.metric

        def work(job: Job) -> Study:
            shown = ""

            def watch(activity: Activity) -> None:
                nonlocal shown
                job.pause()
                if shown != (shown := f"{activity.title}: {activity.done:.0%}"):
                    self.background.post_for(job, self.note.setText, shown)

            return compared(study_of_fit(scene, None, metric), watch)

        self.note.setText("Starting…")
        self.background.run(work, self._finish)
        self.changed.emit()

    def _finish(self, study: Study) -> None:
        self.study = study
        self.changed.emit()

    def _use(self) -> None:
        if self.study and self.study.search:
            scene = self._store.scene.with_params(kernel=self.study.problem.params.kernel)
            self._store.apply(scene.with_search(self.study.search), "Change Settings")
