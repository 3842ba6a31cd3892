"""The curves, the threshold, and the confusion matrix that follows it."""

import math
from dataclasses import replace
from typing import Any

from svmplayground.phrases import counted, number
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.steps import with_probabilities, with_threshold
from svmplayground.svm.models.params import Params
from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import control, prompt
from svmplayground.ui.text import one_line, parse_number
from svmplayground.ui.views.base import Workbench
from svmplayground.ui.views.scores.class_table import ClassTable
from svmplayground.ui.views.scores.curves import MOST_CURVES, Curves, CurvesPlot
from svmplayground.ui.views.scores.matrix import Matrix
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.widgets.basics import button, column, explained, holding, label, row
from svmplayground.ui.widgets.number_slider import Entry
from svmplayground.work.insight.evidence import TRAINING, same_solve, study_of_fit
from svmplayground.work.runner import Job

_ABOUT_COST = (
    "How many false alarms are as bad as one miss. The threshold that costs least on held-out rows is taken."
)


class CurvesPage(Page):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.plot, self.matrix, self.table = CurvesPlot(), Matrix(self.store), ClassTable()
        self.plot.moved.connect(self._move)
        self.rule, self.effect, self.note = label(), label(), label(role="note")
        self.entry = explained(
            Entry(),
            "Threshold",
            "The later class is predicted where f is at least this. Or type a probability, such as 17%.",
        )
        self.entry.setMaximumWidth(90)
        self.entry.editingFinished.connect(self._type)
        self.reset = button("Back to 0", "Put the threshold where training put it.", lambda: self._move(0.0))
        setting = row(self.rule, self.entry, self.reset)
        setting.setStretch(0, 1)
        self.price, self.cost = label(), explained(Entry(), "Cost of a miss", _ABOUT_COST)
        self.cost.setMaximumWidth(60)
        self.cost.editingFinished.connect(self._type_cost)
        costing = row(self.price, self.cost, label("false alarms", wrap=False))
        costing.setStretch(0, 1)
        self._setting = holding(column(setting, control(holding(costing))))
        self.background = Background("threshold", self)
        self.background.failed.connect(self.store.notice)
        layout = column(self.plot, self.effect, self._setting, self.matrix, self.table, self.note)
        layout.setStretchFactor(self.plot, 1)
        layout.setStretchFactor(self.matrix, 1)
        self.setLayout(layout)

    def present(self, shown: Shown) -> None:
        theme, scene, evidence = self.store.display.theme, self.store.scene, shown.evidence
        curves = self.plot.figure
        if not (curves and curves.evidence is evidence and curves.theme == theme):
            curves = Curves(evidence, theme) if evidence else None
        self.plot.present(curves if curves and curves.sweeps else None, shown.outdated)
        classes, threshold = scene.problem.classes, scene.params.threshold
        is_pair = len(classes) == 2
        self._setting.setVisible(is_pair)
        self.matrix.setVisible(is_pair)
        self.matrix.present(evidence if is_pair else None, theme, shown.outdated)
        self.matrix.setMinimumHeight(round(6 * self.matrix.line))  # so that it stays in sight in a drag
        self.table.present(None if is_pair else evidence, theme, shown.outdated)  # it is the curves' key
        if is_pair:
            self.rule.setText(f"Predict “{one_line(classes[1], 20)}” where f ≥")
            self.price.setText(f"Or: a missed “{one_line(classes[1], 20)}” costs as much as")
        if not self.entry.isModified():
            self.entry.setText(number(threshold, 6))
        self.reset.setEnabled(threshold != 0)
        self.effect.setText(_effect(curves) if curves and not shown.outdated else "")
        self.effect.setVisible(bool(self.effect.text()))
        flattered = is_pair and shown.source != TRAINING
        self.note.setText("A threshold that is chosen on these rows flatters their score a little.")
        self.note.setVisible(flattered)

    def _move(self, threshold: float, gesture: object = None) -> None:
        self.entry.setModified(False)
        self.background.cancel()
        self.cost.clear()
        self.store.set_params(gesture, threshold=threshold)

    def _type(self) -> None:
        if not self.entry.isModified():
            return
        self.entry.setModified(False)
        if self.entry.text().strip().endswith("%"):
            self.cost.clear()
            self._work_out({"threshold": self.entry.text()})
        elif (value := parse_number(self.entry.text())) is None:
            self.store.notice.emit(
                f"The threshold must be a number, not “{one_line(self.entry.text(), 30)}”."
            )
        else:
            self._move(value)
        self.changed.emit()

    def _type_cost(self) -> None:
        if self.cost.isModified() and self.cost.text().strip():
            self.cost.setModified(False)
            cost = parse_number(self.cost.text())
            if cost is None or not 0 < cost < math.inf:
                self.store.notice.emit("The cost must be a positive number, such as 5.")
            else:
                self._work_out({"costs": {self.store.scene.problem.classes[1]: cost}})

    def _work_out(self, options: dict[str, Any]) -> None:
        """Turn a probability or costs into a threshold, which needs held-out values of f."""
        if (fit := self.store.current_fit) is None:
            self.store.notice.emit("Wait for the solver first.")
            return

        def work(job: Job) -> Params:
            recipe, watch = Recipe.of(options), self.background.watch_for(job, lambda done, total: None)
            study = replace(study_of_fit(fit.scene, fit.model), recipe=recipe).with_settings(
                **recipe.settings
            )
            return with_threshold(with_probabilities(study, watch), watch).problem.params

        def apply(params: Params) -> None:
            if same_solve(fit.scene, self.store.scene):
                self.store.set_params(threshold=params.threshold, probability=params.probability)

        self.background.run(work, apply)


def _effect(curves: Curves) -> str:
    answers = curves.evidence.answers
    if answers.ranking is None:
        return "Ranking the rows…"
    if not curves.sweeps:
        return "A curve needs rows of two classes."
    if (sweep := curves.movable) is None:
        largest = f" Only the {MOST_CURVES} largest are drawn." * (len(answers.classes) > MOST_CURVES)
        return f"Each class against the rest.{largest} A threshold needs just two classes."
    found, alarms = int(sweep.found[curves.step]), int(sweep.false_alarms[curves.step])
    name = one_line(answers.classes[sweep.own], 20)
    hint = prompt("Drag the dot.")
    return f"Finds {found:,} of {sweep.found[-1]:,} “{name}”, with {counted(alarms, 'false alarm')}. {hint}"
