"""Check your answer: w and b, or the multipliers, typed and marked against the optimality conditions."""

from typing import Any, ClassVar

from PySide6.QtWidgets import QGridLayout

from svmplayground.svm.insight.answers import MOST_CHARACTERS
from svmplayground.svm.insight.exercise import MOST_POINTS
from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import CONTROL, prompt
from svmplayground.ui.text import one_line
from svmplayground.ui.views import VIEWS
from svmplayground.ui.views.base import DrawerView, Obstacle, Offer, Workbench, needs_at_most, needs_problem
from svmplayground.ui.views.check.marking import Marking, Question
from svmplayground.ui.views.check.overlay import AnswerOverlay, can_draw
from svmplayground.ui.views.check.report import PointList, Report
from svmplayground.ui.views.notation import objective
from svmplayground.ui.views.one_machine import needs_one_machine
from svmplayground.ui.widgets.basics import button, column, explained, label, set_role
from svmplayground.ui.widgets.number_slider import Entry

_NUMBERS = "Fractions and sqrt are understood, and a decimal such as 0.33 may be rounded."
_PARTS = {
    "w": ("w", f"One number for each feature, with commas between. {_NUMBERS}"),
    "b": ("b", f"The bias in f = wᵀx + b. Beside the multipliers it can be left out. {_NUMBERS}"),
    "alpha": ("Multipliers", f"One for each point in order, or only some, as in 2: 1/4, 7: 1/4. {_NUMBERS}"),
}


class CheckView(DrawerView):
    TASKS = VIEWS["check"].tasks
    WHY_NOT_OTHERS = "Answers are marked by the conditions of a classifier with a C."
    rest_seconds = 0.08
    OPTIONS: ClassVar[dict[str, tuple[Any, ...]]] = {"revealed": (False, True)}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.marking: Marking | None = None
        self._asked: Question | None = None
        self._document: object = None
        self._revealed = False
        self._background = Background("check", self)
        self._background.failed.connect(self.store.notice)
        self.overlay = self._overlay = AnswerOverlay()

        self.task, self.mistake = label(role="note"), label(role="note")
        self.fields = {part: explained(Entry(), *words) for part, words in _PARTS.items()}
        self._names = {part: label(part, wrap=False) for part in _PARTS}
        self.reveal = button("Reveal", "Show or hide the SVM's own boundary.", self._toggle_reveal)
        grid = QGridLayout()
        grid.setSpacing(5)
        for line, (part, field) in enumerate(self.fields.items()):
            field.setMaxLength(MOST_CHARACTERS + 1)
            field.textChanged.connect(lambda _: self.changed.emit())
            grid.addWidget(self._names[part], line, 0)
            grid.addWidget(field, line, 1, 1, 1 if part == "b" else 2)
        grid.addWidget(self.reveal, 1, 2)
        self.report, self.points, self.offer = Report(self.store), PointList(self.store), Offer()
        self.setLayout(column(self.task, grid, self.offer, self.mistake, self.report, self.points, None))

    def obstacle(self) -> Obstacle | None:
        """It never waits for the solver: stepping aside would show the answer, and take the keys from a field."""
        store = self.store
        return (
            needs_problem(store)
            or needs_one_machine(store)
            or needs_at_most(store, MOST_POINTS, "An answer is checked at every pair of points")
        )

    def state(self) -> dict[str, bool | int | float | str]:
        marking = self.marking if self.marking and self.marking.question.is_like(self._question()) else None
        verdict = marking.verdict if marking else None
        texts = marking.question.texts if marking and verdict else {}
        return {
            "answered": verdict is not None,
            "gave_w": bool(texts.get("w", "").strip()),
            "gave_alpha": bool(texts.get("alpha", "").strip()),
            "right": bool(verdict and verdict.is_right),
            "broken": sum(bool(each.fault) for each in verdict.conditions) if verdict else 0,
            "scale": round(verdict.scale, 6) if verdict else 1.0,
            "rounded": bool(verdict and verdict.is_rounded),
            "differs": bool(verdict and verdict.differs),
            "upper_bound": verdict.primal if verdict and verdict.primal is not None else float("inf"),
            "lower_bound": verdict.dual if verdict and verdict.dual is not None else float("-inf"),
            "revealed": self._revealed,
        }

    def configure(self, options: dict[str, Any]) -> None:
        self._follow_the_document()
        self._revealed = options.get("revealed", self._revealed)
        self.changed.emit()

    def take_the_keys(self) -> None:
        self.fields["alpha" if self.fields["w"].isHidden() else "w"].setFocus()

    def deactivate(self) -> None:
        self._background.cancel()
        self.marking = self._asked = self._overlay.marking = None
        self.store.show(hide_model=False)

    def refresh(self) -> None:
        self._follow_the_document()
        self.store.show(hide_model=not self._revealed)
        question = self._question()
        if not (self._asked and self._asked.is_like(question)):
            is_a_drag = self._asked is not None and self._asked.scene.params == question.scene.params
            self._asked = question
            self._background.run(
                lambda job: Marking.of(question, self.marking, job.pause), self._marked, not is_a_drag
            )
        self._show_the_task()
        marking = self.marking
        mistake, verdict = (marking.mistake, marking.verdict) if marking else (None, None)
        self.mistake.setText(mistake.sentence if mistake else prompt(_NUMBERS))
        self.mistake.setVisible(verdict is None)
        set_role(self.mistake, "warning" if mistake and mistake.part else "note")
        for part, field in self.fields.items():
            self._names[part].setProperty(CONTROL, not field.text())
            set_role(field, "wrong" if mistake and mistake.part == part else "")
        self.report.setVisible(verdict is not None)
        if marking and verdict:
            self.report.present(marking, verdict)
        self.points.setVisible(marking is not None)
        if marking:
            self.points.present(marking)

    def _question(self) -> Question:
        scene, display = self.store.scene, self.store.display
        texts = {part: field.text() for part, field in self.fields.items()}
        if not scene.params.kernel_kind.has_weights:
            texts["w"] = ""
        is_single = scene.params.scheme(len(scene.problem.classes)).is_single
        return Question(scene, 0 if is_single else display.machine or 0, texts, display.notation)

    def _follow_the_document(self) -> None:
        """Other data is a new question, whose answer must not show."""
        if self.store.scene.document is not self._document:
            self._document, self._revealed = self.store.scene.document, False
            self._background.cancel()
            self.marking = self._asked = self._overlay.marking = None
            for field in self.fields.values():
                field.clear()

    def _marked(self, marking: Marking) -> None:
        if self._asked:
            self.marking, drawn = marking, self._overlay.marking
            if not (marking.mistake and drawn and drawn.question.has_the_problem_of(marking.question)):
                self._overlay.marking = marking
            self.changed.emit()

    def _show_the_task(self) -> None:
        scene, notation = self.store.scene, self.store.display.notation
        a, has_w = notation.alpha, scene.params.kernel_kind.has_weights
        wanted = prompt(f"Type {f'w and b, or {a}, or all three' if has_w else a}.")
        task = f"Minimise {objective(scene, notation)}. {wanted}"
        if self.marking:
            model, machine = self.marking.exercise.model, self.marking.exercise.machine
            task += f" y = +1 is class {one_line(model.classes[machine.positive], 30)}."
        self.task.setText(
            task + " Your boundary is drawn only for one or two features." * (not can_draw(scene))
        )
        self._names["alpha"].setText(a)
        for widget in (self._names["w"], self.fields["w"]):
            widget.setVisible(has_w)
        self.fields["w"].setPlaceholderText(
            "w₁, w₂, …"
            if scene.problem.encoder.width > 2
            else "w₁, w₂"[: 4 * scene.problem.encoder.width - 2]
        )
        self.fields["alpha"].setPlaceholderText(f"{a}₁, {a}₂, …   or only some, as in  2: 1/4, 7: 1/4")
        self.reveal.setText("Hide the SVM" if self._revealed else "Reveal the SVM")
        scaled = Obstacle("The numbers are for the scaled features.", "Unscale", self._unscale)
        self.offer.set_obstacle(None if scene.encoder.scale == "none" else scaled)

    def _unscale(self) -> None:
        self.store.set_params(scale="none")

    def _toggle_reveal(self) -> None:
        self._revealed = not self._revealed
        if self._revealed:
            self.store.restyle(solution=True)
        self.changed.emit()
