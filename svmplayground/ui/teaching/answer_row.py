"""Where a step's question is answered: a field for each unknown, or the points picked on the canvas."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from svmplayground.errors import InputError
from svmplayground.lessons.marking import Mark, Marker
from svmplayground.lessons.questions import UNKNOWNS, Question
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import time_limit
from svmplayground.svm.formulations.notation import USUAL, Notation
from svmplayground.ui.background import Background
from svmplayground.ui.teaching.player import Player
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import button, explained, label, row, set_role
from svmplayground.work.runner import Job

_SOLVE_SECONDS = 10.0
_HOW = "Numbers such as -2, 0.25, 1/3 or sqrt(2)/2, with commas between several. Enter checks them."
_LISTS = {"w": ("w₁, w₂", 2), "alpha": ("one for each point", 3)}  # a prompt, and a share of the width


class AnswerRow(QWidget):
    hinted = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player, self._store = player, player.store
        self.mark: Mark | None = None
        self._marker: Marker | None = None
        self._check_is_due = self._shows_solution = False
        self._notation = USUAL  # of what has been typed
        self._background = Background("question", self)
        self._background.failed.connect(lambda reason: self._give(Mark(False, reason)))
        self.names = {name: label(wrap=False) for name in UNKNOWNS}
        self.entries = {name: QLineEdit() for name in UNKNOWNS}
        self.picked = label(wrap=False)
        self.picked.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.check = button("Check", "Mark this answer.", self._check, "primary")
        layout = row()
        for name, entry in self.entries.items():
            prompt, share = _LISTS.get(name, ("", 1))
            entry.setPlaceholderText(prompt)
            entry.setMinimumWidth(40)
            entry.returnPressed.connect(self._check)
            layout.addWidget(self.names[name])
            layout.addWidget(entry, share)
        layout.addWidget(self.picked, 1)
        layout.addWidget(self.check)
        self.setLayout(layout)
        player.stepped.connect(self._pose)
        player.updated.connect(self._refresh)

    @property
    def _question(self) -> Question | None:
        return self._player.step.question if self._player.step else None

    def _pose(self) -> None:
        step, question = self._player.step, self._question
        self._marker = self.mark = None
        self._check_is_due = self._shows_solution = False
        self._background.cancel()
        self.setVisible(question is not None)
        if step is None or question is None:
            return
        for name, entry in self.entries.items():
            entry.clear()
            for widget in (self.names[name], entry):
                widget.setVisible(name in question.find)
        self.picked.setVisible(question.pick is not None)
        self._background.run(partial(_solved, question, step.scene), self._take)
        self._refresh()

    def _take(self, marker: Marker) -> None:
        self._marker = marker
        if self._check_is_due:
            self._check()
        self._refresh()

    def _picked_numbers(self) -> list[int]:
        return sorted((self._store.scene.data.rows_of(self._store.selection) + 1).tolist())

    def _select(self, numbers: tuple[int, ...]) -> None:
        ids = self._store.scene.data.ids
        self._store.select([ids[number - 1] for number in numbers if number <= len(ids)])

    def _refresh(self) -> None:
        progress, question, notation = self._player.progress, self._question, self._store.display.notation
        if progress is None or question is None:
            return
        is_outdated = progress.is_answered and notation != self._notation
        if self._marker and (is_outdated or (progress.was_performed and not self._shows_solution)):
            self._show_solution(self._marker, notation)
        for name, title in question.labels(notation).items():
            self.names[name].setText(f"{title} =")
            explained(self.entries[name], title, _HOW).setReadOnly(progress.is_answered)
        self.check.setEnabled(not progress.is_answered)
        if not progress.is_answered:
            numbers = one_line(", ".join(map(str, self._picked_numbers())), 40)
            self.picked.setText(f"Picked: {numbers}" if numbers else "Click points to pick them.")
        set_role(self.picked, "" if len(self._store.selection) else "note")

    def _show_solution(self, marker: Marker, notation: Notation) -> None:
        self._shows_solution, self._notation = True, notation
        for name, text in marker.solution_texts(notation).items():
            self.entries[name].setText(text)
            self.entries[name].setCursorPosition(0)
        if marker.question.pick:
            numbers = marker.solution_points()
            self.picked.setText(f"Points: {one_line(', '.join(map(str, numbers)), 40) or 'none'}")
            self._select(numbers)
        self._give(Mark(True))

    def _check(self) -> None:
        marker, self._check_is_due = self._marker, self._marker is None
        if marker is None or not self.check.isEnabled():
            return
        self._notation = self._store.display.notation
        try:
            if marker.question.pick:
                mark = marker.mark_picked(self._picked_numbers())
            else:
                mark = marker.mark(
                    {name: entry.text() for name, entry in self.entries.items()}, self._notation
                )
                self._select(mark.points)
        except InputError as error:
            mark = Mark(False, str(error))
        self._give(mark)
        if mark.is_right:
            self._player.accept_answer()

    def _give(self, mark: Mark) -> None:
        self.mark = mark
        self.hinted.emit()


def _solved(question: Question, scene: Scene, job: Job) -> Marker:
    limit = time_limit(_SOLVE_SECONDS)

    def pause() -> None:
        job.pause()
        limit()

    return Marker.of(question, scene, pause)
