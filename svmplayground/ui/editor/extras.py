"""The keys that most steps leave alone, folded away."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from svmplayground.lessons.lesson import CONTROLS, HIDING, SLIDERS
from svmplayground.svm.formulations.notation import NOTATIONS
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.editor.fact_menu import meaning
from svmplayground.ui.editor.fields import Entry, Picker, Section, TextBox, menu_button
from svmplayground.ui.widgets.basics import check_box, column, label, row

_HIDDEN = dict(zip(HIDING, ("Nothing", "The views", "The solution and the views"), strict=True))
_RANGES = {"degree": [1, 6], "coef0": [0, 5], "nu": [0.05, 0.9], "epsilon": [0.01, 1], "gamma": [0.01, 10]}
_USUAL_RANGE = [0.01, 100]


class Extras(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.hidden = Picker(
            "Hidden", "What would give the answer away.", lambda what: editor.set(hide=what), _HIDDEN.items()
        )
        self.slider = Picker(
            "Slider",
            "The setting that a reader of the hand-out can vary.",
            self._choose_slider,
            [(None, "None"), *((name, meaning(name)) for name in SLIDERS)],
        )
        self.ends = [Entry(end, "An end of the slider's range.", self._write_range) for end in ("From", "To")]
        self._to = label("to", wrap=False)
        self.controls = label()
        self.choose_controls = menu_button(
            "Choose", "The controls that the step needs.", self._offer_controls
        )
        self.notation = check_box(
            "Show it in the notation now on screen",
            "For a step about notation. Otherwise every user sees their own.",
            self._fix_notation,
        )
        named = [(name, f"{own.regulariser}, with {own.alpha}") for name, own in NOTATIONS.items()]
        self.symbols = Picker(
            "Symbols",
            "The notation that every step is shown in.",
            self._choose_symbols,
            [(None, "Each user's own"), *named, ("", "As written in the file")],
        )
        self.macros = TextBox(
            "Macros",
            r"For example \newcommand{\w}{\mathbf{w}}",
            1,
            lambda text: editor.edit(lambda draft: draft.headed(macros=text), "macros"),
        )
        self._hiding = Section("Hidden until it is answered", ("hide",), self.hidden)
        self.sections = [
            self._hiding,
            Section(
                "Slider in a hand-out", ("slider",), row(self.slider, self.ends[0], self._to, self.ends[1])
            ),
            Section("Controls on show", ("controls",), self.controls, beside=self.choose_controls),
            Section("Symbols of the whole lesson", ("symbols",), self.symbols),
            Section("LaTeX macros of the whole lesson", ("macros",), self.macros),
        ]
        self.setLayout(column(*self.sections, self.notation, spacing=8))

    def refresh(self) -> None:
        step = self._editor.draft.step
        self._hiding.setVisible("question" in step or "choices" in step)
        self.hidden.set_value(step.get("hide", HIDING[-1 if "question" in step else 0]))
        slider = step.get("slider", {})
        self.slider.set_value(slider.get("setting"))
        for widget in (*self.ends, self._to):
            widget.setVisible(bool(slider))
        for entry, end in zip(self.ends, slider.get("range", ()), strict=False):
            entry.show_number(end)
        self.controls.setText(", ".join(map(meaning, step.get("controls", ()))) or "None")
        symbols = self._editor.draft.symbols
        self.symbols.set_value(symbols and symbols.name)
        self.macros.show_text(self._editor.draft.head.get("macros", ""))
        self.notation.setChecked(bool(step.get("about_notation")))

    def _choose_symbols(self, name: str | None) -> None:
        if name != "":
            self._editor.edit(lambda draft: draft.headed(symbols=name and NOTATIONS[name]._asdict()))
        self.refresh()

    def _choose_slider(self, setting: str | None) -> None:
        self._editor.set(slider=setting and {"setting": setting, "range": _RANGES.get(setting, _USUAL_RANGE)})

    def _write_range(self) -> None:
        ends = [entry.number for entry in self.ends]
        self._editor.set("slider", slider={"setting": self.slider.value, "range": ends})

    def _offer_controls(self, menu: QMenu) -> None:
        kept = set(self._editor.draft.step.get("controls", ()))
        for name in CONTROLS:
            after = [each for each in CONTROLS if each in kept ^ {name}]
            action = menu.addAction(meaning(name), partial(self._editor.set, controls=after or None))
            action.setCheckable(True)
            action.setChecked(name in kept)

    def _fix_notation(self, fixed: bool) -> None:
        editor = self._editor
        editor.catch_up()
        notation = editor.staging.look().display if fixed else {}
        display = editor.draft.step.get("display", {}) | notation
        editor.set(about_notation=fixed or None, display=display or None)
