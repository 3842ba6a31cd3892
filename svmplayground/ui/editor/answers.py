"""What a step wants for an answer: a prediction's choices, or a homework question."""

from functools import partial

from PySide6.QtWidgets import QRadioButton

from svmplayground.lessons.draft import NUMBERS, PICKING, PREDICTION, task_of
from svmplayground.lessons.questions import PICKS, UNKNOWNS, Question
from svmplayground.scene.scene import Scene
from svmplayground.ui.canvas.graph_paper import on_the_grid
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.editor.fields import Entry, Picker, Section
from svmplayground.ui.text import one_line, parse_number
from svmplayground.ui.widgets.basics import SPACER, button, check_box, column, explained, holding, label, row

_MOST_CHOICES = 4
_UNREADABLE = "It is marked by the exact coordinates, which a student cannot read off this picture."


class Choices(Section):
    """An answer that is left blank is left out."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        numbers = range(1, _MOST_CHOICES + 1)
        self.entries = [Entry(f"Answer {n}", "A short answer to choose.", self._write) for n in numbers]
        self.marks = [
            explained(QRadioButton(), f"Answer {n} is right", "This is the right answer.") for n in numbers
        ]
        for entry, mark in zip(self.entries, self.marks, strict=True):
            entry.setPlaceholderText("Another answer")
            mark.clicked.connect(lambda: self._write())
        pairs = [row(mark, entry, spacing=0) for mark, entry in zip(self.marks, self.entries, strict=True)]
        self.reasons = [
            Entry(f"Why answer {n} is wrong", "The student reads this after choosing it.", self._write)
            for n in numbers
        ]
        title = "Answers, with the right one marked"
        super().__init__(
            title, ("choices", "answer", "reasons"), row(*pairs[:2]), row(*pairs[2:]), *self.reasons
        )

    def refresh(self) -> None:
        step = self._editor.draft.step
        self.setVisible(task_of(step) == PREDICTION)
        choices, answer = list(step.get("choices", ())), step.get("answer")
        reasons = list(step.get("reasons", ()))
        if (choices, answer, reasons) != self._typed():
            for at, reason in enumerate(self.reasons):
                reason.show_text(reasons[at] if at < len(reasons) else "")
            for at, (entry, mark) in enumerate(zip(self.entries, self.marks, strict=True)):
                entry.show_text(choices[at] if at < len(choices) else "")
                mark.setAutoExclusive(False)
                mark.setChecked(at + 1 == answer)
                mark.setAutoExclusive(True)
        for reason, entry, mark in zip(self.reasons, self.entries, self.marks, strict=True):
            reason.setPlaceholderText(f"Why “{one_line(entry.text(), 20)}” is wrong")
            reason.setVisible(bool(entry.text().strip()) and not mark.isChecked())

    def _typed(self) -> tuple[list[str], int | None, list[str]]:
        filled = [at for at, entry in enumerate(self.entries) if entry.text().strip()]
        answer = next((place for place, at in enumerate(filled, 1) if self.marks[at].isChecked()), None)
        reasons = [self.reasons[at].text() for at in filled]
        return [self.entries[at].text() for at in filled], answer, reasons if any(reasons) else []

    def _write(self) -> None:
        choices, answer, reasons = self._typed()
        self._editor.set("choices", choices=choices, answer=answer, reasons=reasons or None)


class Homework(Section):
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        names = Question(UNKNOWNS).labels() | {"f": "f"}
        self.unknowns = {
            key: check_box(name, f"Ask for {name}.", partial(self._find, key)) for key, name in names.items()
        }
        self.at = Entry("Where f is wanted", "The point's coordinates, such as 4, 3.", self._write_place)
        self.pick = Picker(
            "Points to pick",
            "The points that the student must select.",
            lambda pick: editor.set(question={"pick": pick}),
            [(key, words.capitalize()) for key, words in PICKS.items()],
        )
        self._numbers = holding(row(*self.unknowns.values(), SPACER, spacing=10))
        self._place = holding(row(label("f at the point", wrap=False), self.at))
        self.tidy = button(
            "Put the points on a grid",
            "Move each to its nearest crossing, and number them.",
            self._tidy,
            "link",
        )
        self._warning = holding(column(label(_UNREADABLE, "note"), row(self.tidy, SPACER), spacing=0))
        parts = self._numbers, self._place, self.pick, self._warning
        super().__init__("The student finds", ("question",), *parts)

    def refresh(self) -> None:
        step = self._editor.draft.step
        task, question = task_of(step), step.get("question", {})
        self.setVisible(task in (NUMBERS, PICKING))
        self._numbers.setVisible(task == NUMBERS)
        self._place.setVisible("f" in question.get("find", ()))
        self.pick.setVisible(task == PICKING)
        self._warning.setVisible(task == NUMBERS and _is_unreadable(self._editor.store.scene))
        self.pick.set_value(question.get("pick"))
        for key, box in self.unknowns.items():
            box.setChecked(key in question.get("find", ()))
        if (place := list(question.get("at", ()))) != self._typed_place():
            self.at.show_text(", ".join(each if isinstance(each, str) else f"{each:.12g}" for each in place))

    def _tidy(self) -> None:
        store = self._editor.store
        scene = store.scene.with_style(grid=True, snap=True, origin_axes=True, numbered=True)
        store.apply(scene.with_data(on_the_grid(scene)), "Move onto the Grid")

    def _typed_place(self) -> list[float | str]:
        words = self.at.text().strip("() ").replace(",", " ").split()
        return [word if (value := parse_number(word)) is None else value for word in words]

    def _find(self, key: str, wanted: bool) -> None:
        question = self._editor.draft.step["question"]
        find = [each for each in UNKNOWNS if (wanted if each == key else each in question.get("find", ()))]
        place = question.get("at", [0] * len(self._editor.store.scene.columns))
        self._editor.set(question={"find": find} | ({"at": place} if "f" in find else {}))

    def _write_place(self) -> None:
        self._editor.set("at", question=self._editor.draft.step["question"] | {"at": self._typed_place()})


def _is_unreadable(scene: Scene) -> bool:
    """No grid would help with hidden columns."""
    return not scene.is_slice and not (scene.style.grid and on_the_grid(scene) is scene.data)
