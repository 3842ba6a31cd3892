"""Every metric beside its baseline, the confusion matrix, and each class's precision and recall."""

from svmplayground.svm.evaluation.metrics import metrics_for
from svmplayground.ui.text import score_text
from svmplayground.ui.views.base import Workbench
from svmplayground.ui.views.judging import metric_title
from svmplayground.ui.views.scores.class_table import ClassTable
from svmplayground.ui.views.scores.matrix import Matrix
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.widgets.basics import column
from svmplayground.ui.widgets.figures import Figures

_ABOUT = (
    "The baseline always answers the commonest class. Balanced accuracy is the mean of the classes' recalls. "
    "With two classes F1 is the rarer one's; with more, F1 and AUC are means over the classes."
)


class CountsPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.figures, self.matrix, self.table = Figures("Scores", _ABOUT), Matrix(self.store), ClassTable()
        self.setLayout(column(self.figures, self.matrix, self.table))

    def present(self, shown: Shown) -> None:
        theme, evidence = self.store.display.theme, shown.evidence
        for part in (self.matrix, self.table):
            part.present(evidence, theme, shown.outdated)
        self.figures.setVisible(evidence is not None and not shown.outdated)
        if evidence:
            metrics, answers = metrics_for(self.store.scene.params).values(), evidence.answers
            rows = [
                ["", *(metric_title(metric).split()[0] for metric in metrics)],
                *(
                    [name, *(score_text(metric, metric.of(said)) for metric in metrics)]
                    for name, said in (("Model", answers), ("Baseline", answers.baseline()))
                ),
            ]
            chosen = self.store.metric
            self.figures.set_rows(
                theme, rows, [theme.accent if m is chosen else theme.muted for m in metrics]
            )
