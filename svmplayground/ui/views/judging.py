"""The controls that Scores and Tune share: the metric, and advice with its remedy."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmplayground.notes import Note, Remedy
from svmplayground.svm.evaluation.metrics import NO_TRUTH, Metric, metrics_for
from svmplayground.ui.store import Store
from svmplayground.ui.views.base import Obstacle
from svmplayground.ui.widgets.basics import SPACER, Choice, button, column, label, row

_ABOUT = (
    "The score that the window leads with, and that the search maximises. Accuracy is the share that is right. "
    "Balanced accuracy counts each class alike. F1 weighs finding the rarer class against false alarms. "
    "AUC asks only how well the rows are ranked."
)


def needs_truth(store: Store, open_view: Callable[[str], object]) -> Obstacle | None:
    if store.scene.params.task.has_truth:
        return None
    return Obstacle(NO_TRUTH, "Rank the rows by f", partial(open_view, "points"))


def metric_title(metric: Metric) -> str:
    return metric.title[0].upper() + metric.title[1:]


class MetricChoice(Choice):
    def __init__(self, store: Store, then: Callable[[], object] = lambda: None) -> None:
        def choose(name: str) -> None:
            store.show(metric=name)
            then()

        super().__init__("Metric", _ABOUT, choose)
        self._store = store

    def present(self) -> None:
        offered = metrics_for(self._store.scene.params).values()
        self.set_options((each.name, f"By {each.title}") for each in offered)
        self.set_value(self._store.metric.name)
        self.setVisible(self._store.scene.params.task.has_classes)  # a regression has just R²


class Advice(QWidget):
    def __init__(self, apply: Callable[[Remedy], object]) -> None:
        super().__init__()
        self._remedy: Remedy | None = None
        self.text = label(role="warning")
        self.button = button(
            "Remedy",
            "Change the settings in this way.",
            lambda: self._remedy and apply(self._remedy),
            "primary",
        )
        self.setLayout(column(self.text, row(self.button, SPACER)))

    def present(self, finding: Note | None) -> None:
        self._remedy = remedy = finding.remedy if finding else None
        self.setVisible(finding is not None)
        self.text.setText(finding.sentence if finding else "")
        self.button.setVisible(remedy is not None)
        self.button.setText(remedy.label if remedy else "")
