"""Trains a scene's model along a ladder of one setting, each solve starting from the one before."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause, Stop
from svmplayground.svm.evaluation.crossval import each_fold, joined
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.evaluation.metrics import Estimates, Outcomes
from svmplayground.svm.evaluation.tuning import default_grid
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.models.model import Model
from svmplayground.svm.training.trainer import Trainer

COARSE, FINE = (1, 2, 5), (1, 1.3, 1.6, 2, 2.5, 3, 4, 5, 6.5, 8)  # the rungs of each decade


class Errors(NamedTuple):
    """Shares of the points, each counting once; a regression's error is 1 − R². NaN where a model has no solution."""

    training: float = np.nan
    held_out: float = np.nan
    support: float = np.nan


def ladder(scene: Scene, setting: str, rungs: tuple[float, ...]) -> list[float]:
    """Round values over the range that a search covers. `setting` is C, nu or gamma."""
    grid = default_grid(scene.problem)
    searched = [value for value in (grid.gammas if setting == "gamma" else grid.Cs) if value]
    low, high = searched[0], searched[-1]
    if setting == "nu":  # too short a range for three rungs a decade
        return searched
    decades = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 2)
    values = (float(f"{rung}e{decade}") for decade in decades for rung in rungs)
    return [value for value in values if 0.99 * low <= value <= 1.01 * high]


def errors_along(scene: Scene, setting: str, values: list[float], pause: Pause) -> Iterator[Errors]:
    """Held-out error is that of the test points, or without any, of five folds."""
    problem = scene.problem
    test = scene.test_rows()
    own_rows = scene.labelled_rows(problem.rows[problem.counted])
    folds = [] if test else [*each_fold(problem, folds_for(problem), warm=True)]
    for value, model in zip(values, _models(scene, setting, values, pause), strict=True):
        if model is None:
            yield Errors()
            continue
        if test:
            held_out = _error(Unseen.of(model, *test).answers(pause, ranked=False))
        elif all(fold.train(pause, **{setting: value}) for fold in folds):
            held_out = _error(joined([fold.answers(pause, ranked=False) for fold in folds]))
        else:
            held_out = np.nan
        training = _error(Unseen.of(model, *own_rows).answers(pause, ranked=False))
        yield Errors(training, held_out, len(model.support) / len(problem.y))


def alphas_along(scene: Scene, machine: int, Cs: list[float], pause: Pause) -> Iterator[Floats]:
    """For each training point; in regression |β|. NaN without a solution, and for another machine's points."""
    for model in _models(scene, "C", Cs, pause):
        alpha = np.full(len(scene.problem.y), np.nan)
        if model and (own := model.machines[machine]).subproblem:
            alpha[own.subproblem.rows] = 0.0
            alpha[own.support] = np.abs(own.coef)
        yield alpha


def _error(said: Outcomes) -> float:
    if isinstance(said, Estimates):
        return np.nan if said.r2 is None else 1 - said.r2
    return float((said.predicted != said.truth).mean())


def _models(scene: Scene, setting: str, values: list[float], pause: Pause) -> Iterator[Model | None]:
    problem, trainer = scene.problem, Trainer()
    for value in values:
        model = problem.with_settings(**{setting: value}).solve(trainer, pause)
        pause()  # the trainer answers an interruption with a model, and this raises it again
        yield model if model.stop is Stop.CONVERGED else None
