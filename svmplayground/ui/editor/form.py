"""The fields of one step. Only those of its task show."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from svmplayground.lessons.draft import ACTION, NUMBERS, PICKING, PREDICTION, READING, task_of
from svmplayground.lessons.recording import described
from svmplayground.ui.editor.answers import Choices, Homework
from svmplayground.ui.editor.checks import Checks
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.editor.extras import Extras
from svmplayground.ui.editor.fact_menu import list_facts
from svmplayground.ui.editor.fields import Picker, Section, TextBox, menu_button
from svmplayground.ui.widgets.basics import SPACER, button, column, holding, label, row, set_role

_TASKS = {
    READING: "Only read",
    ACTION: "Do something",
    PREDICTION: "Make a prediction",
    NUMBERS: "Homework: work out numbers",
    PICKING: "Homework: pick points",
}
_TEXTS = {
    "text": ("Text", "Explain the picture. LaTeX goes between $ signs, or \\( and \\).", 3),
    "ask": ("Question or instruction", "What is the student to do?", 1),
    "then": ("Conclusion", "Replaces the text once the step is done.", 1),
}
_EXAMPLE = r"\frac{2}{\|w\|}"


class StepForm(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.boxes = {key: TextBox(*about, partial(self._write, key)) for key, about in _TEXTS.items()}
        self.inserts = {
            key: menu_button("Insert", "A live value, or maths.", partial(self._offer, box))
            for key, box in self.boxes.items()
        }
        self._texts = {
            key: Section(_TEXTS[key][0], (key,), box, beside=self.inserts[key])
            for key, box in self.boxes.items()
        }
        self.task = Picker(
            "Task",
            "What the student must do before the step is ticked.",
            lambda task: editor.edit(lambda draft: draft.with_task(task)),
            _TASKS.items(),
        )
        self.checks, self.choices, self.homework = Checks(editor), Choices(editor), Homework(editor)
        self.performs = label(role="note")
        self.record = button(
            "Record",
            "Do on the canvas what Page Down is to do for the class.",
            lambda: editor.record(not editor.is_recording),
            "link",
        )
        self.forget = button("Clear", "Page Down changes nothing.", partial(editor.set, perform=None), "link")
        self._performing = Section(
            "Page Down performs", ("perform",), self.performs, beside=holding(row(self.forget, self.record))
        )
        self.extras = Extras(editor)
        self.more = button("More ▸", "Hiding, the slider, the controls and the notation.", self._fold, "link")
        self._scene = Section("", ())  # its mistakes are those that have no field
        parts = (
            self._scene,
            self._texts["text"],
            row(label("Task", "heading", wrap=False), self.task),
            self._texts["ask"],
            self.choices,
            self.homework,
            self.checks,
            self._performing,
            self._texts["then"],
        )
        self.setLayout(column(*parts, row(self.more, SPACER), self.extras, SPACER, spacing=7))
        self.extras.hide()
        self.wrong: Section | None = None

    def refresh(self) -> None:
        editor, step = self._editor, self._editor.draft.step
        for key, box in self.boxes.items():
            box.show_text(step.get(key, ""))
        self.task.set_value(task_of(step))
        self._texts["ask"].setVisible(task_of(step) != READING or "ask" in step)
        for part in (self.checks, self.choices, self.homework, self.extras):
            part.refresh()
        deeds = described(step.get("perform", {}))
        nothing = "Only shows the answer." if "choices" in step or "question" in step else "Nothing yet."
        self.performs.setText(deeds or nothing)
        self.forget.setVisible(bool(deeds))
        self.record.setText("Stop" if editor.is_recording else "Record")
        set_role(self.record, "primary" if editor.is_recording else "link")
        self._show_mistake()

    def _show_mistake(self) -> None:
        mistake, sections = self._editor.mistake(), self.findChildren(Section)
        self.wrong = mistake and next((each for each in sections if mistake.key in each.keys), self._scene)
        for section in sections:
            section.say(mistake.sentence if mistake and section is self.wrong else "")
        self._scene.setVisible(self.wrong is self._scene)
        if self.wrong in self.extras.sections and self.extras.isHidden():
            self._fold()

    def _fold(self) -> None:
        self.extras.setVisible(self.extras.isHidden())
        self.more.setText("More ▸" if self.extras.isHidden() else "Less ▴")

    def _write(self, key: str, text: str) -> None:
        self._editor.set(key, **{key: text if text or key == "text" else None})

    def _offer(self, box: TextBox, menu: QMenu) -> None:
        menu.addAction("Maths, in LaTeX", partial(box.insert, f"${_EXAMPLE}$", _EXAMPLE))
        menu.addSeparator()
        facts = self._editor.staging.facts(self._editor.store.display.notation.with_half)
        list_facts(menu, facts, lambda name, _: box.insert(f"{{{name}}}"))
