"""A linear model's w, in the file's own units, or the words that pull a model of texts each way."""

from typing import cast

import numpy as np

from svmplayground.phrases import number
from svmplayground.svm.encoding.sparse_levels import Sentences
from svmplayground.svm.evaluation.importance import own_weights
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.insight.telling_words import telling_words
from svmplayground.ui.text import one_line
from svmplayground.ui.views.base import Obstacle, Workbench
from svmplayground.ui.views.one_machine import needs_linear
from svmplayground.ui.views.scores.bars import Bar, Bars
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.views.scores.sentence import Typed, TypedPoint
from svmplayground.ui.widgets.basics import SPACER, Choice, column, explained, label
from svmplayground.ui.widgets.number_slider import Entry
from svmplayground.ui.widgets.plot import Plot
from svmplayground.work.fit import Fit

_MOST_BARS, _WORDS_EACH_WAY, _LONGEST_SENTENCE = 100, 10, 2000
_ABOUT = "Each number is the change in f for one unit of that column, as the file has it, or for that value."


class WeightsPage(Page):
    shows_rows = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.machine = Choice("Machine", "Whose w is shown.", lambda _: self.changed.emit())
        self.plot, self.note = Plot("Weights", _ABOUT), label(role="note")
        self.point, self.verdict, self.typed = TypedPoint(), label(), cast(Typed | None, None)
        self.sentence = Entry(
            placeholderText="Type a sentence, and watch its point", maxLength=_LONGEST_SENTENCE
        )
        explained(self.sentence, "Sentence", "The model answers as you type. The sentence is not trained on.")
        self.sentence.textChanged.connect(self.changed)
        self._told: tuple[object, ...] = ()
        self.setLayout(column(self.sentence, self.verdict, self.machine, self.note, self.plot, SPACER))

    def obstacle(self) -> Obstacle | None:
        if self.store.scene.data.is_sparse:
            return None
        return needs_linear(self.store, "Only the linear kernel has a weight for each column.")

    def present(self, shown: Shown) -> None:
        fit, theme = self.store.fit, self.store.display.theme
        titles = fit.machine_titles if fit and fit.converged else ()
        self.machine.set_options(enumerate(titles))
        self.machine.setVisible(len(titles) > 1)
        machine = fit.model.machines[self.machine.value] if fit and titles else None
        has_words = any(isinstance(own, Sentences) for own in self.store.scene.data.levels)
        self.point.sentence = self.sentence.text() * has_words
        self.typed = Typed.of(fit.model, self.point.sentence) if fit and titles else None
        self.sentence.setVisible(has_words)
        self.verdict.setVisible(has_words)
        self.verdict.setText(self.typed.remark() if self.typed else "")
        if fit and titles and fit.model.encoder.is_sparse:
            self._present_words(fit, "word" if has_words else "feature")
            return
        self._told = ()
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
        notes = [f"A positive w {self._effect(fit)}."]
        if fit.model.params.scale != "none":
            notes.append("The bars are drawn after scaling, so that columns can be compared.")
        if len(own.names) > _MOST_BARS:
            notes.append(f"These are the largest {_MOST_BARS} of {len(own.names):,}.")
        self.note.setText(" ".join(notes))

    def leave(self) -> None:
        self.point.sentence = ""

    def _present_words(self, fit: Fit, noun: str) -> None:
        theme, sides, is_linear = (
            self.store.display.theme,
            fit.sides(self.machine.value),
            fit.model.kernel.has_weights,
        )
        if self._told == (told := (fit.model, self.machine.value, theme)):
            return
        self._told = told
        up, down = telling_words(fit.model, self.machine.value, _WORDS_EACH_WAY)
        bars = [
            Bar(name, pull, number(pull), theme.class_colour(sides[int(pull > 0)]))
            for name, pull in (*up, *down[::-1])
        ]
        self.plot.present(Bars(f"The {noun}s that pull most each way", bars, theme) if bars else None)
        meaning = f"the {noun}'s w" if is_linear else f"how far that {noun} alone moves f"
        self.note.setText(f"Each number is {meaning}. A positive one {self._effect(fit)}.")

    def _effect(self, fit: Fit) -> str:
        classes, machine = fit.model.classes, fit.model.machines[self.machine.value]
        if classes:
            return f"speaks for “{one_line(classes[machine.positive], 30)}”"
        return f"raises “{one_line(fit.model.label_name or '', 30)}”"
