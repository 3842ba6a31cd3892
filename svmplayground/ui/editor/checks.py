"""The comparisons that tick a step, each beside its fact's present value."""

import math
import re
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from svmplayground.errors import InputError
from svmplayground.lessons.draft import ACTION, task_of
from svmplayground.lessons.lesson import COMPARISONS
from svmplayground.lessons.steps import read_condition
from svmplayground.lessons.wording import Facts, Value, spelt
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.editor.fact_menu import list_facts, meaning
from svmplayground.ui.editor.fields import Entry, Picker, Section, menu_button
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import button, column, label, row, set_role

_PARTS = re.compile(rf"\s*([\w.]*)\s*({'|'.join(COMPARISONS)})? ?(.*)", re.DOTALL)
_SIGNS = {"<": "<", "<=": "≤", "==": "=", "!=": "≠", ">=": "≥", ">": ">"}
_TOO_SOON = "This holds before anything is done, so the step would tick at once."


class CheckRow(QWidget):
    def __init__(self, checks: "Checks", index: int) -> None:
        super().__init__()
        self.fact = ""
        self.name, self.now = label(), label(role="note")
        write = partial(checks.rewrite, index)
        self.comparison = Picker(
            "Comparison", "How the fact must compare.", lambda _: write(), _SIGNS.items()
        )
        self.comparison.setFixedWidth(48)
        self.value = Entry("Value", "A number, a word, true or false.", write)
        self.value.setFixedWidth(88)
        self.remove = button("×", "Take this check out.", partial(checks.remove, index), "link")
        layout = row(
            column(self.name, self.now, spacing=0), self.comparison, self.value, self.remove, spacing=4
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)

    @property
    def line(self) -> str:
        return f"{self.fact} {self.comparison.value} {self.value.text()}"

    def show_line(self, line: str) -> None:
        parts = _PARTS.fullmatch(line)
        assert parts
        self.fact = parts[1]
        self.name.setText(meaning(self.fact))
        self.comparison.set_value(parts[2] or "==")
        self.value.show_text(parts[3])

    def show_value(self, facts: Facts) -> bool:
        """Whether the check holds."""
        holds = False
        with suppress(InputError):  # the section says what is wrong with it
            holds = read_condition(self.line, "").holds(facts)
        self.now.setText(f"now {one_line(spelt(facts.get(self.fact)), 30)}{' ✓' * holds}")
        return holds


class Checks(Section):
    def __init__(self, editor: Editor) -> None:
        self._editor, self._rows = editor, column(spacing=3)
        self.rows: list[CheckRow] = []
        self.note = label(role="note")
        self.add = menu_button(
            "Add a check", "Choose from the live facts. All checks must hold.", self._offer
        )
        super().__init__("Done when", ("done",), self._rows, self.note, beside=self.add)

    def refresh(self) -> None:
        step = self._editor.draft.step
        self.setVisible(task_of(step) == ACTION or bool(self._lines()))
        while len(self.rows) > len(self._lines()):
            gone = self.rows.pop()
            gone.hide()
            gone.deleteLater()
        for index, line in enumerate(self._lines()):
            if index == len(self.rows):
                self.rows.append(CheckRow(self, index))
                self._rows.addWidget(self.rows[-1])
                self.rows[-1].show()  # at once, so that it can take the keys
            self.rows[index].show_line(line)

    def show_values(self) -> None:
        editor = self._editor
        facts = editor.staging.facts(self._with_half(), [each.fact for each in self.rows])
        holds = all([each.show_value(facts) for each in self.rows])  # noqa: C419 (every row is to show its value)
        too_soon = holds and not editor.is_recording and task_of(editor.draft.step) == ACTION
        self.note.setText(_TOO_SOON if self.rows else "Without a check, the step is never ticked.")
        set_role(self.note, "warning" if self.rows else "note")
        self.note.setVisible(too_soon)

    def rewrite(self, index: int) -> None:
        lines = self._lines()
        lines[index] = self.rows[index].line
        self._editor.set(("done", index), done=lines)

    def remove(self, index: int) -> None:
        self._editor.set(done=[line for at, line in enumerate(self._lines()) if at != index])

    def _lines(self) -> list[str]:
        return list(self._editor.draft.step.get("done", ()))

    def _with_half(self) -> bool:
        """Checks compare in the step's own notation."""
        return bool(self._editor.draft.step.get("display", {}).get("with_half", True))

    def _offer(self, menu: QMenu) -> None:
        facts = self._editor.staging.facts(self._with_half())
        list_facts(menu, {name: value for name, value in facts.items() if name != "w"}, self._append)

    def _append(self, name: str, value: Value) -> None:
        """A first guess from its value now, which is then there to be typed over."""
        if isinstance(value, bool | str):
            line = f"{name} == {spelt(value)}"
        elif isinstance(value, int | float) and not math.isnan(value):
            line = f"{name} {'==' if isinstance(value, int) else '>='} {value:.3g}"
        else:
            line = f"{name} == "
        self._editor.set(done=[*self._lines(), line])
        self.rows[-1].value.setFocus()
        self.rows[-1].value.selectAll()
