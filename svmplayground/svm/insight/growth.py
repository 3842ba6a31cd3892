"""Measures how the steps and the time of plain SMO grow with the number of points."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.engine import wait_for_change_over
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.formulations import Formulation
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.solvers.choice import smo_for
from svmplayground.svm.solvers.kernel_rows import KernelRows

SIZES = (100, 200, 400, 800, 1600, 3200, 6400)
PATIENCE_SECONDS = 5.0  # for one solve
_REPEATS, _REPEAT_UNDER_SECONDS = 5, 0.1
_FITTED_SIZES = 4  # the largest; below them fixed costs hide the trend


class Cost(NamedTuple):
    size: int
    steps: int
    seconds: float


def costs(
    source: KernelRows,
    subproblem: Subproblem,
    formulation: Formulation,
    tol: float,
    pause: Pause = lambda: None,
) -> Iterator[Cost]:
    """One for each of SIZES, ending early at the first solve that outlasts the patience."""
    wait_for_change_over(pause)  # a change of solver halfway would bend the curve
    between = subproblem.target is not None or formulation.pose(subproblem, tol).dual.is_hard
    for size in SIZES:
        sample, rows = resized(source.points, (subproblem.sign > 0).astype(np.int64), size, between)
        target = None if subproblem.target is None else subproblem.target[rows]
        posed = formulation.pose(Subproblem(rows, subproblem.sign[rows], subproblem.price[rows], target), tol)
        runs: list[Cost] = []
        while not runs or (len(runs) < _REPEATS and runs[0].seconds < _REPEAT_UNDER_SECONDS):
            start = time.perf_counter()
            kernel_rows = KernelRows(source.kernel, sample).stored_if_needed(pause)
            solver = smo_for(kernel_rows.repeated(posed.copies), posed.dual)
            while not solver.advance(solver.steps_per_pause, posed.tol):
                pause()
                if time.perf_counter() - start > PATIENCE_SECONDS:
                    return
            seconds = time.perf_counter() - start
            runs.append(Cost(size, solver.snapshot().iterations, seconds))
            pause()
        yield min(runs)


def exponent(sizes: Sequence[float], values: Sequence[float]) -> float | None:
    """The p of the nᵖ that best fits the largest sizes; None with too few to tell."""
    if len(sizes) < _FITTED_SIZES or min(values) <= 0:
        return None
    return float(np.polyfit(np.log(sizes[-_FITTED_SIZES:]), np.log(values[-_FITTED_SIZES:]), 1)[0])


_MOST_PARENTS = 1500  # of one class; their distances are held as a square matrix
_NEIGHBOURS = 5


def fair_order(y: Ints) -> Ints:
    """The rows shuffled so that any first few hold each class, in about its share."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    along = np.empty(len(y))
    for label in np.unique(y):
        own = y[shuffled] == label
        along[own] = np.arange(own.sum()) / own.sum()
    return shuffled[np.argsort(along, kind="stable")]


def resized(points: Floats, y: Ints, size: int, between: bool) -> tuple[Floats, Ints]:
    """Return so many points, and the row that each came from.

    Extra points lie on lines through near neighbours of one class. Keeping them `between` the neighbours
    keeps separable classes so, but draws each class together.
    """
    order = fair_order(y)
    rows = np.resize(order, size)
    sample, random = points[rows], np.random.default_rng(0)
    for label in np.unique(y):
        extra = len(y) + np.flatnonzero(y[rows[len(y) :]] == label)
        parents = points[order[y[order] == label][:_MOST_PARENTS]]
        if len(extra) and len(parents) > 1:
            starts = np.arange(len(extra)) % len(parents)
            nearest = _nearest(parents)
            ends = nearest[starts, random.integers(nearest.shape[1], size=len(extra))]
            along = (random.random if between else random.standard_normal)((len(extra), 1))
            sample[extra] = parents[starts] + along * (parents[ends] - parents[starts])
    return sample, rows


def _nearest(points: Floats) -> Ints:
    centred = points - points.mean(axis=0)
    distance = (centred**2).sum(axis=1) - 2 * centred @ centred.T
    np.fill_diagonal(distance, np.inf)
    count = min(_NEIGHBOURS, len(points) - 1)
    return np.argpartition(distance, count - 1, axis=1)[:, :count]
