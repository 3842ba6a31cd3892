"""The plainest projection: one or two of the table's columns, with any others held fixed."""

from functools import cached_property
from typing import Any

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import COLUMNS, Bounds
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.preparation import Number
from svmplayground.svm.encoding.readings import PLAIN, Reading
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.models.model import Model
from svmplayground.work.drawing.projection import Misplaced, Projection, RowNamer, short
from svmplayground.work.fit import Fit

_JITTER_WIDTH = 0.7  # of a band
_JITTER_STEPS = 0.7548776662466927, 0.5698402909980532  # Roberts's R2 sequence, which fills a square evenly


class Columns(Projection):
    name, title = COLUMNS, "Two columns"
    summary = "in your own units, and the one in which points can be placed and dragged."

    def __init__(self, scene: Scene) -> None:
        self.scene, self._axes = scene, scene.view.axes
        self.is_graph = self.is_striped = len(self._axes) == 1
        self.target_axis = self._axes.index(scene.target) if scene.target in self._axes else None
        self.is_exact = not scene.is_slice
        self._inputs = [at for at in range(len(self._axes)) if at != self.target_axis]
        self.equal_aspect = scene.view.equal_aspect and not self.is_graph
        self.titles = self._title(self._axes[0]), "f(x)" if self.is_graph else self._title(self._axes[1])

    @classmethod
    def of(cls, fit: Fit, scene: Scene, machine: int | None, pause: Pause) -> Projection:
        return cls(scene)

    def following(self, scene: Scene) -> Projection:
        return Columns(scene)

    @property
    def identity(self) -> tuple[Floats, object]:
        prepared = self.scene.encoder.columns  # they say what stands in for a gap
        return self.scene.data.X, (self._axes, [prepared[axis] for axis in self._axes if prepared])

    def places(self, rows: slice) -> Floats:
        """The rows of one text value are spread across its band. That goes by id, so an edit moves no other."""
        data, prepared = self.scene.data, self.scene.encoder.columns
        places = np.zeros((len(data.ids[rows]), 2), order="F")  # numpy is slow along rows of two
        for at, axis in enumerate(self._axes):
            places[:, at] = prepared[axis].filled(data.X[rows, axis]) if prepared else data.X[rows, axis]
            if self.levels(at) is not None:
                places[:, at] += (data.ids[rows] * _JITTER_STEPS[at] % 1 - 0.5) * _JITTER_WIDTH
        return places

    def levels(self, position: int) -> tuple[str, ...] | None:
        return self.scene.data.levels_of(self._axes[position]) if position < len(self._axes) else None

    def reading(self, position: int) -> Reading:
        return self.scene.data.reading_of(self._axes[position]) if position < len(self._axes) else PLAIN

    @property
    def bounds(self) -> Bounds:
        return self.scene.view.bounds or self.scene.fitted_bounds()

    def looking_at(self, bounds: Bounds) -> dict[str, Any]:
        return {"bounds": bounds}

    def caption(self, name_of: RowNamer, misplaced: Misplaced | None) -> str:
        scene = self.scene
        hidden = scene.n_inputs - len(self._inputs)
        if not scene.is_slice:
            shown = "these two" if len(self._inputs) == 2 else "this one"
            return f"Trained on {shown} of {scene.n_inputs} columns" if hidden else ""
        through = name_of(scene.slice_row)
        others = f"{hidden:,} other column{'s' * (hidden > 1)}"
        caveat = f"it {misplaced}" if misplaced else "marks follow the full model"
        return f"Slice through {through} in {others}; {caveat}"

    def values_at(self, places: Floats) -> Floats:
        """The shown columns' values at these places. Along a text axis that is the nearest band's."""
        values = places[:, : len(self._axes)].copy()
        for at in range(len(self._axes)):
            if levels := self.levels(at):
                values[:, at] = np.clip(np.rint(values[:, at]), 0, len(levels) - 1)
        return values

    def row_at(self, place: tuple[float, float]) -> Floats:
        """A place as one row of the columns trained on."""
        return self._rows_with(self.values_at(np.array([place])))

    def grid(self, model: Model, xs: Floats, ys: Floats, pause: Pause) -> Floats:
        across, *down = self._trained_axes
        return decision_grid(model, GridPlane(self._anchor, across, down[0] if down else None, xs, ys), pause)

    def graph(self, model: Model, along: Floats, pause: Pause) -> Floats:
        plane = GridPlane(self._anchor, self._trained_axes[0], None, along, np.zeros(1))
        return decision_grid(model, plane, pause)[0, 0]

    def decision_at(self, model: Model, place: tuple[float, float]) -> Floats:
        return model.decision(self.row_at(place))

    def stand_ins(self, model: Model, rows: Ints, pause: Pause) -> Floats | None:
        if not self.scene.is_slice:
            return None
        return model.decision(self._rows_with(self.scene.shown(rows)[:, : len(self._axes)]), pause)

    @property
    def _trained_axes(self) -> list[int]:
        return [self.scene.columns.index(self._axes[at]) for at in self._inputs]

    @cached_property
    def _anchor(self) -> Floats:
        scene = self.scene
        return scene.anchor().take(scene.columns) if scene.is_slice else np.zeros(len(self._inputs))

    def _rows_with(self, values: Floats) -> Floats:
        rows = np.tile(self._anchor, (len(values), 1))
        rows[:, self._trained_axes] = values[:, self._inputs]
        return rows

    def _title(self, axis: int) -> str:
        name, prepared = self.scene.data.feature_title(axis), self.scene.encoder.columns
        if axis == self.scene.target:
            return f"{name}, the target"
        own = prepared[axis] if prepared else None
        return (
            f"{name} (gaps are drawn at {short(own.fill, 4)})"
            if isinstance(own, Number) and own.marks_gaps and own.fill is not None
            else name
        )
