"""Compiles, or loads from the cache, every loop before a drag needs it."""

import gc
from functools import cache

import numpy as np

from svmplayground.svm.base import engine
from svmplayground.svm.base.engine import with_fallback
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers.choice import smo_for
from svmplayground.svm.solvers.gram import StoredGram
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.kernel_values import kernel_matrix
from svmplayground.svm.training.trainer import Trainer


@cache
def load_the_solver() -> None:
    """What a first picture needs, so that the time shown for the first solve is that of solving."""
    _exercise("rbf", "ovo", 30, 2, refits=False)


@cache
@with_fallback
def warm_up() -> None:
    """Small problems that between them take every compiled path."""
    if not engine.is_compiled():
        return
    load_the_solver()
    _exercise("rbf", "ovo", 30, 2)
    _exercise("linear", "ovo", 30, 2)
    _exercise("poly", "ovo", 2000, 2)  # slow enough for a head start and shrinking
    _exercise("sigmoid", "joint", 30, 3)
    _exercise("rbf", "ovo", 60, 12, warm=False)  # small machines
    _exercise_the_rest()
    _exercise_wide_data()
    gc.freeze()  # numba's many objects would make every full collection a visible stall


def _exercise_the_rest() -> None:
    """Loops that only wide data, an ill-conditioned problem or a view calls for."""
    from svmplayground.svm.solvers.primal import solve_primal

    points, sign, kernel = np.eye(2), np.array([-1.0, 1.0]), Params(gamma=1.0).make_kernel()
    StoredGram.of(kernel, points, lambda: None)
    kernel_matrix(kernel, points, points)
    solve_primal(points, sign, np.ones(2), 1e-3, lambda: None)
    solver = smo_for(KernelRows(kernel, points), Params().formulation.dual(sign, np.ones(2)))
    solver.choose_pair()
    solver.advance(1, 1e-3)


def _exercise_wide_data() -> None:
    X, y, classes = np.random.default_rng(0).standard_normal((400, 250)), np.arange(400) % 2, ("0", "1")
    for kernel, columns in (("rbf", 250), ("linear", 250), ("linear", 10)):
        params, rows = Params(kernel, C=0.1, gamma=0.01, scale="none"), X[:, :columns].copy()
        Trainer(warm=False).train(rows, y, classes, params, Encoder.none(columns)).predict(rows)


def _exercise(
    kernel: str, multiclass: str, count: int, classes: int, refits: bool = True, warm: bool = True
) -> None:
    y = np.arange(count) % classes
    X = np.random.default_rng(0).standard_normal((count, 2)) + y[:, None]
    trainer, params = Trainer(warm), Params(kernel, gamma=0.1, multiclass=multiclass, scale="none")
    for rows in (count - 1, count, count - 1) if refits else (count,):  # cold, a point added, one deleted
        model = trainer.train(X[:rows], y[:rows], tuple(map(str, range(classes))), params, Encoder.none(2))
    model.predict(X[:1])
    decision_grid(model, GridPlane(np.zeros(2), 0, 1, np.arange(2.0), np.arange(2.0)))
