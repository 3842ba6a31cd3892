"""The strip above the canvas that holds a lesson's step."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from svmplayground.lessons.wording import PLACEHOLDER
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import caption, one_line
from svmplayground.ui.widgets.basics import button, column, label, row, set_role

_MOST_CHOICES = 4
_TICK = "✓ "


class LessonCard(QFrame):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._player = player
        self.text, self.ask = label(), label(role="heading")
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.place = label(role="note", wrap=False)
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.choices = [
            button(
                f"Answer {index + 1}", f"Your prediction (Alt+{index + 1}).", partial(player.choose, index)
            )
            for index in range(_MOST_CHOICES)
        ]
        for index, choice in enumerate(self.choices):
            choice.setShortcut(f"Alt+{index + 1}")
        self.back = button("Back", "The step before (Page Up).", partial(player.move, -1))
        self.next = button("Next", "The next step (Page Down).", partial(player.move, 1))
        self.leave = button("Leave", "End the lesson, and go back to your own work.", player.leave)
        controls = row(*self.choices, self.place, self.back, self.next, self.leave)
        controls.setStretchFactor(self.place, 1)
        layout = column(self.text, self.ask, controls, spacing=2)
        layout.setContentsMargins(12, 6, 8, 5)
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        player.stepped.connect(self._show_step)
        player.updated.connect(self._refresh)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hold_the_height()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            QTimer.singleShot(0, self, self._hold_the_height)

    def _show_step(self) -> None:
        player, step = self._player, self._player.step
        self.setVisible(step is not None)
        if step is None or player.lesson is None:
            return
        for index, choice in enumerate(self.choices):
            choice.setVisible(index < len(step.choices))
            if index < len(step.choices):
                shortcut = choice.shortcut()
                choice.setText(caption(step.choices[index]))
                choice.setAccessibleName(step.choices[index])
                choice.setShortcut(shortcut)  # setting the text clears it
        self.back.setEnabled(player.index > 0)
        self.next.setEnabled(player.index + 1 < len(player.lesson.steps))
        self._refresh()
        QTimer.singleShot(0, self, self._hold_the_height)

    def _refresh(self) -> None:
        player, step = self._player, self._player.step
        if step is None:
            return
        done, wrong = player.is_done, player.chosen not in (None, step.answer)
        self.text.setText(player.filled(step.then if done and step.then else step.text))
        self.ask.setText((_TICK if done else "Not quite. " if wrong else "") + player.filled(step.ask))
        set_role(self.ask, "done" if done else "heading")
        for index, choice in enumerate(self.choices):
            set_role(choice, "" if index != player.chosen else "wrong" if wrong else "right")
        onward = self.next if self.next.isEnabled() else self.leave
        for each in (self.next, self.leave):
            set_role(each, "primary" if done and each is onward else "")

    def _hold_the_height(self) -> None:
        """Room for the step's longest wording, so that the canvas never jumps under a drag."""
        player, step = self._player, self._player.step
        if step is None or player.lesson is None:
            return
        self.ensurePolished()
        height = 15 + self.back.sizeHint().height() + 1
        asks = (("Not quite. " if step.choices else _TICK) + step.ask,)
        for shown, wordings in ((self.text, (step.text, step.then)), (self.ask, asks)):
            measure = partial(
                shown.fontMetrics().boundingRect, 0, 0, self.width() - 22, 0, Qt.TextFlag.TextWordWrap
            )
            height += max(measure(PLACEHOLDER.sub("−0.0000", wording)).height() for wording in wordings)
        self.setFixedHeight(height)
        counter = f"{player.index + 1} of {len(player.lesson.steps)}"
        titled = f"{one_line(player.lesson.title)} · {counter}"
        fits = self.place.fontMetrics().horizontalAdvance(titled) < self.place.width()
        self.place.setText(titled if fits else counter)
