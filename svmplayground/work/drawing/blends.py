"""The projections whose axes blend all the features: the model's view, and planes through the data."""

from copy import copy
from typing import Any, ClassVar

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import counted
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import DISCRIMINANT, MODEL_VIEW, PRINCIPAL, Bounds
from svmplayground.svm.base.outcome import Pause, no_limit
from svmplayground.svm.encoding.sparse_columns import Sparse, SparseColumn, Words
from svmplayground.svm.fields.field import scaled_grid
from svmplayground.svm.fields.plane import ScaledPlane
from svmplayground.svm.fields.projection import (
    DataPlane,
    discriminant_plane,
    model_view,
    principal_plane,
    values_across,
)
from svmplayground.svm.models.model import Model
from svmplayground.work.drawing.projection import Misplaced, Projection, RowNamer, Scale
from svmplayground.work.fit import Fit

_QUICK_NANOSECONDS = 5e8
_LARGEST_PLACE = 1e99
_NAMED_FEATURES = 2


class Blend(Projection):
    """Its places are worked out for all rows at once, on a worker."""

    refusal = "These axes blend all the columns, so a place here is no row. To place or drag points, show Two columns."

    def __init__(self, scene: Scene, places: Floats, also_across: tuple[float, ...] = ()) -> None:
        self.scene, self._places = scene, np.asfortranarray(np.where(np.isnan(places), -np.inf, places))
        near = np.abs(places) < _LARGEST_PLACE
        across, up = np.append(places[near[:, 0], 0], also_across), places[near[:, 1], 1]
        self._fitted = Bounds(*_with_room(across, 0.06), *_with_room(up, 0.12))

    def following(self, scene: Scene) -> Projection:
        follower = copy(self)
        follower.scene = scene
        if scene.data.ids is not self.scene.data.ids:
            rows = self.scene.data.rows_of(scene.data.ids)
            follower._places = np.where(rows[:, None] >= 0, self._places[rows], -np.inf)
        return follower

    @property
    def identity(self) -> tuple[Floats, object]:
        return self._places, None

    def places(self, rows: slice) -> Floats:
        return self._places[rows]

    @property
    def bounds(self) -> Bounds:
        return self.scene.view.blend_bounds or self._fitted

    def looking_at(self, bounds: Bounds) -> dict[str, Any]:
        return {"blend_bounds": bounds}


class ModelView(Blend):
    name, title = MODEL_VIEW, "The model's view"
    summary = "f across, so that the boundary and the margins are exact for every point."
    is_striped = True

    def __init__(self, fit: Fit, scene: Scene, machine: int | None, pause: Pause) -> None:
        model, X = fit.model, scene.data.X
        y, known = None, _f_from_the_solver(fit, machine, pause)
        if machine is None:
            number = np.full(len(scene.data.class_names), -1)
            number[fit.scene.problem.slots] = np.arange(len(fit.scene.problem.slots))
            y = number[scene.data.y]
        view = model_view(model, X, y, machine, pause, known)
        super().__init__(scene, view.places, (view.boundary, *view.margins * model.params.task.has_classes))
        self._is_worst, self._machine, self._view = machine is None, machine, view
        across = model.scheme.margin_title if self._is_worst else "f(x)"
        self.titles = across, f"most of the rest{_led_by(model, view.up)}"

    @classmethod
    def of(cls, fit: Fit, scene: Scene, machine: int | None, pause: Pause) -> Projection:
        return cls(fit, scene, machine, pause) if scene.target is None else AgainstActual(fit, scene, pause)

    def caption(self, name_of: RowNamer, misplaced: Misplaced | None) -> str:
        claim = (
            "each point with its worst machine"
            if self._is_worst
            else "each point lies where the model puts it"
        )
        return f"The model's view of {_inputs(self.scene)}: {claim}"

    def place_of_new(self, model: Model, row: Floats) -> Floats:
        across = values_across(model, row, model.winners(model.decision(row)), self._machine, no_limit)
        return np.r_[across, model.encoded(row) @ self._view.up - self._view.shift]

    def grid(self, model: Model, xs: Floats, ys: Floats, pause: Pause) -> Floats:
        return np.tile(xs, (1, len(ys), 1))

    def decision_at(self, model: Model, place: tuple[float, float]) -> Floats | None:
        return np.array([place[:1]]) if model.scheme.is_single else None

    def scale(self, fit: Fit, chosen: int | None) -> Scale:
        return super().scale(fit, chosen) or Scale(-1, -1, 0.0, (1.0,), "boundary", "margin")


class AgainstActual(Blend):
    """The model's view of a regression. The graph of f is the diagonal, and the tube is exact for every point."""

    name, target_axis = MODEL_VIEW, 1

    def __init__(self, fit: Fit, scene: Scene, pause: Pause) -> None:
        data, f = scene.data, fit.f
        if f is None:
            f = fit.model.decision(data.X.take(scene.columns, axis=1), pause)[:, 0]
        actual = data.X[:, scene.target]
        super().__init__(scene, np.column_stack([f, actual]), (actual.min(), actual.max()))
        target = scene.problem.label_name if data.named_features else "target"
        self.titles = f"predicted {target}, f(x)", f"actual {target}"

    def caption(self, name_of: RowNamer, misplaced: Misplaced | None) -> str:
        return f"The model's view of {_inputs(self.scene)}: predicted against actual"

    def place_of_new(self, model: Model, row: Floats) -> Floats:
        return model.decision(row)[0].repeat(2)

    def graph(self, model: Model, along: Floats, pause: Pause) -> Floats:
        return along

    def decision_at(self, model: Model, place: tuple[float, float]) -> Floats:
        return np.array([place[:1]])


class Plane(Blend):
    is_oblique, is_exact = True, False
    axis_names: ClassVar[tuple[str, str]]

    def __init__(self, model: Model, scene: Scene, plane: DataPlane, pause: Pause) -> None:
        X = scene.data.X if scene.target is None else scene.data.X.take(scene.columns, axis=1)
        super().__init__(scene, plane.places(model.encoder, X, pause))
        self._plane = plane
        across, up = (
            name + _led_by(model, own) for name, own in zip(self.axis_names, plane.basis, strict=True)
        )
        self.titles = across, up

    def caption(self, name_of: RowNamer, misplaced: Misplaced | None) -> str:
        share = 1.0 if self._plane.shown > 1 - 1e-9 else min(self._plane.shown, 0.99)
        shows = f"This plane shows {share:.0%} of the variance"
        return f"{shows} and {misplaced}" if misplaced else shows

    def grid(self, model: Model, xs: Floats, ys: Floats, pause: Pause) -> Floats:
        origin, (right, up) = self._plane[:2]
        if not up.any():  # the data lies on a line, so height means nothing
            ys = np.zeros(len(ys))
        return scaled_grid(model, ScaledPlane(origin, right, up, xs, ys, True), pause)

    def decision_at(self, model: Model, place: tuple[float, float]) -> Floats:
        return self._decision(model, np.array([place]))

    def stand_ins(self, model: Model, rows: Ints, pause: Pause) -> Floats:
        parts = []
        for first in range(0, len(rows), model.rows_per_pause):
            pause()
            parts.append(self._decision(model, self._places[rows[first : first + model.rows_per_pause]]))
        return np.concatenate(parts)

    def _decision(self, model: Model, places: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return model.terms.values(self._plane.points(places)).T


class Principal(Plane):
    name, title = PRINCIPAL, "Principal components"
    summary = "the plane along which the rows spread most, whatever their class."
    axis_names = "first component", "second component"

    @classmethod
    def of(cls, fit: Fit, scene: Scene, machine: int | None, pause: Pause) -> Projection:
        return cls(fit.model, scene, principal_plane(fit.model.encoder, fit.scene.problem.X, pause), pause)


class Discriminant(Plane):
    name, title = DISCRIMINANT, "Discriminant axes"
    summary = "the plane that parts the training classes best."
    axis_names = "discriminant axis", "second axis"
    needs_classes = True

    @classmethod
    def of(cls, fit: Fit, scene: Scene, machine: int | None, pause: Pause) -> Projection:
        problem = fit.scene.problem
        y = problem.y if problem.classes else np.zeros(len(problem.y), dtype=np.int64)
        return cls(fit.model, scene, discriminant_plane(fit.model.encoder, problem.X, y, pause), pause)


def _f_from_the_solver(fit: Fit, machine: int | None, pause: Pause) -> Floats | None:
    """Where scoring all rows again would take long. Near the boundary it is worked out as `predict` does."""
    model, X = fit.model, fit.scene.data.X
    if machine is None or len(X) * model.cost_per_row < _QUICK_NANOSECONDS:
        return None
    task, solution = model.machines[machine].subproblem, model.machines[machine].solution
    if task is None or solution.f is None or len(solution.f) != len(task.rows):
        return None
    f = np.full(len(X), np.nan)
    f[fit.scene.problem.rows[task.rows]] = solution.f
    doubt = 1e-6 + (2 * (solution.violation or 0.0) if fit.converged else 0.0)
    unsure = ~(np.abs(f - model.output.threshold) > doubt)
    f[unsure] = values_across(model, X[unsure], None, machine, pause)
    return f


def _inputs(scene: Scene) -> str:
    columns = scene.problem.encoder.columns if scene.encoder.is_sparse else ()
    words = sum(own.width for own in columns if isinstance(own, Words))
    others = len(scene.columns) + sum(
        own.width * isinstance(own, Sparse) - 1 for own in columns if isinstance(own, SparseColumn)
    )
    return (
        " and ".join(counted(count, noun) for count, noun in ((words, "word"), (others, "column")) if count)
        or "no words"
    )


def _with_room(values: Floats, room: float) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    span = high - low if high - low > 1e-9 * max(abs(low), 1e-90) else 10 * max(1.0, abs(low))
    return low - room * span, high + room * span


def _led_by(model: Model, direction: Floats) -> str:
    """The table's columns that weigh most in a direction."""
    if not model.named_features or not direction.any() or model.encoder.is_sparse:
        return ""
    widths = np.diff(model.encoder.starts)
    weights = np.bincount(np.repeat(np.arange(len(widths)), widths), direction**2)
    leading = [
        at for at in np.argsort(-weights, kind="stable")[:_NAMED_FEATURES] if weights[at] > weights.max() / 4
    ]
    return f", led by {' and '.join(model.feature_names[at] for at in leading)}"
