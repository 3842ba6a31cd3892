"""Shows how a table was understood, and lets the user correct it before it is opened."""

from dataclasses import replace
from typing import Any, cast

from PySide6.QtWidgets import QDialog, QFormLayout, QLabel, QWidget

from svmplayground.phrases import counted
from svmplayground.scene.cells import APART, Role
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import SETTINGS
from svmplayground.svm.models.tasks import TASKS, Task
from svmplayground.tables.cells.words import could_be_class
from svmplayground.tables.columns.table import Column, Kind, Table
from svmplayground.tables.roles.features import default_features
from svmplayground.tables.roles.label import label_candidates
from svmplayground.tables.roles.lookup import NONE
from svmplayground.ui import vocabulary
from svmplayground.ui.background import Background
from svmplayground.ui.columns.describing import column_title, contents, of_table
from svmplayground.ui.columns.listing import ColumnList
from svmplayground.ui.dialogs import size_within
from svmplayground.ui.files.drafts import Draft, make_draft
from svmplayground.ui.files.preview import Preview
from svmplayground.ui.files.reading_bar import ReadingBar
from svmplayground.ui.files.sources import TableInput
from svmplayground.ui.files.waiting import Meter
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import Theme
from svmplayground.ui.widgets.basics import (
    SPACER,
    Choice,
    button,
    check_box,
    column,
    holding,
    label,
    row,
    scrolling,
)

_MOST_WORDS = 1000  # a column with more is no label
_TEXT = {"encode": "Encode as indicators", "drop": "Leave text columns out"}
_ABOUT_TEXT = "A text column becomes a 0/1 indicator for each of its values."
_TASKS = {task: f"{task.title}: {task.aim}" for task in TASKS.values()}
_ABOUT_TASK = "Classification, regression, or a boundary around the usual rows, which needs no label."


class ImportDialog(QDialog):
    """Once it is accepted, `draft.scene` is what to open."""

    def __init__(
        self, window: QWidget, theme: Theme, background: Background, source: TableInput, draft: Draft
    ) -> None:
        super().__init__(window)
        self.setWindowTitle(f"Import {one_line(source.title)}")
        self._background, self._source = background, source
        self.draft, self._choices = draft, draft.choices
        self._listed_table: Table | None = None
        self._pending = self._open_when_ready = False
        self.reading = ReadingBar(source.path is None, lambda options: self._choose(reading=options))
        self.preview = Preview(draft, theme)
        self.task = Choice("Task", _ABOUT_TASK, self._choose_task, _TASKS.items())
        self.label = Choice("Label", "The column to predict.", lambda at: self._ask_for(label=at))
        self.label.setPlaceholderText("Choose…")
        self.scaling = Choice("Scaling", vocabulary.ABOUT_SCALING, lambda kind: self._ask_for(scale=kind))
        self.train_on = Choice(
            "Train on",
            "On the two columns that separate the classes best, the picture is exact. On all of them the "
            "model is usually better, and the picture is a slice through it.",
            lambda everything: self._choose(train_on_all=everything),
        )
        self.na_is_class = check_box(
            "NA is a class, not a gap",
            "As in North America. Otherwise those rows are left out.",
            lambda as_class: self.reading.set("na_is_class", as_class),
        )
        self.gaps = Choice(
            "Gaps", vocabulary.ABOUT_GAPS, lambda how: self._ask_for(missing=how), vocabulary.GAPS.items()
        )
        self.text = Choice("Text", _ABOUT_TEXT, self._choose_text, _TEXT.items())
        self.columns, self.heading = ColumnList(theme, self._choose_role), label(role="heading", wrap=False)
        self.all = button("All", "Make the listed columns features, but for ids and names.", self._use_listed)
        self.none = button("None", "Ignore every listed feature.", self._ignore_listed)
        self.problem, self.summary, self.notes = label(role="warning"), label(), label(role="note")
        self.mend = button("", "Count this value as missing, in every column.", self._treat_as_gap)
        self._meter = Meter()
        self.cancel = button("Cancel", "Leave the open work as it is.", self.reject)
        self.confirm = button(
            "Open", "Open these points. Undo brings back what was open.", self.accept, "primary"
        )
        self._lay_out()
        size_within(self, window, 980 * theme.scale, 700 * theme.scale)
        background.failed.connect(self._fail)
        self.finished.connect(self._stop)
        self._show(draft)
        (self.confirm if draft.scene else self.label if draft.table else self.preview.view).setFocus()

    def _lay_out(self) -> None:
        self._form = QFormLayout(verticalSpacing=6, horizontalSpacing=8)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for choice in (self.task, self.label, self.text, self.gaps, self.scaling, self.train_on):
            self._form.addRow(choice.accessibleName(), choice)
        self._label_caption = cast("QLabel", self._form.labelForField(self.label))
        self._form.insertRow(2, "", self.na_is_class)
        listing = column(row(self.heading, SPACER, self.columns.filter, self.all, self.none), self.columns)
        account = scrolling(holding(column(self.summary, self.notes, row(self.mend, SPACER), SPACER)))
        halves = row(column(self._form, account, spacing=10), listing, spacing=18)
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        self._columns = holding(halves)
        buttons = row(self._meter, SPACER, self.cancel, self.confirm)
        layout = column(
            self.reading, self.preview.view, self._columns, self.problem, buttons, margin=14, spacing=10
        )
        layout.setStretch(1, 2)
        layout.setStretch(2, 5)
        self.setLayout(layout)
        self.confirm.setDefault(True)

    def accept(self) -> None:
        """A choice that is still being worked out is waited for, so that it is never ignored."""
        self._open_when_ready = self._pending
        if not self._pending and self.draft.scene:
            super().accept()

    def _choose(self, **changes: Any) -> None:
        self._choices = choices = replace(self._choices, **changes)
        source, earlier = self._source, self.draft
        self._set_pending(True)
        self._columns.setEnabled(choices.reading == earlier.choices.reading)  # else they may be other columns
        self._meter.follow(
            self._background, lambda report: make_draft(source, choices, earlier, report), self._show
        )

    def _ask_for(self, **options: Any) -> None:
        """Change the recipe. A setting of None goes back to its guess."""
        recipe = self._choices.recipe
        settings = {**recipe.settings, **{name: options.pop(name) for name in SETTINGS if name in options}}
        settings = {name: value for name, value in settings.items() if value is not None}
        self._choose(recipe=replace(recipe, settings=settings, **options))

    def _choose_role(self, at: int, role: Role) -> None:
        if role is Role.LABEL:
            self._ask_for(label=at, task=self._choices.recipe.task if self.draft.task.has_truth else None)
        elif self.draft.roles[at] is Role.LABEL:
            self._show_problem("That column is the label. Make another column the label first.")
        elif role in APART:
            roles = {own: was for own, was in self._choices.recipe.roles.items() if own != at}
            self._ask_for(roles=roles, **{"groups": NONE, "time": NONE, APART[role]: at})
        else:
            was_apart = self.columns.columns and self.columns.columns.roles[at] in APART
            shuffled = {"groups": NONE, "time": NONE} if was_apart else {}
            self._ask_for(roles=self._choices.roles_with([at], role), **shuffled)

    def _choose_task(self, task: Task) -> None:
        """A number that is the label stays so. Otherwise the new task makes its own guess."""
        table, at = self.draft.table, self.draft.label
        stays = task.has_target and table and at is not None and table.columns[at].numeric
        self._ask_for(task=task, label=at if stays else None)

    def _choose_text(self, how: str) -> None:
        """It overrules what was chosen for single text columns."""
        if table := self.draft.table:
            roles = {
                at: role
                for at, role in self._choices.recipe.roles.items()
                if table.columns[at].kind != Kind.TEXT
            }
            self._ask_for(text=how, roles=roles)

    def _use_listed(self) -> None:
        """Row ids leak the class, so they only ever become features one at a time."""
        if table := self.draft.table:
            usual = set(default_features(table, self.draft.label, self._choices.recipe.params.text))
            wanted = usual.intersection(self.columns.listed).difference(self.draft.having(Role.WEIGHT))
            self._ask_for(roles=self._choices.roles_with(wanted, Role.FEATURE))

    def _ignore_listed(self) -> None:
        chosen, roles = self._choices.recipe.roles, self.draft.roles
        features = (at for at in self.columns.listed if chosen.get(at, roles[at]) is Role.FEATURE)
        self._ask_for(roles=self._choices.roles_with(features, Role.IGNORED))

    def _show_problem(self, sentence: str) -> None:
        self.problem.setText(sentence)
        self.problem.setVisible(bool(sentence))

    def _set_pending(self, pending: bool) -> None:
        self._pending = pending
        self._meter.setVisible(pending)
        self.confirm.setEnabled(pending or self.draft.scene is not None)
        self.summary.setEnabled(not pending)
        self.notes.setEnabled(not pending)

    def _fail(self, reason: str) -> None:
        self._show(Draft(self._choices, problem=reason))

    def _stop(self) -> None:
        self._background.failed.disconnect(self._fail)
        self._background.cancel()

    def _show(self, draft: Draft) -> None:
        self.draft, self._choices, scene = draft, draft.choices, draft.scene
        self._set_pending(False)
        self.reading.show_draft(draft)
        self.preview.show_draft(draft)
        data = scene.data if scene else None
        listed = of_table(draft.table, draft.roles, data, draft.task) if draft.table else None
        self.columns.show_columns(listed, self.columns.theme)
        self.heading.setText(self.columns.summary())
        self._columns.setEnabled(True)
        self._columns.setVisible(draft.table is not None)
        if draft.table:
            self._show_label(draft.table)
            self._show_preparing(draft.table)
        self._show_training(scene)
        self._show_problem(draft.problem)
        self.summary.setText(contents(scene) if scene else "")
        notes = (
            (
                [note.sentence if note.kind == "gap_mark" else note.worded() for note in scene.notes]
                or ["Nothing was left out."]
            )
            if scene
            else []
        )
        self.notes.setText("\n".join(notes))
        self._mark = (
            next((note.remedy for note in scene.notes if note.kind == "gap_mark"), None) if scene else None
        )
        self.mend.setText(self._mark.label if self._mark else "")
        self.mend.setVisible(self._mark is not None)
        if self._open_when_ready:
            self.accept()

    def _treat_as_gap(self) -> None:
        if self._mark:
            self.reading.set("gaps", (*self._choices.reading.gaps, self._mark.changes["gaps"]))

    def _show_label(self, table: Table) -> None:
        if table is not self._listed_table:
            self._listed_table = table
            likely = {
                at: f"{_title(table.columns[at])} ({counted(len(table.columns[at].frequencies), 'value')})"
                for at in label_candidates(table)
            }
            fixed = table.format == "libsvm"
            others = ((at, _title(each)) for at, each in enumerate(table.columns) if at not in likely)
            self.label.set_options([*likely.items(), *(() if fixed else others)])
        self._form.setRowVisible(self.label, table.format != "libsvm" and self.draft.task.has_truth)
        self._label_caption.setText(vocabulary.role_title(Role.LABEL, self.draft.task))
        self.task.set_value(self.draft.task)
        self.label.set_value(self.draft.label)

    def _show_preparing(self, table: Table) -> None:
        """Each choice shows only where it makes a difference."""
        draft, choices = self.draft, self._choices
        features = (table.columns[at] for at in draft.having(Role.FEATURE))
        labels = () if draft.label is None else table.columns[draft.label].words
        self.text.set_value(choices.recipe.params.text)
        self.gaps.set_value(choices.recipe.params.missing)
        self.na_is_class.setChecked(choices.reading.na_is_class)
        for control, matters in (
            (
                self.text,
                any(own.kind == Kind.TEXT for at, own in enumerate(table.columns) if at != draft.label),
            ),
            (self.gaps, any(own.numeric and own.missing for own in features)),
            (self.na_is_class, choices.reading.na_is_class or any(map(could_be_class, labels[:_MOST_WORDS]))),
        ):
            self._form.setRowVisible(control, matters)

    def _show_training(self, scene: Scene | None) -> None:
        choices, count = self._choices, self.draft.roles.count(Role.FEATURE)
        found = (
            f": {vocabulary.SCALES[scene.params.scale].lower()}"
            if scene and choices.recipe.params.scale == "auto"
            else ""
        )
        self.scaling.set_options([("auto", f"Automatic{found}"), *vocabulary.SCALES.items()])
        self.scaling.set_value(choices.recipe.params.scale)
        table, two = self.draft.table, "The best two"
        if scene and table and scene.target is None:
            shown = (table.columns[self.draft.having(Role.FEATURE)[axis]] for axis in scene.view.axes)
            two += f": {', '.join(map(_title, shown))}"
        self.train_on.set_options([(True, f"All {count:,} features"), (False, two)])
        self.train_on.set_value(choices.train_on_all)
        self._form.setRowVisible(self.train_on, count > 2 and not self.draft.task.has_target)


def _title(own: Column) -> str:
    return column_title(own.name, own.named)
