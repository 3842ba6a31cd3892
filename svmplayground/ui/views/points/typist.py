"""Turns what is typed into the table into edits of the scene."""

import numpy as np

from svmplayground.scene import edits
from svmplayground.scene.dataset import Dataset
from svmplayground.ui.views.base import Workbench
from svmplayground.ui.views.points.entries import cell_value, with_named_class, with_texts
from svmplayground.ui.views.points.sheet import CLASS, NEW, Sheet


class Typist:
    def __init__(self, bench: Workbench, sheet: Sheet) -> None:
        self._store, self._canvas, self._sheet = bench.store, bench.canvas, sheet
        self.added = 0

    def check(self, point: int, field: int, text: str) -> None:
        """Raises InputError for what cannot be entered. The last row's cells may be left empty for now."""
        data = self._store.scene.data
        if point == NEW and not text.strip():
            return
        if field == CLASS:
            with_named_class(data, text)
        else:
            cell_value(self._store.scene, field, text)

    def enter(self, point: int, field: int, text: str) -> None:
        """Text that has passed `check`."""
        data, draft = self._store.scene.data, self._sheet.draft
        if point == NEW:
            draft[field] = text
            if not text.strip():
                del draft[field]
        elif field == CLASS:
            named, slot = with_named_class(data, text)
            self._store.edit("Relabel", lambda _: edits.relabel_points(named, [point], slot))
        else:
            value = cell_value(self._store.scene, field, text)
            self._place(
                "Move Point",
                edits.move_points(with_texts(data, {field: text}), [point], (field,), [value]),
                point,
            )

    def missing(self) -> int | None:
        """The first feature that the last row still lacks."""
        return next((f for f in range(self._store.scene.data.n_features) if f not in self._sheet.draft), None)

    def add(self) -> None:
        """Make the last row a point. Without a class of its own it gets the current one."""
        data, draft = self._store.scene.data, self._sheet.draft
        point = [
            cell_value(self._store.scene, field, draft.get(field, "")) for field in range(data.n_features)
        ]
        data = with_texts(data, {field: draft.get(field, "") for field in range(data.n_features)})
        data, slot = (
            with_named_class(data, draft[CLASS]) if CLASS in draft else (data, self._store.display.slot)
        )
        data = edits.add_points(data, np.array([point]), slot)
        draft.clear()
        self.added += 1
        self._place("Add Point", data, int(data.ids[-1]))
        self._store.show(slot=slot)

    def _place(self, name: str, data: Dataset, point: int) -> None:
        """Apply the edit, and bring the point into sight."""
        if data is self._store.scene.data:
            return
        self._store.edit(name, lambda _: data)
        viewport = self._canvas.picture.viewport
        row = int(data.rows_of(point))
        place = self._canvas.picture.projection.places(slice(row, row + 1))[0]
        if not viewport.rect.adjusted(8, 8, -8, -8).contains(viewport.point(place)):
            self._store.look(bounds=None)
