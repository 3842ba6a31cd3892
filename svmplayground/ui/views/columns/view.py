"""Every column of the open table, and the role that each plays."""

from collections.abc import Callable
from functools import partial, reduce

from svmplayground.scene.cells import Role
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.roles import with_columns, with_role
from svmplayground.scene.scene import Scene
from svmplayground.ui import vocabulary
from svmplayground.ui.background import Background
from svmplayground.ui.columns.describing import of_scene
from svmplayground.ui.columns.listing import ColumnList
from svmplayground.ui.figures.marks import control
from svmplayground.ui.files.drafts import ready_to_show
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench
from svmplayground.ui.widgets.basics import Choice, column, label, row, set_role

Change = Callable[[Scene], Scene]


class ColumnsView(DrawerView):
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
        self.setLayout(column(row(control(self.list.filter), self.gaps), self.list, self.message))

    def obstacle(self) -> Obstacle | None:
        return None

    def refresh(self) -> None:
        scene, columns = self.store.scene, self.list.columns
        if scene.data is not self._data or scene.params.task != self._task:
            self._data, self._task = scene.data, scene.params.task
            self._complaint, columns = "", of_scene(scene)
        self.list.show_columns(columns, self.store.display.theme)
        origin = scene.data.origin
        self.gaps.set_value(scene.params.missing)
        aside = f" Rows left out for a gap: {len(origin.aside):,}." if origin and origin.aside else ""
        told = "Changing the columns…" if self._pending else f"{self.list.summary()}.{aside}"
        self.message.setText(self._complaint or told)
        set_role(self.message, "warning" if self._complaint else "note")

    def _set_role(self, at: int, role: Role) -> None:
        table = self.store.scene.data.table
        if self._data is not None and (name := self._data.table[at].name) in [own.name for own in table]:
            self._change(partial(with_role, column=name, role=role))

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
