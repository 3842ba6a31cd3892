"""Works out, off the UI thread, everything that the histogram shows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.svm.insight.margin_values import Bars, bars, margin_values, tolerance, zones
from svmplayground.svm.outcome import Pause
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


def distribution(request: Request, pause: Pause) -> Distribution:
    fit, machine, held_out = request
    data, problem = fit.scene.data, fit.scene.problem
    rows = np.flatnonzero(data.held_out == held_out)
    offered = len(rows)
    if data.weights is not None and not held_out:
        rows = rows[data.weights[rows] > 0]
    weightless = offered - len(rows)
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
