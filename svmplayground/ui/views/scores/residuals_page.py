"""A regression's scores beside their baseline, and where its errors lie."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import NOTHING, number
from svmplayground.svm.evaluation.metrics import R2, Estimates
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.text import score_text
from svmplayground.ui.theme import Theme, tinted
from svmplayground.ui.views.base import Workbench
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.widgets.basics import column, label
from svmplayground.ui.widgets.chart import Axis, Chart, Curve, Dots
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.plot import Plot
from svmplayground.ui.widgets.segments import Segments

_MOST_DOTS, _FAR_MISSES = 600, 50
_REACH = 10  # pixels
_ABOUT = (
    "The baseline always answers the mean. R² is the share of the target's variance that is explained. RMSE is the "
    "root of the mean squared error and MAE the mean size of the errors, both in the target's units."
)
_CHARTS = [
    ("residuals", "Residuals", "An even band is best. A bend is a pattern that the model missed."),
    ("actual", "Actual", "Actual against predicted. On the dashed line a row was predicted exactly."),
]


class ResidualsPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._dots: tuple[Ints, Floats, Floats] | None = None  # id, across and up
        self.figures, self.note = Figures("Scores", _ABOUT), label(role="note")
        self.kinds = Segments(_CHARTS, lambda _: self.changed.emit())
        self.chart = Plot("The errors", "Each dot is a row. Click one to select it.")
        self.chart.clicked.connect(self._select)
        self.setLayout(column(self.figures, self.kinds, self.chart, self.note))

    def present(self, shown: Shown) -> None:
        theme, evidence = self.store.display.theme, shown.evidence
        said = evidence.said if evidence else None
        self.figures.setVisible(said is not None and not shown.outdated)
        self.kinds.setVisible(said is not None)
        if not (evidence and isinstance(said, Estimates)):
            self._dots = None
            self.chart.present(None)
            self.note.hide()
            return
        rows = [("", "R²", "RMSE", "MAE"), ("Model", *_scores(said)), ("Baseline", *_scores(said.baseline()))]
        self.figures.set_rows(theme, rows, [theme.accent, theme.muted, theme.muted])
        drawn = np.arange(0, len(said.truth), -(-len(said.truth) // _MOST_DOTS))
        drawn = np.union1d(drawn, np.argsort(-np.abs(said.residuals))[:_FAR_MISSES])
        heights = said.residuals if self.kinds.value == "residuals" else said.truth
        self._dots = evidence.ids[drawn], said.predicted[drawn], heights[drawn]
        chosen = np.flatnonzero(np.isin(evidence.ids, self.store.selection))[:_MOST_DOTS]
        self.chart.present(self._figure(theme, said, heights, drawn, chosen), shown.outdated)
        sampled = f"Showing {len(drawn):,} of {len(heights):,} rows, with the worst misses. "
        self.note.setText(
            sampled * (len(drawn) < len(heights))
            + "The band is the tube. "
            + prompt("Click a dot to select its row.")
        )
        self.note.show()

    def _figure(self, theme: Theme, said: Estimates, heights: Floats, drawn: Ints, chosen: Ints) -> Chart:
        exact, epsilon = pen(theme.ink, 1.2 * theme.scale, (4, 3)), self.store.scene.problem.epsilon
        if self.kinds.value == "residuals":
            across = Axis.around("predicted", said.predicted)
            up = Axis.around("actual − predicted", np.r_[heights, -heights, epsilon, -epsilon])
            line = np.zeros(2)
        else:
            across = Axis.around("predicted", np.r_[said.predicted, heights])
            up, line = across._replace(title="actual"), np.array([across.low, across.high])
        ends, wash = [across.low, across.high], tinted(theme.class_colour(0), 0.16)
        tube = Curve(ends + ends[::-1], np.r_[line - epsilon, line[::-1] + epsilon], pen(wash, 1), fill=wash)
        dots = [
            Dots(said.predicted[chosen], heights[chosen], tinted(theme.accent, 0.3), 8, QColor(theme.accent)),
            Dots(said.predicted[drawn], heights[drawn], tinted(theme.class_colour(0), 0.75), 2.8),
        ]
        return Chart(theme, across, up, [tube, Curve(ends, line, exact)], dots)

    def _select(self, at: QPointF) -> None:
        if self._dots:
            ids, across, up = self._dots
            distances = np.hypot(*(self.chart.pixels(across, up) - (at.x(), at.y())).T)
            nearest = ids[[distances.argmin()]]
            if distances.min() <= _REACH:
                self.store.select(nearest)


def _scores(said: Estimates) -> list[str]:
    return [
        score_text(R2, said.r2),
        *(NOTHING if own is None else number(own) for own in (said.rmse, said.mae)),
    ]
