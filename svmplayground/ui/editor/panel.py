"""The editor's column: the title, the steps, the open step's form, and the ways out."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QFrame, QListWidget, QPushButton

from svmplayground.errors import InputError
from svmplayground.lessons.draft import Draft, Mistake
from svmplayground.lessons.lesson import Table
from svmplayground.lessons.loading import lesson_of
from svmplayground.lessons.review import Remark, review
from svmplayground.ui.background import Background
from svmplayground.ui.editor.editor import Editor
from svmplayground.ui.editor.fields import Entry
from svmplayground.ui.editor.files import DraftFiles
from svmplayground.ui.editor.form import StepForm
from svmplayground.ui.editor.preview import Preview
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import SPACER, button, column, explained, label, row, scrolling
from svmplayground.work.runner import Job

_LEAST_ROWS, _MOST_ROWS = 3, 5


class EditorPanel(QFrame):
    def __init__(self, editor: Editor, files: DraftFiles) -> None:
        super().__init__()
        self.setObjectName("editor")
        self._editor, self._files = editor, files
        self.preview = Preview(editor)
        self.title = Entry("Title", "The lesson's title.", self._retitle)
        self.steps = explained(QListWidget(), "Steps", "The lesson's steps. Click one to work on it.")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.steps.currentRowChanged.connect(lambda at: editor.edit(lambda draft: draft.at(max(at, 0))))
        self.form = StepForm(editor)
        self._page = scrolling(self.form)
        self._page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

        def step_button(text: str, explanation: str, change: Callable[[Draft], Draft]) -> QPushButton:
            return button(text, explanation, partial(editor.edit, change))

        self.add = step_button("Add step", "A new step after this one, starting from its scene.", Draft.added)
        self.add.clicked.connect(lambda: self.form.boxes["text"].setFocus())
        self.duplicate = step_button("Duplicate", "A copy of this step.", Draft.duplicated)
        self.up = step_button("↑", "Move this step earlier.", lambda draft: draft.moved(-1))
        self.down = step_button("↓", "Move this step later.", lambda draft: draft.moved(1))
        self.delete = step_button("Delete", "Take this step out. Ctrl+Z brings it back.", Draft.deleted)
        self.try_out = button(
            "Try it", "Play from this step as a student, then come back.", editor.try_out, "primary"
        )
        self.save = button("Save", "Write the lesson to a file (Ctrl+S).", files.save)
        self.leave = button("Close", "Back to your own work. An unsaved draft is kept.", files.close)
        self.state = label(role="note", wrap=False)
        self.remarks = label(role="warning")
        self._review: list[Remark] = []
        self._reviewed: Draft | None = None
        self._background = Background("review", self)
        layout = column(
            row(label("Lesson", "heading", wrap=False), self.title),
            self.steps,
            row(self.add, self.duplicate, self.delete, SPACER, self.up, self.down, spacing=3),
            self._page,
            self.remarks,
            row(self.try_out, self.save, self.state, SPACER, self.leave),
            margin=10,
        )
        layout.setStretchFactor(self._page, 1)
        self.setLayout(layout)
        self.hide()
        editor.changed.connect(self._refresh)
        editor.updated.connect(self._show_values)
        editor.refused.connect(self._point_at)
        files.saved.connect(self._refresh)

    def _refresh(self) -> None:
        if not self._editor.is_active:
            return
        draft, files = self._editor.draft, self._files
        self.title.show_text(draft.title)
        self._list_the_steps(draft)
        self.up.setEnabled(draft.index > 0)
        self.down.setEnabled(draft.index + 1 < len(draft.steps))
        self.delete.setEnabled(len(draft.steps) > 1)
        self.state.setText("Draft" if not files.is_saved else "Saved" if files.path else "")
        self.form.refresh()
        self._show_values()
        if draft != self._reviewed:
            self._reviewed = draft
            self._background.run(partial(_reviewed, draft), self._show_remarks)
        self._show_remarks(self._review)

    def _show_remarks(self, remarks: list[Remark]) -> None:
        """Those about this step, or else the first about another."""
        self._review, index = remarks, self._editor.draft.index if self._editor.revisions else None
        own = [remark.sentence for remark in remarks if remark.step == index]
        self.remarks.setText(" ".join(own[:2] or map(str, remarks[:1])))
        self.remarks.setVisible(bool(remarks))

    def _list_the_steps(self, draft: Draft) -> None:
        steps = self.steps
        with QSignalBlocker(steps):
            while steps.count() > len(draft.steps):
                steps.takeItem(steps.count() - 1)
            steps.addItems([""] * (len(draft.steps) - steps.count()))
            for at, step in enumerate(draft.steps):
                steps.item(at).setText(f"{at + 1}. {_gist(step)}")
            steps.setCurrentRow(draft.index)
        steps.setFixedHeight(min(max(steps.count(), _LEAST_ROWS), _MOST_ROWS) * steps.sizeHintForRow(0) + 4)

    def _show_values(self) -> None:
        if self._editor.is_active:
            self.form.checks.show_values()
            self.preview.refresh()

    def _retitle(self) -> None:
        title = self.title.text()
        self._editor.edit(lambda draft: draft.titled(title), "title")

    def _point_at(self, mistake: Mistake) -> None:
        place = "" if mistake.step is None else f"Mend step {mistake.step + 1} first. "
        self._editor.store.notice.emit(place + mistake.sentence)
        QTimer.singleShot(0, self, self._scroll_to_the_mistake)

    def _scroll_to_the_mistake(self) -> None:
        if self.form.wrong:
            self._page.ensureWidgetVisible(self.form.wrong.mistake)


def _reviewed(draft: Draft, job: Job) -> list[Remark]:
    try:
        return review(lesson_of(draft.document(), "", lambda _: job.pause()))
    except InputError:  # the form names a mistake
        return []


def _gist(step: Table) -> str:
    return one_line((step.get("ask") or step.get("text", ""))[:200]) or "(no text yet)"
