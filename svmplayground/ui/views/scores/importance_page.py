"""Which of the file's columns matter: what shuffling each one costs on held-out rows."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QProgressBar

from svmplayground.errors import InputError
from svmplayground.pipeline.steps import with_importance
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.importance import SHUFFLES, Importance, ranking_metric
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.ui.background import Background
from svmplayground.ui.text import fixed
from svmplayground.ui.theme import Theme
from svmplayground.ui.views.base import Workbench
from svmplayground.ui.views.scores.bars import Bar, Bars
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.widgets.basics import SPACER, button, column, explained, label, row, set_role
from svmplayground.ui.widgets.plot import Plot
from svmplayground.work.insight.evidence import FOLDS, TEST, study_of_fit, what_changed
from svmplayground.work.runner import Job

_ABOUT = (
    "One column's values are shuffled among rows that the model has not seen. The further the score falls, the "
    "more the model relies on that column. The whisker is the standard deviation over the shuffles. "
    "Among classes, AUC stands in for plain accuracy, which hardly moves where a class is rare."
)


class _Asked(NamedTuple):
    scene: Scene
    source: str
    folds: int
    metric: Metric


class ImportancePage(Page):
    shows_rows = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._asked: _Asked | None = None
        self._source, self._wanted, self._ending = FOLDS, True, ""
        self.running = False
        self.result: Importance | None = None
        self.background = Background("importance", self)
        self.background.failed.connect(self._end)
        self.plot, self.text = Plot("Permutation importance", _ABOUT), label()
        self.progress = explained(QProgressBar(textVisible=False), "Progress", "The shuffles scored so far.")
        self.run = button("Rank the columns", "For the current points and settings.", self._want, "primary")
        self.cancel = button("Cancel", "Stop ranking the columns.", lambda: self._end("Cancelled."))
        self.setLayout(column(self.text, row(self.progress, self.run, self.cancel), self.plot, SPACER))

    def leave(self) -> None:
        self._wanted = True
        if self.running:
            self._end("")

    def present(self, shown: Shown) -> None:
        scene, asked = self.store.scene, self._asked
        self._source = TEST if shown.source != FOLDS and scene.data.held_out.any() else FOLDS
        if asked and asked.scene.document is not scene.document:
            self._end("")
            self._wanted = True
        elif asked and asked[1:] != self._question()[1:]:
            self._wanted = True
        elif self.running and self._outdated():
            self._end(f"Stopped, since {self._outdated()}.")
        if self._wanted and (fit := self.store.current_fit):
            self._wanted = False
            if not self.result or self._outdated():
                self._asked = asked = self._question()
                self.running, self.result = True, None
                self._advance(0, 0)

                def work(job: Job) -> Importance:
                    study = study_of_fit(fit.scene, fit.model, asked.metric)
                    study = study if asked.source == TEST else replace(study, test=None)
                    study = with_importance(study, self.background.watch_for(job, self._advance), asked.folds)
                    if study.importance is None:
                        job.pause()
                        raise InputError(study.why_no_importance)
                    return study.importance

                self.background.run(work, self._finish)
        self._show()

    def _show(self) -> None:
        result, asked, outdated = self.result, self._asked, self._outdated()
        self.progress.setVisible(self.running)
        self.cancel.setVisible(self.running)
        self.run.setVisible(not self.running and (not result or bool(outdated)))
        figure = _bars(result, asked.scene, self.store.display.theme) if result and asked else None
        self.plot.present(figure, bool(outdated))
        if self.running:
            text = "Shuffling each column in turn…"
        elif outdated:
            text = f"Outdated: {outdated} since this ranking."
        elif result and asked:
            rows = f"{result.rows:,} {'test' if asked.source == TEST else 'cross-validated'} rows"
            text = f"{SHUFFLES} shuffles of {rows}. Columns that say the same thing cover for each other."
        else:
            text = self._ending
        self.text.setText(text)
        set_role(self.text, "warning" if outdated else "note")

    def _question(self) -> _Asked:
        metric = ranking_metric(self.store.metric)
        return _Asked(self.store.scene, self._source, self.examiner.validation.folds, metric)

    def _outdated(self) -> str:
        if (asked := self._asked) is None:
            return ""
        scene = self.store.scene
        if asked[1:] != self._question()[1:]:
            return "the metric or the rows have changed"
        if asked.source == TEST and asked.scene.data is not scene.data:
            return "the points have changed"
        return what_changed(asked.scene, scene, ("threshold",) * asked.metric.needs_ranking)

    def _want(self) -> None:
        self._wanted = True
        self.changed.emit()

    def _advance(self, done: int, total: int) -> None:
        self.progress.setMaximum(total)
        self.progress.setValue(done)

    def _finish(self, result: Importance) -> None:
        self.running, self.result = False, result
        self.changed.emit()

    def _end(self, why: str) -> None:
        self.background.cancel()
        self.running, self._asked, self.result, self._ending = False, None, None, why
        self.changed.emit()


def _bars(result: Importance, scene: Scene, theme: Theme) -> Bars:
    metric, mean, spread = result.metric, result.mean.tolist(), result.spread.tolist()
    unit, decimals = (100, 1) if metric.is_share else (1, 3)
    names, colour = [scene.data.feature_names[at] for at in scene.columns], QColor(theme.accent)
    bars = [
        Bar(names[at], mean[at], fixed(unit * mean[at], decimals), colour, spread[at])
        for at in result.order.tolist()
    ]
    return Bars(f"Fall in {metric.title} when shuffled" + ", in points" * metric.is_share, bars, theme)
