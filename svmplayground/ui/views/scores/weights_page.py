"""A linear model's w, in the file's own units."""

import numpy as np

from svmplayground.phrases import number
from svmplayground.svm.evaluation.importance import own_weights
from svmplayground.svm.formulations.statement import Letters
from svmplayground.ui.text import one_line
from svmplayground.ui.views.base import Obstacle, Workbench
from svmplayground.ui.views.one_machine import needs_linear
from svmplayground.ui.views.scores.bars import Bar, Bars
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.widgets.basics import SPACER, Choice, column, label
from svmplayground.ui.widgets.plot import Plot

_MOST_BARS = 100
_ABOUT = "Each number is the change in f for one unit of that column, as the file has it, or for that value."


class WeightsPage(Page):
    shows_rows = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.machine = Choice("Machine", "Whose w is shown.", lambda _: self.changed.emit())
        self.plot, self.note = Plot("Weights", _ABOUT), label(role="note")
        self.setLayout(column(self.machine, self.note, self.plot, SPACER))

    def obstacle(self) -> Obstacle | None:
        return needs_linear(self.store, "Only the linear kernel has a weight for each column.")

    def present(self, shown: Shown) -> None:
        fit, theme = self.store.fit, self.store.display.theme
        titles = fit.machine_titles if fit and fit.converged else ()
        self.machine.set_options(enumerate(titles))
        self.machine.setVisible(len(titles) > 1)
        machine = fit.model.machines[self.machine.value] if fit and titles else None
        if not (fit and machine and machine.w is not None and (own := own_weights(fit.model, machine))):
            self.plot.present(None)
            self.note.setText("There is no converged model yet.")
            return
        sides, scaled = fit.sides(self.machine.value), machine.w[: len(own.names)]
        bars = [
            Bar(
                own.names[at],
                float(scaled[at]),
                number(own.w[at]),
                theme.class_colour(sides[int(scaled[at] > 0)]),
            )
            for at in np.argsort(-np.abs(scaled), kind="stable")[:_MOST_BARS].tolist()
        ]
        name, _, sign = fit.model.params.formulation.statement(Letters()).bias
        self.plot.present(Bars(f"w in the file's units, with {name} = {number(sign * own.b)}", bars, theme))
        classes, target = fit.model.classes, one_line(fit.model.label_name or "", 30)
        effect = (
            f"speaks for “{one_line(classes[machine.positive], 30)}”" if classes else f"raises “{target}”"
        )
        notes = [f"A positive w {effect}."]
        if fit.model.params.scale != "none":
            notes.append("The bars are drawn after scaling, so that columns can be compared.")
        if len(own.names) > _MOST_BARS:
            notes.append(f"These are the largest {_MOST_BARS} of {len(own.names):,}.")
        self.note.setText(" ".join(notes))
