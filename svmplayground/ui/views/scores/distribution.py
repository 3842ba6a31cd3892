"""Works out, off the UI thread, everything that the histogram shows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.insight.margin_values import (
    Bars,
    bars,
    bars_about,
    margin_values,
    tolerance,
    zones,
    zones_about,
)
from svmplayground.work.fit import Fit


class Request(NamedTuple):
    fit: Fit
    machine: int | None
    held_out: bool


@dataclass(frozen=True, eq=False)
class Distribution:
    request: Request
    ids: Ints  # of the points that have a value
    zones: Ints
    bars: Bars
    counts: Ints  # class slot × bar
    unseen: int  # points left out because nothing was trained on their class
    weightless: int  # training rows left out because they weigh 0
    half_width: float = 0.0  # of a regression's tube


def distribution(request: Request, pause: Pause) -> Distribution:
    fit, machine, held_out = request
    data, problem = fit.scene.data, fit.scene.problem
    rows = np.flatnonzero(data.held_out == held_out)
    offered = len(rows)
    if data.weights is not None and not held_out:
        rows = rows[data.weights[rows] > 0]
    weightless = offered - len(rows)
    if not problem.params.task.has_classes:
        return _about_zero(request, rows, weightless, pause)
    number = np.full(len(data.class_names), -1)
    number[problem.slots] = np.arange(len(problem.slots))
    y = number[data.y[rows]]
    values = margin_values(fit.model, data.X[rows][:, problem.columns], y, machine, pause)
    judged = ~np.isnan(values)
    rows, values, tol = rows[judged], values[judged], tolerance(fit.model)
    histogram = bars(values, tol)
    counts = np.zeros((len(data.class_names), len(histogram.edges) - 1), dtype=np.int64)
    np.add.at(counts, (data.y[rows], histogram.of_point), 1)
    return Distribution(
        request, data.ids[rows], zones(values, tol), histogram, counts, int((y < 0).sum()), weightless
    )


def _about_zero(request: Request, rows: Ints, weightless: int, pause: Pause) -> Distribution:
    """Of the residuals, or of a one-class f."""
    scene, model = request.fit.scene, request.fit.model
    formulation, task = model.params.formulation, model.machines[0].subproblem
    assert task is not None
    values = model.decision(scene.data.X[rows].take(scene.columns, axis=1), pause)[:, 0]
    if scene.target is not None:
        values = scene.data.X[rows, scene.target] - values
    half_width, band = formulation.level(task), tolerance(model) * formulation.f_unit(task)
    zone = zones_about(values, half_width, 0.0 if request.held_out else band)
    histogram = bars_about(values, zone, half_width)
    counts = np.bincount(histogram.of_point, minlength=len(histogram.edges) - 1)
    return Distribution(
        request, scene.data.ids[rows], zone, histogram, counts[None], 0, weightless, half_width
    )
