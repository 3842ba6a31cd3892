"""Raises the points into three dimensions: by an exact feature map with its own plane, or by the model's f."""

from dataclasses import dataclass, replace

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Bounds
from svmplayground.svm.base.outcome import NO_ROWS, Pause, Stop
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.models.model import Model
from svmplayground.work.drawing.frame import Lines
from svmplayground.work.fit import Fit
from svmplayground.work.insight.lift_maps import (
    BOX,
    OWN,
    Rising,
    box_around,
    crossings,
    cuts_at,
    extent,
    grid_between,
    in_column_order,
    on_floor,
    phi,
)

SURFACE = "surface"
MOST_DRAWN = 1500
# Which coordinate of φ runs across, back and up.
UPRIGHT = {"bowl": [0, 1, 2], "squares": [0, 2, 1], OWN: [0, 1, 2]}
_RINGS, _SPOKES, _SQUARES_A_SIDE, _FINER = 9, 32, 22, 5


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
        if self.f is None or not self.scene.params.task.has_classes:
            return NO_ROWS
        rows = self.members
        return rows[(self.f[rows] >= 0) != (self.scene.data.y[rows] == self.sides[1])]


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
    middle, spread = box_around(phi(scene, kind, places)[..., order], phi(scene, kind, disc)[..., order])

    def rising(where: Floats) -> Rising:
        risen = (phi(scene, kind, where)[..., order] - middle) / spread * BOX
        return Rising(on_floor((where - centre) / radii), risen)

    sheet = disc[::_FINER, ::_FINER]
    lift = Lift(scene, kind, model, machine, _members(scene, model, machine), rising(places), rising(sheet))
    if (plane := _plane_of(model, machine)) is None:
        return lift
    w, b = plane

    def f(where: Floats) -> Floats:
        return phi(scene, kind, where) @ w + b

    inside = (np.abs(rising(disc).risen) < 1.02 * BOX).all(axis=-1)
    view = grid_between(np.array(canvas[::2]), np.array(canvas[1::2]), 200)
    return replace(
        lift,
        f=f(places),
        sheet_f=f(sheet),
        plane=np.append(w[order] * spread / BOX, w[order] @ middle + b),
        cuts=cuts_at(disc, np.where(inside, f(disc), np.nan), (0.0, -1.0, 1.0), lambda line, _: rising(line)),
        boundary=crossings(view, f(view), 0.0),
    )


def _lift_into_the_plane(scene: Scene, kind: str, model: Model | None, machine: int, canvas: Bounds) -> Lift:
    places = scene.shown()
    centre, half = extent(places[:, :1])
    line = centre + 1.15 * half * np.linspace(-1, 1, 241)[:, None]
    middle, spread = box_around(phi(scene, kind, places), phi(scene, kind, line))

    def in_box(images: Floats) -> Floats:
        return np.insert((images - middle) / spread, 1, 0.0, axis=-1) * BOX

    def rising(where: Floats) -> Rising:
        flat = on_floor((where[..., :1] - centre) / (1.15 * half) * (1, 0))
        return Rising(flat, in_box(phi(scene, kind, where)))

    members = _members(scene, model, machine)
    lift = Lift(scene, kind, model, machine, members, rising(places), rising(line[None]))
    if (plane := _plane_of(model, machine)) is None:
        return lift
    w, b = plane
    view = np.stack(np.meshgrid(np.linspace(*canvas[:2], 2000), canvas[2:]), axis=-1)
    tilt = np.insert(w * spread, 1, 0.0) / BOX
    return replace(
        lift,
        f=phi(scene, kind, places) @ w + b,
        plane=np.append(tilt, w @ middle + b),
        boundary=crossings(view, phi(scene, kind, view) @ w + b, 0.0),
    )


def _plane_of(model: Model | None, machine: int) -> tuple[Floats, float] | None:
    own = model.machines[machine] if model else None
    if not (model and own) or own.solution.stop is not Stop.CONVERGED or own.w is None or model.is_flat(own):
        return None
    return own.w, own.bias


def lift_by_f(fit: Fit, scene: Scene, machine: int, pause: Pause = lambda: None) -> Lift:
    """`scene` gives the columns' order in the picture; the points are the fit's own."""
    scene = fit.scene.with_view(axes=scene.view.axes)
    model, places = fit.model, scene.shown()
    alone = replace(model, machines=(model.machines[machine],))
    centre, half = extent(places)
    half = 1.2 * half
    grid = grid_between(centre - half, centre + half, _SQUARES_A_SIDE * _FINER + 1)
    across, down = (scene.columns.index(axis) for axis in scene.view.axes)
    floor = GridPlane(np.zeros(2), across, down, grid[0, :, 0], grid[:, 0, 1])
    values = decision_grid(alone, floor, pause)[0]
    batches = []
    for first in range(0, len(places), 2000):
        pause()
        batches.append(alone.decision(in_column_order(scene, places[first : first + 2000]))[:, 0])
    f, members = np.concatenate(batches), _members(scene, model, machine)
    if not np.isfinite(f).all():
        raise InputError("f(x) is undefined or too large for float64 here.")
    values = np.where(np.isfinite(values), values, np.nan)
    heights, levels = f if scene.target is None else scene.data.X[:, scene.target], _levels(model)
    # A polynomial soars in the corners; what leaves the box is not drawn.
    if model.params.task.has_classes:
        limit = 1.8 * max(float(np.abs(f[members]).max()), 1.0)
        reach = np.r_[np.clip(values.ravel(), -limit, limit), f[members], -1.1, 1.1]
        (middle,), (spread,) = extent(reach[:, None])
    else:
        (middle,), (spread,) = box_around(np.r_[heights, f, levels][:, None], values.reshape(-1, 1))

    def rising(where: Floats, height: Floats | float) -> Rising:
        flat = on_floor((where - centre) / half)
        risen = flat.copy()
        risen[..., 2] = (height - middle) / spread * BOX[2]
        return Rising(flat, risen)

    sheet_f = values[::_FINER, ::_FINER]
    sheet, plane = rising(grid[::_FINER, ::_FINER], sheet_f), np.array([0, 0, spread / BOX[2], middle])
    lift = Lift(scene, SURFACE, model, machine, members, rising(places, heights), sheet, f)
    if not levels:
        return replace(lift, sheet_f=np.ones_like(sheet_f))
    cuts, boundary = cuts_at(grid, values, levels, rising), crossings(grid, values, 0.0)
    return replace(lift, sheet_f=sheet_f, plane=plane, cuts=cuts, boundary=boundary)


def _levels(model: Model) -> tuple[float, ...]:
    if not model.classes:
        return ()
    return (0.0, -1.0, 1.0) if model.params.task.has_classes and not model.scheme.is_joint else (0.0,)


def _members(scene: Scene, model: Model | None, machine: int) -> Ints:
    own = model.machines[machine] if model else None
    if own is None or own.negative is None or not scene.params.task.has_classes:
        return np.arange(len(scene.data))
    return np.flatnonzero(np.isin(scene.data.y, scene.problem.slots[[own.negative, own.positive]]))


def _ellipse_around(scene: Scene) -> tuple[Floats, Floats]:
    """Its centre and radii. Where the kernel's origin is amid the points, a circle about that, for a level rim."""
    places, axes = scene.shown(), list(scene.view.axes)
    centre, half = extent(places)
    origin, unit = scene.encoder.shift[axes], scene.encoder.spread[axes]
    if (np.abs(origin - centre) < half / 2).all() and np.ptp(np.log(half / unit)) < 1:
        centre, half = origin, unit
    reach = float(np.hypot(*((places - centre) / half).T).max())
    return centre, 1.05 * (reach or 1.0) * half
