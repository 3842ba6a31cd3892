"""A verdict laid out: what holds and what breaks, the objectives, and the working at each point."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from svmplayground.phrases import NOTHING
from svmplayground.svm.insight.checking import Verdict
from svmplayground.svm.insight.conditions import spelt, spelt_vector
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Store
from svmplayground.ui.views.check.marking import Marking
from svmplayground.ui.widgets.basics import button, column, label, set_role
from svmplayground.ui.widgets.figures import Figures

_MOST_CONDITIONS, _MOST_ROWS = 6, 10
_ABOUT_OBJECTIVES = (
    "Any allowed w and b bound the optimum from above, and any allowed multipliers from below."
)


class Report(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._marking: Marking | None = None
        self.headline, self.remarks, self.bound = (
            label(role="heading"),
            label(role="note"),
            label(role="note"),
        )
        self.conditions = [label() for _ in range(_MOST_CONDITIONS)]
        self.selectors = [
            button("Select", "Select the points at which this breaks.", partial(self._select, index), "link")
            for index in range(_MOST_CONDITIONS)
        ]
        for each in self.selectors:
            each.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.objectives = Figures("Your objectives and the optimum", _ABOUT_OBJECTIVES)
        lines = QGridLayout()
        lines.setVerticalSpacing(3)
        for index, (line, selector) in enumerate(zip(self.conditions, self.selectors, strict=True)):
            lines.addWidget(line, index, 0)
            lines.addWidget(selector, index, 1)
        self.setLayout(column(self.headline, self.remarks, lines, self.objectives, self.bound))

    def present(self, marking: Marking, verdict: Verdict) -> None:
        self._marking, theme = marking, self._store.display.theme
        self.headline.setText(verdict.headline)
        set_role(self.headline, "done" if verdict.is_right else "heading")
        self.remarks.setText(" ".join(verdict.remarks))
        self.remarks.setVisible(bool(verdict.remarks))
        for index, (line, selector) in enumerate(zip(self.conditions, self.selectors, strict=True)):
            condition = verdict.conditions[index] if index < len(verdict.conditions) else None
            line.setVisible(condition is not None)
            selector.setVisible(condition is not None and len(condition.places) > 0)
            if condition:
                fault = condition.fault
                line.setText(f"✗ {condition.statement}. {fault}" if fault else f"✓ {condition.statement}")
                set_role(line, "warning" if fault else "")
        values = [
            NOTHING if each is None else spelt(each, 5)
            for each in (verdict.dual, verdict.optimum, verdict.primal)
        ]
        rows = [("", "Your dual", "Optimum", "Your primal"), ("Objective", *values)]
        self.objectives.set_rows(theme, rows, [theme.muted] * 3)
        self.bound.setText(verdict.bound + _implied(marking, verdict))

    def _select(self, index: int) -> None:
        if self._marking and self._marking.verdict:
            ids = self._marking.ids[self._marking.verdict.conditions[index].places]
            self._store.select(ids)


class PointList(QWidget):
    """The question's numbers, and beside them the answer's once there is one."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.figures = Figures("The points", "Of many, the selected ones and those at fault are listed.")
        self.left_out = label(role="note")
        self.setLayout(column(self.figures, self.left_out))

    def present(self, marking: Marking) -> None:
        display, exercise, verdict = self._store.display, marking.exercise, marking.verdict
        notation, count = display.notation, len(marking.ids)
        broken = np.isin(np.arange(count), verdict.broken_places if verdict else [])
        selected = np.isin(marking.ids, self._store.selection)
        nearness = verdict.working.agreement if verdict else np.zeros(count)
        places = np.sort(np.lexsort((nearness, ~broken, ~selected))[:_MOST_ROWS])
        columns = {
            f"x{index}": values[places] for index, values in zip("₁₂", exercise.points.T, strict=False)
        }
        columns = (columns if exercise.points.shape[1] <= 2 else {}) | {"y": exercise.dual.sign[places]}
        if verdict:
            if verdict.working.alpha is not None:
                columns[notation.alpha] = verdict.working.alpha[places] * notation.factor
            columns["y·f"] = verdict.working.agreement[places]
            if not exercise.dual.is_hard:
                columns["ξ"] = verdict.working.slack[places]
        names = [f"{exercise.numbers[at]}{' ✗' * int(broken[at])}{' ◂' * int(selected[at])}" for at in places]
        rows = [
            ("Point", *columns),
            *zip(names, *(map(spelt, each) for each in columns.values()), strict=True),
        ]
        self.figures.set_rows(display.theme, rows, [display.theme.muted] * len(columns))
        self.left_out.setText(
            f"{len(places)} of {count:,} points. {prompt('Select one on the canvas to list it.')}"
        )
        self.left_out.setVisible(len(places) < count)


def _implied(marking: Marking, verdict: Verdict) -> str:
    """The parts that were left out, and worked out from the multipliers."""
    texts, working = marking.question.texts, verdict.working
    parts = [f"w = {spelt_vector(working.w)}"] if working.w is not None and not texts["w"].strip() else []
    parts += [] if texts["b"].strip() else [f"b = {spelt(working.b)}"]
    return f" It is checked with {' and '.join(parts)}, from your multipliers." * bool(parts)
