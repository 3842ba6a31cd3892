"""What the model says at the place that is pointed at."""

import math

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.phrases import number
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.models.model import Model
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.text import fixed, level_name, one_line, percent


def position_name(data: Dataset, axis: int, position: float) -> str:
    """What a position along an axis stands for."""
    if (reading := data.reading_of(axis)).is_moment:
        return reading.moment_text(position)
    return number(position) if (levels := data.levels_of(axis)) is None else _band_name(levels, position)


def readout(picture: Picture, place: tuple[float, float]) -> str:
    projection, fit = picture.projection, picture.fit
    coordinates = []
    for at in range(1 if projection.is_graph else 2):
        decimals = math.ceil(math.log10(abs(picture.viewport.pixels_per_unit[at])))
        if levels := projection.levels(at):
            coordinates.append(_band_name(levels, place[at]))
        elif (reading := projection.reading(at)).is_moment:
            finest = 1 if decimals < 2 and reading.kind == "date" else 1440
            coordinates.append(reading.moment_text(math.floor(place[at] * finest) / finest))
        else:
            coordinates.append(
                fixed(place[at], max(decimals, 0)) if abs(decimals) < 12 else number(place[at], 4)
            )
    where = f"({', '.join(coordinates)})"
    if fit is None or not fit.converged or picture.provisional:
        return where
    decision = projection.decision_at(fit.model, place)
    return where if decision is None else f"{where}   {_verdict(fit.model, picture.machine, decision)}"


def model_says(model: Model, machine: int | None, decision: Floats) -> list[tuple[str, str]]:
    """Names and values, for one row of finite decision values."""
    if not model.classes:
        return [("f(x) =", estimate_text(model, float(decision[0, 0])))]
    winner = int(model.winners(decision)[0])
    if machine is None and model.scheme.by_votes:
        said = [("wins", f"{int(model.scores(decision)[0, winner])} of {len(model.classes) - 1} duels")]
    else:
        f = decision[0, winner if machine is None else machine]
        said = [("f(x) =", fixed(f, 2) if 0.01 <= abs(f) < 1000 else number(f, 2, 1e-12))]
    if model.sigmoids:
        P = model.probabilities_at(decision)[0, winner]
        said.append((f"P({one_line(model.classes[winner], 20)}) =", percent(min(P, 0.999))))
    return said


def estimate_text(model: Model, value: float) -> str:
    """With the digits that tell a regression's targets apart, however far from 0 they lie."""
    task = model.machines[0].subproblem
    spread = float(np.ptp(task.target)) if task and task.target is not None else 0.0
    beyond = math.floor(math.log10(abs(value) / spread)) if 0 < spread < abs(value) < 1e12 * spread else 0
    return number(value, 3 + beyond + (beyond > 0), 1e-9 * spread)


def _verdict(model: Model, machine: int | None, decision: Floats) -> str:
    if np.isnan(decision).any():
        return "f(x) is undefined here"
    if not np.isfinite(decision).all():
        return "f(x) is too large for float64 here"
    value, *probability = map(" ".join, model_says(model, machine, decision))
    if not model.classes:
        return value
    return "   ".join([value, f"→  {one_line(model.classes[int(model.winners(decision)[0])])}", *probability])


def _band_name(levels: tuple[str, ...], position: float) -> str:
    return one_line(level_name(levels[min(max(round(position), 0), len(levels) - 1)]), 30)
