"""Fits a model's probabilities to values of f from models that never saw the row."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import Pause, pausing
from svmplayground.svm.evaluation.crossval import Fold, each_fold
from svmplayground.svm.evaluation.folds import Folds
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.outputs import duels_by_class
from svmplayground.svm.models.probability import Sigmoids, fitted_sigmoid
from svmplayground.svm.training.problem import Problem

_CELLS_AT_ONCE = 2_000_000


def calibrated(
    model: Model,
    problem: Problem,
    split: Folds,
    pause: Pause = lambda: None,
    on_fold: Callable[[int, int], None] = lambda done, total: None,
) -> Model:
    """Return the problem's model with sigmoids. Interrupted is passed on.

    The folds keep the model's γ, so that their f is on its scale. Class weights do not bear on the sigmoids,
    which give the true frequencies.
    """
    count, by_duels, y, weights = len(model.classes), model.scheme.by_duels, problem.y, problem.weights
    # A row needs only the machines that train on it.
    machines_of = duels_by_class(count) if by_duels else np.tile(np.arange(count), (count, 1))
    f = np.full((len(y), machines_of.shape[1]), np.nan)
    folds = each_fold(problem.with_settings(gamma=model.params.gamma), split)
    for number, fold in enumerate(pausing(folds, pause), 1):
        if fold.train(pause):
            f[fold.held_out] = _held_out_values(model, fold, machines_of, pause)
        on_fold(number, split.size)
    members = [np.flatnonzero(y == own) for own in range(count)]
    fitted = []
    for machine in pausing(model.machines, pause):
        if machine.negative is None:
            rows, column = np.arange(len(y)), np.full(len(y), machine.positive)
        else:
            rows = np.concatenate([members[machine.positive], members[machine.negative]])
            column = np.where(y[rows] == machine.positive, machine.negative, machine.positive - 1)
        known = np.isfinite(own := f[rows, column])
        counted = known * (1.0 if weights is None else weights[rows])
        fitted.append(fitted_sigmoid(np.where(known, own, 0.0), y[rows] == machine.positive, counted))
    return replace(model, sigmoids=Sigmoids(*np.array(fitted).T.copy()))


def _held_out_values(model: Model, fold: Fold, machines_of: Ints, pause: Pause) -> Floats:
    """NaN for a machine that the fold lacks, having no row of one of its classes."""
    values = np.full((len(fold.truth), machines_of.shape[1]), np.nan)
    if fold.model is None or fold.model.scheme.by_duels != model.scheme.by_duels:
        return values
    number = {(machine.positive, machine.negative): at for at, machine in enumerate(model.machines)}
    place = np.full(len(number), -1)
    for at, (positive, negative, *_) in enumerate(fold.model.machines):
        place[number[fold.present[positive], None if negative is None else fold.present[negative]]] = at
    step = _CELLS_AT_ONCE // len(place) + 1
    for first in range(0, len(values), step):
        rows = slice(first, first + step)
        wanted = place[machines_of[fold.truth[rows]]]
        found = np.take_along_axis(fold.model.decision(fold.test[rows], pause), wanted, axis=1)
        values[rows] = np.where(wanted >= 0, found, np.nan)
    return values
