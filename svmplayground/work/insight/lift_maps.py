"""The feature maps of a lift, applied to a scene, and the plane that is trained on their images."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause, Stop
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.insight.feature_maps import FEATURE_MAPS, LiftMap, own_map
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.kernels.typed import FeatureMap as TypedMap
from svmplayground.svm.models.model import Model
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.drawing.contours import level_lines
from svmplayground.work.drawing.frame import Lines

OWN = "own"
_LARGEST_FEATURE = 1e70  # so that products of φ stay within float64


def features(scene: Scene, places: Floats) -> Floats:
    """Places in the picture as the kernel sees them: in the order of the columns, and scaled."""
    return scene.problem.encoder.apply(in_column_order(scene, places))


def own_terms(scene: Scene) -> tuple[Term, ...]:
    """Those of a typed map that adds just one dimension to the picture's; else none."""
    kind, features = scene.params.kernel_kind, len(scene.view.axes)
    fits = issubclass(kind, TypedMap) and len(kind.parsed.terms) == features + 1 > kind.parsed.features
    return kind.parsed.terms if fits else ()  # type: ignore[attr-defined]


def feature_map(scene: Scene, kind: str) -> LiftMap:
    kernel = scene.params.make_kernel()
    return own_map(kernel) if kind == OWN and isinstance(kernel, TypedMap) else FEATURE_MAPS[kind]


def in_column_order(scene: Scene, places: Floats) -> Floats:
    return places[..., np.argsort(scene.view.axes)]


def phi(scene: Scene, kind: str, places: Floats) -> Floats:
    scaled = features(scene, places)
    if not np.abs(scaled).max(initial=0.0) < _LARGEST_FEATURE:
        raise InputError("These coordinates are too large to be squared. Standardise the columns under Data.")
    return np.ascontiguousarray(feature_map(scene, kind).phi(scaled))


class PlaneTrainer:
    """A linear machine on φ(x) is the machine with φ's kernel. Each starts from the last; for one thread."""

    def __init__(self) -> None:
        self._trainer: Trainer | None = None
        self._last: tuple[Scene, str, Model] | None = None

    def train(self, scene: Scene, kind: str, pause: Pause = lambda: None) -> Model:
        last, problem = self._last, scene.problem
        same_map = last is not None and last[1] == kind and last[0].document is scene.document
        if last and same_map and last[0].asks_the_same(scene) and last[2].stop is not Stop.UNFINISHED:
            return last[2]
        trainer, self._trainer = (same_map and self._trainer) or Trainer(), None
        # A joint machine's f = 0 separates nothing, so each class gets a plane against the rest.
        mode = "ovr" if problem.params.scheme(len(problem.classes)).is_joint else problem.params.multiclass
        params = replace(problem.params, kernel="linear", scale="none", multiclass=mode)
        if kind == OWN:
            scene.params.make_kernel().check(features(scene, scene.shown()))
        lifted = phi(scene, kind, scene.shown()[problem.rows])
        model = trainer.train(
            lifted,
            problem.y,
            problem.classes,
            params,
            Encoder.none(lifted.shape[1]),
            problem.ids,
            pause,
            problem.weights,
        )
        self._trainer, self._last = trainer, (scene, kind, model)
        return model


BOX = np.array([1.0, 1.0, 0.72])  # everything is drawn between −BOX and BOX


class Rising(NamedTuple):
    """Places in the box, on its floor and fully risen."""

    flat: Floats
    risen: Floats

    def at(self, rise: float) -> Floats:
        return self.flat + rise * (self.risen - self.flat)


def box_around(points: Floats, sheet: Floats) -> tuple[Floats, Floats]:
    """It holds the points, and the sheet as far as that stays near them: a typed term may soar or be undefined."""
    middle, spread = extent(points)
    near = np.clip(sheet.reshape(-1, points.shape[1]), middle - 4 * spread, middle + 4 * spread)
    return extent(np.concatenate([points, near]))


def extent(places: Floats) -> tuple[Floats, Floats]:
    """The middle and the half width along each axis; no width is 0."""
    low, high = np.fmin.reduce(places) / 2, np.fmax.reduce(places) / 2
    return low + high, np.where(high > low, high - low, (high - low).max() or 1.0)


def on_floor(places: Floats) -> Floats:
    return np.concatenate([places, np.full((*places.shape[:-1], 1), -BOX[2])], axis=-1)


def grid_between(low: Floats, high: Floats, count: int) -> Floats:
    return np.stack(np.meshgrid(*np.linspace(low, high, count).T), axis=-1)


def crossings(grid: Floats, values: Floats, level: float) -> Lines:
    """Where values on a grid of any shape cross a level, as places."""
    lines = []
    for line in level_lines(values, level)[0]:
        corner = np.minimum(line.astype(np.int64), [values.shape[1] - 2, values.shape[0] - 2])
        (column, row), (across, up) = corner.T, (line - corner).T[..., None]
        lower = grid[row, column] * (1 - across) + grid[row, column + 1] * across
        upper = grid[row + 1, column] * (1 - across) + grid[row + 1, column + 1] * across
        lines.append(lower * (1 - up) + upper * up)
    return tuple(lines)


def cuts_at(
    grid: Floats, values: Floats, levels: tuple[float, ...], rising: Callable[[Floats, float], Rising]
) -> tuple[tuple[float, Rising], ...]:
    return tuple((level, rising(line, level)) for level in levels for line in crossings(grid, values, level))
