"""Over the canvas: the step's words as a student will see them, and what the canvas stands for."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from svmplayground.lessons.lesson import TEXTS
from svmplayground.lessons.steps import cut
from svmplayground.lessons.wording import Piece, facts_named, worded
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import column, explained, label, row, set_role
from svmplayground.ui.widgets.prose import Prose

_SETTING = "Step {} starts as below. Changes to the points, settings and view go into it."
_RECORDING = "● Recording. Do below what Page Down is to do in step {}."
_LEFT_OUT = "A sentence is left out while {{{}}} has no value."
_THEN_NOW = "Then, with the values as they are now: "
_MOST_LINES = 4


class Preview(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._editor = editor
        self.texts = dict(zip(TEXTS, (Prose(), Prose("heading"), Prose("proved")), strict=True))
        self._maths: dict[str, set[Piece]] = {}
        self.caption = label(role="note")
        self._worded: object = None
        self.swap = explained(
            QPushButton("Settings"),
            "Settings",
            "Show the settings and views in place of the lesson's form. There is room for only one.",
        )
        self.swap.setCheckable(True)
        self.swap.toggled.connect(lambda on: self.swap.setText("Back to the step" if on else "Settings"))
        self.swap.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        foot = row(self.caption, self.swap)
        foot.setStretch(0, 1)
        for prose in self.texts.values():
            prose.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = column(*self.texts.values(), foot, spacing=2)
        layout.setContentsMargins(12, 6, 8, 5)
        self.setLayout(layout)

    def refresh(self) -> None:
        editor, display = self._editor, self._editor.store.display
        texts = {key: cut(one_line(editor.draft.step.get(key, ""))) for key in TEXTS}
        # Under the same words it never shrinks, so that the canvas keeps still as values come and go.
        worded_now = texts, self.width(), display.theme.scale
        self.setMinimumHeight(self.height() if worded_now == self._worded else 0)
        self._worded = worded_now
        names = [name for text in texts.values() for name in facts_named(text)]
        facts = editor.staging.facts(display.notation.with_half, names)
        macros = editor.draft.head.get("macros", "") + editor.draft.step.get("macros", "")
        for key, prose in self.texts.items():
            pieces = worded(texts[key], facts, display.notation, macros)
            if not (maths := {piece for piece in pieces if piece.is_maths}) <= self._maths.get(key, set()):
                self._maths[key] = maths
                prose.prepare(maths)
            prose.set_pieces(
                [Piece(_THEN_NOW if facts_named(texts[key]) else "Then: "), *pieces]
                if key == "then"
                else pieces
            )
            prose.setMaximumHeight(_MOST_LINES * (prose.fontMetrics().lineSpacing() + 6))
            prose.setVisible(bool(texts[key]))
        absent = [name for name in names if name in facts and facts[name] in (None, "")]
        is_solved = editor.store.fit is not None or not editor.store.scene.problem.is_solvable
        usual = (_RECORDING if editor.is_recording else _SETTING).format(editor.draft.index + 1)
        if absent and is_solved and not editor.is_recording:
            usual = f"{usual} {_LEFT_OUT.format(absent[0])}"
        problem = editor.canvas_problem and f"This is not kept. {editor.canvas_problem} Ctrl+Z goes back."
        self.caption.setText(problem or usual)
        set_role(self.caption, "warning" if problem or editor.is_recording else "note")
