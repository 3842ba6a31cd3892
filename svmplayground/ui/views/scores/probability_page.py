"""Turns probabilities on, and shows how often they come true."""

import numpy as np
from PySide6.QtGui import QColor

from svmplayground.svm.evaluation.advice import even_odds
from svmplayground.svm.evaluation.curves import Calibration, calibration
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.theme import Theme
from svmplayground.ui.views.base import Workbench
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.widgets.basics import SPACER, button, check_box, column, label, row
from svmplayground.ui.widgets.chart import Axis, Chart, Curve, Dots
from svmplayground.ui.widgets.plot import Plot
from svmplayground.work.insight.evidence import FOLDS, Evidence

_ABOUT = (
    "The rows are put in ten bins by their probability. On the dashed line, 70% comes true 7 times in 10. "
    "A larger dot holds more rows."
)
_OFF = (
    "f is a score: its sign gives the class. It is not a probability. A sigmoid of f, fitted on five folds, gives one. "
    "That takes five more solves, and changes no prediction."
)


class CalibrationFigure(Chart):
    def __init__(self, bins: Calibration, evidence: Evidence, theme: Theme) -> None:
        self.bins, own = bins, bins.own
        name = "each row's likeliest class" if own is None else f"“{evidence.answers.classes[own]}”"
        colour = QColor(theme.accent) if own is None else theme.class_colour(int(evidence.slots[own]))
        curves = [
            Curve([0, 1], [0, 1], pen(theme.muted, 1, (4.0, 4.0))),
            Curve(bins.promised, bins.observed, pen(colour, 1.5 * theme.scale)),
        ]
        radii = 1.5 + 5 * np.sqrt(bins.rows / bins.rows.max())
        dots = [
            Dots(x, y, colour, radius)
            for x, y, radius in zip(bins.promised, bins.observed, radii, strict=True)
        ]
        super().__init__(
            theme,
            Axis.of_shares("probability given"),
            Axis.of_shares("came true"),
            curves,
            dots,
            f"Calibration of {name}",
        )


class ProbabilityPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        store = self.store
        self.wanted = check_box(
            "Fit probabilities",
            "They are saved with the model, and go into its exports and predictions.",
            lambda wanted: store.set_params(probability=wanted),
        )
        self.shading = check_box(
            "Shade by them",
            "Shade the canvas by probability instead of by f.",
            lambda wanted: store.show(shade_by_probability=wanted),
        )
        self.plot, self.text = Plot("Calibration", _ABOUT), label()
        self.align = button(
            "Put the threshold at P = ½", "Then the predicted class is always the likelier one.", self._align
        )
        layout = column(
            row(self.wanted, self.shading, SPACER), self.plot, self.text, row(self.align, SPACER), SPACER
        )
        layout.setStretch(1, 100)
        self.setLayout(layout)

    def present(self, shown: Shown) -> None:
        store, fit, evidence = self.store, self.examiner.fit or self.store.fit, shown.evidence
        params, validation = store.scene.params, self.examiner.validation
        model = fit.model if fit and params.probability and fit.model.sigmoids else None
        self.wanted.setChecked(params.probability)
        self.shading.setChecked(store.display.shade_by_probability)
        self.shading.setEnabled(params.probability)
        figure = None
        if model and evidence and not shown.outdated:
            if bins := calibration(evidence.answers, model):
                figure = CalibrationFigure(bins, evidence, store.display.theme)
            elif shown.source == FOLDS and self.examiner.fit and validation.sigmoids is None:
                self.examiner.validate()
        self.plot.present(figure)
        if model:
            self.text.setText(even_odds(model).replace("-", "−") if model.scheme.is_single else "")
        elif params.probability:
            self.text.setText("There are no probabilities yet." if store.current_fit else "Fitting them…")
        else:
            self.text.setText(_OFF)
        self.text.setVisible(bool(self.text.text()))
        self.align.setVisible(bool(model) and self._even() is not None)
        self.align.setEnabled(self._even() != params.threshold)

    def _even(self) -> float | None:
        fit = self.examiner.fit or self.store.fit
        return (
            fit.model.sigmoids.even_at()
            if fit and fit.model.sigmoids and fit.model.scheme.is_single
            else None
        )

    def _align(self) -> None:
        if (even := self._even()) is not None:
            self.store.set_params(threshold=even)
