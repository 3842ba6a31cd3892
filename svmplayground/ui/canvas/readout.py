"""What the model says at the place that is pointed at."""

import math

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.text import fixed, level_name, number, one_line
from svmplayground.work.fit import Fit


def values_at(scene: Scene, places: Floats) -> Floats:
    """The shown columns' values at these places. Along a text axis that is the nearest band's."""
    values = places[:, : len(scene.view.axes)].copy()
    for at, axis in enumerate(scene.view.axes):
        if levels := scene.data.levels_of(axis):
            values[:, at] = np.clip(np.rint(values[:, at]), 0, len(levels) - 1)
    return values


def full_point(scene: Scene, place: tuple[float, float]) -> Floats:
    """A place in the picture as one row of the columns trained on."""
    point = scene.anchor().copy() if scene.is_slice else np.zeros(scene.data.n_features)
    point[list(scene.view.axes)] = values_at(scene, np.array([place]))[0]
    return point.take(scene.columns)[None, :]


def position_name(data: Dataset, axis: int, position: float) -> str:
    """What a position along an axis stands for."""
    if (levels := data.levels_of(axis)) is None:
        return number(position)
    return one_line(level_name(levels[min(max(round(position), 0), len(levels) - 1)]), 30)


def readout(picture: Picture, place: tuple[float, float]) -> str:
    scene, fit = picture.scene, picture.fit
    decimals = [math.ceil(math.log10(abs(scale))) for scale in picture.viewport.pixels_per_unit]
    coordinates = [
        fixed(value, max(places, 0)) if abs(places) < 12 else number(value, 4)
        for value, places in zip(place[: len(scene.view.axes)], decimals, strict=False)
    ]
    for at, axis in enumerate(scene.view.axes):
        if scene.data.levels_of(axis) is not None:
            coordinates[at] = position_name(scene.data, axis, place[at])
    where = f"({', '.join(coordinates)})"
    if fit is None or not fit.converged or picture.provisional:
        return where
    return f"{where}   {_verdict(fit, picture.machine, full_point(scene, place))}"


def _verdict(fit: Fit, machine: int | None, point: Floats) -> str:
    model = fit.model
    decision = model.decision(point)
    if not np.isfinite(decision).all():
        return "f(x) is too large for float64 here"
    winner = int(model.winners(decision)[0])
    predicted = one_line(model.classes[winner])
    if machine is None and model.scheme.by_votes:
        votes = int(model.scores(decision)[0, winner])
        return f"wins {votes} of {len(model.classes) - 1} duels   →  {predicted}"
    f = decision[0, winner if machine is None else machine]
    return f"f(x) = {fixed(f, 2) if 0.01 <= abs(f) < 1000 else number(f, 2, 1e-12)}   →  {predicted}"
