"""Points, settings and view: the whole of what is edited, undone and saved."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.errors import InputError
from svmplayground.notes import Note
from svmplayground.scene.axes import best_pair, regression_axes
from svmplayground.scene.dataset import FIRST_CLASSES, Dataset
from svmplayground.scene.problem import SceneProblem, problem_of
from svmplayground.scene.view import COLUMNS, MODEL_VIEW, Bounds, Style, View
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.scaling import fitted_scaling, gamma_for, variance_gamma
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.svm.evaluation.tuning import Search
from svmplayground.svm.evaluation.unseen import LabelledRows
from svmplayground.svm.models.class_weights import weight_by_class
from svmplayground.svm.models.params import Params

_EMPTY_BOUNDS = Bounds(-5.0, 5.0, -5.0, 5.0)


class Document:
    """An identity that scenes keep through edits. Loading data makes a new one."""


class SampleSource(NamedTuple):
    """How a generated sample was made."""

    name: str
    seed: int
    size: int
    noise: float


class Tuned(NamedTuple):
    """What a search promised of the settings that it chose, which a later score of them must not outdo."""

    settings: dict[str, Any]  # as `Scene.tuned_settings` gives them
    metric: str
    expected: float


@dataclass(frozen=True, eq=False)
class Scene:
    """γ and the encoder are resolved when data is loaded or a setting asks for it, and held through edits."""

    data: Dataset
    params: Params  # with gamma and scale resolved
    encoder: Encoder  # for every column of the data
    auto_gamma: bool = True  # γ came from the variance, so it is resolved again with the scaling
    view: View = field(default_factory=View)
    title: str = "Untitled"
    notes: tuple[Note, ...] = ()  # where the data came from, and what reading it left out
    sample: SampleSource | None = None
    document: Document = field(default_factory=Document)
    style: Style = field(default_factory=Style)
    tuned: Tuned | None = None

    @classmethod
    def of(
        cls,
        data: Dataset,
        params: Params | None = None,
        title: str = "Untitled",
        notes: tuple[Note, ...] = (),
    ) -> "Scene":
        """Freshly loaded data."""
        params = params or Params()
        if data.levels:
            params = replace(params, text="encode")
        view = first_view(data, params)
        unresolved = cls(data, params, Encoder.none(data.n_features), view=view, title=title, notes=notes)
        return unresolved.with_params(scale=params.scale, gamma=params.gamma)

    @classmethod
    def empty(cls) -> "Scene":
        """A canvas on which a few clicks in two classes give a good picture."""
        data = Dataset.of(np.empty((0, 2)), [], FIRST_CLASSES)
        params = Params(C=10.0, gamma=0.1, scale="none")
        return cls(data, params, Encoder.none(2), False, View(bounds=_EMPTY_BOUNDS))

    @property
    def target(self) -> int | None:
        """The column that is predicted, in regression. As an axis it shows f as a curve."""
        return _target(self.data, self.params)

    @property
    def is_surface(self) -> bool:
        """A regression whose target is no axis, so that a place in the picture does not give it."""
        return self.target is not None and self.target not in self.view.axes

    @property
    def has_labels(self) -> bool:
        """Whether a point has more than its place to be given: a class, or a surface's target."""
        return self.params.task.has_classes or self.is_surface

    @property
    def columns(self) -> tuple[int, ...]:
        """The columns trained on."""
        chosen = range(self.data.n_features) if self.view.train_on_all else sorted(self.view.axes)
        target = self.target
        return tuple(chosen) if target is None else tuple(column for column in chosen if column != target)

    @property
    def n_inputs(self) -> int:
        """How many columns could be trained on: all but the target."""
        return self.data.n_features - (self.target is not None)

    @property
    def uses_every_input(self) -> bool:
        """Also where only the columns shown are asked for, and there are no others."""
        return len(self.columns) == self.n_inputs

    @property
    def slice_row(self) -> int:
        """The row that a slice goes through, or −1 for a typical point."""
        return -1 if self.view.slice_id is None else int(self.data.rows_of(self.view.slice_id))

    @property
    def is_slice(self) -> bool:
        """Whether the model has features that the picture does not show."""
        return self.data.is_sparse or len(self.columns) > len(self.view.axes) - (
            self.target in self.view.axes
        )

    @cached_property
    def problem(self) -> SceneProblem:
        return problem_of(self.data, self.columns, self.params, self.encoder, self.auto_gamma)

    @property
    def unresolved_params(self) -> Params:
        """The settings for other rows, such as a fold, on which γ must be resolved anew."""
        return replace(self.params, gamma="variance") if self.auto_gamma else self.params

    @property
    def tuned_settings(self) -> dict[str, Any]:
        return {
            name: own for name, own in self.params.in_use().items() if name in ("kernel", "C", "nu", "gamma")
        }

    def with_search(self, found: Search) -> "Scene":
        """Return the scene with the search's best settings, and with the score to expect of them."""
        scene = self.with_params(**found.best.changes) if found.best else self
        tuned = (
            None if found.expected is None else Tuned(scene.tuned_settings, found.metric.name, found.expected)
        )
        return replace(scene, tuned=tuned)

    def expected(self, metric: Metric, found: float | None = None) -> float | None:
        """Return what a search said to expect while its settings stand, or the score `found` since, if that is less."""
        if not (self.tuned and self.tuned[:2] == (self.tuned_settings, metric.name)):
            return None
        return self.tuned.expected if found is None else min(self.tuned.expected, found)

    def labelled_rows(self, rows: Ints | Bools) -> LabelledRows:
        """Return these points in the columns trained on, with their truth."""
        X, data = self.data.X[rows], self.data
        truth = data.y[rows] if self.target is None else X[:, self.target]
        return LabelledRows(X.take(self.columns, axis=1), truth, data.class_names)

    def test_rows(self) -> LabelledRows | None:
        rows = self.data.held_out & self.data.is_counted
        return self.labelled_rows(rows) if rows.any() and self.params.task.has_truth else None

    def asks_the_same(self, other: "Scene") -> bool:
        """Whether one fit answers both scenes."""
        same_settings = self.params == other.params and self.encoder is other.encoder
        same_points = self.document is other.document and self.data is other.data
        return same_points and same_settings and self.columns == other.columns

    def anchor(self) -> Floats:
        """The point whose hidden coordinates a slice, and a point placed on it, take."""
        return self.data.X[row] if (row := self.slice_row) >= 0 else self.data.typical_point

    def natural_gamma(self) -> float:
        """About the γ that the variance would give now; from a sample, so it is cheap."""
        rows = self.problem.rows
        sample = self.data.X[rows[:: len(rows) // 1000 + 1]].take(self.columns, axis=1)
        return variance_gamma(self.problem.encoder.apply(sample)) if len(rows) > 5 else 0.1

    def shown(self, rows: Ints | slice = slice(None)) -> Floats:
        """Each point's place in the picture. A single feature lies on the line y = 0, and a gap where it is filled."""
        X = self.data.X[rows]
        places = np.zeros((len(X), 2))
        places[:, : len(self.view.axes)] = self.encoder.of_columns(self.view.axes).filled(
            X.take(self.view.axes, axis=1)
        )
        return places

    def fitted_bounds(self) -> Bounds:
        """A view of all the points, with some room around them and more on top, where sentences go."""
        if not len(self.data):
            return _EMPTY_BOUNDS
        low, high = _extremes(self.data, self.view.axes)
        extent = high / 2 - low / 2
        fallback = (
            extent.max() if self.view.equal_aspect and extent.max() else np.maximum(1.0, abs(low) * 1e-6)
        )
        room = np.where(extent > 0, extent * (0.24 if len(self.data) > 20 else 0.7), fallback)
        left, bottom, right, top = map(float, np.r_[low - room, high + room * (1, 1.7)])
        return (
            Bounds(left, right, bottom, top) if len(self.view.axes) == 2 else Bounds(left, right, -3.0, 4.0)
        )

    def framed(self) -> "Scene":
        """With the view fixed, so that no later edit moves it."""
        return self if self.view.bounds else self.with_view(bounds=self.fitted_bounds())

    def with_data(self, data: Dataset) -> "Scene":
        """A class that is renamed keeps its weight. The first gap gets the encoder fitted again, to fill it."""
        if data.has_gaps and not self.encoder.columns:
            return replace(self, data=data).with_params(scale=self.params.scale)
        if data.is_sparse and (encoder := self.encoder.reading(data.levels)) is not self.encoder:
            return replace(self, encoder=encoder).with_data(data)
        weights, old_names = self.params.class_weight, self.data.class_names
        if isinstance(weights, str) or data.class_names[: len(old_names)] == old_names:
            return replace(self, data=data)
        pairs = zip(data.class_names, weight_by_class(weights, old_names), strict=False)
        kept = {name: weight for name, weight in pairs if weight != 1}
        return replace(self, data=data, params=replace(self.params, class_weight=kept))  # type: ignore[arg-type]

    def with_params(self, **changes: Any) -> "Scene":
        """Naming `scale` or `missing` fits the encoder again, and `gamma="variance"` resolves γ again."""
        params, encoder, data = replace(self.params, **changes), self.encoder, self.data
        auto_gamma = params.gamma == "variance" if "gamma" in changes else self.auto_gamma
        if data.levels:
            params = replace(params, text="encode")
        if refit := "scale" in changes or "missing" in changes:
            encoder = fitted_encoder(data, params)
        if refit or params.gamma == "variance":
            gamma = self._variance_gamma(encoder) if auto_gamma else params.gamma
            params = replace(params, scale=encoder.scale, gamma=gamma)
        return replace(self, params=params, encoder=encoder, auto_gamma=auto_gamma)

    def _variance_gamma(self, encoder: Encoder) -> float:
        if encoder.columns:
            points = self.data.training_points.take(self.columns, axis=1)
            return variance_gamma(encoder.of_columns(self.columns).apply(points))
        try:
            known = self.data.training_moments
        except InputError:  # a column is too wide for float64, but perhaps not once it is scaled or left out
            return variance_gamma(encoder.apply(self.data.training_points)[:, self.columns])
        return gamma_for((known[1] / encoder.spread).take(self.columns)) if known else 1.0

    def with_view(self, **changes: Any) -> "Scene":
        view = self.view.changed(**changes | ({"projection": MODEL_VIEW} if self.data.is_sparse else {}))
        if view.axes != self.view.axes:
            view = replace(view, bounds=None, equal_aspect=_share_a_unit(self.data, view.axes))
        scene = replace(self, view=view)
        return (
            scene.with_params(gamma="variance")
            if self.auto_gamma and scene.columns != self.columns
            else scene
        )

    def with_style(self, **changes: bool) -> "Scene":
        return replace(self, style=replace(self.style, **changes))

    def with_held_out(self, data: Dataset) -> "Scene":
        """Other rows are trained on now, so the scaling and γ are fitted again; test rows must not leak in."""
        return self.with_data(data).with_params(scale=self.params.scale)


def first_view(data: Dataset, params: Params) -> View:
    if (target := _target(data, params)) is None:
        axes, features = best_pair(data), data.n_features
    else:
        axes, features = regression_axes(data, target), data.n_features - 1
    equal_aspect = target not in axes and _share_a_unit(data, axes)
    return View(
        axes, equal_aspect=equal_aspect, projection=MODEL_VIEW if features > 2 or data.is_sparse else COLUMNS
    )


def _target(data: Dataset, params: Params) -> int | None:
    return data.target if params.task.has_target else None


def fitted_encoder(data: Dataset, params: Params) -> Encoder:
    """Return an encoder for every column. Plain numbers need no filling until a new row has a gap."""
    fills = params.missing == "fill" and bool(data.levels or data.has_gaps)
    if not fills and data.has_gaps:
        raise InputError("The features have gaps, so those must be filled, or their rows deleted first.")
    if (target := _target(data, params)) is not None:  # its units must have no say in the scaling
        points = np.where(np.arange(data.n_features) == target, 0.0, data.training_points)
        return Encoder.fitted(params.scale, points, data.levels, fills)
    if fills or data.levels:
        return Encoder.fitted(params.scale, data.training_points, data.levels, fills)
    known = data.training_moments if params.scale in ("auto", "standard") else None
    return Encoder(*fitted_scaling(params.scale, data.training_points, known))


def _extremes(data: Dataset, axes: tuple[int, ...]) -> Floats:
    """The lowest and the highest place in the picture. Column by column is many times faster."""
    extremes = np.zeros((2, 2))
    for at, axis in enumerate(axes):
        extremes[:, at] = np.fmin.reduce(data.X[:, axis]), np.fmax.reduce(data.X[:, axis])
        if data.levels_of(axis) is not None:  # each level has a band
            extremes[:, at] += -0.4, 0.4
    return np.nan_to_num(extremes)


def _share_a_unit(data: Dataset, axes: tuple[int, ...]) -> bool:
    """Columns of like extent are drawn at equal aspect, so that distances and right angles are true."""
    if any(data.levels_of(axis) is not None for axis in axes):
        return False
    if len(axes) < 2 or not len(data):
        return len(axes) == 2
    low, high = _extremes(data, axes)
    width, height = (high / 2 - low / 2).tolist()
    return bool(width == 0 or height == 0 or 1 / 2.5 < width / height < 3)
