"""Every column of the open table, and the role that each plays."""

from collections.abc import Callable
from functools import partial, reduce

from svmplayground.notes import Note
from svmplayground.scene.cells import Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.gap_marks import suspected_gaps
from svmplayground.scene.roles import with_columns, with_gap_marks, with_kind, with_role
from svmplayground.scene.scene import Scene
from svmplayground.ui import vocabulary
from svmplayground.ui.background import Background
from svmplayground.ui.columns.describing import of_scene
from svmplayground.ui.columns.listing import ColumnList
from svmplayground.ui.figures.marks import control
from svmplayground.ui.files.drafts import ready_to_show
from svmplayground.ui.text import tooltip
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench
from svmplayground.ui.widgets.basics import Choice, button, column, label, row, set_role

_MOST_SEARCHED = 200  # columns, for a mark of a gap
Change = Callable[[Scene], Scene]


class ColumnsView(DrawerView):
    SERVES_SPARSE = True
    rest_seconds = 0.25  # each edit of the points redraws every picture in sight

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._data: Dataset | None = None
        self._pending: list[Change] = []
        self._pending_in = self.store.scene.document
        self._complaint, self._task = "", self.store.scene.params.task
        self.background = Background("roles", self)
        self.background.failed.connect(self._refuse)
        self.list = ColumnList(self.store.display.theme, self._set_role)
        self.gaps = Choice("Gaps", vocabulary.ABOUT_GAPS, self._set_gaps, vocabulary.GAPS.items())
        self.gaps.keep_whole()
        self.message = label(role="note")
        self.list.offered.connect(self._offer_kinds)
        self._mark: Note | None = None
        self.mend = button("", "Count this value as missing, in every column.", self._treat_as_gap)
        self.setLayout(column(row(control(self.list.filter), self.gaps), self.list, self.message, self.mend))

    def obstacle(self) -> Obstacle | None:
        return None

    def refresh(self) -> None:
        scene, columns = self.store.scene, self.list.columns
        if scene.data is not self._data or scene.params.task != self._task:
            self._data, self._task = scene.data, scene.params.task
            self._complaint, columns = "", of_scene(scene)
            numbers = (own for own in scene.data.features[:_MOST_SEARCHED] if own.kind == "number")
            self._mark = next(
                (note for own in numbers for note in suspected_gaps(own.name, own.values)), None
            )
        self.list.show_columns(columns, self.store.display.theme)
        origin = scene.data.origin
        self.gaps.set_value(scene.params.missing)
        aside = f" Rows left out for a gap: {len(origin.aside):,}." if origin and origin.aside else ""
        told = "Changing the columns…" if self._pending else f"{self.list.summary()}.{aside}"
        self.message.setText(self._complaint or (f"{told} {self._mark.sentence}" if self._mark else told))
        self.mend.setText(self._mark.remedy.label if self._mark and self._mark.remedy else "")
        self.mend.setVisible(self._mark is not None)
        set_role(self.message, "warning" if self._complaint else "note")

    def _set_role(self, at: int, role: Role) -> None:
        table = self.store.scene.data.table
        if self._data is not None and (name := self._data.table[at].name) in [own.name for own in table]:
            self._change(partial(with_role, column=name, role=role))

    def _offer_kinds(self, at: int) -> None:
        assert self._data is not None
        own, menu = self._data.table[at], self.list.menu
        if (
            self.list.columns
            and self.list.columns.roles[at] not in (Role.LABEL, Role.WEIGHT)
            and own.kind not in ("empty", "sparse")
        ):
            menu.addSeparator()
            for kind, (title, about) in vocabulary.KINDS.items():
                change = partial(with_kind, name=own.name, kind=kind)
                action = menu.addAction(
                    "&Dates" if own.reading.is_moment and kind == "number" else title,
                    partial(self._change, change),
                )
                action.setToolTip(tooltip(about))
                action.setCheckable(True)
                action.setChecked(
                    kind == ("number" if own.levels is None else "words" if own.kind == "words" else "text")
                )

    def _treat_as_gap(self) -> None:
        if self._mark and self._mark.remedy:
            self._change(partial(with_gap_marks, marks=[self._mark.remedy.changes["gaps"]]))

    def _set_gaps(self, missing: str) -> None:
        if missing != self.store.scene.params.missing or self._pending:
            self._change(partial(with_columns, missing=missing))

    def _change(self, *changes: Change) -> None:
        """On a worker. Changes that come faster than they are made are all kept, until other data is opened."""
        before = self.store.scene
        wanted = [*(self._pending if before.document is self._pending_in else ()), *changes]
        self._pending, self._pending_in, self._complaint = wanted, before.document, ""

        def made(_: object) -> Scene:
            return ready_to_show(reduce(lambda scene, change: change(scene), wanted, before))

        self.background.run(made, partial(self._apply, before))
        self.changed.emit()

    def _apply(self, before: Scene, after: Scene) -> None:
        now = self.store.scene
        if now.document is before.document and not now.asks_the_same(before):  # it was edited meanwhile
            self._change()
            return
        self._pending = []
        if now.document is before.document and after is not before:
            self.store.carry_on_with(after, "Change Columns")
        self.changed.emit()

    def _refuse(self, reason: str) -> None:
        self._pending, self._complaint = [], reason
        self.changed.emit()
