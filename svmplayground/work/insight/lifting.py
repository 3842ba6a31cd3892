"""Raises the points into three dimensions: by an exact feature map with its own plane, or by the model's f."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.scene.scene import Bounds, Scene
from svmplayground.svm.encoder import Encoder
from svmplayground.svm.field import decision_grid
from svmplayground.svm.insight.feature_maps import FEATURE_MAPS, FeatureMap, own_map
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.kernels.typed import FeatureMap as TypedMap
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import NO_ROWS, Pause, Stop
from svmplayground.svm.plane import GridPlane
from svmplayground.svm.train import Trainer
from svmplayground.work.drawing.contours import level_lines
from svmplayground.work.drawing.frame import Lines
from svmplayground.work.fit import Fit

SURFACE, OWN = "surface", "own"
BOX = np.array([1.0, 1.0, 0.72])  # everything is drawn between −BOX and BOX
MOST_DRAWN = 1500
# Which coordinate of φ runs across, back and up.
UPRIGHT = {"bowl": [0, 1, 2], "squares": [0, 2, 1], OWN: [0, 1, 2]}
_RINGS, _SPOKES, _SQUARES_A_SIDE, _FINER = 9, 32, 22, 5
_LARGEST_FEATURE = 1e70  # so that products of φ stay within float64


class Rising(NamedTuple):
    """Places in the box, on its floor and fully risen."""

    flat: Floats
    risen: Floats

    def at(self, rise: float) -> Floats:
        return self.flat + rise * (self.risen - self.flat)


@dataclass(frozen=True, eq=False)
class Lift:
    scene: Scene
    kind: str  # a key of FEATURE_MAPS, OWN or SURFACE
    model: Model | None  # on φ(x) for a map; None while that is being trained
    machine: int
    members: Ints  # the rows of the data that the machine is about
    points: Rising  # every row of the data
    sheet: Rising  # what becomes of the plane: rows × columns × 3
    f: Floats | None = None  # at each row of the data; None without a boundary, like all that follows
    sheet_f: Floats | None = None
    plane: Floats | None = None  # f = plane[:3]·place + plane[3], for risen places in the box
    cuts: tuple[tuple[float, Rising], ...] = ()  # a level of f, and a line on the sheet
    boundary: Lines = ()  # f = 0 on the canvas

    @property
    def is_flat(self) -> bool:
        """One feature rises into the box's upright middle plane, and its sheet is one row."""
        return len(self.scene.view.axes) == 1

    @property
    def levels(self) -> tuple[float, ...]:
        """Those of f at which the sheet is cut."""
        return _levels(self.model) if self.model else ()

    @property
    def drawn(self) -> Ints:
        return self.members[:: -(-len(self.members) // MOST_DRAWN)]

    @property
    def sides(self) -> tuple[int, int]:
        """The class slots of f < 0 and of f ≥ 0; −1 for the rest."""
        return self.scene.problem.sides(self.model.machines[self.machine]) if self.model else (-1, -1)

    @property
    def wrong(self) -> Ints:
        """The rows on the wrong side of this machine."""
        if self.f is None or not self.scene.params.classifies:
            return NO_ROWS
        rows = self.members
        return rows[(self.f[rows] >= 0) != (self.scene.data.y[rows] == self.sides[1])]


def features(scene: Scene, places: Floats) -> Floats:
    """Places in the picture as the kernel sees them: in the order of the columns, and scaled."""
    return scene.problem.encoder.apply(_in_column_order(scene, places))


def own_terms(scene: Scene) -> tuple[Term, ...]:
    """Those of a typed map that adds just one dimension to the picture's; else none."""
    kind, features = scene.params.kernel_kind, len(scene.view.axes)
    fits = issubclass(kind, TypedMap) and len(kind.parsed.terms) == features + 1 > kind.parsed.features
    return kind.parsed.terms if fits else ()  # type: ignore[attr-defined]


def feature_map(scene: Scene, kind: str) -> FeatureMap:
    kernel = scene.params.make_kernel()
    return own_map(kernel) if kind == OWN and isinstance(kernel, TypedMap) else FEATURE_MAPS[kind]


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
        lifted = _phi(scene, kind, scene.shown()[problem.rows])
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


def lift_by_map(scene: Scene, kind: str, model: Model | None, machine: int, canvas: Bounds) -> Lift:
    if len(scene.view.axes) == 1:
        return _lift_into_the_plane(scene, kind, model, machine, canvas)
    places, order = scene.shown(), UPRIGHT[kind]
    rings = np.linspace(0, 1, _RINGS * _FINER + 1)[:, None]
    spokes = np.linspace(0, 2 * np.pi, _SPOKES * _FINER + 1)
    centre, radii = _ellipse_around(scene)
    disc = centre + radii * np.stack([rings * np.cos(spokes), rings * np.sin(spokes)], axis=-1)
    if kind == "bowl":  # its floor is the picture, whichever way round the columns are shown
        order = [*np.argsort(np.argsort(scene.view.axes)).tolist(), 2]
    middle, spread = _box_around(_phi(scene, kind, places)[..., order], _phi(scene, kind, disc)[..., order])

    def rising(where: Floats) -> Rising:
        risen = (_phi(scene, kind, where)[..., order] - middle) / spread * BOX
        return Rising(_on_floor((where - centre) / radii), risen)

    sheet = disc[::_FINER, ::_FINER]
    lift = Lift(scene, kind, model, machine, _members(scene, model, machine), rising(places), rising(sheet))
    if (plane := _plane_of(model, machine)) is None:
        return lift
    w, b = plane

    def f(where: Floats) -> Floats:
        return _phi(scene, kind, where) @ w + b

    inside = (np.abs(rising(disc).risen) < 1.02 * BOX).all(axis=-1)
    view = _grid(np.array(canvas[::2]), np.array(canvas[1::2]), 200)
    return replace(
        lift,
        f=f(places),
        sheet_f=f(sheet),
        plane=np.append(w[order] * spread / BOX, w[order] @ middle + b),
        cuts=_cuts(disc, np.where(inside, f(disc), np.nan), (0.0, -1.0, 1.0), lambda line, _: rising(line)),
        boundary=_lines(view, f(view), 0.0),
    )


def _lift_into_the_plane(scene: Scene, kind: str, model: Model | None, machine: int, canvas: Bounds) -> Lift:
    places = scene.shown()
    centre, half = _extent(places[:, :1])
    line = centre + 1.15 * half * np.linspace(-1, 1, 241)[:, None]
    middle, spread = _box_around(_phi(scene, kind, places), _phi(scene, kind, line))

    def in_box(images: Floats) -> Floats:
        return np.insert((images - middle) / spread, 1, 0.0, axis=-1) * BOX

    def rising(where: Floats) -> Rising:
        flat = _on_floor((where[..., :1] - centre) / (1.15 * half) * (1, 0))
        return Rising(flat, in_box(_phi(scene, kind, where)))

    members = _members(scene, model, machine)
    lift = Lift(scene, kind, model, machine, members, rising(places), rising(line[None]))
    if (plane := _plane_of(model, machine)) is None:
        return lift
    w, b = plane
    view = np.stack(np.meshgrid(np.linspace(*canvas[:2], 2000), canvas[2:]), axis=-1)
    tilt = np.insert(w * spread, 1, 0.0) / BOX
    return replace(
        lift,
        f=_phi(scene, kind, places) @ w + b,
        plane=np.append(tilt, w @ middle + b),
        boundary=_lines(view, _phi(scene, kind, view) @ w + b, 0.0),
    )


def _plane_of(model: Model | None, machine: int) -> tuple[Floats, float] | None:
    own = model.machines[machine] if model else None
    if not (model and own) or own.solution.stop is not Stop.CONVERGED or own.w is None or model.is_flat(own):
        return None
    return own.w, own.bias


def _box_around(points: Floats, sheet: Floats) -> tuple[Floats, Floats]:
    """It holds the points, and the sheet as far as that stays near them: a typed term may soar or be undefined."""
    middle, spread = _extent(points)
    near = np.clip(sheet.reshape(-1, points.shape[1]), middle - 4 * spread, middle + 4 * spread)
    return _extent(np.concatenate([points, near]))


def lift_by_f(fit: Fit, scene: Scene, machine: int, pause: Pause = lambda: None) -> Lift:
    """`scene` gives the columns' order in the picture; the points are the fit's own."""
    scene = fit.scene.with_view(axes=scene.view.axes)
    model, places = fit.model, scene.shown()
    alone = replace(model, machines=(model.machines[machine],))
    centre, half = _extent(places)
    half = 1.2 * half
    grid = _grid(centre - half, centre + half, _SQUARES_A_SIDE * _FINER + 1)
    across, down = (scene.columns.index(axis) for axis in scene.view.axes)
    floor = GridPlane(np.zeros(2), across, down, grid[0, :, 0], grid[:, 0, 1])
    values = decision_grid(alone, floor, pause)[0]
    batches = []
    for first in range(0, len(places), 2000):
        pause()
        batches.append(alone.decision(_in_column_order(scene, places[first : first + 2000]))[:, 0])
    f, members = np.concatenate(batches), _members(scene, model, machine)
    if not np.isfinite(f).all():
        raise InputError("f(x) is undefined or too large for float64 here.")
    values = np.where(np.isfinite(values), values, np.nan)
    heights, levels = f if scene.target is None else scene.data.X[:, scene.target], _levels(model)
    # A polynomial soars in the corners; what leaves the box is not drawn.
    if model.params.classifies:
        limit = 1.8 * max(float(np.abs(f[members]).max()), 1.0)
        reach = np.r_[np.clip(values.ravel(), -limit, limit), f[members], -1.1, 1.1]
        (middle,), (spread,) = _extent(reach[:, None])
    else:
        (middle,), (spread,) = _box_around(np.r_[heights, f, levels][:, None], values.reshape(-1, 1))

    def rising(where: Floats, height: Floats | float) -> Rising:
        flat = _on_floor((where - centre) / half)
        risen = flat.copy()
        risen[..., 2] = (height - middle) / spread * BOX[2]
        return Rising(flat, risen)

    sheet_f = values[::_FINER, ::_FINER]
    sheet, plane = rising(grid[::_FINER, ::_FINER], sheet_f), np.array([0, 0, spread / BOX[2], middle])
    lift = Lift(scene, SURFACE, model, machine, members, rising(places, heights), sheet, f)
    if not levels:
        return replace(lift, sheet_f=np.ones_like(sheet_f))
    cuts, boundary = _cuts(grid, values, levels, rising), _lines(grid, values, 0.0)
    return replace(lift, sheet_f=sheet_f, plane=plane, cuts=cuts, boundary=boundary)


def _levels(model: Model) -> tuple[float, ...]:
    if not model.classes:
        return ()
    return (0.0, -1.0, 1.0) if model.params.classifies and not model.scheme.is_joint else (0.0,)


def _in_column_order(scene: Scene, places: Floats) -> Floats:
    return places[..., np.argsort(scene.view.axes)]


def _phi(scene: Scene, kind: str, places: Floats) -> Floats:
    scaled = features(scene, places)
    if not np.abs(scaled).max(initial=0.0) < _LARGEST_FEATURE:
        raise InputError("These coordinates are too large to be squared. Standardise the columns under Data.")
    return np.ascontiguousarray(feature_map(scene, kind).phi(scaled))


def _members(scene: Scene, model: Model | None, machine: int) -> Ints:
    own = model.machines[machine] if model else None
    if own is None or own.negative is None or not scene.params.classifies:
        return np.arange(len(scene.data))
    return np.flatnonzero(np.isin(scene.data.y, scene.problem.slots[[own.negative, own.positive]]))


def _extent(places: Floats) -> tuple[Floats, Floats]:
    """The middle and the half width along each axis; no width is 0."""
    low, high = np.fmin.reduce(places) / 2, np.fmax.reduce(places) / 2
    return low + high, np.where(high > low, high - low, (high - low).max() or 1.0)


def _ellipse_around(scene: Scene) -> tuple[Floats, Floats]:
    """Its centre and radii. Where the kernel's origin is amid the points, a circle about that, for a level rim."""
    places, axes = scene.shown(), list(scene.view.axes)
    centre, half = _extent(places)
    origin, unit = scene.encoder.shift[axes], scene.encoder.spread[axes]
    if (np.abs(origin - centre) < half / 2).all() and np.ptp(np.log(half / unit)) < 1:
        centre, half = origin, unit
    reach = float(np.hypot(*((places - centre) / half).T).max())
    return centre, 1.05 * (reach or 1.0) * half


def _on_floor(places: Floats) -> Floats:
    return np.concatenate([places, np.full((*places.shape[:-1], 1), -BOX[2])], axis=-1)


def _grid(low: Floats, high: Floats, count: int) -> Floats:
    return np.stack(np.meshgrid(*np.linspace(low, high, count).T), axis=-1)


def _lines(grid: Floats, values: Floats, level: float) -> Lines:
    """Where values on a grid of any shape cross a level, as places."""
    lines = []
    for line in level_lines(values, level)[0]:
        corner = np.minimum(line.astype(np.int64), [values.shape[1] - 2, values.shape[0] - 2])
        (column, row), (across, up) = corner.T, (line - corner).T[..., None]
        lower = grid[row, column] * (1 - across) + grid[row, column + 1] * across
        upper = grid[row + 1, column] * (1 - across) + grid[row + 1, column + 1] * across
        lines.append(lower * (1 - up) + upper * up)
    return tuple(lines)


def _cuts(
    grid: Floats, values: Floats, levels: tuple[float, ...], rising: Callable[[Floats, float], Rising]
) -> tuple[tuple[float, Rising], ...]:
    return tuple((level, rising(line, level)) for level in levels for line in _lines(grid, values, level))
