"""Trains a scene's model along a ladder of one setting, each solve starting from the one before."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.crossval import Fold
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.svm.evaluation.tuning import default_grid
from svmplayground.svm.model import Model
from svmplayground.svm.outcome import Pause, Stop
from svmplayground.svm.train import Trainer

COARSE, FINE = (1, 2, 5), (1, 1.3, 1.6, 2, 2.5, 3, 4, 5, 6.5, 8)  # the rungs of each decade


class Errors(NamedTuple):
    """Shares of the points, each counting once. NaN where a model has no solution."""

    training: float = np.nan
    held_out: float = np.nan
    support: float = np.nan


def ladder(scene: Scene, setting: str, rungs: tuple[float, ...]) -> list[float]:
    """Round values over the range that a search covers. `setting` is C or gamma."""
    problem = scene.problem
    grid = default_grid(problem.X, problem.params, problem.encoder.levels)
    searched = [value for value in (grid.Cs if setting == "C" else grid.gammas) if value]
    low, high = searched[0], searched[-1]
    decades = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 2)
    values = (float(f"{rung}e{decade}") for decade in decades for rung in rungs)
    return [value for value in values if 0.99 * low <= value <= 1.01 * high]


def errors_along(scene: Scene, setting: str, values: list[float], pause: Pause) -> Iterator[Errors]:
    """Held-out error is that of the test points, or without any, of five folds."""
    problem, data = scene.problem, scene.data
    test, truth = data.X[data.held_out].take(problem.columns, axis=1), data.y[data.held_out]
    folds = [] if len(test) else _folds(scene)
    for value, model in zip(values, _models(scene, setting, values, pause), strict=True):
        if model is None:
            yield Errors()
            continue
        if len(test):
            held_out = float((problem.slots[model.predict(test, pause)] != truth).mean())
        elif all(fold.train(pause, **{setting: value}) for fold in folds):
            wrong = (fold.answers(pause, ranked=False).predicted != fold.truth for fold in folds)
            held_out = float(np.concatenate(list(wrong)).mean())
        else:
            held_out = np.nan
        training = float((model.predict(problem.X, pause) != problem.y).mean())
        yield Errors(training, held_out, len(model.support) / len(problem.y))


def alphas_along(scene: Scene, machine: int, Cs: list[float], pause: Pause) -> Iterator[Floats]:
    """For each training point. NaN without a solution, and for a point that is not this machine's."""
    for model in _models(scene, "C", Cs, pause):
        alpha = np.full(len(scene.problem.y), np.nan)
        if model and (own := model.machines[machine]).task:
            alpha[own.task.rows] = 0.0
            alpha[own.support] = np.abs(own.coef)
        yield alpha


def _folds(scene: Scene) -> list[Fold]:
    problem = scene.problem
    X, y, classes, params = problem.X, problem.y, problem.classes, scene.unresolved_params
    split = stratified_folds(y, classes)
    return [
        Fold(X, y, classes, split.of_row == index, params, True, problem.weights, problem.encoder.levels)
        for index in range(split.size)
    ]


def _models(scene: Scene, setting: str, values: list[float], pause: Pause) -> Iterator[Model | None]:
    problem, trainer = scene.problem, Trainer()
    X, y, classes = problem.X, problem.y, problem.classes
    for value in values:
        params = replace(problem.params, **{setting: value})  # type: ignore[arg-type]
        model = trainer.train(X, y, classes, params, problem.encoder, None, pause, problem.weights)
        pause()  # the trainer answers an interruption with a model, and this raises it again
        yield model if model.stop is Stop.CONVERGED else None
