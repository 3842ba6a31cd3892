"""The strip above the canvas that holds a lesson's step."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from svmplayground.lessons.glossary import explained_terms
from svmplayground.lessons.lesson import Step
from svmplayground.lessons.questions import givens
from svmplayground.lessons.wording import Piece, as_text, worded
from svmplayground.svm.formulations.notation import Notation
from svmplayground.ui.teaching.answer_row import AnswerRow
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import caption, one_line
from svmplayground.ui.theme import RIGHT
from svmplayground.ui.widgets.basics import button, column, label, row, set_role
from svmplayground.ui.widgets.prose import Prose

_MOST_CHOICES = 4
_TICK = "✓ "


class LessonCard(QFrame):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._player = player
        self._notation: Notation | None = None  # that the step has been worded in
        self._hinted: object = None
        self.text, self.ask, self.hint = Prose(), Prose("heading"), Prose("warning")
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.answer = AnswerRow(player)
        self.place = label(role="note", wrap=False)
        self.place.setAlignment(RIGHT)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.choices = [
            button(
                f"Answer {index + 1}", f"Your prediction (Alt+{index + 1}).", partial(player.choose, index)
            )
            for index in range(_MOST_CHOICES)
        ]
        for index, choice in enumerate(self.choices):
            choice.setShortcut(f"Alt+{index + 1}")
        self.show_me = button("Show me", "Have the step done for you (Page Down).", player.perform)
        self.undo = button("Undo", "Take the last change back (Ctrl+Z).", player.store.undo)
        self.back = button("Back", "The step before (Page Up).", partial(player.move, -1))
        self.next = button("Next", "The next step, whether this one is done or not.", player.go_on)
        self.leave = button("Leave", "End the lesson, and go back to your own work.", player.leave)
        self.more = button("", "A step shows only the controls that it needs.", self._toggle_controls, "link")
        self.more.setAccessibleName("All controls")
        moves = self.more, self.show_me, self.undo, self.back, self.next, self.leave
        controls = row(*self.choices, self.answer, self.place, *moves)
        controls.setStretchFactor(self.answer, 4)
        controls.setStretchFactor(self.place, 1)
        layout = column(self.text, self.ask, controls, self.hint, spacing=2)
        layout.setContentsMargins(12, 6, 8, 5)
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        player.stepped.connect(self._show_step)
        player.updated.connect(self._refresh)
        self.answer.hinted.connect(self._refresh)
        for signal in (self.answer.hinted, self.text.maths_arrived, self.ask.maths_arrived):
            signal.connect(self._hold_the_height)
        self.hide()

    def lead_back_to_editor(self, is_editing: bool) -> None:
        self.leave.setText("Edit again" if is_editing else "Leave")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hold_the_height()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            QTimer.singleShot(0, self, self._hold_the_height)

    def _toggle_controls(self) -> None:
        self._player.show_all_controls(not self._player.shows_all_controls)
        self._refresh()

    def _show_step(self) -> None:
        player, step = self._player, self._player.step
        self.setVisible(step is not None)
        if step is None or player.lesson is None:
            return
        for index, choice in enumerate(self.choices):
            choice.setVisible(index < len(step.choices))
        self.ask.setVisible(bool(step.ask or step.has_a_task))
        self.back.setEnabled(player.index > 0)
        is_last = player.index + 1 == len(player.lesson.steps)
        self.next.setEnabled(not is_last or player.following is not None)
        self.next.setText("Next lesson" if is_last and player.following else "Next")
        self._notation = None
        self._refresh()

    def _refresh(self) -> None:
        player, progress, mark = self._player, self._player.progress, self.answer.mark
        if progress is None:
            return
        step, done = progress.step, progress.is_done
        if player.notation != self._notation:
            self._word_afresh(step)
        self.text.set_pieces(explained_terms(player.explanation(), player.notation))
        self.ask.set_pieces([Piece(_TICK if done else ""), *player.worded(step.ask)])
        set_role(self.ask, "done" if done else "heading")
        given = givens(step.scene, player.notation) if step.question else ""
        self.hint.set_pieces([Piece(mark.hint if mark else given)])
        set_role(self.hint, "" if mark is None else "proved" if mark.is_right else "warning")
        is_wrong = progress.chosen not in (None, step.answer) and not done
        if is_wrong and progress.chosen is not None:
            self.hint.set_pieces([Piece(as_text(player.worded(step.reason_against(progress.chosen))))])
            set_role(self.hint, "warning")
        self.hint.setVisible(is_wrong or step.question is not None)
        if self._hinted != (hinted := (is_wrong, progress.chosen)):
            self._hinted = hinted
            self._hold_the_height()
        for index, (choice, words) in enumerate(zip(self.choices, step.choices, strict=False)):
            if (shown := as_text(player.worded(words))) != choice.accessibleName():
                shortcut = choice.shortcut()
                choice.setText(caption(shown))
                choice.setAccessibleName(shown)
                choice.setShortcut(shortcut)  # setting the text clears it
            set_role(choice, "" if index != progress.chosen else "right" if index == step.answer else "wrong")
        presenting = player.store.display.presenting
        self.more.setText("Fewer controls" if player.shows_all_controls else "All controls")
        self.more.setVisible(not presenting)
        self.show_me.setVisible(not (presenting or step.choices) and progress.can_be_performed)
        self.undo.setVisible(
            player.controls is not None
            and bool(player.store.history.undo_name)
            and not progress.was_performed
        )
        onward = self.next if self.next.isEnabled() else self.leave
        for each in (self.next, self.leave):
            set_role(each, "primary" if (done or not step.has_a_task) and each is onward else "")

    def _word_afresh(self, step: Step) -> None:
        self._notation = self._player.notation
        self.text.prepare(self._at_its_longest(step, step.text) + self._at_its_longest(step, step.then))
        self.ask.prepare(self._at_its_longest(step, step.ask))
        QTimer.singleShot(0, self, self._hold_the_height)

    def _at_its_longest(self, step: Step, text: str) -> list[Piece]:
        long = {name: "−0.0000" for names in step.facts_used().values() for name in names}
        return explained_terms(worded(text, long, self._player.notation, step.macros), self._player.notation)

    def _hold_the_height(self) -> None:
        """Room for the step's longest wording, so that the canvas never jumps under a drag."""
        player, step = self._player, self._player.step
        if step is None or player.lesson is None:
            return
        self.ensurePolished()
        width, longest = self.width() - 22, partial(self._at_its_longest, step)
        height = 14 + (self.answer if step.question else self.back).sizeHint().height()
        height += self.text.height_for(map(longest, (step.text, step.then)), width)
        if not self.ask.isHidden():
            height += 2 + self.ask.height_for([[Piece(_TICK), *longest(step.ask)]], width)
        if not self.hint.isHidden():
            one_line_high = round(1.2 * self.hint.fontMetrics().height())  # a symbol's font can be taller
            height += 2 + max(self.hint.heightForWidth(width), one_line_high)
        self.setFixedHeight(height)
        counter = f"{player.index + 1} of {len(player.lesson.steps)}"
        titled = f"{one_line(player.lesson.title)} · {counter}"
        fits = self.place.fontMetrics().horizontalAdvance(titled) < self.place.width()
        self.place.setText(titled if fits else counter)
