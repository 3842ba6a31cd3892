"""The scoring functions on plain arrays, in the default folds."""

from svmplayground.svm.evaluation import calibration, crossval, tuning
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.evaluation.metrics import ACCURACY
from svmplayground.svm.training.problem import Problem


def cross_validate(X, y, classes, params, folds=5, seed=0, levels=(), **more):
    problem = Problem.of(X, y, classes, params, levels=levels)
    return crossval.cross_validate(problem, folds_for(problem, folds, seed), **more)


def search(X, y, classes, params, grid=None, folds=5, **more):
    problem = Problem.of(X, y, classes, params)
    return whole_search(problem, grid or tuning.default_grid(problem), folds_for(problem, folds), **more)


def calibrated(model, X, y):
    problem = Problem.of(X, y, model.classes, model.params)
    return calibration.calibrated(model, problem, folds_for(problem))


def whole_search(problem, grid, split, metric=ACCURACY, pause=lambda: None, **hooks):
    searcher = tuning.Searcher(problem, grid, split, metric)
    searcher.run(pause, **hooks)
    return searcher.result(pause)
