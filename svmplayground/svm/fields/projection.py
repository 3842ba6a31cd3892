"""Ways to lay rows of many features out in two dimensions: the model's own view, and planes through the data.

X is in the table's own units, and directions are in the encoded features. They are found on a sample of the rows.
"""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.outputs import duels_by_class

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 10_000, 100, 3_000_000  # of the sample
_CELLS_AT_ONCE = 250_000
_MOST_EXACT = 250  # rows and columns: where there are more of both, leading directions are found by iteration
_SPARE_DIRECTIONS, _ITERATIONS = 20, 5
_MOST_DISCRIMINATED = 120  # dimensions
_NOTHING = 1e-12  # of the variance


class ModelView(NamedTuple):
    places: Floats  # rows × 2: f or the worst margin, and the position along `up`
    up: Floats
    shown: float  # the share of the variance that the two coordinates account for
    boundary: float  # where it lies across
    margins: tuple[float, ...]
    shift: float  # an encoded row's position is its product with `up`, less this


class DataPlane(NamedTuple):
    """The place (x, y) stands for the point origin + x·basis[0] + y·basis[1]."""

    origin: Floats
    basis: Floats  # 2 × features, orthonormal; a row is 0 where the data has no further direction
    readers: Floats  # a point's place is readers @ (point − origin)
    shares: tuple[float, float]  # of the variance: what the first axis accounts for, and what the second adds

    @property
    def shown(self) -> float:
        return sum(self.shares)

    def places(self, encoder: Encoder, X: Floats, pause: Pause = lambda: None) -> Floats:
        return _read(encoder, X, self.origin, self.readers, pause)

    def points(self, places: Floats) -> Floats:
        """Return these places in the encoded features."""
        return self.origin + places @ self.basis


def model_view(
    model: Model,
    X: Floats,
    y: Ints | None = None,
    machine: int | None = None,
    pause: Pause = lambda: None,
    across: Floats | None = None,
) -> ModelView:
    """One machine's f across, or with several and none chosen each row's worst margin. Upwards, most of the rest.

    Only the worst margin needs `y`, an index into the model's classes. `across` spares working those values out.
    """
    machine = 0 if len(model.machines) == 1 else machine
    if across is None:
        across = values_across(model, X, y, machine, pause)
    encoder, columns = model.encoder, np.arange(model.encoder.width)
    rows = _sampled(len(X), _MOST_EXACT if encoder.is_sparse else encoder.width)
    rows = rows[np.isfinite(across[rows])]
    sample = encoder.apply(X[rows])
    if is_sparse(sample):  # the columns that vary most stand for all
        columns = np.sort(np.argsort(-sample.variances(), kind="stable")[:_MOST_EXACT])
        sample = sample.dense(columns)
    origin, points = _centred(sample)
    explained, rest = _split_by(points, across[rows])
    [up] = _leading(rest, 1, pause, floor=_NOTHING * _energy(points))
    shown = (explained + _energy(rest @ up)) / (_energy(points) or 1.0)
    shift = float(origin @ up)
    if encoder.is_sparse:
        up = np.bincount(columns, up, encoder.width).astype(np.float64)
        places = np.column_stack([across, encoder.apply(X) @ up - shift])
    else:
        places = np.column_stack([across, _read(encoder, X, origin, up[None], pause)])
    if machine is None:
        return ModelView(places, up, shown, 0.0, (1.0,), shift)
    return ModelView(
        places, up, shown, model.output.threshold, () if model.scheme.is_joint else (-1.0, 1.0), shift
    )


def values_across(model: Model, X: Floats, y: Ints | None, machine: int | None, pause: Pause) -> Floats:
    """Never all machines' values for all rows at once."""
    across, step = np.empty(len(X)), 16 * _CELLS_AT_ONCE // len(model.machines) + 1
    for first in range(0, len(X), step):
        rows = slice(first, first + step)
        if machine is not None:
            across[rows] = model.alone(machine).decision(X[rows], pause)[:, 0]
        else:
            assert y is not None
            across[rows] = worst_margins(model, model.decision(X[rows], pause), y[rows])
    return across


def worst_margins(model: Model, decision: Floats, y: Ints) -> Floats:
    """What `Scheme.margin_title` names. It is NaN for a row whose class, −1, the model does not know."""
    classes, own = len(model.classes), y[:, None]
    if model.scheme.by_duels:
        duels = np.take_along_axis(decision, duels_by_class(classes)[y], axis=1)
        worst = np.where(np.arange(classes - 1) < own, duels, -duels).min(axis=1)
    else:
        score = np.take_along_axis(decision, own, axis=1)[:, 0]
        rival = np.where(np.arange(classes) == own, -np.inf, decision).max(axis=1)
        worst = score - rival if model.scheme.is_joint else np.minimum(score, -rival)
    return np.where(y < 0, np.nan, worst)


def principal_plane(encoder: Encoder, X: Floats, pause: Pause = lambda: None) -> DataPlane:
    """The first two principal components."""
    origin, points = _centred(encoder.apply(X[_sampled(len(X), encoder.width)]))
    return _plane_read_by(_leading(points, 2, pause), origin, points)


def discriminant_plane(encoder: Encoder, X: Floats, y: Ints, pause: Pause = lambda: None) -> DataPlane:
    """Fisher's axes, with the last class to the right of the first. Two classes have one; up is then the rest."""
    rows = _sampled(len(X), encoder.width)
    origin, points = _centred(encoder.apply(X[rows]))
    y = np.unique(y[rows], return_inverse=True)[1]
    spread = points.std(axis=0)
    spread[spread == 0] = 1.0
    # With nearly as many dimensions as rows any classes could be parted, so only the leading ones count.
    kept = (
        _leading(points / spread, min(_MOST_DISCRIMINATED, max(2, len(rows) // 3), len(origin)), pause)
        / spread
    )
    scores = points @ kept.T
    lengths = np.linalg.norm(scores, axis=0)
    lengths[lengths == 0] = 1.0
    members = np.eye(y.max() + 1)[y]
    # Where all scatter is 1 in every direction, the axes are the leading directions of the classes' means.
    means = members.T @ (scores / lengths) / np.sqrt(members.sum(axis=0))[:, None]
    first, second = _leading(means, 2, pause) @ (kept / lengths[:, None])
    if (points[y == y.max()] @ first).mean() < (points[y == 0] @ first).mean():
        first = -first
    if not first.any():  # the means coincide
        return _plane_read_by(_leading(points, 2, pause), origin, points)
    if not second.any():
        [second] = _leading(_split_by(points, points @ first)[1], 1, pause, _NOTHING * _energy(points))
    return _plane_read_by(np.array([first, second]), origin, points)


def _plane_read_by(readers: Floats, origin: Floats, points: Floats) -> DataPlane:
    """The plane that fits the centred points best, given their readings. The first reader's values stay across."""
    across, up = readers @ points.T
    up -= across * (up @ across / (_energy(across) or 1.0))
    along, beside = (points.T @ values / (np.linalg.norm(values) or 1.0) for values in (across, up))
    total = _energy(points) or 1.0
    upward = _oriented(_unit(beside))
    basis = np.array([_unit(along - upward * (along @ upward)), upward])
    shares = _energy(along) / total, _energy(beside) / total
    return DataPlane(origin, basis, np.linalg.pinv(readers @ basis.T) @ readers, shares)


def _sampled(rows: int, width: int) -> Ints:
    most = min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // width))
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, False))


def _centred(points: Floats) -> tuple[Floats, Floats]:
    """The mean, and the offsets from it in a unit in which their squares do not overflow."""
    origin = points[:1].sum(axis=0) + ((points - points[:1]) / max(len(points), 1)).sum(axis=0)
    offsets = points - origin
    return origin, offsets / (np.abs(offsets).max(initial=0.0) or 1.0)


def _split_by(points: Floats, values: Floats) -> tuple[float, Floats]:
    """The scatter that goes with these values in a straight line, and what is left of the points."""
    values = _unit(_centred(values[:, None])[1][:, 0])
    slope = values @ points
    return _energy(slope), points - np.outer(values, slope)


def _leading(points: Floats, count: int, pause: Pause, floor: float = 0.0) -> Floats:
    """The first right singular vectors, as rows. Those along which the scatter is only rounding are 0."""
    if min(points.shape) > _MOST_EXACT:  # Halko, Martinsson and Tropp 2011
        span = np.random.default_rng(0).standard_normal((len(points), count + _SPARE_DIRECTIONS))
        for _ in range(_ITERATIONS):
            pause()
            span = np.linalg.qr(points @ (points.T @ span))[0]
        points = span.T @ points
    pause()
    is_tall = len(points) >= points.shape[1]
    scatter, vectors = np.linalg.eigh(points.T @ points if is_tall else points @ points.T)
    real = np.flatnonzero(scatter > max(floor, _NOTHING * scatter.sum()))[::-1][:count]
    directions = np.zeros((count, points.shape[1]))
    for direction, vector in zip(directions, vectors.T[real], strict=False):
        direction[:] = _oriented(_unit(vector if is_tall else vector @ points))
    return directions


def _oriented(direction: Floats) -> Floats:
    """Its large entries are positive on the whole. Uneven weights settle it between an indicator and its opposite."""
    weights = 1 + np.arange(len(direction)) * 0.6180339887 % 1
    return -direction if (direction * np.abs(direction)) @ weights < 0 else direction


def _unit(vector: Floats) -> Floats:
    return vector / (np.linalg.norm(vector) or 1.0)


def _energy(values: Floats) -> float:
    return float(np.vdot(values, values))


def _read(encoder: Encoder, X: Floats, origin: Floats, readers: Floats, pause: Pause) -> Floats:
    """By `einsum`, whose sums do not depend on a row's position: equal rows must get exactly one place."""
    places, step = np.empty((len(X), len(readers))), _CELLS_AT_ONCE // len(origin) + 1
    for first in range(0, len(X), step):
        pause()
        places[first : first + step] = np.einsum(
            "ij,kj->ik", encoder.apply(X[first : first + step]) - origin, readers
        )
    return places
