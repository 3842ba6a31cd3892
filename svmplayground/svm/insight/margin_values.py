"""Each point's y·f(x), what stands in for it with many classes, and its histogram."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.models.model import Model

ZONES = ("wrong", "inside", "on", "outside")
_LOWEST, _HIGHEST = -4, 8  # the end bars take in whatever lies beyond
_BARS = 28


class Bars(NamedTuple):
    edges: Floats  # 0 and 1 are among them
    of_point: Ints
    open_below: bool
    open_above: bool


def decisions(model: Model, X: Floats, pause: Pause) -> Iterator[tuple[slice, Floats]]:
    """Rows and their decision values, a short stretch of work at a time."""
    batch = model.rows_per_pause
    for first in range(0, len(X), batch):
        pause()
        yield slice(first, first + batch), model.decision(X[first : first + batch])


def margin_values(model: Model, X: Floats, y: Ints, machine: int | None, pause: Pause) -> Floats:
    """The smallest y·f among the machines that judge each row, or that of one machine; NaN where none does.

    For the joint model it is the lead of the row's own score over the next, and a machine stands for its class.
    `y` is −1 for a class that the model has not seen. A tie that the row loses gives −0.0.
    """
    values = np.full(len(X), np.nan)
    for rows, f in decisions(model, X, pause):
        values[rows] = (_lead if model.scheme.is_joint else _smallest)(model, f + 0.0, y[rows], machine)
    values[y < 0] = np.nan
    return values


def _smallest(model: Model, f: Floats, y: Ints, only: int | None) -> Floats:
    smallest = np.full(len(y), np.nan)
    for index, machine in enumerate(model.machines):
        if only in (None, index):
            others = -1.0 if machine.negative is None else np.where(y == machine.negative, -1.0, np.nan)
            smallest = np.fmin(smallest, np.where(y == machine.positive, 1.0, others) * f[:, index])
    return smallest


def _lead(model: Model, f: Floats, y: Ints, only: int | None) -> Floats:
    own = y[:, None] == np.arange(f.shape[1])
    lead = f[np.arange(len(y)), y] - np.where(own, -np.inf, f).max(axis=1)
    lead = np.copysign(lead, np.where(model.winners(f) == y, 1.0, -1.0))
    return lead if only is None else np.where(y == only, lead, np.nan)


def tolerance(model: Model) -> float:
    """How far from 1 the solver may leave a point that lies on the margin."""
    return max(model.params.tol, *(machine.solution.violation or 0.0 for machine in model.machines))


def zones(values: Floats, tol: float) -> Ints:
    """An index into ZONES for each value."""
    return np.where(np.signbit(values), 0, 1 + (values >= 1 - tol) + (values > 1 + tol))


def bars(values: Floats, tol: float) -> Bars:
    """No bar straddles 0 or 1. Points on the margin count as exactly 1, whichever way they were rounded."""
    least, most = float(values.min(initial=-0.5)), float(values.max(initial=1.5))
    low, high = math.floor(2 * max(least, _LOWEST)) / 2, math.ceil(2 * min(most, _HIGHEST)) / 2
    per_unit = 10 if high - low <= 4 else 4
    first, count = round(low * per_unit), round((high - low) * per_unit)
    edges = np.arange(first, first + count + 1) / per_unit
    zone = zones(values, tol)
    places = np.searchsorted(edges, np.where(zone == ZONES.index("on"), 1.0, values), side="right") - 1
    places = np.clip(places, 0, np.where(zone == ZONES.index("wrong"), -first, count) - 1)
    return Bars(edges, places, least < low, most > high)


def zones_about(values: Floats, half_width: float, band: Floats | float) -> Ints:
    """Below a tube about 0, inside it, on an edge to within the band, or above it: as indices into ZONES."""
    beyond = np.abs(values) - half_width
    return np.select([np.abs(beyond) <= band, beyond < 0, values < 0], [2, 1, 0], 3)


def bars_about(values: Floats, zone: Ints, half_width: float) -> Bars:
    """In the values' own units. Where the tube is a bar wide or more, its edges are edges of bars."""
    low, high = float(values.min(initial=-half_width)), float(values.max(initial=half_width))
    step = (high - low) / _BARS or 1.0
    if half_width >= step / 2:
        step = half_width / round(half_width / step + 0.01)
    first, last = math.floor(low / step - 0.5), math.floor(high / step + 0.5) + 1
    inwards = np.sign(values) * max(half_width - step / 2, 0.0)  # a point on an edge pays nothing
    places = np.floor(np.where(zone == ZONES.index("on"), inwards, values) / step).astype(np.int64) - first
    return Bars(step * np.arange(first, last + 1, dtype=np.float64), places, False, False)
